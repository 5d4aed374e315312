//! The build cache. Builds are kept outside the bots' folders, each under a digest of its inputs.
//!
//! A cache entry is a folder that holds `build/`, a `lock` file and a `done` file. The date of `done` is the time of
//! last use. A finished build never changes, so any number of keepers can use it at once.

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

/// Returns the cache's folder: `KEEPER_CACHE_DIR` if that is set, or else `keeper` in the user's cache folder.
pub fn root() -> PathBuf {
    let chosen = std::env::var_os("KEEPER_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    files::resolve(
        &chosen.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("keeper")),
    )
}

/// A cache key: a running digest of the inputs that are known before a build runs.
#[derive(Clone, Default)]
pub struct Key(Sha256);

/// What is known about a build only after it has run.
#[derive(Default)]
pub struct BuildInfo {
    /// The files that the build read and the folders that it searched. A change to any of these causes a rebuild.
    pub inputs: Vec<PathBuf>,
    /// The names of the programs or main classes that the build produced.
    pub products: Vec<String>,
}

/// A finished build in the cache.
pub struct CachedBuild {
    pub folder: PathBuf,
    pub products: Vec<String>,
}

/// The contents of an entry's `done` file.
#[derive(Serialize, Deserialize)]
struct Receipt {
    /// The path and the digest of each input.
    inputs: Vec<(OsString, String)>,
    products: Vec<String>,
    /// The path and the stamp of each file that the build wrote. If a file is lost or changed, the build is redone.
    #[serde(default)]
    outputs: Vec<(OsString, Option<Stamp>)>,
}

/// A file's size and modification time.
type Stamp = (u64, SystemTime);

