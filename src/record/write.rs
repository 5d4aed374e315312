//! Writes a record.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{GameRecord, Header, Line, Summary, is_record};
use crate::games::Rules;
use crate::plan::{Schedule, Slot};
use crate::process::os;
use crate::protocol::wire::write_json;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::files::Replacement;
use crate::util::locks::lock_file;

/// The buffered lines are written once they reach this many bytes.
const FLUSH_AT: usize = 1 << 16;

/// Writes a record through a buffer. Only whole lines are flushed, so a killed keeper seldom leaves half a line.
pub struct Writer<W> {
    out: W,
    path: PathBuf,
    pending: Vec<u8>,
    rules: Rules,
    schedule: Schedule,
    summary: Summary,
}

/// Fails if `path` is an existing file that is not a record.
pub fn refuse_replacing_other_file(path: &Path) -> Result<()> {
    if path.is_file() && !is_record(path) {
        invalid!(
            "{} is not a record, so it is not replaced; choose another name, or delete it",
            path.display()
        );
    }
    Ok(())
}

/// Creates an output file that will contain the seed or the secrets of these `records`. If any of the records is
/// readable only by its owner, the new file is made private too.
pub fn derived_file(path: &Path, records: &[PathBuf]) -> Result<Replacement> {
    let is_plain_file = path.is_file() || !path.exists();
    if is_plain_file && records.iter().any(|record| os::is_private(record)) {
        Replacement::with_options(path, os::private_file())
    } else {
        Replacement::create(path)
    }
}

impl Writer<File> {
    /// Creates or replaces the file, and writes the header. If `is_private`, only the file's owner can read it.
    pub fn create(path: &Path, header: &Header, is_private: bool) -> Result<Self> {
        let mut options = if is_private { os::private_file() } else { File::options() };
        // Do not truncate until the lock is held, since another run may be writing this file.
        let file = options.write(true).create(true).truncate(false).open(path).at("write", path)?;
        if file.metadata().is_ok_and(|file| file.is_file()) {
            lock_file(&file, path)?;
            if is_private {
                os::make_private(path).at("protect", path)?;
            }
            file.set_len(0).at("write", path)?;
        }
        Self::new(file, path, header)
    }
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, path: &Path, header: &Header) -> Result<Self> {
        let rules = header.rules.clone();
        let schedule = header.schedule();
        let summary = Summary::new(header);
        let mut writer = Self { out, path: path.into(), pending: Vec::new(), rules, schedule, summary };
        push(&mut writer.pending, &Line::Run(header));
        writer.flush()?;
        Ok(writer)
    }

    pub fn game(&mut self, slot: Slot, game: &GameRecord) -> Result<()> {
        self.summary.add(&self.rules, self.schedule.seated(slot), game);
        push(&mut self.pending, &Line::Game(game));
        if self.pending.len() >= FLUSH_AT { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = self.out.write_all(&self.pending);
        self.pending.clear();
        written.at("write", &self.path)
    }

    /// Switches to another output and keeps the totals so far. `next` makes the new output from the current output.
    pub fn move_to<V>(mut self, next: impl FnOnce(W) -> Result<V>) -> Result<Writer<V>> {
        self.flush()?;
        let Self { out, path, pending, rules, schedule, summary } = self;
        Ok(Writer { out: next(out)?, path, pending, rules, schedule, summary })
    }

    /// Writes the summary, and returns the output.
    pub fn finish(mut self) -> Result<W> {
        push(&mut self.pending, &Line::Summary(&self.summary));
        self.into_inner()
    }

    /// Flushes and returns the output, without writing a summary.
    pub fn into_inner(mut self) -> Result<W> {
        self.flush()?;
        Ok(self.out)
    }
}

fn push(pending: &mut Vec<u8>, line: &Line) {
    write_json(line, pending);
    pending.push(b'\n');
}
