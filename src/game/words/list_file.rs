//! Reads a user's list of words.

use std::collections::BTreeSet;
use std::path::Path;

use super::vocabulary::{MAX_WORDS, check_spelling};
use crate::game::deduction::Code;
use crate::util::error::{Result, invalid};
use crate::util::files::read_text;
use crate::util::text::{count, excerpt, numbered_lines, thousands};

/// The size limit of a list, in bytes.
const MAX_FILE: u64 = 16 << 20;

/// The fix for a file that is not laid out as a list.
pub const HOW_TO_WRITE: &str =
    "keep only the words, and write one on each line or put commas between the words";
const OR_SKIP: &str =
    "or, if this is a dictionary, give --length N to take only its words of N letters a to z";

/// The usual headings of a column of words. A list that starts with one is ambiguous, since each is a word too.
const HEADINGS: [&str; 8] =
    ["word", "words", "answer", "answers", "guess", "guesses", "solution", "solutions"];

/// What spreadsheets and the arrays of programs put around words.
const SEPARATORS: [char; 12] = [',', ';', '\t', '"', '“', '”', '[', ']', '(', ')', '{', '}'];

/// Which entries of a list are words of the game.
#[derive(Clone, Copy)]
pub enum Length {
    /// Words of this length are taken, and all other entries are skipped.
    Only(usize),
    /// Every entry must be a word of this length.
    Each(usize),
    /// Every entry must be a word as long as the first.
    LikeTheFirst,
}

/// Reads a file whose words stand on separate lines or in a spreadsheet's cells. Returns them in lower case, without
/// repeats.
pub fn read(path: &Path, length: Length) -> Result<Vec<Code>> {
    parse(&read_text(path, MAX_FILE)?, path, length)
}

/// Does the work of [`read`] on the file's text.
pub fn parse(text: &str, path: &Path, length: Length) -> Result<Vec<Code>> {
    let place = |line| format!("{}, line {line}", path.display());
    let Some((first, first_line)) = entries(text).next() else { return Ok(Vec::new()) };
    let letters = match length {
        Length::Only(letters) | Length::Each(letters) => letters,
        Length::LikeTheFirst => first.len(),
    };
    let has_columns = entries(text).nth(1).is_some_and(|(_, line)| line == first_line);
    if HEADINGS.contains(&&*first.to_ascii_lowercase()) && (first.len() == letters || has_columns) {
        invalid!(
            "{}: \"{first}\" may be a heading; keep only the words, or move it down if it is one of them",
            place(first_line)
        );
    }
    let mut words = BTreeSet::new();
    for (entry, line) in entries(text) {
        let word = entry.to_ascii_lowercase();
        match length {
            Length::Only(_) if word.len() != letters || check_spelling(&word, letters).is_err() => continue,
            Length::LikeTheFirst if word.len() != letters && check_spelling(&word, word.len()).is_ok() => {
                invalid!(
                    "{}: \"{entry}\" has {}, but \"{first}\" on line {first_line} has {letters}; mend one of them, {OR_SKIP}",
                    place(line),
                    count(word.len() as u64, "letter")
                )
            }
            _ => {}
        }
        if let Err(rule) = check_spelling(&word, letters) {
            let fix =
                if entry.contains(' ') { HOW_TO_WRITE.into() } else { format!("mend that line, {OR_SKIP}") };
            invalid!("{}: \"{}\" is not a word for this game: {rule}; {fix}", place(line), excerpt(entry));
        }
        words.extend(word.parse::<Code>());
        if words.len() > MAX_WORDS {
            invalid!(
                "{}: a game has at most {} words; shorten the list",
                place(line),
                thousands(MAX_WORDS as u64)
            );
        }
    }
    Ok(words.into_iter().collect())
}

/// Lists each entry with its line's number.
fn entries(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let cells = numbered_lines(text)
        .flat_map(|(line, number)| line.split(SEPARATORS).map(move |cell| (cell, number)));
    cells.map(|(cell, number)| (unquoted(cell.trim()), number)).filter(|(entry, _)| !entry.is_empty())
}

/// Removes a pair of single quotes. A lone apostrophe stays, since an entry such as `dogs'` is no word of the game.
fn unquoted(entry: &str) -> &str {
    entry.strip_prefix('\'').and_then(|inner| inner.strip_suffix('\'')).unwrap_or(entry)
}
