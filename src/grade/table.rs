//! Reads and writes CSV files as spreadsheets save them.
//!
//! A table keeps only the file's bytes, and parses the rows again on each pass. Cells stay as bytes, so a sheet in any
//! 8-bit encoding is written back unchanged.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use csv::ByteRecord;

use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::files;
use crate::util::text::{self, excerpt, few};

const MAX_ROW: u64 = 1 << 20;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How many non-blank rows are searched for the column titles. A heading or a `sep=;` line may come before them.
const MAX_HEADER_ROW: usize = 10;

/// A CSV file with a row of column titles.
pub struct Table {
    pub path: PathBuf,
    pub titles: Vec<String>,
    pub separator: u8,
    bytes: Vec<u8>,
    /// The index of the row of titles.
    header: usize,
    /// Whether the file started with a byte order mark.
    has_bom: bool,
}

/// One row of a table.
pub struct Row(pub ByteRecord);

impl Row {
    /// Returns a cell's text without surrounding spaces, or an empty string if the row is too short.
    pub fn cell(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.0.get(column).unwrap_or_default().trim_ascii())
    }

    pub fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.0.len()).map(|column| self.cell(column))
    }

    /// Counts the cells that are not blank.
    pub fn filled_cells(&self) -> usize {
        self.0.iter().filter(|cell| !cell.trim_ascii().is_empty()).count()
    }

    /// Returns a copy of the row with one cell set to `text`. A row that is too short is padded with empty cells.
    pub fn with_cell(&self, column: usize, text: &str) -> Self {
        let cell =
            |index| if index == column { text.as_bytes() } else { self.0.get(index).unwrap_or_default() };
        Self((0..self.0.len().max(column + 1)).map(cell).collect())
    }
}

/// Parses the bytes into rows. Yields `None` for a row over [`MAX_ROW`] bytes, and the caller must stop there.
fn split(bytes: &[u8], separator: u8) -> impl Iterator<Item = Option<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes.take(MAX_ROW));
    std::iter::from_fn(move || {
        let mut row = ByteRecord::new();
        reader.get_mut().set_limit(MAX_ROW);
        // Reading cannot fail: the input is in memory, and rows may have any number of cells.
        let has_row = reader.read_byte_record(&mut row).unwrap_or(false);
        if reader.get_ref().limit() == 0 { Some(None) } else { has_row.then_some(Some(Row(row))) }
    })
}

impl Table {
    /// Reads a file of at most `limit` bytes. Returns `None` if `is_header` accepts no row near the top.
    pub fn read(path: &Path, limit: u64, is_header: fn(&Row) -> bool) -> Result<Option<Self>> {
        let file = File::open(path).at("read", path)?;
        Self::parse(path, &files::read_within_limit(file, path, limit)?, is_header)
    }

    /// Parses the `raw` contents of the file at `path`, as [`Table::read`] does.
    ///
    /// Each separator is tried. The separator that finds the titles earliest wins, and in a tie the separator that
    /// gives the most titles.
    pub fn parse(path: &Path, raw: &[u8], is_header: fn(&Row) -> bool) -> Result<Option<Self>> {
        if raw.starts_with(b"PK\x03\x04") || raw.starts_with(b"\xd0\xcf\x11\xe0") {
            invalid!("{} is a workbook; save or export it as CSV", path.display());
        }
        let mut bytes = Vec::with_capacity(raw.len());
        files::decoded(raw).read_to_end(&mut bytes).at("read", path)?;
        files::refuse_nul(path, &bytes)?;

        let find_titles = |&separator: &u8| {
            let rows = split(&bytes, separator).map_while(|row| row).enumerate();
            let mut top = rows.filter(|(_, row)| row.filled_cells() > 0).take(MAX_HEADER_ROW);
            top.find(|(_, row)| is_header(row)).map(|(header, row)| (separator, header, row))
        };
        let candidates = SEPARATORS.iter().filter_map(find_titles);
        let best = candidates.min_by_key(|(_, header, row)| (*header, Reverse(row.filled_cells())));
        let Some((separator, header, titles)) = best else { return Ok(None) };
        if split(&bytes, separator).any(|row| row.is_none()) {
            let (name, limit) = (path.display(), text::size(MAX_ROW));
            invalid!(
                "{name} has a row of over {limit}; check that it is the right file, with no stray quote"
            );
        }
        // Decoding changes the bytes only if they start with a BOM.
        let has_bom = bytes != raw;
        let titles = titles.cells().map(String::from).collect();
        Ok(Some(Self { path: path.into(), titles, bytes, separator, header, has_bom }))
    }

    /// Returns the rows from the top of the file down to and including the titles.
    pub fn head(&self) -> Vec<Row> {
        split(&self.bytes, self.separator).flatten().take(self.header + 1).collect()
    }

    /// Yields the rows below the titles.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        split(&self.bytes, self.separator).flatten().skip(self.header + 1)
    }

    /// Returns the number of the line on which a row starts.
    pub fn line_of(&self, row: &Row) -> u64 {
        let Some(position) = row.0.position() else { return 0 };
        // A row's position is the end of the previous row, so any empty lines in between must be added.
        let gap = self.bytes[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        position.line() + gap.filter(|&&byte| byte == b'\n').count() as u64
    }

    /// Returns the index of the first column with this title, ignoring letter case.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|own| own.eq_ignore_ascii_case(title))
    }

    /// Returns an error about the table's columns. The message names the file and lists the titles.
    pub fn refusal(&self, problem: &str) -> Error {
        let titles = few(self.titles.iter().map(excerpt));
        Error::Invalid(format!("{}: {problem} (its columns are {titles})", self.path.display()))
    }

    /// Returns a CSV writer with this table's separator and line ending. Writes a BOM first if this table had a BOM.
    pub fn writer<'w>(&self, out: &'w mut dyn Write) -> io::Result<csv::Writer<&'w mut dyn Write>> {
        if self.has_bom {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let line_end =
            if self.bytes.contains(&b'\r') { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        Ok(csv::WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(line_end)
            .flexible(true)
            .from_writer(out))
    }
}

/// Parses a cell as a finite number, with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_read_only_with_a_bom() {
        let parse = |text: &str| {
            let raw: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            Table::parse(Path::new("a.csv"), &raw, |row| row.filled_cells() > 1)
        };
        assert_eq!(parse("\u{feff}id,name\n").unwrap().unwrap().titles, ["id", "name"]);
        let error = parse("id,name\n").err().unwrap();
        assert_eq!(error.to_string(), format!("a.csv, line 1: {}", files::NOT_PLAIN_TEXT));
    }
}
