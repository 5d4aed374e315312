//! Enforces `--sandbox`. Landlock restricts files and signals, and seccomp covers whatever this kernel's version of
//! Landlock cannot.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::filters::Filters;
use crate::process::os::Access;

/// The versions of Landlock that the keeper supports, newest first.
const LEVELS: [ABI; 6] = [ABI::V6, ABI::V5, ABI::V4, ABI::V3, ABI::V2, ABI::V1];

/// The newest version of Landlock that this kernel supports. `KEEPER_LANDLOCK_LEVEL` lowers it, for testing the
/// behaviour on older kernels.
static LEVEL: LazyLock<Option<ABI>> = LazyLock::new(|| {
    let highest =
        std::env::var("KEEPER_LANDLOCK_LEVEL").ok().and_then(|level| level.parse().ok()).unwrap_or(i32::MAX);
    LEVELS.into_iter().find(|&level| level as i32 <= highest && empty_ruleset(level).is_ok())
});

/// Fails with the reason if `--sandbox` cannot be enforced on this system.
pub fn check_sandbox() -> Result<(), String> {
    let level =
        LEVEL.ok_or("it needs Linux 5.15 or later with Landlock enabled, and this kernel is not that")?;
    Filters::new(level, false)
        .map(drop)
        .map_err(|error| format!("system calls cannot be filtered here: {error}"))
}

/// A sandbox that is prepared before the fork, so that the child can enter it without allocating.
pub struct Confinement {
    ruleset: OwnedFd,
    filters: Filters,
}

impl Confinement {
    pub fn prepare(access: &Access) -> io::Result<Self> {
        let level = LEVEL.ok_or(io::ErrorKind::Unsupported)?;
        let ruleset: Option<OwnedFd> = ruleset(level, access).map_err(io::Error::other)?.into();
        let filters = Filters::new(level, access.is_build).map_err(io::Error::other)?;
        Ok(Self { ruleset: ruleset.ok_or(io::ErrorKind::Unsupported)?, filters })
    }

    /// Puts the calling process in the sandbox. Then sends one byte on the socket `keeper`, together with the seccomp
    /// listener for the broker, if a listener could be created.
    pub fn enter(&self, keeper: BorrowedFd) -> io::Result<()> {
        // Drop all capabilities for good, in case the keeper runs as root.
        let none = CapabilitySet::empty();
        set_no_new_privs(true)?;
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        // SAFETY: the call takes a descriptor, which is open, and flags. It reads no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let listener = self.filters.install()?;
        let descriptors = listener.as_ref().map(|listener| [listener.as_fd()]);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if let Some(descriptors) = &descriptors {
            attached.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        sendmsg(keeper, &[IoSlice::new(&[0])], &mut attached, SendFlags::empty())?;
        Ok(())
    }
}

/// Creates a ruleset that denies everything that this version of Landlock can restrict.
fn empty_ruleset(level: ABI) -> Result<RulesetCreated, RulesetError> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(level))?;
    if !AccessNet::from_all(level).is_empty() {
        ruleset = ruleset.handle_access(AccessNet::from_all(level))?;
    }
    if !Scope::from_all(level).is_empty() {
        ruleset = ruleset.scope(Scope::from_all(level))?;
    }
    ruleset.create()
}

/// Creates a ruleset that grants `access`. Paths that do not exist are skipped.
fn ruleset(level: ABI, access: &Access) -> Result<RulesetCreated, RulesetError> {
    empty_ruleset(level)?
        .add_rules(path_beneath_rules(&access.read, AccessFs::from_read(level)))?
        .add_rules(path_beneath_rules(&access.list, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&access.write, AccessFs::from_all(level)))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_all(level)))
}
