//! Formats numbers, lists and shell words for messages, and makes untrusted text safe to print.

use std::borrow::Cow;
use std::fmt::Display;
use std::time::Duration;

use shell_quote::{Bash, QuoteRefExt};

const EXCERPT_CHARS: usize = 200;

/// Whether a character is unsafe to print: a control character, or an invisible character that reorders text, breaks a
/// line or is not allowed in XML.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes every character that could control a terminal, including newlines, so the result is a single line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_unprintable(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// Returns the first 200 characters of untrusted bytes as printable text, with `...` added if any were cut.
pub fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * EXCERPT_CHARS + 4)]);
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((cut, _)) => format!("{}...", printable(&text[..cut])),
        None => printable(&text).into_owned(),
    }
}

/// Formats a number with commas: `1234567` becomes `1,234,567`.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Formats a number with a noun in the singular or plural: `1 game`, `2,401 games`, `3 guesses`.
pub fn count(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(number))
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Returns a JSON value as text, without the quotes if the value is a string.
pub fn unquoted(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Returns the value as text, or `-` if there is no value. Used for table cells.
pub fn or_dash(text: Option<impl ToString>) -> String {
    text.map_or("-".into(), |text| text.to_string())
}

/// Lists the lines that are not blank, trimmed, and each with its number from 1.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    // Old Macs, and some spreadsheets still, end lines with a lone carriage return.
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    text.split(line_end).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
}

/// Joins the first ten items with commas, and says how many more there are: `a, b, ... j and 3 more`.
pub fn few<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown = join(items.by_ref().take(10), ", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Formats a time limit as a user would type it: `5s`, `250ms`.
pub fn limit(time: Duration) -> String {
    match time.subsec_millis() {
        0 => format!("{}s", time.as_secs()),
        _ => format!("{}ms", time.as_millis()),
    }
}

/// Formats a size in bytes as a user would type it: `256M`.
pub fn size(bytes: u64) -> String {
    let unit =
        [(30, "G"), (20, "M"), (10, "K")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
    unit.map_or_else(|| bytes.to_string(), |(shift, suffix)| format!("{}{suffix}", bytes >> shift))
}

/// Formats a measured time in a suitable unit: `1.25 s`, `3.4 ms`, `56 µs`.
pub fn elapsed(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.001.. => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{:.0} µs", seconds * 1e6),
    }
}

/// Quotes one word of a command, if necessary, so that the user can paste the command into this system's shell.
pub fn shell_word(word: &str) -> String {
    if cfg!(windows) { windows_word(word) } else { posix_word(word) }
}

/// Quotes a word for Windows.
///
/// Double quotes work in both PowerShell and cmd. If either shell would expand something inside them, the word gets
/// single quotes, which work only in PowerShell.
fn windows_word(word: &str) -> String {
    let word = printable(word);
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"_-./:\+".contains(c)) {
        return word.into();
    }
    if !word.contains(['$', '`', '%', '"', '“', '”', '„']) && !word.ends_with('\\') {
        return format!("\"{word}\"");
    }
    let doubled = |c: char| if "'‘’‚‛".contains(c) { format!("{c}{c}") } else { c.into() };
    format!("'{}'", word.chars().map(doubled).collect::<String>())
}

/// Quotes a word for a Unix shell. A plain word stays bare, a word with unprintable characters gets `$'...'` with
/// escapes, and any other word gets single quotes.
fn posix_word(word: &str) -> String {
    if word.contains(is_unprintable) {
        // Given bytes rather than text, the crate also escapes the unprintable characters outside ASCII.
        return word.as_bytes().quoted(Bash);
    }
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:,@+".contains(c)) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Formats an option and its value for a command to paste. A value that starts with `-` is attached with `=`, so that
/// it is not read as another option.
pub fn shell_option(name: &str, value: &str) -> String {
    format!("{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_become_text() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}\u{202e}é"), r"a\u{1b}[2J\r\u{9b}\u{202e}é");
        assert_eq!(excerpt("é".repeat(999)), format!("{}...", "é".repeat(200)));
    }

    #[test]
    fn shell_words_are_quoted() {
        assert_eq!(
            [r"subs\a.py", "a&b c", "l'$(x)"].map(windows_word),
            [r"subs\a.py", "\"a&b c\"", "'l''$(x)'"]
        );
        assert_eq!(posix_word("bots/a.py"), "bots/a.py");
        assert_eq!(posix_word("l'été; {a,b}"), r"'l'\''été; {a,b}'");
        assert_eq!(posix_word("a\nb"), r"$'a\nb'");
        assert_eq!(posix_word("it's\x1b\u{9b}\u{202e}"), r"$'it\'s\e\xC2\x9B\xE2\x80\xAE'");
        assert_eq!(["", "été", "{a,b}", "a!b"].map(posix_word), ["''", "été", "'{a,b}'", "'a!b'"]);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(count(1_002_003, "guess"), "1,002,003 guesses");
        assert_eq!(count(1, "game"), "1 game");
        assert_eq!(size(256 << 20), "256M");
        assert_eq!(limit(Duration::from_millis(1500)), "1500ms");
    }
}
