//! The file operations that the broker performs on behalf of a sandboxed process.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags, RenameFlags};
use rustix::io::{Errno, Result};

use super::call::{Change, PathArgument};
use super::listener::Response;
use crate::process::os::Access;
use crate::process::os::linux::{procfs, user};

/// The files in `/proc/ID` that a process may read for itself and for other processes in its tree. The keeper opens
/// them with its own permissions, so any file that could reveal something outside the tree is left out.
const OWN_PROC_FILES: &[&str] = &[
    "auxv",
    "cgroup",
    "cmdline",
    "comm",
    "environ",
    "fd",
    "io",
    "limits",
    "maps",
    "mountinfo",
    "mounts",
    "schedstat",
    "smaps",
    "smaps_rollup",
    "stat",
    "statm",
    "status",
    "task",
];

/// The context for handling one call: the sandbox's rights, the warden's process id, and the calling thread's id.
pub struct Files<'a> {
    pub access: &'a Access,
    pub warden: u32,
    pub thread: u32,
}

impl Files<'_> {
    /// Opens the files that the sandbox emulates: `/dev/shm`, unnamed files in `/tmp`, the user database, and the
    /// process's own part of `/proc`. Any other path is left to Landlock.
    pub fn open(&self, PathArgument { path, .. }: &PathArgument, flags: OFlags) -> Result<Response> {
        let is_only_read = !flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::PATH);
        let file = if let Some(name) = self.in_shared_memory(path) {
            let kept = flags & (OFlags::ACCMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
            rustix::fs::open(name, kept | OFlags::CLOEXEC, Mode::RUSR | Mode::WUSR)?
        } else if path == Path::new("/tmp") && flags.contains(OFlags::TMPFILE) {
            // C's `tmpfile` ignores TMPDIR.
            tempfile::tempfile_in(&self.access.temporary).map_err(errno)?.into()
        } else if is_only_read && path == Path::new("/etc/passwd") {
            memory_file(&user::passwd(&self.access.temporary))?
        } else if is_only_read && path == Path::new("/etc/group") {
            memory_file(&user::group())?
        } else if is_only_read && let Some(own) = self.in_own_proc(path) {
            rustix::fs::open(own, OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?
        } else {
            return Ok(Response::Continue);
        };
        Ok(Response::Opens { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
    }

    /// Maps a path in `/dev/shm` to the process's private replacement for that folder. Semaphores are files there, and
    /// process pools need semaphores.
    fn in_shared_memory(&self, path: &Path) -> Option<PathBuf> {
        let name = path.file_name().filter(|_| path.parent() == Some(Path::new("/dev/shm")))?;
        Some(self.access.shared_memory.join(name))
    }

    /// Maps a path in `/proc` to the path that the keeper should open, if the process may read that file.
    fn in_own_proc(&self, path: &Path) -> Option<PathBuf> {
        let parts: Vec<&str> =
            path.strip_prefix("/proc").ok()?.iter().map(OsStr::to_str).collect::<Option<_>>()?;
        let (id, file) = match parts[..] {
            ["self", file] => (procfs::process_of(self.thread)?, file),
            ["thread-self", file] => (self.thread, file),
            [id, file] | [_, "task", id, file] => {
                (id.parse().ok().filter(|&id| procfs::is_below(self.warden, id))?, file)
            }
            _ => return None,
        };
        OWN_PROC_FILES.contains(&file).then(|| format!("/proc/{id}/{file}").into())
    }

    pub fn unlink(&self, argument: &PathArgument) -> Result<Response> {
        let Some(name) = self.in_shared_memory(&argument.path) else { return Ok(Response::Continue) };
        rustix::fs::unlink(name).map(|()| Response::Done)
    }

    pub fn link(&self, from: &PathArgument, to: &PathArgument) -> Result<Response> {
        if let Some((from, to)) = self.in_shared_memory(&from.path).zip(self.in_shared_memory(&to.path)) {
            return rustix::fs::link(from, to).map(|()| Response::Done);
        }
        let Some((from, to)) = self.writable_entry(from).zip(self.writable_entry(to)) else {
            return Ok(Response::Continue);
        };
        rustix::fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty()).map(|()| Response::Done)
    }

    pub fn rename(&self, from: &PathArgument, to: &PathArgument, flags: RenameFlags) -> Result<Response> {
        let Some((from, to)) = self.writable_entry(from).zip(self.writable_entry(to)) else {
            return Ok(Response::Continue);
        };
        let flags = flags & (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE);
        rustix::fs::renameat_with(from.0, from.1, to.0, to.1, flags).map(|()| Response::Done)
    }

    /// Changes a file's mode, times or length, if the file is in a folder where the process may write.
    pub fn change(&self, argument: &PathArgument, change: &Change) -> Result<Response> {
        let flags = if argument.follows_link { OFlags::empty() } else { OFlags::NOFOLLOW };
        let Some(file) = self.pin_if_writable(&argument.seen_from_keeper(self.thread), flags)? else {
            let is_ignored = self.access.is_build && !matches!(change, Change::Length(_));
            return if is_ignored { Ok(Response::Done) } else { Err(Errno::PERM) };
        };
        let path = path_of(&file);
        match change {
            Change::Mode(mode) => rustix::fs::chmod(path, Mode::from_raw_mode(mode & 0o777))?,
            // An unprivileged process cannot give a file away, so there is nothing to do.
            Change::Owner => {}
            Change::Times(times) => rustix::fs::utimensat(CWD, path, times, AtFlags::empty())?,
            // Open without blocking, in case the file is a FIFO.
            Change::Length(length) => {
                let file = rustix::fs::open(
                    path,
                    OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
                    Mode::empty(),
                )?;
                rustix::fs::ftruncate(file, *length)?;
            }
        }
        Ok(Response::Done)
    }

    /// Opens an `O_PATH` descriptor for a file. Returns `None` unless the file is where the process may write. The
    /// descriptor keeps referring to the file that was checked, even if the process changes the path afterwards.
    pub fn pin_if_writable(&self, path: &Path, flags: OFlags) -> Result<Option<OwnedFd>> {
        let file = rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let real_path = fs::read_link(path_of(&file)).map_err(errno)?;
        Ok(self.access.can_write(&real_path).then_some(file))
    }

    /// Returns a descriptor for the path's parent folder, and the path's file name, if the process may write there.
    fn writable_entry<'p>(&self, argument: &'p PathArgument) -> Option<(OwnedFd, &'p OsStr)> {
        let name = argument.path.file_name()?;
        let folder =
            self.pin_if_writable(argument.seen_from_keeper(self.thread).parent()?, OFlags::DIRECTORY).ok()?;
        Some((folder?, name))
    }
}

/// Returns a path that leads to the file behind one of the keeper's descriptors.
pub fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Creates an in-memory file that contains `text`.
fn memory_file(text: &str) -> Result<OwnedFd> {
    let mut file = File::from(rustix::fs::memfd_create("keeper", MemfdFlags::CLOEXEC)?);
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).map_err(errno)?;
    Ok(file.into())
}

pub fn errno(error: std::io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}
