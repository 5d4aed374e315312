//! Reads a depfile: the list of a build's inputs, which compilers write as Make rules.

use std::fs;
use std::path::{Path, PathBuf};

/// Returns the files that the rules in `depfile` depend on. Relative paths are resolved against `folder`.
pub fn inputs(depfile: &Path, folder: &Path) -> Vec<PathBuf> {
    // An untrusted build may have left something else under that name, such as a pipe.
    let bytes = if depfile.is_file() { fs::read(depfile).unwrap_or_default() } else { Vec::new() };
    prerequisites(&String::from_utf8_lossy(&bytes)).into_iter().map(|word| folder.join(word)).collect()
}

/// Returns the prerequisites of all the rules, with Make's escapes undone.
fn prerequisites(rules: &str) -> Vec<String> {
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
        assert_eq!(super::prerequisites(rules), ["my bot/a.c", "C:\\x#1$.h"]);
    }
}
