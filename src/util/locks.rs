//! File locks that stop two keepers from writing the same file, but still let anyone read it.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::error::{IoContext, Result, invalid};

/// How long a lock is waited for. A process that a keeper is just starting shares its locks, so those can outlast a
/// killed keeper by a moment.
const PATIENCE: Duration = Duration::from_secs(1);

/// Locks a file until it is closed, and fails if another keeper holds the lock.
///
/// The file must be open for reading or writing, not only for appending. Some network disks do not support locks, and
/// there the call succeeds without locking.
pub fn lock_file(file: &File, path: &Path) -> Result<()> {
    let started = Instant::now();
    let mut attempt = try_lock(file);
    while matches!(attempt, Err(TryLockError::WouldBlock)) && started.elapsed() < PATIENCE {
        sleep(Duration::from_millis(10));
        attempt = try_lock(file);
    }
    match attempt {
        Err(TryLockError::WouldBlock) => {
            invalid!("another keeper is writing {}; wait for it, or choose another --out", path.display())
        }
        Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::PermissionDenied => {
            Err(cause).at("lock", path)
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// Tries to lock the file, without waiting.
#[cfg(not(windows))]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Tries to lock the file, without waiting.
///
/// On Windows, other processes cannot read a locked range, and std locks the whole file. This function therefore locks
/// a single byte far past the end of the file.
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
