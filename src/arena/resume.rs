//! `--resume`: keeps the games of an unfinished record, and reopens the record so that the run can continue.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use super::origin::Origin;
use super::sequencer::Finished;
use super::verify::GameChecker;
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
    /// Opens the record and reads its header. Returns `None` if there is nothing to resume: the file does not exist, or
    /// it ends within its first line.
    pub fn open(path: &'a Path) -> Result<Option<Self>> {
        match path.metadata() {
            Err(_) => return Ok(None),
            Ok(found) if !found.is_file() => {
                invalid!("--resume needs --out to be a plain file, and {} is not", path.display())
            }
            Ok(_) => lock_file(&File::options().write(true).open(path).at("write", path)?, path)?,
        }
        match Reader::open(path) {
            Ok(record) => Ok(Some(Self { path, record: record.including_games_after_gaps() })),
            Err(error) if error.is_unfinished() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn header(&self) -> &Header {
        self.record.header()
    }

    /// Fails if the record's settings or bots differ from those in the `wanted` header.
    pub fn refuse_other_run(&self, wanted: &Header) -> Result<()> {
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

    /// In a referee's game, fails unless the referee of the `wanted` run bears out every game that the record has.
    pub(super) fn refuse_other_referee(&self, wanted: &Header) -> Result<()> {
        if wanted.rules.as_refereed().is_none() {
            return Ok(());
        }
        let checker = GameChecker::new(wanted);
        let mut record = Reader::open(self.path)?.including_games_after_gaps();
        // A damaged line is reported later, when the games are copied.
        while let Ok(Some((_, game))) = record.next_game() {
            if checker.check(&game, record.line())?.is_some() {
                invalid!(
                    "cannot resume {}: this referee does not bear out its {}; name the record's own referee, with \
                     the same arguments, or drop --resume to start again",
                    self.path.display(),
                    game.title()
                );
            }
        }
        Ok(())
    }

    /// Reads the record's games, and reopens the record for appending. Returns the writer and the games that are kept.
    ///
    /// The games of a bot are dropped if its current version, in `versions`, is not the version that played. The file
    /// is cut off at the first missing game, and kept games after that gap are written again later. A damaged record
    /// causes an error and is left unchanged.
    pub(super) fn resume(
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
        let mut prefix_check = Writer::new(PrefixCheck::with(path)?, path, &header)?;
        let origin = Origin::of(path, &header);
        let last_game = file.metadata().and_then(|file| file.modified()).at("read", path)?;
        let is_same = |(index, bot): (usize, &Bot)| match &origin {
            Some(origin) => {
                origin.versions.get(index).is_some_and(|old| old.is_unchanged(&versions[index], last_game))
            }
            // With no saved versions, only a built-in under its default name is sure to be the same bot.
            None => matches!(bot.spec, Spec::Builtin(_)) && !bot.is_named,
        };
        let is_kept: Vec<bool> = bots.iter().enumerate().map(is_same).collect();
        let (finished, dropped) =
            copy_games(record, &mut prefix_check, &is_kept, cancel, |played| listener.kept_game(played))?;
        prefix_check.flush()?;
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

        let writer = prefix_check.move_to(|prefix_check| {
            if prefix_check.differs {
                drop(file);
                return rewrite(path, &is_kept, cancel);
            }
            // Truncate the file. This removes a partly written last line, and the games that follow a gap.
            file.set_len(prefix_check.same_bytes).at("write", path)?;
            file.seek(SeekFrom::End(0))
                .and_then(|_| file.write_all(&prefix_check.past_end))
                .at("write", path)?;
            Ok(file)
        })?;
        Ok((writer, finished))
    }
}

/// Copies the record's games up to the first gap, and calls `see` with each copied game. Skips every game of a bot that
/// is not kept.
///
/// Returns all the kept games, including those after a gap, and the indexes of the bots whose games were skipped.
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

/// Replaces the record with a fresh copy of its kept games. This is needed when the file does not start with the bytes
/// that the keeper would write, for example after an editor saved it in another encoding.
fn rewrite(path: &Path, is_kept: &[bool], cancel: &Cancel) -> Result<File> {
    let record = Reader::open(path)?.including_games_after_gaps();
    let mut copy = Writer::new(Replacement::create(path)?, path, record.header())?;
    copy_games(record, &mut copy, is_kept, cancel, |_| Ok(()))?;
    // A `Replacement` locks its file when it is created, so no lock is taken here.
    copy.into_inner()?.commit()
}

/// A writer that stores nothing, and checks whether an existing file starts with the bytes that are written to it.
struct PrefixCheck {
    file: BufReader<File>,
    /// The length of the matching start of the file. Meaningful only while `differs` is false.
    same_bytes: u64,
    differs: bool,
    /// The bytes that were written past the file's end. This happens when the last line is whole but for its newline.
    past_end: Vec<u8>,
}

impl PrefixCheck {
    fn with(path: &Path) -> Result<Self> {
        Ok(Self {
            file: BufReader::new(File::open(path).at("read", path)?),
            same_bytes: 0,
            differs: false,
            past_end: Vec::new(),
        })
    }
}

impl Write for PrefixCheck {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.differs {
            return Ok(bytes.len());
        }
        let found = self.file.fill_buf()?;
        if found.is_empty() {
            self.past_end.extend(bytes);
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
