//! Keeps builds outside the bots' folders, each under a digest of all that went into it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::error::BuildError;
use crate::process::os;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::Attempt;
use crate::util::files;

pub fn root() -> PathBuf {
    let chosen = std::env::var_os("KEEPER_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    files::resolve(
        &chosen.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("keeper")),
    )
}

/// A digest of all that goes into a build, which names its folder in the cache.
#[derive(Default)]
pub struct Key(Sha256);

impl Key {
    pub fn add(&mut self, part: impl std::fmt::Debug) {
        self.0.update(format!("{part:?}\0"));
    }

    /// A file by its name and contents.
    pub fn add_file(&mut self, path: &Path) {
        self.add((path, os::is_executable(path)));
        let mut file = File::open(path);
        let mut chunk = [0; 1 << 14];
        while let Ok(Ok(count @ 1..)) = file.as_mut().map(|file| file.read(&mut chunk)) {
            self.0.update(&chunk[..count]);
        }
    }

    /// A program by its size and date, so that an upgrade builds anew.
    pub fn add_tool(&mut self, path: &Path) {
        self.add((path, path.metadata().ok().map(|tool| (tool.len(), tool.modified().ok()))));
    }

    /// The folder with this key's build, made by `build` unless it is there already.
    pub fn folder(
        self,
        cancel: &Cancel,
        build: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let name: String = self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let home = root().join(name);
        let folder = home.join("build");
        let done = home.join("done");
        if done.exists() && folder.is_dir() {
            return Ok(folder);
        }
        let failed = || format!("use the build cache {} (KEEPER_CACHE_DIR moves it)", home.display());
        // Builds may hold their own path, so they are made in place, by one keeper at a time.
        let turn =
            fs::create_dir_all(&home).and_then(|()| File::create(home.join("lock"))).attempt(failed)?;
        while let Err(fs::TryLockError::WouldBlock) = turn.try_lock() {
            cancel.check()?;
            std::thread::sleep(TICK);
        }
        if !(done.exists() && folder.is_dir()) {
            make_empty(&folder).attempt(failed)?;
            build(&folder)?;
            File::create(&done).attempt(failed)?;
        }
        Ok(folder)
    }
}

fn make_empty(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        os::unlock_folder(folder);
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)
}
