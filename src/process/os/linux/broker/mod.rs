//! The broker: a thread of the keeper's that does for a sandboxed process what Landlock cannot safely grant.
//!
//! Landlock's rights go by path and are fixed at the start. So they cannot give a process its own part of `/proc`
//! or a `/dev/shm` that no rival shares, nor tell its own files from others when it sets a mode. Namespaces could,
//! but many systems deny them to ordinary users. Here seccomp stops such a call, and the broker answers it.
//!
//! A process can change a path in its memory after the broker has read it. So the broker either acts on its own
//! copy, or lets the call go on to where Landlock judges it. It never lets one go on because a path looked safe.

mod call;
mod files;
mod listener;
mod serve;
mod sockets;

pub use serve::Broker;
