//! Runs a process as another user, which keeps it from the keeper's files where there is no Landlock.

use std::ffi::CString;
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::PathBuf;
use std::ptr::null_mut;

use rustix::process::{Gid, Signal, Uid, set_parent_process_death_signal};
use rustix::thread::{set_no_new_privs, set_thread_groups, set_thread_res_gid, set_thread_res_uid};
use walkdir::WalkDir;

use crate::process::os::Access;

/// A user who is not root. Only root can become one.
#[derive(Clone, Copy)]
pub struct OtherUser {
    user: u32,
    group: u32,
}

impl OtherUser {
    /// The user that `access` names, if any, who now owns the folders in which the process is to write.
    pub fn prepare(access: &Access) -> Option<io::Result<Self>> {
        let user = Self::named(access.other_user.as_ref()?);
        Some(user.and_then(|user| user.take_over(&access.write).map(|()| user)))
    }

    fn named(name: &str) -> io::Result<Self> {
        let name = CString::new(name)?;
        let (mut entry, mut texts, mut found) = (MaybeUninit::uninit(), [0; 1 << 14], null_mut());
        // SAFETY: all pointers are to live locals, and `texts` has that length. `found` stays null or leads to
        // `entry`, which has then been filled.
        let found = unsafe {
            libc::getpwnam_r(name.as_ptr(), entry.as_mut_ptr(), texts.as_mut_ptr(), texts.len(), &mut found);
            found.as_ref()
        };
        match found {
            None => Err(io::Error::other("there is no such user")),
            Some(entry) if entry.pw_uid == 0 || entry.pw_gid == 0 => {
                Err(io::Error::other("it has root's rights"))
            }
            Some(entry) => Ok(Self { user: entry.pw_uid, group: entry.pw_gid }),
        }
    }

    fn take_over(&self, folders: &[PathBuf]) -> io::Result<()> {
        for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).follow_root_links(false)) {
            let entry = entry?;
            // A file with a second name may be one of the system's, which an earlier step of a build has linked.
            if entry.file_type().is_dir() || entry.path().symlink_metadata()?.nlink() == 1 {
                lchown(entry.path(), Some(self.user), Some(self.group))?;
            }
        }
        Ok(())
    }

    /// Makes the calling process, which has one thread, this user's for good. It does not allocate.
    pub fn enter(&self) -> io::Result<()> {
        let (user, group) = (Uid::from_raw(self.user), Gid::from_raw(self.group));
        set_no_new_privs(true)?;
        set_thread_groups(&[])?;
        set_thread_res_gid(group, group, group)?;
        set_thread_res_uid(user, user, user)?;
        // The kernel forgets this when the user changes.
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    }

    /// Reads files as this user. Root in a container may not look into another user's processes.
    pub fn while_reading<T>(&self, read: impl FnOnce() -> T) -> T {
        // SAFETY: these calls take plain numbers, change only the calling thread, and return the ids from before.
        let (group, user) = unsafe { (libc::setfsgid(self.group), libc::setfsuid(self.user)) };
        let result = read();
        // SAFETY: as above.
        unsafe { (libc::setfsuid(user as u32), libc::setfsgid(group as u32)) };
        result
    }
}
