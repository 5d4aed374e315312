//! `--resume`: takes over the games of an unfinished record.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use super::sequencer::Finished;
use super::{Listener, Played, versions};
use crate::record::{Header, Reader, Writer};
use crate::submission::spec::Bot;
use crate::util::cancel::Cancel;
use crate::util::error::{Attempt, Result, invalid};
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
        let mut differences = wanted.other_terms(self.header());
        differences.extend(wanted.other_bots(self.header()));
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

    /// Reads all the games, and opens the record for more after the last that is in order. A damaged record is
    /// left as it was.
    pub(super) fn take_over(
        self,
        bots: &[Bot],
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<(Writer<File>, Finished)> {
        let Self { path, record } = self;
        let header = record.header().clone();
        let mut file = File::options().write(true).open(path).at("write", path)?;
        lock_file(&file, path)?;
        let mut comparison = Writer::new(Comparison::with(path)?, path, &header)?;
        let mut players = HashSet::new();
        let finished = copy_games(record, &mut comparison, cancel, |played| {
            players.extend(played.game.bots.iter().cloned());
            listener.kept_game(played)
        })?;
        comparison.flush()?;
        warn_of_changes(&versions::changed(path, &header, bots, |bot| players.contains(&bot.name)), listener);
        files::remove_abandoned_drafts(&files::folder_of(path));

        let writer = comparison.move_to(|comparison| {
            if comparison.differs {
                drop(file);
                return rewrite(path, cancel);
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

/// Writes the games that are in order, and shows each to `see`.
fn copy_games(
    mut record: Reader,
    to: &mut Writer<impl Write>,
    cancel: &Cancel,
    mut see: impl FnMut(&Played) -> Result<()>,
) -> Result<Finished> {
    let schedule = record.header().schedule();
    let mut finished = Finished::default();
    loop {
        cancel.check()?;
        let (slot, game) = match record.next_game() {
            Ok(Some(entry)) => entry,
            Err(error) if !error.is_unfinished() => return Err(error.into()),
            Ok(None) | Err(_) => return Ok(finished),
        };
        if let Some(played) = finished.add(Played { slot, game, problems: Vec::new() }, &schedule) {
            to.game(slot, &played.game)?;
            see(&played)?;
        }
    }
}

/// For a record that an editor has saved in another form: a copy in the keeper's own takes its place.
fn rewrite(path: &Path, cancel: &Cancel) -> Result<File> {
    let record = Reader::open(path)?.passing_gaps();
    let mut copy = Writer::new(Replacement::create(path)?, path, record.header())?;
    copy_games(record, &mut copy, cancel, |_| Ok(()))?;
    // A draft is locked already.
    copy.into_inner()?.commit()
}

fn warn_of_changes(changed: &[&Bot], listener: &mut dyn Listener) {
    if !changed.is_empty() {
        let (has, its) = if changed.len() == 1 { ("has", "its") } else { ("have", "their") };
        listener.warning(&format!(
            "{} {has} changed since, but {its} old games stand, faults and all; drop --resume to play those again",
            few(changed.iter().map(|bot| &bot.name))
        ));
    }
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
