//! Reads a user's list of words.

use std::collections::BTreeSet;
use std::path::Path;

use super::vocabulary::{MAX_WORDS, check_spelling};
use crate::game::deduction::Code;
use crate::util::error::{Result, invalid};
use crate::util::files::read_text;
use crate::util::text::{excerpt, numbered_lines, thousands};

/// The size limit of a list, in bytes.
const MAX_FILE: u64 = 16 << 20;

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

/// Reads a file whose words stand on separate lines or between commas. Returns them in lower case, without repeats.
pub fn read(path: &Path, length: Length) -> Result<Vec<Code>> {
    parse(&read_text(path, MAX_FILE)?, path, length)
}

/// Does the work of [`read`] on the file's text.
pub fn parse(text: &str, path: &Path, mut length: Length) -> Result<Vec<Code>> {
    let mut words = BTreeSet::new();
    for (line, number) in numbered_lines(text) {
        let place = || format!("{}, line {number}", path.display());
        // A spreadsheet may put each word in quotes.
        for entry in
            line.split(',').map(|entry| entry.trim().trim_matches('"')).filter(|entry| !entry.is_empty())
        {
            let letters = match length {
                Length::Only(letters) if entry.len() != letters => continue,
                Length::Only(letters) | Length::Each(letters) => letters,
                Length::LikeTheFirst => {
                    length = Length::Each(entry.len());
                    entry.len()
                }
            };
            let word = entry.to_ascii_lowercase();
            match check_spelling(&word, letters) {
                Ok(()) => words.extend(word.parse::<Code>()),
                Err(_) if matches!(length, Length::Only(_)) => {}
                Err(rule) => invalid!(
                    "{}: \"{}\" is not a word for this game: {rule}; {}",
                    place(),
                    excerpt(entry),
                    if entry.contains([' ', '\t', ';']) {
                        "write one word on each line, or put commas between the words"
                    } else {
                        "mend that line, or give --length N to take only the words of N letters a to z"
                    }
                ),
            }
            if words.len() > MAX_WORDS {
                invalid!(
                    "{}: a game has at most {} words; shorten the list",
                    place(),
                    thousands(MAX_WORDS as u64)
                );
            }
        }
    }
    Ok(words.into_iter().collect())
}
