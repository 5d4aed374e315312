//! Copies a submission, so that builds and repairs never change the student's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::cache::{self, Key};
use super::error::BuildResult;
use super::{listing, source};
use crate::process::{self, os};
use crate::util::error::{IoContext, Result};
use crate::util::problem::{Kind, Problem};
use crate::util::text;

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_FILES: usize = 20_000;
/// A linked file over this size is identified by its size and date, since a link may lead to any amount of data.
const MAX_LINKED_READ: u64 = 256 << 10;

/// Returns the problem of a submission that is over [`MAX_BYTES`] or [`MAX_FILES`].
pub fn too_large(message: &str) -> Problem {
    let limit = text::size(MAX_BYTES);
    Problem::new(message).of_kind(Kind::TooLarge).author_can(format!(
        "leave out environments and build output; the limit is {limit} in {MAX_FILES} files"
    ))
}

/// The contents of a folder that is small enough to copy.
pub struct Contents {
    folder: PathBuf,
    entries: Vec<DirEntry>,
    /// The files outside the folder that its links lead to, which a build may also read.
    linked: Vec<PathBuf>,
}

/// Whether copied files keep their modification times or get the current time.
#[derive(Clone, Copy, PartialEq)]
pub enum Dates {
    Kept,
    New,
}

impl Builder<'_> {
    /// Lists everything in a folder that the bot may read, except what `left_out` selects. Fails if that is too large
    /// to copy.
    pub fn contents(&self, folder: &Path, left_out: impl Fn(&Path) -> bool) -> BuildResult<Contents> {
        let cache = cache::root();
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            // A link is copied as a link, so it gives nothing away.
            let is_allowed = !entry.file_type().is_file() || self.may_read(path);
            is_allowed && entry.file_name() != ".git" && path != cache && !left_out(path)
        };
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted);
        let entries: Vec<DirEntry> = walk.flatten().take(MAX_FILES + 1).collect();
        let bytes: u64 =
            entries.iter().filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum();
        if entries.len() > MAX_FILES || bytes > MAX_BYTES {
            return Err(too_large("its folder is too large to build").into());
        }
        let links = entries.iter().filter(|entry| entry.path_is_symlink());
        let targets = links.filter_map(|link| outside_target(link.path(), folder));
        let linked = targets.flat_map(|target| self.files_in(&target)).take(MAX_FILES).collect();
        Ok(Contents { folder: folder.into(), entries, linked })
    }

    /// Fills `out` with links to a lone file's neighbours, so that a copy of the file in `out` still finds them.
    pub fn link_neighbours(&self, neighbours: &[PathBuf], out: &Path) -> Result<()> {
        for neighbour in neighbours {
            let link = out.join(neighbour.file_name().unwrap_or_default());
            os::link(neighbour, &link).at("write", &link)?;
        }
        Ok(())
    }
}

/// Returns the other entries of the folder that holds a file, sorted, without hidden files and leftovers.
pub fn neighbours_of(file: &Path) -> Vec<PathBuf> {
    let entries = file.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).take(MAX_FILES).collect();
    paths.retain(|path| path != file && !listing::is_hidden_or_leftover(path));
    paths.sort();
    paths
}

impl Contents {
    /// Adds the contents to a cache key. With [`Dates::Kept`], the modification times are added too.
    pub fn add_to(&self, key: &mut Key, dates: Dates) {
        key.add(&self.folder);
        for entry in &self.entries {
            if entry.file_type().is_file() {
                key.add_file(entry.path());
                key.add(date_for(entry, dates));
            } else {
                key.add((entry.path(), fs::read_link(entry.path()).ok()));
            }
        }
        for file in &self.linked {
            if file.metadata().is_ok_and(|found| found.len() <= MAX_LINKED_READ) {
                key.add_file(file);
            } else {
                key.add_file_metadata(file);
            }
        }
    }

    /// Copies the contents into `out`. Scripts and programs become executable, even if they had lost that permission.
    pub fn copy_to(&self, out: &Path, dates: Dates) -> Result<()> {
        for entry in &self.entries {
            let from = entry.path();
            let to = out.join(listing::relative(from, &self.folder));
            let kind = entry.file_type();
            if kind.is_dir() {
                fs::create_dir(&to).at("write", &to)?;
            } else if kind.is_symlink() {
                // From the copy, a path such as `../common` would lead elsewhere.
                let target = outside_target(from, &self.folder).map_or_else(|| fs::read_link(from), Ok);
                target.and_then(|target| os::link(&target, &to)).at("write", &to)?;
            } else if kind.is_file()
                && let Ok(file) = File::open(from)
            {
                let is_program = os::is_executable(from) || source::is_runnable(from);
                write_file(&to, file, is_program, date_for(entry, dates)).at("write", &to)?;
            }
        }
        Ok(())
    }
}

/// Returns a link's target, if the target exists and is outside `folder`.
fn outside_target(link: &Path, folder: &Path) -> Option<PathBuf> {
    dunce::canonicalize(link).ok().filter(|target| !target.starts_with(folder))
}

fn date_for(entry: &DirEntry, dates: Dates) -> Option<SystemTime> {
    match dates {
        Dates::Kept => entry.metadata().ok()?.modified().ok(),
        Dates::New => None,
    }
}

/// Writes a new file at `path`. Any existing file or link is removed first, so nothing is written through a link.
pub fn write_file(
    path: &Path,
    mut content: impl Read,
    is_program: bool,
    date: Option<SystemTime>,
) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    let _no_process_starts = is_program.then(process::block_spawns);
    let mut file = File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    if is_program {
        os::make_executable(&file)?;
    }
    date.map_or(Ok(()), |date| file.set_modified(date))
}
