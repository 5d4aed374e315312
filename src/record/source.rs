//! Reads a record line by line, and makes errors that name the file and the line.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::util::error::Error;
use crate::util::{files, text};

/// Why a record cannot be read. The text names the file and the line.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    message: String,
    pub(crate) cause: Cause,
}

/// The kinds of read error that callers treat differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// The file is not a record at all.
    NoRecord,
    /// The file cannot be read, is damaged, or has a format that this keeper does not know.
    Unreadable,
    /// The record ends too soon.
    Unfinished,
    /// The summary disagrees with the games.
    WrongSummary,
}

impl ReadError {
    /// Whether the record only ends too soon, like the record of an interrupted run.
    pub fn is_unfinished(&self) -> bool {
        self.cause == Cause::Unfinished
    }

    pub(super) fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::Invalid(error.message)
    }
}

/// A record's input, positioned at one line.
pub struct Source {
    /// What error messages call the input, usually its path.
    pub name: String,
    input: Box<dyn BufRead + Send>,
    line: Vec<u8>,
    /// The number of the current line, counted from 1.
    pub number: u64,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| cannot_read(&name, cause))?;
        Self::new(name, file)
    }

    pub fn new(name: String, input: impl Read + Send + 'static) -> Result<Self, ReadError> {
        let mut input = BufReader::with_capacity(1 << 15, files::decoded(input));
        // A folder opens without an error, and fails only when it is read.
        input.fill_buf().map_err(|cause| cannot_read(&name, cause))?;
        Ok(Self { name, input: Box::new(input), line: Vec::new(), number: 0 })
    }

    /// Moves to the next line that is not blank, and returns false at the end of the input. Fails if a line is over
    /// `limit` bytes.
    pub fn advance(&mut self, limit: u64) -> Result<bool, ReadError> {
        // Free the memory that a very long header took.
        self.line.clear();
        self.line.shrink_to(1 << 16);
        while self.line.trim_ascii().is_empty() {
            self.line.clear();
            let read = self.input.by_ref().take(limit + 1).read_until(b'\n', &mut self.line);
            if read.map_err(|cause| cannot_read(&self.name, cause))? == 0 {
                return Ok(false);
            }
            self.number += 1;
            if self.line.len() as u64 > limit {
                return Err(self.damaged(format!("the line is over the limit of {}", text::size(limit))));
            }
        }
        // JSON in UTF-16 without a BOM has a NUL beside each character. Say so, rather than "this is not a record".
        if self.number == 1 && (self.starts_with("{\0\"") || self.starts_with("\0{\0")) {
            return Err(self.error(Cause::Unreadable, files::NOT_PLAIN_TEXT));
        }
        Ok(true)
    }

    /// Whether the current line starts with this text.
    pub fn starts_with(&self, start: &str) -> bool {
        self.line.starts_with(start.as_bytes())
    }

    /// Whether the current line starts with this text, or was cut off partway through the text.
    pub fn could_start_with(&self, start: &str) -> bool {
        self.starts_with(start) || start.as_bytes().starts_with(&self.line)
    }

    /// Parses the current line as JSON. The error tells a truncated last line from a damaged line.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        serde_json::from_slice(self.line.trim_ascii_end()).map_err(|error| {
            let is_at_end = !error.is_data() && error.column() >= self.line.trim_ascii_end().len();
            // After a power cut, some file systems leave zeros where the last bytes were to go.
            if is_at_end && !self.line.ends_with(b"\n") || self.line.ends_with(b"\0") {
                return self.unfinished("its last line is cut short");
            }
            if self.line.windows(3).any(|bytes| bytes == b"}\r{") {
                return self.error(
                    Cause::Unreadable,
                    "lines end in a lone carriage return; save it with LF or CRLF",
                );
            }
            let problem = error.to_string();
            let problem = problem.rsplit_once(" at line ").map_or(&*problem, |(problem, _)| problem);
            self.damaged(format!("{} at column {}", text::excerpt(problem), error.column()))
        })
    }

    /// Returns an error about the current line.
    pub fn error(&self, cause: Cause, problem: impl Display) -> ReadError {
        ReadError { message: format!("{}, line {}: {problem}", self.name, self.number.max(1)), cause }
    }

    /// Returns an error that says the record is damaged at the current line.
    pub fn damaged(&self, problem: impl Display) -> ReadError {
        self.error(
            Cause::Unreadable,
            format!("{problem}; the record is damaged, so restore it or run it again"),
        )
    }

    /// Returns an error that says the record is unfinished. `reason` says how that shows, as in "it is empty".
    pub fn unfinished(&self, reason: &str) -> ReadError {
        self.error(
            Cause::Unfinished,
            format!("the record is unfinished: {reason}; repeat its `keeper run` with --resume, or see the finished games with `keeper report --partial`"),
        )
    }
}

fn cannot_read(name: &str, cause: io::Error) -> ReadError {
    ReadError {
        message: Error::Io { action: format!("read {name}"), cause }.to_string(),
        cause: Cause::Unreadable,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_read_only_with_a_bom() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let first_line = |text: &str| {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                let mut source = Source::new("r".into(), io::Cursor::new(bytes))?;
                source.advance(100).map(|_| source.line)
            };
            assert_eq!(first_line("\u{feff}{\"a\":1}\n").unwrap(), b"{\"a\":1}\n");
            let error = first_line("{\"a\":1}\n").unwrap_err();
            assert_eq!(error.to_string(), format!("r, line 1: {}", files::NOT_PLAIN_TEXT));
        }
    }
}
