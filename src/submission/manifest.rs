//! Reads `bot.toml`, and prepares the bots that are given as a command, in that file or on the command line.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::builder::{Builder, find_tool};
use super::cache::BuildInfo;
use super::copy::Dates;
use super::error::{BuildResult, or_else_try};
use super::foreign::missing_tool_in;
use super::letter_case::CaseMismatch;
use super::listing::name_of;
use super::program::Program;
use super::{functions, mend, source, toolchain};
use crate::process::os;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

const MAX_FILE: u64 = 64 << 10;

/// The keys of a `bot.toml`, before they are validated.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    run: Option<Vec<String>>,
    #[serde(default)]
    build: Vec<String>,
    entry: Option<String>,
    game: Option<String>,
}

/// A valid `bot.toml`. At most one of `commands` and `entry` is set.
pub struct Manifest {
    pub commands: Option<Commands>,
    pub entry: Option<String>,
    pub game: Option<String>,
}

/// The `run` and `build` commands of a `bot.toml`. `build` is empty if there is nothing to build.
#[derive(Clone)]
pub struct Commands {
    run: Vec<String>,
    build: Vec<String>,
}

pub fn is_manifest(file: &Path) -> bool {
    ["bot.toml", "bot.toml.txt"].contains(&&*name_of(file).to_lowercase())
}

/// Finds the `bot.toml` at the top of `folder` among `files`. A plain `bot.toml` is preferred to `bot.toml.txt`.
pub fn manifest_in<'a>(folder: &Path, files: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let manifests = files.iter().filter(|file| file.parent() == Some(folder) && is_manifest(file));
    manifests.max_by_key(|file| name_of(file) == "bot.toml")
}

/// Reads and validates a `bot.toml`.
pub fn read(path: &Path) -> Result<Manifest, Problem> {
    let invalid = |why: String| {
        Problem::new("its bot.toml is not valid").with_evidence(why.lines().map(text::excerpt)).author_can(format!(
            r#"name a file, as in entry = "bot.py", or write arrays, as in run = ["{}", "bot.py"] and build = ["make"]"#,
            os::PYTHONS[0]
        ))
    };
    let toml = files::read_text(path, MAX_FILE).map_err(|error| invalid(error.to_string()))?;
    let Keys { run, build, entry, game } =
        toml::from_str(&toml).map_err(|error| invalid(error.to_string()))?;
    match run {
        Some(run) if run.is_empty() => Err(invalid("`run` is empty".into())),
        Some(_) if entry.is_some() => Err(invalid("it has both `run` and `entry`".into())),
        None if !build.is_empty() => Err(invalid("it has `build` but no `run`".into())),
        _ => Ok(Manifest { commands: run.map(|run| Commands { run, build }), entry, game }),
    }
}

/// Returns the problem of a `bot.toml` whose `entry` is not one of the bot's files.
pub fn missing_entry(entry: &str, folder: &Path, files: &[PathBuf]) -> Problem {
    let problem = Problem::new("the entry in its bot.toml is not there");
    let entry = match functions::split_entry(entry) {
        Some(("", name)) => {
            return problem
                .with_evidence([format!("no Python file or notebook in the folder defines {name}")])
                .author_can(format!("write `def {name}(...):` at the top level of the bot's file"));
        }
        Some((file, _)) => file,
        None => entry,
    };
    if let Some(mismatch) =
        CaseMismatch::find(folder, entry.as_ref()).filter(|mismatch| files.contains(&mismatch.file))
    {
        return problem.and(mismatch.as_cause());
    }
    problem
        .with_evidence([format!("the folder has no file {}", text::excerpt(entry))])
        .author_can("write the path of the bot's file, from the folder of bot.toml")
}

