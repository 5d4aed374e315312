//! Keeps builds outside the bots' folders, each under a digest of all that went into it.
//!
//! An entry is a folder with `build/`, a `lock`, and a file `done` whose date is that of the last use. A
//! finished build never changes, so any number of keepers can play it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::error::BuildResult;
use crate::process::os;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::{IoContext, Result};
use crate::util::files;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const NAME_LENGTH: usize = 32;

pub fn root() -> PathBuf {
    let chosen = std::env::var_os("KEEPER_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    files::resolve(
        &chosen.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("keeper")),
    )
}

/// A digest of all that is known to go into a build before it runs.
#[derive(Clone, Default)]
pub struct Key(Sha256);

/// What a build found out.
#[derive(Default)]
pub struct Findings {
    /// The files that it read, and the folders that it searched. A change to one makes a new build.
    pub inputs: Vec<PathBuf>,
    /// What it made that can be run.
    pub products: Vec<String>,
}

/// A build in the cache.
pub struct Built {
    pub folder: PathBuf,
    pub products: Vec<String>,
}

/// What `done` holds.
#[derive(Serialize, Deserialize)]
struct Receipt {
    /// Each with its digest.
    inputs: Vec<(OsString, String)>,
    products: Vec<String>,
    /// The files that the build left, each with its size and date. One that is lost or changed spoils the build.
    #[serde(default)]
    outputs: Vec<(OsString, Option<Stamp>)>,
}

type Stamp = (u64, SystemTime);

