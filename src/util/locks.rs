//! Keeps two keepers from writing one file, and lets anyone read it meanwhile.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use super::error::{IoContext, Result, invalid};

/// Holds while the file is open. It must be open to read or to write, and not only to append. Some network disks
/// have no locks, which is no reason to stop.
pub fn lock_file(file: &File, path: &Path) -> Result<()> {
    match try_lock(file) {
        Err(TryLockError::WouldBlock) => {
            invalid!("another keeper is writing {}; wait for it, or choose another --out", path.display())
        }
        Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::PermissionDenied => {
            Err(cause).at("lock", path)
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

#[cfg(not(windows))]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Here nobody else can read what is locked, and std locks the whole file. So this locks one byte far past its end.
#[cfg(windows)]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::LockFile;

    const OFFSET_HIGH: u32 = 1 << 30;
    // SAFETY: the handle is open, and the call takes no pointer.
    if unsafe { LockFile(file.as_raw_handle(), 0, OFFSET_HIGH, 1, 0) } != 0 {
        return Ok(());
    }
    let error = std::io::Error::last_os_error();
    let is_taken = error.raw_os_error() == Some(ERROR_LOCK_VIOLATION.cast_signed());
    Err(if is_taken { TryLockError::WouldBlock } else { TryLockError::Error(error) })
}
