//! Lets a sandboxed process use Unix sockets in its own `$TMPDIR`, as Python's pools and managers do.
//!
//! Landlock checks neither `connect` nor abstract socket names, and a seccomp filter cannot read an address. So the
//! broker binds or connects a new socket using its own copy of the path, and swaps that socket for the caller's.

use std::os::fd::OwnedFd;
use std::thread;

use landlock::{AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
use rustix::fs::OFlags;
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::call::PathArgument;
use super::files::{Files, errno, path_of};
use super::listener::Response;
use crate::process::os::linux::procfs;

impl Files<'_> {
    pub fn bind(&self, descriptor: i32, PathArgument { path, .. }: &PathArgument) -> Result<Response> {
        let (socket, address) = (new_socket()?, SocketAddrUnix::new(path)?);
        // The socket's name must be exactly this path, and the process can change where the path leads. So bind on a
        // thread that Landlock allows to create sockets only in `$TMPDIR`.
        let bind_confined = || {
            let own_folder = path_beneath_rules([&self.access.temporary], AccessFs::MakeSock);
            let confined = Ruleset::default()
                .handle_access(AccessFs::MakeSock)
                .and_then(|ruleset| ruleset.create()?.add_rules(own_folder)?.restrict_self());
            match confined {
                Ok(status) if status.ruleset == RulesetStatus::FullyEnforced => net::bind(&socket, &address),
                _ => Err(Errno::PERM),
            }
        };
        thread::scope(|scope| {
            let binder = thread::Builder::new().spawn_scoped(scope, bind_confined).map_err(errno)?;
            binder.join().unwrap_or(Err(Errno::PERM))
        })?;
        self.replace(descriptor, socket)
    }

    pub fn connect(&self, descriptor: i32, PathArgument { path, .. }: &PathArgument) -> Result<Response> {
        let file = self.pin_if_writable(path, OFlags::empty())?.ok_or(Errno::PERM)?;
        let socket = new_socket()?;
        net::connect(&socket, &SocketAddrUnix::new(path_of(&file))?)?;
        self.replace(descriptor, socket)
    }

    /// Returns the response that swaps `file` for the caller's `descriptor`, keeping the descriptor's flags.
    fn replace(&self, descriptor: i32, file: OwnedFd) -> Result<Response> {
        let flags = procfs::descriptor_flags(self.thread, descriptor).ok_or(Errno::BADF)?;
        rustix::fs::fcntl_setfl(&file, flags & OFlags::NONBLOCK)?;
        Ok(Response::Replaces { descriptor, file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
    }
}

/// Creates a non-blocking socket, so that connecting to a server that never accepts cannot block the broker.
fn new_socket() -> Result<OwnedFd> {
    net::socket_with(
        AddressFamily::UNIX,
        SocketType::STREAM,
        SocketFlags::CLOEXEC | SocketFlags::NONBLOCK,
        None,
    )
}