fn stamp_of(file: &Path) -> Option<Stamp> {
    let file = file.symlink_metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// A folder that a toolchain keeps from build to build. No other keeper uses it while this lives.
pub struct Workspace {
    pub folder: PathBuf,
    _lock: File,
}

impl Key {
    pub fn add(&mut self, part: impl Debug) {
        self.0.update(format!("{part:?}\0"));
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// A file by its name and contents.
    pub fn add_file(&mut self, path: &Path) {
        self.add((path, os::is_executable(path)));
        self.add_contents(path);
    }

    pub fn add_contents(&mut self, path: &Path) {
        self.add_start_of(path, u64::MAX);
    }

    pub fn add_start_of(&mut self, path: &Path, length: u64) {
        // Opening anything else could block.
        if path.is_file()
            && let Ok(mut file) = File::open(path).map(|file| file.take(length))
        {
            let mut chunk = [0; 1 << 14];
            while let Ok(count @ 1..) = file.read(&mut chunk) {
                self.0.update(&chunk[..count]);
            }
        }
    }

    /// A program by its size and date, so that an upgrade builds anew.
    pub fn add_tool(&mut self, path: &Path) {
        self.add((path, path.metadata().ok().map(|tool| (tool.len(), tool.modified().ok()))));
    }

    pub fn name(&self) -> String {
        self.0.clone().finalize()[..NAME_LENGTH / 2].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// This key's build, made by `build` unless it is there already.
    pub fn built(
        mut self,
        cancel: &Cancel,
        build: impl FnOnce(&Path) -> BuildResult<Findings>,
    ) -> BuildResult<Built> {
        loop {
            let entry = Entry(root().join(self.name()));
            let Some(Receipt { inputs, products, .. }) = entry.receipt() else {
                // Builds may hold their own path, so they are made in place, by one keeper at a time.
                let _lock = entry.lock(cancel)?;
                if entry.receipt().is_some() {
                    continue;
                }
                return entry.fill(build);
            };
            entry.mark_as_used();
            let digests: Vec<String> = inputs.iter().map(|(path, _)| digest(path.as_ref())).collect();
            if inputs.iter().map(|(_, digest)| digest).eq(&digests) {
                return Ok(Built { folder: entry.build(), products });
            }
            // That build is of other contents. The one of today's contents has a key that includes them.
            self.add(digests);
        }
    }

    /// This key's workspace. `set_up` is called if it is new.
    pub fn workspace(
        self,
        cancel: &Cancel,
        set_up: impl FnOnce(&Path) -> BuildResult<()>,
    ) -> BuildResult<Workspace> {
        let entry = Entry(root().join(self.name()));
        let lock = entry.lock(cancel)?;
        if entry.receipt().is_none() {
            entry.fill(|folder| set_up(folder).map(|()| Findings::default()))?;
        }
        entry.mark_as_used();
        Ok(Workspace { folder: entry.build(), _lock: lock })
    }

    /// This key's workspace, with nothing in it from an earlier use.
    pub fn empty_workspace(self, cancel: &Cancel) -> BuildResult<Workspace> {
        let entry = Entry(root().join(self.name()));
        let lock = entry.lock(cancel)?;
        Ok(Workspace { folder: entry.fill(|_| Ok(Findings::default()))?.folder, _lock: lock })
    }
}

/// Of a file's contents, or of the names in a folder.
fn digest(path: &Path) -> String {
    let mut key = Key::default();
    key.add_file(path);
    if let Ok(entries) = fs::read_dir(path) {
        key.add(entries.flatten().map(|entry| entry.file_name()).collect::<BTreeSet<_>>());
    }
    key.name()
}

struct Entry(PathBuf);

impl Entry {
    fn build(&self) -> PathBuf {
        self.0.join("build")
    }

    fn done(&self) -> PathBuf {
        self.0.join("done")
    }

    fn action(&self) -> String {
        format!("use the build cache {} (KEEPER_CACHE_DIR moves it)", self.0.display())
    }

    fn receipt(&self) -> Option<Receipt> {
        let receipt: Receipt = serde_json::from_slice(&fs::read(self.done()).ok()?).ok()?;
        let folder = self.build();
        let is_whole = receipt.outputs.iter().all(|(file, stamp)| stamp_of(&folder.join(file)) == *stamp);
        (is_whole && folder.is_dir()).then_some(receipt)
    }

    fn mark_as_used(&self) {
        let _ = File::options()
            .write(true)
            .open(self.done())
            .and_then(|done| done.set_modified(SystemTime::now()));
    }

    fn lock(&self, cancel: &Cancel) -> Result<File> {
        let lock = fs::create_dir_all(&self.0)
            .and_then(|()| File::create(self.0.join("lock")))
            .trying_to(|| self.action())?;
        while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            cancel.check()?;
            std::thread::sleep(TICK);
        }
        Ok(lock)
    }

    fn fill(&self, build: impl FnOnce(&Path) -> BuildResult<Findings>) -> BuildResult<Built> {
        let folder = self.build();
        self.empty().and_then(|()| fs::create_dir(&folder)).trying_to(|| self.action())?;
        let started = SystemTime::now();
        let Findings { inputs, products } = build(&folder).inspect_err(|_| drop(self.empty()))?;

        let during_build = started..SystemTime::now();
        let with_digest = |path: PathBuf| {
            // If it was saved meanwhile, nobody knows which contents were read, and none is to match.
            let was_saved =
                path.metadata().and_then(|file| file.modified()).is_ok_and(|at| during_build.contains(&at));
            let digest = if was_saved { String::new() } else { digest(&path) };
            (path.into_os_string(), digest)
        };
        let inputs = inputs.into_iter().filter(|path| !path.starts_with(&folder)).map(with_digest).collect();
        let left = WalkDir::new(&folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
        let output =
            |file: DirEntry| Some((file.path().strip_prefix(&folder).ok()?.into(), stamp_of(file.path())));
        let outputs = left.filter_map(output).collect();
        let receipt = Receipt { inputs, products, outputs };
        serde_json::to_vec(&receipt)
            .map_err(io::Error::from)
            .and_then(|json| fs::write(self.done(), json))
            .trying_to(|| self.action())?;
        Ok(Built { folder, products: receipt.products })
    }

    fn empty(&self) -> io::Result<()> {
        if self.done().exists() {
            fs::remove_file(self.done())?;
        }
        if self.build().exists() {
            os::unlock_folder(&self.build());
            fs::remove_dir_all(self.build())?;
        }
        Ok(())
    }

    fn is_stale(&self) -> bool {
        let last_use = self.done().metadata().or_else(|_| self.0.metadata()).and_then(|file| file.modified());
        last_use.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT_FOR))
    }

    /// Only a folder with an entry's `lock` is removed: the cache may be a folder of the user's.
    fn remove(&self) -> io::Result<()> {
        let lock = File::options().write(true).open(self.0.join("lock"))?;
        lock.try_lock()?;
        self.empty()?;
        drop(lock);
        fs::remove_dir_all(&self.0)
    }
}

/// Removes the builds that have not been used for a month. What cannot be removed does no harm.
pub fn drop_stale_builds() {
    for found in fs::read_dir(root()).into_iter().flatten().flatten() {
        let name = found.file_name();
        let entry = Entry(found.path());
        let is_entry = name.len() == NAME_LENGTH && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit);
        if is_entry && entry.is_stale() {
            let _ = entry.remove();
        }
    }
}
