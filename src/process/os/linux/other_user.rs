//! Runs a process as another user. This protects the keeper's files on systems without Landlock.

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

/// The ids of an unprivileged user. The keeper must be root to switch to this user.
#[derive(Clone, Copy)]
pub struct OtherUser {
    user: u32,
    group: u32,
}

impl OtherUser {
    /// Looks up the user that `access` names, and makes that user the owner of the writable folders. Returns `None` if
    /// `access` names no user.
    pub fn prepare(access: &Access) -> Option<io::Result<Self>> {
        let user = Self::named(access.other_user.as_ref()?);
        Some(user.and_then(|user| user.take_over(&access.write).map(|()| user)))
    }

    /// Looks up a user by name. Fails if the user or the user's group is root.
    fn named(name: &str) -> io::Result<Self> {
        let name = CString::new(name)?;
        let (mut entry, mut texts, mut found) = (MaybeUninit::uninit(), [0; 1 << 14], null_mut());
        // SAFETY: all pointers are to live locals, and the length is that of `texts`. `found` either stays null or
        // points to `entry`, which has then been initialised.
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

    /// Makes this user the owner of the folders and their contents.
    fn take_over(&self, folders: &[PathBuf]) -> io::Result<()> {
        for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).follow_root_links(false)) {
            let entry = entry?;
            // Skip a file with several hard links: it may be a system file that an earlier build step linked.
            if entry.file_type().is_dir() || entry.path().symlink_metadata()?.nlink() == 1 {
                lchown(entry.path(), Some(self.user), Some(self.group))?;
            }
        }
        Ok(())
    }

    /// Permanently switches the calling process, which must have a single thread, to this user. Does not allocate.
    pub fn enter(&self) -> io::Result<()> {
        let (user, group) = (Uid::from_raw(self.user), Gid::from_raw(self.group));
        set_no_new_privs(true)?;
        set_thread_groups(&[])?;
        set_thread_res_gid(group, group, group)?;
        set_thread_res_uid(user, user, user)?;
        // The kernel clears the parent-death signal when the user changes, so set it again.
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    }

    /// Calls `read` with this user's file permissions. In a container, even root may not be allowed to inspect another
    /// user's processes.
    pub fn while_reading<T>(&self, read: impl FnOnce() -> T) -> T {
        // SAFETY: these calls take plain numbers, affect only the calling thread, and return the previous ids.
        let (group, user) = unsafe { (libc::setfsgid(self.group), libc::setfsuid(self.user)) };
        let result = read();
        // SAFETY: as above.
        unsafe { (libc::setfsuid(user as u32), libc::setfsgid(group as u32)) };
        result
    }
}
