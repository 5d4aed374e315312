//! Reads source files in any supported encoding, and answers simple questions about their text.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::util::files;

/// The keeper inspects at most this many bytes of a file. A compiler still gets the whole file.
const MAX_INSPECTED_BYTES: u64 = 4 << 20;

/// Returns the first `limit` bytes of a file. An unreadable file gives no bytes, and its compiler reports the error.
pub fn start_of(path: &Path, limit: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    bytes
}

/// Returns a file's bytes, up to [`MAX_INSPECTED_BYTES`].
pub fn bytes_of(path: &Path) -> Vec<u8> {
    start_of(path, MAX_INSPECTED_BYTES)
}

/// Whether both files can be read and have the same contents.
pub fn are_equal(one: &Path, other: &Path) -> bool {
    fs::read(one).is_ok_and(|one| fs::read(other).is_ok_and(|other| one == other))
}

/// Returns a file's decoded text, up to [`MAX_INSPECTED_BYTES`].
pub fn text_of(path: &Path) -> String {
    decode(&bytes_of(path))
}

/// Decodes source code with [`files::decoded`]. Invalid bytes become U+FFFD, which is harmless in a comment.
pub fn decode(bytes: &[u8]) -> String {
    let mut utf8 = Vec::with_capacity(bytes.len());
    // Reading from a slice cannot fail.
    let _ = files::decoded(bytes).read_to_end(&mut utf8);
    String::from_utf8_lossy(&utf8).into_owned()
}

/// Whether the bytes are valid UTF-8.
pub fn is_utf8(bytes: &[u8]) -> bool {
    // The bytes may be only the start of a file, so a cut-off last character is not an error.
    str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none())
}

/// Whether the bytes do not start with a UTF-16 byte order mark.
pub fn is_not_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none_or(|(encoding, _)| encoding == UTF_8)
}

pub fn has_bom(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some()
}

/// Whether the file starts with `#!`.
pub fn is_script(path: &Path) -> bool {
    decode(&start_of(path, 6)).starts_with("#!")
}

/// Whether the file is a native executable for Linux, macOS or Windows.
pub fn is_binary_program(path: &Path) -> bool {
    let start = start_of(path, 4);
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"MZx"]
        .iter()
        .any(|magic| start.starts_with(magic))
}

/// Whether the file is meant to be run, whatever its permissions: it is named `run`, or is a script or an executable.
pub fn is_runnable(path: &Path) -> bool {
    path.ends_with("run") || is_script(path) || is_binary_program(path)
}

/// Splits code with C-style syntax into words and punctuation, leaving out comments and string literals.
pub fn tokens(mut source: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let length = if source.starts_with("//") {
            length_through(source, 2, "\n")
        } else if source.starts_with("/*") {
            length_through(source, 2, "*/")
        } else if source.starts_with(r#"""""#) {
            length_through(source, 3, r#"""""#)
        } else if first == '"' || first == '\'' {
            length_of_quoted(source, first)
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            let word = source.find(|c| !is_in_word(c)).unwrap_or(source.len());
            let length = word.max(first.len_utf8());
            tokens.push(&source[..length]);
            length
        };
        source = &source[length..];
    }
    tokens
}

/// Returns the length of `source` up to and including the first `end` after byte `from`, or its whole length.
fn length_through(source: &str, from: usize, end: &str) -> usize {
    source[from..].find(end).map_or(source.len(), |at| from + at + end.len())
}

/// Returns the length of the quoted literal at the start of `source`. An unclosed quote, such as that of a Rust
/// lifetime, ends at the end of its line.
fn length_of_quoted(source: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in source.char_indices().skip(1) {
        if c == '\n' || c == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    source.len()
}

/// Whether the code has `main(` outside comments and strings. Only the toolchain can tell if the program starts there.
pub fn mentions_main(source: &str) -> bool {
    tokens(source).windows(2).any(|pair| pair == ["main", "("])
}

/// Whether the text has `word` with no letter or digit beside it: `send_ready` has `ready`, but `already` does not.
pub fn has_word(source: &str, word: &str) -> bool {
    source.split(|c: char| !c.is_alphanumeric()).any(|own| own == word)
}

/// Returns the names of the modules that a script may load, as in `import name` or `require("./name.js")`.
pub fn imports(source: &str) -> HashSet<&str> {
    let is_import = |line: &&str| {
        let has_keyword = ["import", "from", "require", "source"].iter().any(|word| has_word(line, word));
        !line.starts_with(['#', '/']) && (has_keyword || line.starts_with(". "))
    };
    let lines = source.lines().map(str::trim_start).filter(is_import);
    lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_load_a_module_name_one() {
        let found = imports("import one\n# import two\nthree = require('./my-four.js')\nfive = 5");
        let names = ["one", "two", "my-four", "five"];
        assert_eq!(names.map(|name| found.contains(name)), [true, false, true, false]);
    }

    #[test]
    fn source_is_decoded_by_its_bom_and_bad_bytes_are_replaced() {
        assert_eq!(decode(b"\xff\xfe#\0!\0"), "#!");
        assert_eq!(decode(b"\xef\xbb\xbf# caf\xe9\n"), "# caf\u{fffd}\n");
        assert_eq!(decode(b""), "");
    }

    #[test]
    fn comments_and_strings_are_no_code() {
        assert_eq!(
            tokens("a/*b*/é_1 // c\n'\"' \"d\\\"e\" (\"\"\"f\n\"g\"\"\");"),
            ["a", "é_1", "(", ")", ";"]
        );
        assert!(mentions_main("auto main\n() -> int"));
        assert!(!mentions_main("// int main()\nputs(\"main()\"); domain();"));
    }
}
