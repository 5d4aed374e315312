//! What the keeper needs to know about a language.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::process::Launch;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::Built;
use crate::submission::error::BuildResult;
use crate::util::problem::{Kind, Problem};
use crate::util::text;

/// A language, and the tools that turn its source into a command.
pub struct Toolchain {
    /// In lower case, the usual one first.
    pub extensions: &'static [&'static str],
    /// The names of its interpreter or compiler, in order of preference.
    pub tools: &'static [&'static str],
    /// Other programs that build or run it.
    pub other_tools: &'static [&'static str],
    pub is_compiled: bool,
    /// Whether its programs run their neighbours by a path from the current folder, as shell scripts do.
    pub runs_among_its_sources: bool,
    /// Whether its tools read a file that was saved as these bytes. If not, they get a decoded copy.
    pub accepts: fn(&[u8]) -> bool,
    /// False for source that cannot be where a program starts. In doubt it is true, and `build` decides.
    pub may_start_here: fn(&str) -> bool,
    /// The ways to run an entry point, the likeliest first. None if it has no main after all.
    pub build: fn(&Builder, &EntryPoint) -> BuildResult<Vec<Launch>>,
    pub project: Option<Project>,
    /// The command that installs what a line of stderr says is missing.
    pub install_command: fn(&str) -> Option<String>,
    pub idioms: Idioms,
}

/// A source file that may be where the bot starts.
pub struct EntryPoint<'a> {
    pub file: &'a Path,
    /// The folder of all its source, which may be a mended copy.
    pub root: &'a Path,
    /// Where the bot is to run.
    pub folder: &'a Path,
    /// Whether the file alone was entered, so that its neighbours may be anybody's.
    pub is_lone: bool,
}

/// The programs that a project made, each with a path within the project to know it by.
pub type Made = Vec<(PathBuf, Launch)>;

/// A kind of folder that has a file which says how it is built.
pub struct Project {
    pub is_its_file: fn(&Path) -> bool,
    /// Whether the sources are tried on their own if the project's build fails.
    pub is_optional: bool,
    /// Gets the folder of the source, and the one in which the bot is to run.
    pub build: fn(&Builder, &Path, &Path) -> BuildResult<Made>,
}

/// Code to show a beginner.
pub struct Idioms {
    /// Writes a line to stdout, and flushes it.
    pub reply: &'static str,
    /// Writes to stderr.
    pub log: &'static str,
    /// Reads stdin line by line.
    pub read: &'static str,
}

impl PartialEq for Toolchain {
    fn eq(&self, other: &Self) -> bool {
        self.extensions == other.extensions
    }
}

/// The one way to run a script: the first of these interpreters that is installed, with the file.
pub fn interpret(tools: &[&str], builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    Ok(vec![builder.launch(&find_tool(tools)?, [entry.file], entry.folder)])
}

/// The word after `lead`, if it can be a package's name. A bot wrote it, and it goes into a command to paste.
pub fn package_after<'a>(lead: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.split_once(lead)?.1.trim_start_matches(['\'', '"']);
    let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./@".contains(c)).next()?;
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@').then_some(name)
}

/// The name of the program that a compiler is to make.
pub fn program_name() -> String {
    format!("bot{}", std::env::consts::EXE_SUFFIX)
}

/// Where a project's build puts one of its programs.
pub fn program_path(out: &Path, number: usize) -> PathBuf {
    out.join(format!("bot{number}{}", std::env::consts::EXE_SUFFIX))
}

/// The programs that a build has put at [`program_path`], in the order of its products.
pub fn made(builder: &Builder, built: &Built, folder: &Path) -> Made {
    let launch = |number| builder.launch_bare(&program_path(&built.folder, number), folder);
    built.products.iter().enumerate().map(|(number, label)| (label.into(), launch(number))).collect()
}

/// The problem of two versions of one helper, which no choice of an entry point settles.
pub fn two_versions(names: impl IntoIterator<Item: Display>) -> Problem {
    Problem::new("its folder has more than one version of a helper")
        .because(format!("these are versions of one helper: {}", text::few(names)))
        .author_can("take the old one out of the folder")
        .operator_can("take the old one out of the student's files in the download")
        .of_kind(Kind::Ambiguous(Vec::new()))
}
