//! Formats a program's output for quoting in a message.

use crate::util::text;

/// The most lines of one stream that a message quotes.
pub const SHOWN_LINES: usize = 15;

/// The prefix of each quoted line.
const MARGIN: &str = "  | ";

/// Splits a program's output into quoted lines that are safe to print, skipping blank lines. A line longer than 200
/// bytes is shortened to its start and its end.
pub fn quoted(output: &[u8]) -> impl Iterator<Item = String> {
    let lines = output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.filter(|line| !line.is_empty()).map(quoted_line)
}

fn quoted_line(line: &[u8]) -> String {
    let shown = |part: &[u8]| text::excerpt(String::from_utf8_lossy(part).replace('\t', "    "));
    match line.len() {
        ..=200 => format!("{MARGIN}{}", shown(line)),
        length => format!("{MARGIN}{} ... {}", shown(&line[..100]), shown(&line[length - 100..])),
    }
}

/// Returns the [`quoted`] lines that mention an error, without their prefix. Indented lines are skipped, because they
/// only show source code or a call stack.
pub fn errors_in(quoted_lines: &[String]) -> impl DoubleEndedIterator<Item = String> {
    let names_an_error = |line: &&str| {
        let lower_case = line.to_lowercase();
        !line.starts_with(' ') && ["error", "exception", "panic"].iter().any(|word| lower_case.contains(word))
    };
    quoted_lines.iter().filter_map(|line| line.strip_prefix(MARGIN)).filter(names_an_error).map(String::from)
}
