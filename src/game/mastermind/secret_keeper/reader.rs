//! Matches a program's output against the expected text, ignoring white space.

use crate::util::error::Result;
use crate::util::grid::Grid;
use crate::util::text::excerpt;

/// How many lines are shown before the first difference, and how many after it.
const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 2;
const MAX_DIGITS: usize = 9;

/// A running program, as someone at its keyboard sees it.
pub trait Screen {
    fn type_line(&mut self, line: &str);
    fn end_input(&mut self);
    /// Returns everything that the program has printed.
    fn text(&self) -> &str;
    /// Waits for more output. Returns false if the program has ended or timed out.
    fn wait_for_more(&mut self) -> Result<bool>;
    /// Waits a moment, to collect any output that is still on its way.
    fn settle(&mut self) -> Result<()>;
    /// Explains why the program stopped printing, as far as that is known, in lines that are safe to print.
    fn evidence(&mut self) -> Vec<String>;
}

/// Whether a program that printed this is more likely the secret-keeper than a helper or a test.
pub fn looks_like_a_keeper(text: &str) -> bool {
    has_words(text, "mastermind") || has_words(text, "turn")
}

fn without_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether `text` contains `words`, ignoring case and white space.
fn has_words(text: &str, words: &str) -> bool {
    without_whitespace(text).to_lowercase().contains(&without_whitespace(words).to_lowercase())
}

/// A cursor in a program's output.
pub struct Reader<'a> {
    pub screen: &'a mut dyn Screen,
    /// The byte offset of the first output that has not been consumed.
    at: usize,
    /// The output consumed so far, with the typed guesses inserted as a person would have seen them.
    seen: String,
    /// The text that a correct program would have shown in place of `seen`.
    expected: String,
}

impl<'a> Reader<'a> {
    pub fn new(screen: &'a mut dyn Screen) -> Self {
        Self { screen, at: 0, seen: String::new(), expected: String::new() }
    }

    /// Returns the output that has not been consumed.
    pub fn rest(&self) -> &str {
        self.screen.text().get(self.at..).unwrap_or_default()
    }

    pub fn rest_has(&self, words: &str) -> bool {
        has_words(self.rest(), words)
    }

    /// Consumes `length` bytes of output, which matched the `expected` text.
    fn advance(&mut self, length: usize, expected: &str) {
        let passed = self.rest()[..length].to_owned();
        self.seen += &passed;
        self.expected += expected;
        self.at += length;
    }

    /// Consumes the `expected` text if it comes next, waiting for more output as needed. Returns whether it came.
    pub fn consume(&mut self, expected: &str) -> Result<bool> {
        let wanted = without_whitespace(expected);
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
                self.advance(matching.last().copied().flatten().unwrap_or(0), expected);
                return Ok(true);
            }
            if !self.screen.wait_for_more()? {
                return Ok(false);
            }
        }
    }

    /// Consumes the program's echo of a guess. If there is no echo, adds the guess where a terminal would have shown
    /// it.
    pub fn consume_echo(&mut self, guess: &str) -> Result<()> {
        let line = format!("{guess}\n");
        // Look for the feedback first, since a short guess such as `E` could match the start of `Exact`.
        if !self.is_next("Exact")? && (self.consume(&line)? || self.consume(&line.to_uppercase())?) {
            return Ok(());
        }
        self.seen += &format!(" {line}");
        self.expected += &line;
        Ok(())
    }

    /// Whether `text` comes next. Nothing is consumed.
    pub fn is_next(&mut self, text: &str) -> Result<bool> {
        let (at, seen, expected) = (self.at, self.seen.len(), self.expected.len());
        let is_next = self.consume(text)?;
        self.at = at;
        self.seen.truncate(seen);
        self.expected.truncate(expected);
        Ok(is_next)
    }

    /// Consumes a label and the integer after it, and returns the integer. Returns `None` if either is missing.
    pub fn consume_number(&mut self, label: &str) -> Result<Option<i64>> {
        if !self.is_next(label)? {
            return Ok(None);
        }
        let start = self.rest().find(':').map_or(0, |colon| colon + 1);
        let is_in_number = |c: char| c.is_ascii_digit() || c == '-';
        // More digits may follow, so wait until some other character has arrived.
        while self.rest()[start..].trim_start().chars().all(is_in_number) && self.screen.wait_for_more()? {}
        let digits: String = self.rest()[start..]
            .trim_start()
            .chars()
            .take_while(|&c| is_in_number(c))
            .take(MAX_DIGITS)
            .collect();
        let Ok(number) = digits.parse() else { return Ok(None) };
        self.consume(&format!("  {label:<18} {digits}\n"))?;
        Ok(Some(number))
    }

    /// Returns the lines that have been consumed, and the first few lines after them.
    pub fn transcript(&self) -> Vec<String> {
        lines_of(&self.seen).into_iter().chain(lines_of(self.rest()).into_iter().take(LINES_AFTER)).collect()
    }

    /// Returns a table of the correct text beside the program's output, around their first difference. `expected` is
    /// the text that should have come next.
    pub fn side_by_side(&self, expected: &str) -> Vec<String> {
        let expected = lines_of(&format!("{}{expected}", self.expected));
        let printed = lines_of(&format!("{}{}", self.seen, self.rest()));
        let line = |lines: &[String], place: usize| lines.get(place).cloned().unwrap_or_default();
        // The two texts may break their lines differently, so the line of the first difference is found in each
        // separately.
        let in_common = without_whitespace(&expected.concat())
            .chars()
            .zip(without_whitespace(&printed.concat()).chars())
            .take_while(|(a, b)| a == b)
            .count();
        let around_difference = |lines: &[String]| {
            let mut length = 0;
            let place = lines.iter().position(|line| {
                length += without_whitespace(line).chars().count();
                length > in_common
            });
            let place = place.unwrap_or(lines.len());
            let shown = (0..=LINES_BEFORE + LINES_AFTER).map(|row| (place + row).checked_sub(LINES_BEFORE));
            shown.map(|place| place.map(|place| line(lines, place)).unwrap_or_default()).collect::<Vec<_>>()
        };
        let marks = (0..=LINES_BEFORE + LINES_AFTER)
            .map(|row| if row == LINES_BEFORE { "<- first difference" } else { "" });
        let mut grid = Grid::default();
        grid.words("The transcript", around_difference(&expected))
            .words("It printed", around_difference(&printed))
            .words("", marks);
        grid.to_string().lines().filter(|line| !line.trim().is_empty()).map(String::from).collect()
    }
}

/// Returns the lines of `text` that are not blank, made safe to print.
fn lines_of(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| excerpt(line.trim_end().replace('\t', " "))).collect()
}
