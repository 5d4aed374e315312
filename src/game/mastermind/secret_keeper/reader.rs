//! Reads what a program prints against the text that is due, whatever its white space.

use crate::util::error::Result;
use crate::util::grid::Grid;
use crate::util::text::excerpt;

/// So many lines before the first difference, and after it, are shown.
const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 2;
const MAX_DIGITS: usize = 9;

/// A running program, as someone at its keyboard sees it.
pub trait Screen {
    fn type_line(&mut self, line: &str);
    fn end_input(&mut self);
    /// All that it has printed.
    fn text(&self) -> &str;
    /// Waits for it to print more. False if it has ended, or has taken too long.
    fn wait_for_more(&mut self) -> Result<bool>;
    /// Waits a moment for whatever it is just printing.
    fn settle(&mut self) -> Result<()>;
    /// Why it has gone quiet, as far as that is known, in lines that are safe to print.
    fn evidence(&mut self) -> Vec<String>;
}

/// Whether a program that printed this is more likely the secret-keeper than a helper or a test.
pub fn looks_like_a_keeper(text: &str) -> bool {
    has_words(text, "mastermind") || has_words(text, "turn")
}

fn packed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// In any case, and with any white space.
fn has_words(text: &str, words: &str) -> bool {
    packed(text).to_lowercase().contains(&packed(words).to_lowercase())
}

/// A place in a program's output.
pub struct Reader<'a> {
    pub screen: &'a mut dyn Screen,
    at: usize,
    /// What has been read, as a person would have seen it, and as the transcript has it.
    seen: String,
    due: String,
}

impl<'a> Reader<'a> {
    pub fn new(screen: &'a mut dyn Screen) -> Self {
        Self { screen, at: 0, seen: String::new(), due: String::new() }
    }

    pub fn rest(&self) -> &str {
        self.screen.text().get(self.at..).unwrap_or_default()
    }

    pub fn rest_has(&self, words: &str) -> bool {
        has_words(self.rest(), words)
    }

    fn pass(&mut self, length: usize, due: &str) {
        let passed = self.rest()[..length].to_owned();
        self.seen += &passed;
        self.due += due;
        self.at += length;
    }

    /// Passes the text if it comes next.
    pub fn take(&mut self, due: &str) -> Result<bool> {
        let wanted = packed(due);
        loop {
            let printed = self.rest().char_indices().filter(|(_, c)| !c.is_whitespace());
            let matching: Vec<_> = printed
                .zip(wanted.chars())
                .map(|((at, c), wanted)| (c == wanted).then_some(at + 1))
                .collect();
            if matching.contains(&None) {
                return Ok(false);
            }
            if matching.len() == wanted.len() {
                self.pass(matching.last().copied().flatten().unwrap_or(0), due);
                return Ok(true);
            }
            if !self.screen.wait_for_more()? {
                return Ok(false);
            }
        }
    }

    /// Passes a guess that the program has echoed. If it has not, the guess is put where a person would have seen it.
    pub fn take_echo(&mut self, guess: &str) -> Result<()> {
        let line = format!("{guess}\n");
        // A short guess may be just how the next word starts.
        if !self.is_next("Exact")? && (self.take(&line)? || self.take(&line.to_uppercase())?) {
            return Ok(());
        }
        self.seen += &format!(" {line}");
        self.due += &line;
        Ok(())
    }

    /// Whether the text comes next. It is not passed.
    pub fn is_next(&mut self, text: &str) -> Result<bool> {
        let (at, seen, due) = (self.at, self.seen.len(), self.due.len());
        let is_next = self.take(text)?;
        self.at = at;
        self.seen.truncate(seen);
        self.due.truncate(due);
        Ok(is_next)
    }

    /// A label and the whole number after it.
    pub fn take_number(&mut self, label: &str) -> Result<Option<i64>> {
        if !self.is_next(label)? {
            return Ok(None);
        }
        let start = self.rest().find(':').map_or(0, |colon| colon + 1);
        let is_in_number = |c: char| c.is_ascii_digit() || c == '-';
        // A number is over only when something else has come.
        while self.rest()[start..].trim_start().chars().all(is_in_number) && self.screen.wait_for_more()? {}
        let digits: String = self.rest()[start..]
            .trim_start()
            .chars()
            .take_while(|&c| is_in_number(c))
            .take(MAX_DIGITS)
            .collect();
        let Ok(number) = digits.parse() else { return Ok(None) };
        self.take(&format!("  {label:<18} {digits}\n"))?;
        Ok(Some(number))
    }

    /// What has been read, and a little of what follows it, line by line.
    pub fn transcript(&self) -> Vec<String> {
        lines_of(&self.seen).into_iter().chain(lines_of(self.rest()).into_iter().take(LINES_AFTER)).collect()
    }

    /// The transcript with what is `due` next, beside what was printed.
    pub fn side_by_side(&self, due: &str) -> Vec<String> {
        let due = lines_of(&format!("{}{due}", self.due));
        let printed = lines_of(&format!("{}{}", self.seen, self.rest()));
        let line = |lines: &[String], place: usize| lines.get(place).cloned().unwrap_or_default();
        // The two may break their lines differently, so each has its own place for the first difference.
        let in_common = packed(&due.concat())
            .chars()
            .zip(packed(&printed.concat()).chars())
            .take_while(|(a, b)| a == b)
            .count();
        let around_difference = |lines: &[String]| {
            let mut length = 0;
            let place = lines.iter().position(|line| {
                length += packed(line).chars().count();
                length > in_common
            });
            let place = place.unwrap_or(lines.len());
            let shown = (0..=LINES_BEFORE + LINES_AFTER).map(|row| (place + row).checked_sub(LINES_BEFORE));
            shown.map(|place| place.map(|place| line(lines, place)).unwrap_or_default()).collect::<Vec<_>>()
        };
        let marks = (0..=LINES_BEFORE + LINES_AFTER)
            .map(|row| if row == LINES_BEFORE { "<- first difference" } else { "" });
        let mut grid = Grid::default();
        grid.words("The transcript", around_difference(&due))
            .words("It printed", around_difference(&printed))
            .words("", marks);
        grid.to_string().lines().filter(|line| !line.trim().is_empty()).map(String::from).collect()
    }
}

/// Without the blank ones, and safe to print.
fn lines_of(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| excerpt(line.trim_end().replace('\t', " "))).collect()
}
