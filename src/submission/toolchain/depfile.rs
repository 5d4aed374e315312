//! Reads the list of a build's inputs, as compilers write it for Make.

use std::fs;
use std::path::{Path, PathBuf};

/// The files that the rules in `depfile` depend on. Relative ones are found from `folder`.
pub fn inputs(depfile: &Path, folder: &Path) -> Vec<PathBuf> {
    // A confined compiler may have left anything under that name.
    let bytes = if depfile.is_file() { fs::read(depfile).unwrap_or_default() } else { Vec::new() };
    words(&String::from_utf8_lossy(&bytes)).into_iter().map(|word| folder.join(word)).collect()
}

fn words(rules: &str) -> Vec<String> {
    // No path has a NUL, so that can stand in for an escaped space while the words are split.
    let rules = rules.replace("\r\n", "\n").replace("\\\n", " ").replace("\\ ", "\0");
    let lists =
        rules.lines().filter(|line| !line.starts_with('#')).filter_map(|line| Some(line.split_once(": ")?.1));
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    lists.flat_map(str::split_ascii_whitespace).map(unescape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_and_long_lines_are_undone() {
        let rules = "a\\ b.o: my\\ bot/a.c \\\n C:\\x\\#1$$.h\r\nother.h:\n# env-dep: X\n";
        assert_eq!(super::words(rules), ["my bot/a.c", "C:\\x#1$.h"]);
    }
}
