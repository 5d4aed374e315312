//! The list of all toolchains, with lookups by file, command and tool.

use std::path::{Path, PathBuf};

use super::definition::{Project, Toolchain};
use super::{c, go, java, javascript, perl, python, ruby, rust, shell};
use crate::submission::listing::{extension_of, stem_of};
use crate::util::text;

/// Every toolchain. If a folder matches several kinds of project, the earliest in this list wins.
const ALL: [&Toolchain; 10] = [
    &python::PYTHON,
    &javascript::JAVASCRIPT,
    &java::JAVA,
    &rust::RUST,
    &go::GO,
    &c::C,
    &c::CPP,
    &shell::SHELL,
    &ruby::RUBY,
    &perl::PERL,
];

/// Returns a file's language, judged by its extension.
pub fn of_file(path: &Path) -> Option<&'static Toolchain> {
    let extension = extension_of(path);
    ALL.into_iter().find(|language| language.extensions.contains(&&*extension))
}

/// Guesses the language of a command such as `python3 -u bot.py`, from its files or else from its program.
pub fn of_command(words: &[String]) -> Option<&'static Toolchain> {
    let by_file = words.iter().rev().find_map(|word| of_file(Path::new(word)));
    by_file.or_else(|| of_tool(words.first()?))
}

/// Returns the language of a compiler or an interpreter. Its folder and version are ignored, as in `/bin/python3.12`.
pub fn of_tool(program: &str) -> Option<&'static Toolchain> {
    let stem = stem_of(Path::new(&program.replace('\\', "/")));
    let name = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    ALL.into_iter().find(|language| language.tools.contains(&name) || language.other_tools.contains(&name))
}

pub fn all_tools() -> impl Iterator<Item = &'static str> {
    ALL.into_iter().flat_map(|language| language.tools.iter().chain(language.other_tools)).copied()
}

/// Lists the usual extension of each language for a message: `.py, .js, ...`.
pub fn extensions() -> String {
    text::join(ALL.map(|language| format!(".{}", language.extensions[0])), ", ")
}

pub fn is_project_file(file: &Path) -> bool {
    ALL.iter().filter_map(|language| language.project.as_ref()).any(|project| (project.is_build_file)(file))
}

/// Returns the folder's kind of project, if it has both a build file at its top and source in that file's language.
pub fn project_in(folder: &Path, files: &[PathBuf]) -> Option<(&'static Toolchain, &'static Project)> {
    ALL.into_iter().find_map(|language| {
        let project = language.project.as_ref()?;
        let has_build_file =
            files.iter().any(|file| file.parent() == Some(folder) && (project.is_build_file)(file));
        let is_in_language = |file: &PathBuf| file.starts_with(folder) && of_file(file) == Some(language);
        (has_build_file && files.iter().any(is_in_language)).then_some((language, project))
    })
}
