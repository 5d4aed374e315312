//! `--resume`: takes over the games of an unfinished record.

use std::fs::File;
use std::path::Path;

use super::sequencer::Finished;
use super::{Listener, Played};
use crate::record::{Header, Reader, Writer, lock_file};
use crate::util::cancel::Cancel;
use crate::util::error::{Attempt, Result, invalid};
use crate::util::files::Replacement;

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
            Ok(_) => lock_file(&File::options().append(true).open(path).at("write", path)?, path)?,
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

    /// The games are copied to a new file that then takes the old one's place. That drops a torn last line, and
    /// leaves a damaged record as it was.
    pub(super) fn take_over(
        self,
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<(Writer<File>, Finished)> {
        let Self { path, mut record } = self;
        let schedule = record.header().schedule();
        let mut finished = Finished::default();
        let mut copy = Writer::new(Replacement::create(path)?, path, record.header())?;
        loop {
            cancel.check()?;
            let (slot, game) = match record.next_game() {
                Ok(Some(entry)) => entry,
                Err(error) if !error.is_unfinished() => return Err(error.into()),
                Ok(None) | Err(_) => break,
            };
            if let Some(played) = finished.add(Played { slot, game, evidence: Vec::new() }, &schedule) {
                copy.game(slot, &played.game)?;
                let _ = listener.game(&played)?;
            }
        }
        // Windows cannot replace a file that is open.
        drop(record);
        let locked = |file: File| lock_file(&file, path).map(|()| file);
        Ok((copy.move_to(|draft| draft.commit().and_then(locked))?, finished))
    }
}
