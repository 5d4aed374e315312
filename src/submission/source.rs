//! Reads source files, in whatever encoding they were saved.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::util::files;

/// The keeper looks at no more of a file than this. A compiler still gets all of it.
const MAX_LOOKED_AT: u64 = 4 << 20;

/// The first bytes of a file. One that cannot be read is for its compiler to explain.
pub fn start_of(path: &Path, limit: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    bytes
}

pub fn bytes_of(path: &Path) -> Vec<u8> {
    start_of(path, MAX_LOOKED_AT)
}

pub fn are_equal(one: &Path, other: &Path) -> bool {
    fs::read(one).is_ok_and(|one| fs::read(other).is_ok_and(|other| one == other))
}

pub fn text_of(path: &Path) -> String {
    decode(&bytes_of(path))
}

/// A BOM names the encoding. Bytes that are not valid in it become U+FFFD, which a comment can hold.
pub fn decode(bytes: &[u8]) -> String {
    let mut utf8 = Vec::with_capacity(bytes.len());
    // Reading from a slice cannot fail.
    let _ = files::decoded(bytes).read_to_end(&mut utf8);
    String::from_utf8_lossy(&utf8).into_owned()
}

pub fn is_utf8(bytes: &[u8]) -> bool {
    // Where the bytes end within a character, the file goes on.
    str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none())
}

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

/// Whether the file is machine code: ELF, Mach-O or Windows'.
pub fn is_binary_program(path: &Path) -> bool {
    let start = start_of(path, 4);
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"MZx"]
        .iter()
        .any(|magic| start.starts_with(magic))
}

/// Whether its name or its contents say that the file is meant to be run, whatever its mode says.
pub fn is_runnable(path: &Path) -> bool {
    path.ends_with("run") || is_script(path) || is_binary_program(path)
}

/// The words and signs of a program in a language with C's comments and strings, without those.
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

fn length_through(source: &str, from: usize, end: &str) -> usize {
    source[from..].find(end).map_or(source.len(), |at| from + at + end.len())
}

/// A quote that is never closed, such as that of a lifetime in Rust, ends with its line.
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

/// Whether `main(` stands in the code. Only the toolchain can tell whether the program starts there.
pub fn mentions_main(source: &str) -> bool {
    tokens(source).windows(2).any(|pair| pair == ["main", "("])
}

/// `send_ready` has the word `ready`, and `already` has not.
pub fn has_word(source: &str, word: &str) -> bool {
    source.split(|c: char| !c.is_alphanumeric()).any(|own| own == word)
}

/// Whether a script loads the module of this name, as in `import name` or `require("./name.js")`.
pub fn imports(source: &str, module: &str) -> bool {
    let is_import = |line: &&str| {
        let has_keyword = ["import", "from", "require", "source"].iter().any(|word| has_word(line, word));
        !line.starts_with(['#', '/']) && (has_keyword || line.starts_with(". "))
    };
    let names_module = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == module)
    };
    source.lines().map(str::trim_start).filter(is_import).any(names_module)
}

#[cfg(test)]
mod tests {
    use super::*;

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
