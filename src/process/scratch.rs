//! Scratch folders for sandboxed processes. If the keeper is killed before it removes them, a later keeper does.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::os;
use crate::util::files;

const PREFIX: &str = "keeper-scratch-";

/// Every file or folder counts as at least this many bytes, so that a bot cannot create unlimited empty files.
const LEAST_SIZE: u64 = 4096;

/// A private temporary folder for one process. Dropping this value removes the folder.
pub struct Scratch {
    root: TempDir,
    /// A lock on the folder, which tells other keepers that it is in use. Windows cannot open a folder as a file, so
    /// there no folder is locked or swept.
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

    /// Returns the subfolder that serves as the process's `$TMPDIR`.
    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    /// Returns the subfolder that replaces `/dev/shm` for the process.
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

/// Whether a scratch folder holds more than `most` bytes. Also true if the process has made part of the folder
/// unreadable, since that part cannot be measured.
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

/// Removes the scratch folders that were left behind by this user's killed keepers.
pub fn sweep_abandoned_scratch() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|it| it.is_dir() && os::is_own(&it));
        // Skip a folder without `shm`: another keeper may have just created it, and be about to lock it.
        if is_ours
            && path.join("shm").exists()
            && File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            os::unlock_folder(&path);
            let _ = fs::remove_dir_all(&path);
        }
    }
}
