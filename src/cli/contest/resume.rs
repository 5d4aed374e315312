//! `--resume`: takes over the games of an unfinished record.

use std::fs::File;
use std::path::Path;

use super::Scoreboard;
use crate::arena::{Audience, HeadStart, Played};
use crate::cli::console;
use crate::record::{Header, Reader, Writer, lock_file};
use crate::util::error::{Attempt, Result, invalid};
use crate::util::files::Replacement;
use crate::util::interrupt;
use crate::util::text::{count, thousands};

pub struct Earlier<'a> {
    path: &'a Path,
    record: Reader,
}

impl<'a> Earlier<'a> {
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
    pub fn take_over(self, scoreboard: &mut Scoreboard) -> Result<HeadStart> {
        let (Self { path, mut record }, _tidy) = (self, interrupt::defer());
        let (schedule, mut head_start) = (record.header().schedule(), HeadStart::default());
        let mut copy = Writer::new(Replacement::create(path)?, path, record.header())?;
        loop {
            interrupt::check()?;
            let (slot, game) = match record.next_game() {
                Ok(Some(entry)) => entry,
                Err(error) if !error.is_unfinished() => return Err(error.into()),
                Ok(None) | Err(_) => break,
            };
            if let Some(played) = head_start.add(Played { slot, game, evidence: Vec::new() }, &schedule) {
                copy.game(slot, &played.game)?;
                let _ = scoreboard.watch(&played)?;
            }
        }
        // Windows cannot replace a file that is open.
        drop(record);
        let locked = |file: File| lock_file(&file, path).map(|()| file);
        scoreboard.record = Some(copy.move_to(|draft| draft.commit().and_then(locked))?);
        console::say(format!(
            "Resuming after {} of {}.",
            thousands(head_start.games()),
            count(schedule.len(), "game")
        ));
        Ok(head_start)
    }
}
