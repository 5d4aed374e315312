//! Finds where a statement ends, and whether it is plain Python or IPython syntax.

/// The first statement of some code. Each `length` is in bytes, and includes the newline.
pub enum Statement {
    Python {
        length: usize,
    },
    /// A request for help, such as `len?`.
    Help {
        length: usize,
    },
    /// A statement with IPython syntax that starts at byte `at`, as in `!ls` or `files = !ls`.
    Escaped {
        at: usize,
    },
}

/// Scans the first statement of the code, including the lines that brackets, strings and backslashes join to it.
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

/// Returns the length of the string literal at the start of `bytes`. An unclosed string ends with its line, unless it
/// is triple-quoted.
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

/// Joins the first line with its backslash continuations. Returns the joined line and the number of bytes consumed.
pub fn continued_line(code: &str) -> (String, usize) {
    let end = code.match_indices('\n').find(|&(at, _)| !code[..at].ends_with('\\'));
    let length = end.map_or(code.len(), |(at, _)| at + 1);
    (code[..length].replace("\\\n", " ").trim_end().into(), length)
}
