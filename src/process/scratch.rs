//! Temporary folders that do not outlive the keeper for long, even if it is killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::os;
use crate::util::files;

const PREFIX: &str = "keeper-scratch-";

/// The least that a file or a folder counts for, so that empty ones cannot be made without end.
const LEAST_SIZE: u64 = 4096;

/// A private folder for one process. Dropping it removes it.
pub struct Scratch {
    root: TempDir,
    /// Tells other keepers that it is in use. Windows cannot open a folder, and so never sweeps one.
    _lock: Option<File>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let root = tempfile::Builder::new().prefix(PREFIX).tempdir_in(files::resolve(&env::temp_dir()))?;
        os::unlock_folder(root.path());
        let lock = File::open(root.path()).ok().filter(|folder| folder.lock().is_ok());
        let scratch = Self { root, _lock: lock };
        fs::create_dir(scratch.shared_memory())?;
        fs::create_dir(scratch.temporary())?;
        Ok(scratch)
    }

    /// The part for files.
    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    /// The part that stands in for `/dev/shm`.
    pub fn shared_memory(&self) -> PathBuf {
        self.root.path().join("shm")
    }

    pub(super) fn root(&self) -> &Path {
        self.root.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        os::unlock_folder(self.root());
    }
}

/// Whether a scratch folder holds more than so many bytes. A folder that its maker has hidden counts as more.
pub fn holds_more_than(root: &Path, most: u64) -> bool {
    let mut total = 0;
    let mut files = WalkDir::new(root).min_depth(2).into_iter().map(|entry| entry?.path().symlink_metadata());
    files.any(|file| match file {
        Ok(file) => {
            total += os::size_on_disk(&file).max(LEAST_SIZE);
            total > most
        }
        Err(error) => {
            matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename)
        }
    })
}

/// Removes the scratch folders of this user's keepers that were killed.
pub fn sweep_abandoned_scratch() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|it| it.is_dir() && os::is_own(&it));
        // One that is still empty may be about to be locked.
        if is_ours
            && path.join("shm").exists()
            && File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            os::unlock_folder(&path);
            let _ = fs::remove_dir_all(&path);
        }
    }
}