fn stamp_of(file: &Path) -> Option<Stamp> {
    let file = file.symlink_metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// A folder that a toolchain keeps from build to build. Other keepers are locked out until this value is dropped.
pub struct Workspace {
    pub folder: PathBuf,
    _lock: File,
}

impl Key {
    /// Adds a value to the key, by its `Debug` form.
    pub fn add(&mut self, part: impl Debug) {
        self.0.update(format!("{part:?}\0"));
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Adds a file's path, contents and executable bit.
    pub fn add_file(&mut self, path: &Path) {
        self.add((path, os::is_executable(path)));
        self.add_contents(path);
    }

    pub fn add_contents(&mut self, path: &Path) {
        self.add_start_of(path, u64::MAX);
    }

    /// Adds the first `length` bytes of a file.
    pub fn add_start_of(&mut self, path: &Path, length: u64) {
        // Opening a pipe or a device could block.
        if path.is_file()
            && let Ok(mut file) = File::open(path).map(|file| file.take(length))
        {
            let mut chunk = [0; 1 << 14];
            while let Ok(count @ 1..) = file.read(&mut chunk) {
                self.0.update(&chunk[..count]);
            }
        }
    }

    /// Adds a file's path, size and date, without reading it. Used for compilers, so that an upgrade causes a rebuild.
    pub fn add_file_metadata(&mut self, path: &Path) {
        self.add((path, path.metadata().ok().map(|tool| (tool.len(), tool.modified().ok()))));
    }

    /// Returns the digest in hex, which is also the name of the key's cache entry.
    pub fn name(&self) -> String {
        self.0.clone().finalize()[..NAME_LENGTH / 2].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Returns the cached build for this key. If there is no valid build, calls `build` with an empty folder to fill.
    pub fn built(
        self,
        cancel: &Cancel,
        build: impl FnOnce(&Path) -> BuildResult<BuildInfo>,
    ) -> BuildResult<CachedBuild> {
        self.find_or_build(cancel, Box::new(build))
    }

    fn find_or_build(mut self, cancel: &Cancel, build: BuildStep) -> BuildResult<CachedBuild> {
        loop {
            let entry = Entry(root().join(self.name()));
            let Some(Receipt { inputs, products, .. }) = entry.receipt() else {
                // A build may embed its own path, so it is made in place, under a lock.
                let _lock = entry.lock(cancel)?;
                if entry.receipt().is_some() {
                    continue;
                }
                return entry.fill(build);
            };
            entry.mark_as_used();
            let digests: Vec<String> = inputs.iter().map(|(path, _)| digest(path.as_ref())).collect();
            if inputs.iter().map(|(_, digest)| digest).eq(&digests) {
                return Ok(CachedBuild { folder: entry.build(), products });
            }
            // The cached build had other inputs. Extend the key with the current digests, and look again.
            self.add(digests);
        }
    }

    /// Locks and returns the workspace for this key. Calls `set_up` if the workspace is new.
    pub fn workspace(
        self,
        cancel: &Cancel,
        set_up: impl FnOnce(&Path) -> BuildResult<()>,
    ) -> BuildResult<Workspace> {
        let entry = Entry(root().join(self.name()));
        let lock = entry.lock(cancel)?;
        if entry.receipt().is_none() {
            entry.fill(Box::new(|folder| set_up(folder).map(|()| BuildInfo::default())))?;
        }
        entry.mark_as_used();
        Ok(Workspace { folder: entry.build(), _lock: lock })
    }

    /// Locks, empties and returns the workspace for this key.
    pub fn empty_workspace(self, cancel: &Cancel) -> BuildResult<Workspace> {
        let entry = Entry(root().join(self.name()));
        let lock = entry.lock(cancel)?;
        Ok(Workspace { folder: entry.fill(Box::new(|_| Ok(BuildInfo::default())))?.folder, _lock: lock })
    }
}

/// Builds into the folder that it is given. The step is boxed, so that the cache's code is compiled only once.
type BuildStep<'a> = Box<dyn FnOnce(&Path) -> BuildResult<BuildInfo> + 'a>;

/// Returns a digest of a file's contents, or of the names in a folder.
fn digest(path: &Path) -> String {
    let mut key = Key::default();
    key.add_file(path);
    if let Ok(entries) = fs::read_dir(path) {
        key.add(entries.flatten().map(|entry| entry.file_name()).collect::<BTreeSet<_>>());
    }
    key.name()
}

/// The folder of one cache entry.
struct Entry(PathBuf);

impl Entry {
    fn build(&self) -> PathBuf {
        self.0.join("build")
    }

    fn done(&self) -> PathBuf {
        self.0.join("done")
    }

    /// Returns the words that follow "cannot" in an I/O error about this entry.
    fn error_context(&self) -> String {
        format!("use the build cache {} (KEEPER_CACHE_DIR moves it)", self.0.display())
    }

    /// Reads the entry's receipt. Returns `None` if the build is missing or unfinished, or its files have changed.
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

    /// Locks the entry, waiting while another keeper holds the lock.
    fn lock(&self, cancel: &Cancel) -> Result<File> {
        let lock = fs::create_dir_all(&self.0)
            .and_then(|()| File::create(self.0.join("lock")))
            .trying_to(|| self.error_context())?;
        while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            cancel.check()?;
            std::thread::sleep(TICK);
        }
        Ok(lock)
    }

    /// Empties the entry, runs `build` and writes the receipt. The caller must hold the lock.
    fn fill(&self, build: BuildStep) -> BuildResult<CachedBuild> {
        let folder = self.build();
        self.empty().and_then(|()| fs::create_dir(&folder)).trying_to(|| self.error_context())?;
        let started = SystemTime::now();
        let BuildInfo { inputs, products } = build(&folder).inspect_err(|_| drop(self.empty()))?;

        let during_build = started..SystemTime::now();
        let with_digest = |path: PathBuf| {
            // A file saved during the build may have been read in either version. An empty digest forces a rebuild.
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
            .trying_to(|| self.error_context())?;
        Ok(CachedBuild { folder, products: receipt.products })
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

    /// Deletes the entry. A folder without a `lock` file is kept, since the cache's folder may also hold the user's
    /// files.
    fn remove(&self) -> io::Result<()> {
        let lock = File::options().write(true).open(self.0.join("lock"))?;
        lock.try_lock()?;
        self.empty()?;
        drop(lock);
        fs::remove_dir_all(&self.0)
    }
}

/// Removes the builds that have not been used for 30 days. Errors are ignored, since a leftover build does no harm.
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
