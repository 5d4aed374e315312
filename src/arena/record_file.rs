//! A run's `--out` file: creating or resuming it, and noting which versions of the bots played its games.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::Listener;
use super::origin::Origin;
use super::resume::UnfinishedRecord;
use super::sequencer::Finished;
use crate::record::{Header, Writer};
use crate::submission::spec::Bot;
use crate::submission::version::Version;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files;

/// Where a run's record goes, and what a later `--resume` needs to know about the run.
pub struct RecordFile<'a> {
    pub path: &'a Path,
    pub header: &'a Header,
    /// `None` under `keeper serve`, whose runs cannot be resumed.
    pub bots: Option<&'a [Bot]>,
    /// The folder of `--logs`. The files there do not count as a bot's own files.
    pub logs: Option<&'a Path>,
    /// The paths of `--allow-read`.
    pub readable: &'a [PathBuf],
    /// Whether only the file's owner may read it.
    pub is_private: bool,
}

/// A record that is open for more games.
pub struct OpenRecord {
    pub writer: Writer<File>,
    /// The games that a resumed record already has. `None` for a new record.
    pub kept: Option<Finished>,
    /// The version of each bot when the run began.
    pub versions: Vec<Version>,
}

impl<'a> RecordFile<'a> {
    /// Opens the earlier record that `--resume` continues, if there is one. Fails if that record is of a different run.
    pub fn unfinished(&self) -> Result<Option<UnfinishedRecord<'a>>> {
        let Some(unfinished) = UnfinishedRecord::open(self.path)? else { return Ok(None) };
        unfinished.refuse_other_run(self.header)?;
        unfinished.refuse_other_referee(self.header)?;
        Ok(Some(unfinished))
    }

    /// Continues the `unfinished` record, or else replaces the file with a new record.
    pub fn open(
        &self,
        unfinished: Option<UnfinishedRecord>,
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<OpenRecord> {
        let versions = self.current_versions();
        let (writer, kept) = match unfinished {
            Some(unfinished) => {
                let bots = self.bots.unwrap_or_default();
                let (writer, kept) = unfinished.resume(bots, &versions, self.is_private, listener, cancel)?;
                (writer, Some(kept))
            }
            None => (Writer::create(self.path, self.header, self.is_private)?, None),
        };
        self.save_origin(&versions);
        Ok(OpenRecord { writer, kept, versions })
    }

    /// Notes the files that each bot wrote while it played, so that `--resume` does not mistake them for edits.
    pub fn note_bots_output(&self, mut at_start: Vec<Version>) {
        // In the sandbox a bot cannot write any of its files.
        let at_end = if self.header.limits.sandbox { at_start.clone() } else { self.current_versions() };
        at_start.iter_mut().zip(at_end).for_each(|(version, end)| version.note_own_output(&end));
        self.save_origin(&at_start);
    }

    /// Returns the run's bots if the run could be resumed, which needs the record to be a plain file.
    fn resumable_bots(&self) -> Option<&[Bot]> {
        self.bots.filter(|_| self.path.is_file() || !self.path.exists())
    }

    fn current_versions(&self) -> Vec<Version> {
        let outputs: Vec<PathBuf> = [self.path].into_iter().chain(self.logs).map(PathBuf::from).collect();
        self.resumable_bots().map(|bots| Version::of_all(bots, &outputs)).unwrap_or_default()
    }

    fn save_origin(&self, versions: &[Version]) {
        if self.resumable_bots().is_some() {
            let readable = self.readable.iter().map(|path| files::resolve(path)).collect();
            Origin { versions: versions.into(), readable }.save(self.path, self.header);
        }
    }
}
