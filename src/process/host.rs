//! Checks whether a failure is the machine's fault, such as a full disk. A program's error message is never taken as
//! proof: the keeper tests the machine itself.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::util::error::{Error, IoContext, Result};

/// Phrases that programs print when a disk is full, in lower case.
const FULL_DISK: [&str; 5] =
    ["no space left", "quota exceeded", "no usable temporary", "not enough space", "enospc"];

/// The free space to require after a tool has reported a full disk. A tool that fails deletes its files, so the disk
/// may have up to this much room again.
const ROOM_AFTER_COMPLAINT: u64 = 32 << 20;
/// The free space to require otherwise.
const LEAST_ROOM: u64 = 64 << 10;

/// The number of free file descriptors to require. Reading a submission takes several at once.
const LEAST_DESCRIPTORS: usize = 12;

pub fn complains_of_full_disk(output: &str) -> bool {
    let output = output.to_lowercase();
    FULL_DISK.iter().any(|sign| output.contains(sign))
}

/// Fails if the disk that holds `folder` is full. `output` is the error output of a program that failed while writing
/// there.
pub fn check_room(folder: &Path, output: &str) -> Result<()> {
    let needed = if complains_of_full_disk(output) { ROOM_AFTER_COMPLAINT } else { LEAST_ROOM };
    // Write a real file, because the disk's free space does not reveal a quota.
    let written = tempfile::tempfile_in(folder)
        .and_then(|mut file| io::copy(&mut io::repeat(1).take(needed), &mut file));
    match written {
        Err(cause) if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            Err(Error::Io { action: format!("write in {}", folder.display()), cause })
        }
        _ => Ok(()),
    }
}

/// Fails if the keeper has so few free file descriptors that readable files may have seemed unreadable.
pub fn check_descriptors() -> Result<()> {
    let pipes: io::Result<Vec<_>> = (0..LEAST_DESCRIPTORS / 2).map(|_| io::pipe()).collect();
    pipes.map(drop).trying_to(|| "open more files (raise `ulimit -n`, or try fewer --jobs)".into())
}
