//! The broker: a thread in the keeper that performs system calls for a sandboxed process, where Landlock cannot safely
//! grant them.
//!
//! Landlock's rights are tied to paths, and fixed when the process starts. So Landlock cannot give a process its own
//! part of `/proc` or a private `/dev/shm`, and cannot limit `chmod` to the process's own files. Namespaces could do
//! all this, but many systems deny them to ordinary users. Instead, seccomp intercepts these calls and the broker
//! responds to them.
//!
//! A process can change a path in its memory after the broker has read it. So the broker either acts on its own copy of
//! the path, or lets the call continue for Landlock to check. The broker never lets a call continue because its path
//! looked safe.

mod call;
mod files;
mod listener;
mod serve;
mod sockets;

pub use serve::Broker;
