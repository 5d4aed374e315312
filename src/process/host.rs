//! Tells the machine's troubles from a program's own. A program's word for it is never enough.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::util::error::{Error, IoContext, Result};

/// What programs say when a disk is full, in lower case.
const FULL_DISK: [&str; 5] =
    ["no space left", "quota exceeded", "no usable temporary", "not enough space", "enospc"];

/// A tool that fails removes its files, so a disk that it found full may have this much room again.
const ROOM_AFTER_COMPLAINT: u64 = 32 << 20;
const LEAST_ROOM: u64 = 64 << 10;

/// Reading a submission takes several descriptors at once.
const LEAST_DESCRIPTORS: usize = 12;

pub fn complains_of_full_disk(output: &str) -> bool {
    let output = output.to_lowercase();
    FULL_DISK.iter().any(|sign| output.contains(sign))
}

/// Fails if the folder's disk is full. `output` is what a program that writes there said when it failed.
pub fn check_room(folder: &Path, output: &str) -> Result<()> {
    let needed = if complains_of_full_disk(output) { ROOM_AFTER_COMPLAINT } else { LEAST_ROOM };
    // Only writing shows a quota.
    let written = tempfile::tempfile_in(folder)
        .and_then(|mut file| io::copy(&mut io::repeat(1).take(needed), &mut file));
    match written {
        Err(cause) if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            Err(Error::Io { action: format!("write in {}", folder.display()), cause })
        }
        _ => Ok(()),
    }
}

/// Fails if the keeper is so short of descriptors that files may have seemed unreadable.
pub fn check_descriptors() -> Result<()> {
    let pipes: io::Result<Vec<_>> = (0..LEAST_DESCRIPTORS / 2).map(|_| io::pipe()).collect();
    pipes.map(drop).trying_to(|| "open more files (raise `ulimit -n`, or try fewer --jobs)".into())
}
