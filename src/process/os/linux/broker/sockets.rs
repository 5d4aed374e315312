//! Local sockets whose files are in a sandboxed process's own `$TMPDIR`, as Python's pools and managers use.
//!
//! Landlock judges neither `connect` nor an abstract name, and a filter cannot read an address. So the broker makes
//! a socket of its own from its copy of the path, and puts that in the place of the caller's.

use std::os::fd::OwnedFd;
use std::thread;

use landlock::{AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
use rustix::fs::OFlags;
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::call::Place;
use super::files::{Files, errno, path_of};
use super::listener::Response;
use crate::process::os::linux::procfs;

impl Files<'_> {
    pub fn bind(&self, descriptor: i32, Place { path, .. }: &Place) -> Result<Response> {
        let (socket, address) = (new_socket()?, SocketAddrUnix::new(path)?);
        // The socket must keep the very path as its name, and the process can change where that leads. So a thread
        // binds it that Landlock lets make a socket nowhere else.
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

    pub fn connect(&self, descriptor: i32, Place { path, .. }: &Place) -> Result<Response> {
        let file = self.own_file(path, OFlags::empty())?.ok_or(Errno::PERM)?;
        let socket = new_socket()?;
        net::connect(&socket, &SocketAddrUnix::new(path_of(&file))?)?;
        self.replace(descriptor, socket)
    }

    fn replace(&self, descriptor: i32, file: OwnedFd) -> Result<Response> {
        let flags = procfs::descriptor_flags(self.thread, descriptor).ok_or(Errno::BADF)?;
        rustix::fs::fcntl_setfl(&file, flags & OFlags::NONBLOCK)?;
        Ok(Response::Replaces { descriptor, file, closes_on_exec: flags.contains(OFlags::CLOEXEC) })
    }
}

/// It does not block, so a listener that accepts nobody cannot hold up the broker.
fn new_socket() -> Result<OwnedFd> {
    net::socket_with(
        AddressFamily::UNIX,
        SocketType::STREAM,
        SocketFlags::CLOEXEC | SocketFlags::NONBLOCK,
        None,
    )
}
