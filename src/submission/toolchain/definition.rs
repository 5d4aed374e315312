//! What the keeper needs to know about a language.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::process::Launch;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::CachedBuild;
use crate::submission::error::BuildResult;
use crate::util::problem::{Kind, Problem};
use crate::util::text;

/// A language, and the tools that turn its source into a command.
pub struct Toolchain {
    /// The extensions of the language's source files, in lower case, with the usual extension first.
    pub extensions: &'static [&'static str],
    /// The names of the language's interpreter or compiler, in order of preference.
    pub tools: &'static [&'static str],
    /// Other programs that build or run the language, such as `cargo` for Rust.
    pub other_tools: &'static [&'static str],
    pub is_compiled: bool,
    /// Whether programs load their other source files relative to the working directory, as shell scripts do.
    pub needs_source_as_cwd: bool,
    /// Tells whether the language's tools can read a file with these bytes. If not, the tools get a decoded copy.
    pub accepts: fn(&[u8]) -> bool,
    /// Tells whether source code may be an entry point. Returns true when in doubt, and then `build` decides.
    pub may_be_entry_point: fn(&str) -> bool,
    /// Builds an entry point, and returns the ways to run it, the likeliest first. The list is empty if it has no main.
    pub build: fn(&Builder, &EntryPoint) -> BuildResult<Vec<Launch>>,
    /// The language's kind of project, such as a Cargo package, if the keeper can build that.
    pub project: Option<Project>,
    /// Returns the command that installs the package which a line of stderr reports as missing.
    pub install_command: fn(&str) -> Option<String>,
    pub idioms: Idioms,
}

/// A source file that may be where the bot starts.
pub struct EntryPoint<'a> {
    pub file: &'a Path,
    /// The folder that holds all the bot's source, which may be a mended copy.
    pub root: &'a Path,
    /// The bot's working directory.
    pub folder: &'a Path,
    /// Whether the bot was given as a single file, so that the files beside it may belong to anyone.
    pub is_lone: bool,
}

/// The programs that a project's build produced, each with a path within the project that serves as its name.
pub type BuiltPrograms = Vec<(PathBuf, Launch)>;

/// A kind of project: a folder with a build file, such as `Cargo.toml` or a Makefile.
pub struct Project {
    /// Tells whether a file is this kind of project's build file.
    pub is_build_file: fn(&Path) -> bool,
    /// Whether the sources are tried on their own if the project's build fails.
    pub is_optional: bool,
    /// Builds the project. The two paths are the source folder and the bot's working directory.
    pub build: fn(&Builder, &Path, &Path) -> BuildResult<BuiltPrograms>,
}

/// Code snippets in the language, which are shown in advice to beginners.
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

/// Returns the only way to run a plain script: the first of the `tools` that is installed, with the file as its
/// argument.
pub fn interpret(tools: &[&str], builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    Ok(vec![builder.launch(&find_tool(tools)?, [entry.file], entry.folder)])
}

/// Returns the package name that follows `lead` in a line. Only safe characters are accepted, because the line comes
/// from a bot and the name goes into a command for the user to paste.
pub fn package_after<'a>(lead: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.split_once(lead)?.1.trim_start_matches(['\'', '"']);
    let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./@".contains(c)).next()?;
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@').then_some(name)
}

/// Returns the file name for a compiler's output: `bot`, or `bot.exe` on Windows.
pub fn program_name() -> String {
    format!("bot{}", std::env::consts::EXE_SUFFIX)
}

/// Returns the path in `out` for a project's program with this number.
pub fn program_path(out: &Path, number: usize) -> PathBuf {
    out.join(format!("bot{number}{}", std::env::consts::EXE_SUFFIX))
}

/// Returns a command for each of a build's products, which must be at [`program_path`] in the same order.
pub fn built_programs(builder: &Builder, built: &CachedBuild, folder: &Path) -> BuiltPrograms {
    let launch = |number| builder.launch_bare(&program_path(&built.folder, number), folder);
    built.products.iter().enumerate().map(|(number, label)| (label.into(), launch(number))).collect()
}

/// Returns the problem of a submission with several versions of one helper file. Choosing an entry point cannot fix it.
pub fn two_versions(names: impl IntoIterator<Item: Display>) -> Problem {
    Problem::new("its folder has more than one version of a helper")
        .because(format!("these are versions of one helper: {}", text::few(names)))
        .author_can("take the old one out of the folder")
        .operator_can("take the old one out of the student's files in the download")
        .of_kind(Kind::Ambiguous(Vec::new()))
}
