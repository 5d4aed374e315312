//! What the broker does with files, in the name of a sandboxed process.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags, RenameFlags};
use rustix::io::{Errno, Result};

use super::call::{Change, Place};
use super::listener::Response;
use crate::process::os::Access;
use crate::process::os::linux::{procfs, user};

/// The files of `/proc/ID` that a process gets for itself and its kin. The keeper opens them with its own rights,
/// so those that could show more than the process's own business are not here.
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

/// One call's view of the sandbox.
pub struct Files<'a> {
    pub access: &'a Access,
    pub warden: u32,
    pub thread: u32,
}

impl Files<'_> {
    pub fn open(&self, Place { path, .. }: &Place, flags: OFlags) -> Result<Response> {
        let is_only_read = !flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::PATH);
        let file = if let Some(name) = self.in_shared_memory(path) {
            let kept = flags & (OFlags::ACCMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
            rustix::fs::open(name, kept | OFlags::CLOEXEC, Mode::RUSR | Mode::WUSR)?
        } else if path == Path::new("/tmp") && flags.contains(OFlags::TMPFILE) {
            // C's `tmpfile` takes no notice of TMPDIR.
            tempfile::tempfile_in(&self.access.temporary).map_err(errno)?.into()
        } else if is_only_read && path == Path::new("/etc/passwd") {
            file_holding(&user::passwd(&self.access.temporary))?
        } else if is_only_read && path == Path::new("/etc/group") {
            file_holding(&user::group())?
        } else if is_only_read && let Some(own) = self.in_own_proc(path) {
            rustix::fs::open(own, OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?
        } else {
            return Ok(Response::GoOn);
        };
        Ok(Response::Opens { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
    }

    /// Semaphores, and so process pools, are files in `/dev/shm`.
    fn in_shared_memory(&self, path: &Path) -> Option<PathBuf> {
        let name = path.file_name().filter(|_| path.parent() == Some(Path::new("/dev/shm")))?;
        Some(self.access.shared_memory.join(name))
    }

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

    pub fn unlink(&self, place: &Place) -> Result<Response> {
        let Some(name) = self.in_shared_memory(&place.path) else { return Ok(Response::GoOn) };
        rustix::fs::unlink(name).map(|()| Response::Done)
    }

    pub fn link(&self, from: &Place, to: &Place) -> Result<Response> {
        if let Some((from, to)) = self.in_shared_memory(&from.path).zip(self.in_shared_memory(&to.path)) {
            return rustix::fs::link(from, to).map(|()| Response::Done);
        }
        let Some((from, to)) = self.own_entry(from).zip(self.own_entry(to)) else {
            return Ok(Response::GoOn);
        };
        rustix::fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty()).map(|()| Response::Done)
    }

    pub fn rename(&self, from: &Place, to: &Place, flags: RenameFlags) -> Result<Response> {
        let Some((from, to)) = self.own_entry(from).zip(self.own_entry(to)) else {
            return Ok(Response::GoOn);
        };
        let flags = flags & (RenameFlags::NOREPLACE | RenameFlags::EXCHANGE);
        rustix::fs::renameat_with(from.0, from.1, to.0, to.1, flags).map(|()| Response::Done)
    }

    pub fn change(&self, place: &Place, change: &Change) -> Result<Response> {
        let flags = if place.follows_link { OFlags::empty() } else { OFlags::NOFOLLOW };
        let Some(file) = self.own_file(&place.seen_from_keeper(self.thread), flags)? else {
            let is_ignored = self.access.is_build && !matches!(change, Change::Length(_));
            return if is_ignored { Ok(Response::Done) } else { Err(Errno::PERM) };
        };
        let path = path_of(&file);
        match change {
            Change::Mode(mode) => rustix::fs::chmod(path, Mode::from_raw_mode(mode & 0o777))?,
            // Without privileges, its files can only stay its own.
            Change::Owner => {}
            Change::Times(times) => rustix::fs::utimensat(CWD, path, times, AtFlags::empty())?,
            // Without waiting, in case it is a FIFO.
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

    /// A hold on the file, if it is where the process may write. What is then done through the hold is done to
    /// that very file, whatever becomes of the path.
    pub fn own_file(&self, path: &Path, flags: OFlags) -> Result<Option<OwnedFd>> {
        let file = rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let real_path = fs::read_link(path_of(&file)).map_err(errno)?;
        Ok(self.access.can_write(&real_path).then_some(file))
    }

    /// A hold on the folder of an entry, if the process may write there, and the entry's name.
    fn own_entry<'p>(&self, place: &'p Place) -> Option<(OwnedFd, &'p OsStr)> {
        let name = place.path.file_name()?;
        let folder = self.own_file(place.seen_from_keeper(self.thread).parent()?, OFlags::DIRECTORY).ok()?;
        Some((folder?, name))
    }
}

pub fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

fn file_holding(text: &str) -> Result<OwnedFd> {
    let mut file = File::from(rustix::fs::memfd_create("keeper", MemfdFlags::CLOEXEC)?);
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).map_err(errno)?;
    Ok(file.into())
}

pub fn errno(error: std::io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}
