//! Quotes what a program printed.

use crate::util::text;

/// The most lines of one stream that a message quotes.
pub const SHOWN_LINES: usize = 15;

/// What each quoted line starts with.
const MARGIN: &str = "  | ";

/// A program's output as lines that are safe to print. A long line keeps both its ends.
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

/// Those of a program's [`quoted`] lines that name an error. Indented ones only show source or a call stack.
pub fn errors_in(quoted_lines: &[String]) -> impl DoubleEndedIterator<Item = String> {
    let names_an_error = |line: &&str| {
        let lower_case = line.to_lowercase();
        !line.starts_with(' ') && ["error", "exception", "panic"].iter().any(|word| lower_case.contains(word))
    };
    quoted_lines.iter().filter_map(|line| line.strip_prefix(MARGIN)).filter(names_an_error).map(String::from)
}
