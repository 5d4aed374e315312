//! `--resume`: takes over the games of an unfinished record.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use super::origin::Origin;
use super::sequencer::Finished;
use super::{Listener, Played};
use crate::process::os;
use crate::record::{Header, Reader, Writer};
use crate::submission::spec::{Bot, Spec};
use crate::submission::version::Version;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::files::{self, Replacement};
use crate::util::locks::lock_file;
use crate::util::text::few;

/// The record of an earlier run, of which only the header has been read.
pub struct UnfinishedRecord<'a> {
    path: &'a Path,
    record: Reader,
}

impl<'a> UnfinishedRecord<'a> {
    /// `None` if there is nothing to go on with: no file, or one that ends within its first line.
    pub fn open(path: &'a Path) -> Result<Option<Self>> {
        match path.metadata() {
            Err(_) => return Ok(None),
            Ok(found) if !found.is_file() => {
                invalid!("--resume needs --out to be a plain file, and {} is not", path.display())
            }
            Ok(_) => lock_file(&File::options().write(true).open(path).at("write", path)?, path)?,
        }
        match Reader::open(path) {
            Ok(record) => Ok(Some(Self { path, record: record.passing_gaps() })),
            Err(error) if error.is_unfinished() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn header(&self) -> &Header {
        self.record.header()
    }

    pub fn refuse_contradiction(&self, wanted: &Header) -> Result<()> {
        let mut differences = wanted.setting_differences(self.header());
        differences.extend(wanted.bot_difference(self.header()));
        if !differences.is_empty() {
            invalid!(
                "cannot resume {}: this command differs from it in {}; repeat the first command, or drop \
                 --resume to start again",
                self.path.display(),
                differences.join(", ")
            );
        }
        Ok(())
    }

    /// Reads the games of the `bots` that still have their `versions`, and opens the record for more after the last that
    /// is in order. A damaged record is left as it was.
    pub(super) fn take_over(
        self,
        bots: &[Bot],
        versions: &[Version],
        is_private: bool,
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<(Writer<File>, Finished)> {
        let Self { path, record } = self;
        let header = record.header().clone();
        let mut file = File::options().write(true).open(path).at("write", path)?;
        lock_file(&file, path)?;
        let mut comparison = Writer::new(Comparison::with(path)?, path, &header)?;
        let origin = Origin::of(path, &header);
        let last_game = file.metadata().and_then(|file| file.modified()).at("read", path)?;
        let is_same = |(place, bot): (usize, &Bot)| match &origin {
            Some(origin) => {
                origin.versions.get(place).is_some_and(|old| old.is_unchanged(&versions[place], last_game))
            }
            // A built-in has no files, and under its own name it is no other bot.
            None => matches!(bot.spec, Spec::Builtin(_)) && !bot.is_named,
        };
        let is_kept: Vec<bool> = bots.iter().enumerate().map(is_same).collect();
        let (finished, dropped) =
            copy_games(record, &mut comparison, &is_kept, cancel, |played| listener.kept_game(played))?;
        comparison.flush()?;
        if !dropped.is_empty() {
            let names = few(dropped.iter().map(|&bot| &header.bots[bot]));
            listener.warning(&match origin {
                Some(_) => {
                    format!("the files or arguments of {names} have changed, so those games are played again")
                }
                None => format!(
                    "the cache does not know which version of {names} played, so those games are played again"
                ),
            });
        }
        if is_private {
            os::make_private(path).at("protect", path)?;
        }
        files::remove_abandoned_drafts(&files::folder_of(path));

        let writer = comparison.move_to(|comparison| {
            if comparison.differs {
                drop(file);
                return rewrite(path, &is_kept, cancel);
            }
            // This drops a torn last line, and the games that wait for an earlier one.
            file.set_len(comparison.same_bytes).at("write", path)?;
            file.seek(SeekFrom::End(0))
                .and_then(|_| file.write_all(&comparison.lacking))
                .at("write", path)?;
            Ok(file)
        })?;
        Ok((writer, finished))
    }
}

/// Writes the games that are in order, and shows each to `see`. It passes over the games of a bot that is not kept, and
/// also returns the places of the bots that have lost games so.
fn copy_games(
    mut record: Reader,
    to: &mut Writer<impl Write>,
    is_kept: &[bool],
    cancel: &Cancel,
    mut see: impl FnMut(&Played) -> Result<()>,
) -> Result<(Finished, BTreeSet<usize>)> {
    let schedule = record.header().schedule();
    let mut finished = Finished::default();
    let mut dropped = BTreeSet::new();
    loop {
        cancel.check()?;
        let (slot, game) = match record.next_game() {
            Ok(Some(entry)) => entry,
            Err(error) if !error.is_unfinished() => return Err(error.into()),
            Ok(None) | Err(_) => return Ok((finished, dropped)),
        };
        if schedule.seated(slot).any(|bot| !is_kept[bot]) {
            dropped.extend(schedule.seated(slot).filter(|&bot| !is_kept[bot]));
        } else if let Some(played) = finished.add(Played { slot, game, problems: Vec::new() }, &schedule) {
            to.game(slot, &played.game)?;
            see(&played)?;
        }
    }
}

/// For a record that an editor has saved in another form: a copy in the keeper's own takes its place.
fn rewrite(path: &Path, is_kept: &[bool], cancel: &Cancel) -> Result<File> {
    let record = Reader::open(path)?.passing_gaps();
    let mut copy = Writer::new(Replacement::create(path)?, path, record.header())?;
    copy_games(record, &mut copy, is_kept, cancel, |_| Ok(()))?;
    // A draft is locked already.
    copy.into_inner()?.commit()
}

/// Takes the bytes that a record should start with, and finds out whether it does.
struct Comparison {
    file: BufReader<File>,
    same_bytes: u64,
    differs: bool,
    /// What came after the file's end: the newline of a last line that is otherwise whole.
    lacking: Vec<u8>,
}

impl Comparison {
    fn with(path: &Path) -> Result<Self> {
        Ok(Self {
            file: BufReader::new(File::open(path).at("read", path)?),
            same_bytes: 0,
            differs: false,
            lacking: Vec::new(),
        })
    }
}

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.differs {
            return Ok(bytes.len());
        }
        let found = self.file.fill_buf()?;
        if found.is_empty() {
            self.lacking.extend(bytes);
            return Ok(bytes.len());
        }
        let count = found.len().min(bytes.len());
        self.differs = found[..count] != bytes[..count];
        self.file.consume(count);
        self.same_bytes += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
