//! Finds the functions that Python files and notebooks define, for `FILE:FUNCTION`. No code is run here.

use std::path::{Path, PathBuf};

use super::archive::is_archive;
use super::listing::extension_of;
use super::notebook::Notebook;
use super::{mend, source};
use crate::util::error::{Result, invalid};
use crate::util::text;

/// How much of a file is searched. A function may come after a large table.
const MAX_SEARCHED: u64 = 64 << 20;

/// Splits `bot.py:choose` into the part before the last colon and the function's name.
pub fn split(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(':').filter(|(_, name)| !name.is_empty() && leading_name(name) == *name)
}

/// Splits an `entry` that names a function. The file is empty in `:choose`. Other labels with a colon, such as
/// `Makefile:solver` and `hw.ipynb:cells`, give `None`.
pub fn split_entry(entry: &str) -> Option<(&str, &str)> {
    let is_cells = |file: &str, name: &str| mend::is_notebook(file.as_ref()) && name == "cells";
    split(entry).filter(|(file, name)| file.is_empty() || is_python(file.as_ref()) && !is_cells(file, name))
}

/// Returns the function that an `entry` names, if it names one.
pub fn named_by(entry: &Option<String>) -> Option<&str> {
    Some(split_entry(entry.as_ref()?)?.1)
}

/// Whether the file is Python source or a notebook.
pub fn is_python(file: &Path) -> bool {
    extension_of(&mend::proper_name(file)) == "py"
}

/// Returns the Python name that the text starts with, which may be empty.
fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(char::is_numeric) { "" } else { &text[..end] }
}

/// Returns a file's Python code. For a notebook, that includes the files that its cells write.
pub fn code_of(file: &Path) -> String {
    match file {
        _ if !is_python(file) => String::new(),
        _ if mend::is_notebook(file) => Notebook::read(file).map(|book| book.all_code()).unwrap_or_default(),
        // Python takes a lone carriage return for the end of a line too.
        _ => source::decode(&source::start_of(file, MAX_SEARCHED)).replace('\r', "\n"),
    }
}

/// Returns the name of the function that a line starts to define.
fn defined_by(line: &str) -> Option<&str> {
    let (keyword, rest) = line.split_once([' ', '\t'])?;
    keyword.eq_ignore_ascii_case("def").then(|| leading_name(rest.trim_start()))
}

/// Lists the functions at the top level of a file, in order.
pub fn listed_in(file: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(code_of(file).lines().filter_map(defined_by).map(String::from));
    names.dedup();
    names
}

/// Whether the code gives `name` a meaning of its own: by a `def` that is no method, by an assignment at the top level,
/// or by `import ... as`. A `def` counts at any indentation and in any letter case, so that a slip there does not let
/// an older file play unnoticed.
pub fn code_defines(code: &str, name: &str) -> bool {
    // A type may follow the name, as in `choose: Callable = pick`.
    let assigns = |line: &str| {
        line.split_once('=')
            .is_some_and(|(target, _)| target.split(':').next().map(str::trim_end) == Some(name))
    };
    let is_method = |line: &str| {
        line.split_once('(')
            .is_some_and(|(_, rest)| ["self", "cls"].contains(&leading_name(rest.trim_start())))
    };
    code.lines().any(|line| defined_by(line.trim_start()) == Some(name) && !is_method(line) || assigns(line))
        || imported_words(code).windows(2).any(|words| words == ["as", name])
}

pub fn defines(file: &Path, name: &str) -> bool {
    code_defines(&code_of(file), name)
}

/// Lists the words that follow each `import` in the code, up to the end of its statement.
fn imported_words(code: &str) -> Vec<&str> {
    let lists = code.split("import ").skip(1).filter_map(|rest| {
        let end = if rest.starts_with('(') { ')' } else { '\n' };
        rest.split(end).next()
    });
    lists.flat_map(|list| list.split([',', '(', ' ', '\r', '\n'])).filter(|word| !word.is_empty()).collect()
}

/// Whether running the code could bind `name` in any usual way, such as by an import or in an `if`.
fn may_bind(code: &str, name: &str) -> bool {
    let imports = imported_words(code).iter().any(|&word| word == name || word == "*");
    let declares = |line: &str| {
        let line = line.strip_prefix("class ").unwrap_or(line);
        defined_by(line.trim_start()) == Some(name) || leading_name(line) == name
    };
    imports || code.lines().any(declares)
}

/// Fails if it is certain that none of the `files` has the function. `typed` is the path as the user wrote it.
pub fn refuse_missing(name: &str, typed: &str, files: &[PathBuf]) -> Result<()> {
    let may_have_it = |file: &PathBuf| match files {
        _ if is_archive(file) => true,
        [_] => mend::is_notebook(file) && Notebook::read(file).is_err() || may_bind(&code_of(file), name),
        _ => defines(file, name),
    };
    if files.iter().any(may_have_it) {
        return Ok(());
    }
    if !files.iter().any(|file| is_python(file)) {
        invalid!(
            "only a function in Python or in a notebook can play, and {typed} has neither; drop :{name}"
        );
    }
    let others = Vec::from_iter(files.iter().flat_map(|file| listed_in(file)));
    match &others[..] {
        [] => invalid!("{typed} has no function {name}, nor any other; write it with `def {name}(...):`"),
        _ => invalid!("{typed} has no function {name}; choose from {}", text::few(others)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_python_name_after_a_python_file_is_a_function() {
        assert_eq!(split_entry("src/bot.py:choose_2"), Some(("src/bot.py", "choose_2")));
        assert_eq!(split_entry(":wähle"), Some(("", "wähle")));
        for entry in
            ["Makefile:solver", "hw.ipynb:cells", "hw.ipynb:bot.py", "bot.py:", "bot.py:2x", "bot.py"]
        {
            assert_eq!(split_entry(entry), None, "{entry}");
        }
    }

    #[test]
    fn a_name_that_is_only_used_is_not_bound() {
        for code in ["def guess():", "guess = make(3)", "from a import (b,\n guess)", "from a import *"] {
            assert!(may_bind(code, "guess"), "{code}");
        }
        for code in ["def guess_2():", "import os\n    guess = 1", "# guess", "def f(guess):"] {
            assert!(!may_bind(code, "guess"), "{code}");
        }
        assert!(!code_defines("from a import guess\nguess: a note\nclass A:\n    def guess(self):", "guess"));
    }

    proptest! {
        #[test]
        fn a_split_loses_nothing(text in "[a-c1_:é. ]{0,8}") {
            if let Some((file, name)) = split(&text) {
                prop_assert_eq!(format!("{file}:{name}"), &*text);
                let code = format!("def {name}():");
                prop_assert!(code_defines(&code, name));
            }
        }
    }
}
