//! Quotes what a program printed.

use crate::util::text;

/// The most lines of one stream that a message quotes.
pub const SHOWN_LINES: usize = 15;

/// A program's output as lines that are safe to print. A long line keeps both its ends.
pub fn quoted(output: &[u8]) -> impl Iterator<Item = String> {
    let lines = output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.filter(|line| !line.is_empty()).map(quoted_line)
}

fn quoted_line(line: &[u8]) -> String {
    let shown = |part: &[u8]| text::excerpt(String::from_utf8_lossy(part).replace('\t', "    "));
    match line.len() {
        ..=200 => format!("  | {}", shown(line)),
        length => format!("  | {} ... {}", shown(&line[..100]), shown(&line[length - 100..])),
    }
}