impl Builder<'_> {
    /// Builds a bot with the commands of its `bot.toml`, in a mended copy if necessary. `files` are the files in
    /// `folder`.
    pub fn build_with_commands(
        &self,
        commands: &Commands,
        folder: &Path,
        files: &[PathBuf],
    ) -> BuildResult<Program> {
        let needs_mended_copy = |words: &[String]| {
            let language = toolchain::of_command(words);
            let is_damaged_source = |file: &PathBuf| {
                language.is_some() && mend::language_of(file) == language && mend::needs_mending(file)
            };
            let has_bad_program = words.first().map(|word| folder.join(word)).is_some_and(|program| {
                program.is_file() && self.may_read(&program) && mend::cannot_start(&program)
            });
            has_bad_program || files.iter().any(is_damaged_source)
        };
        let from_mended_copy = || self.run_build_command(commands, &self.mended_folder(folder, None)?);
        if needs_mended_copy(&commands.run) {
            return from_mended_copy();
        }
        // A build may handle its files' encoding itself, so try the original files first.
        let from_originals = self.run_build_command(commands, folder);
        if needs_mended_copy(&commands.build) || files.iter().any(|file| mend::needs_mending(file)) {
            return or_else_try(from_originals, from_mended_copy);
        }
        from_originals
    }

    /// Runs the `build` command, if any, and returns the `run` command. A build may write anywhere in its folder, so it
    /// gets a copy of the folder, and the bot then runs in that copy.
    fn run_build_command(&self, Commands { run, build }: &Commands, folder: &Path) -> BuildResult<Program> {
        if build.is_empty() {
            return self.command(run, folder);
        }
        let contents = self.contents(folder, |_| false)?;
        let mut key = self.key("bot.toml");
        contents.add_to(&mut key, Dates::Kept);
        let built = self.cached(key, |out| {
            contents.copy_to(out, Dates::Kept)?;
            self.run_tool_with_advice(self.command(build, out)?.launch, &[out], |failure, output| {
                failure.and(output.lines().find_map(missing_tool_in).unwrap_or_default())
            })?;
            Ok(BuildInfo::default())
        })?;
        let program = self.command(run, &built.folder)?;
        Ok(Program { language: program.language.or_else(|| toolchain::of_command(build)), ..program })
    }

    /// Turns a command line into a program. The first word is looked up on PATH, and then in `folder`.
    pub fn command(&self, words: &[String], folder: &Path) -> BuildResult<Program> {
        let name = &words[0];
        let with_suffix = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        let beside = [name, &with_suffix]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| os::is_executable(path));
        let found = which::which_in(name, std::env::var_os("PATH"), folder)
            .ok()
            .filter(|tool| !os::may_be_a_stub(tool) || toolchain::of_tool(name).is_none());
        if Path::new(name).components().count() == 1 {
            found.iter().for_each(|tool| self.allow_tool(tool));
        }
        // The author's interpreter, such as `.venv/bin/python`, may be missing here, so use an installed one.
        let substitute = || {
            toolchain::of_tool(name)
                .filter(|language| !language.is_compiled)
                .and_then(|language| find_tool(language.tools).ok())
        };
        let Some(program) = found.or(beside).or_else(substitute) else {
            let problem = Problem::new("its program was not found");
            let mismatch = CaseMismatch::find(folder, name.as_ref());
            if let Some(mismatch) = mismatch
                .filter(|mismatch| self.may_read(&mismatch.file) && source::is_runnable(&mismatch.file))
            {
                return Err(problem.and(mismatch.as_cause()).into());
            }
            let problem =
                problem.because(format!("`{name}` is not on PATH, nor an executable file in its folder"));
            let is_own = Path::new(name).components().count() > 1 || folder.join(name).exists();
            let problem = if is_own && toolchain::of_tool(name).is_none() {
                problem.of_kind(Kind::MissingPart)
            } else {
                problem.of_kind(Kind::MissingTool).operator_can(format!("install {name}, and put it on PATH"))
            };
            return Err(problem.into());
        };
        Ok(Program::new(self.launch(&program, &words[1..], folder), toolchain::of_command(words)))
    }
}
