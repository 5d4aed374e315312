//! Finds where a statement ends, and whether it is Python's or IPython's own.

/// What stands at the start of some code. Each length is in bytes, with the newline.
pub enum Statement {
    Python {
        length: usize,
    },
    /// Such as `len?`.
    Help {
        length: usize,
    },
    /// IPython's own from this byte on, as in `!ls` or `files = !ls`.
    Escaped {
        at: usize,
    },
}

/// The statement at the start of the code, with all the lines that brackets, strings and backslashes join to it.
pub fn statement_in(code: &str) -> Statement {
    let bytes = code.as_bytes();
    let (mut at, mut depth, mut last) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(at) {
        let mut length = 1;
        match byte {
            b'\n' if depth == 0 => break,
            b'!' | b'%' | b'?' | b',' | b';' | b'/' if at == 0 => return Statement::Escaped { at },
            b'!' | b'%' if depth == 0 && last == Some(b'=') => return Statement::Escaped { at },
            b'#' => length = code[at..].find('\n').unwrap_or(code.len() - at),
            b'"' | b'\'' => length = length_of_string(&bytes[at..]),
            b'\\' => length = 2,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !b" \t#\\".contains(&byte) {
            last = Some(byte);
        }
        at += length;
    }
    let length = code.len().min(at + 1);
    if last == Some(b'?') && depth == 0 { Statement::Help { length } } else { Statement::Python { length } }
}

/// A short string that is never closed ends with its line.
fn length_of_string(bytes: &[u8]) -> usize {
    let quotes = if bytes.starts_with(&[bytes[0]; 3]) { &bytes[..3] } else { &bytes[..1] };
    let mut at = quotes.len();
    while at < bytes.len() && (quotes.len() == 3 || bytes[at] != b'\n') {
        if bytes[at..].starts_with(quotes) {
            return at + quotes.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at
}

/// The first line with those that backslashes join to it, and the bytes that they take up.
pub fn continued_line(code: &str) -> (String, usize) {
    let end = code.match_indices('\n').find(|&(at, _)| !code[..at].ends_with('\\'));
    let length = end.map_or(code.len(), |(at, _)| at + 1);
    (code[..length].replace("\\\n", " ").trim_end().into(), length)
}
