//! `bot.toml`, and other bots that say for themselves how they are run.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::builder::{Builder, find_tool};
use super::cache::Findings;
use super::choose::Program;
use super::copy::Dates;
use super::error::{BuildResult, broken, or_else_try};
use super::listing::name_of;
use super::{mend, toolchain};
use crate::process::os;
use crate::util::{files, text};

const MAX_FILE: u64 = 64 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    run: Vec<String>,
    #[serde(default)]
    build: Vec<String>,
}

pub fn is_manifest(file: &Path) -> bool {
    ["bot.toml", "bot.toml.txt"].contains(&&*name_of(file).to_lowercase())
}

/// The one at the top of a folder that has these `files`. A plain `bot.toml` beats one with `.txt` added.
pub fn manifest_in<'a>(folder: &Path, files: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let manifests = files.iter().filter(|file| file.parent() == Some(folder) && is_manifest(file));
    manifests.max_by_key(|file| name_of(file) == "bot.toml")
}

fn read(path: &Path) -> Result<Manifest, String> {
    let toml = files::read_text(path, MAX_FILE).map_err(|error| error.to_string())?;
    let manifest: Manifest = toml::from_str(&toml).map_err(|error| error.to_string())?;
    if manifest.run.is_empty() {
        return Err("`run` is empty".into());
    }
    Ok(manifest)
}

impl Builder<'_> {
    /// `files` are those of the manifest's folder.
    pub fn by_manifest(&self, path: &Path, folder: &Path, files: &[PathBuf]) -> BuildResult<Program> {
        let manifest = read(path).map_err(|problem| {
            let example = format!(
                r#"fix: write arrays, as in run = ["{}", "bot.py"] and build = ["make"]"#,
                os::PYTHONS[0]
            );
            broken("its bot.toml is not valid", problem.lines().map(text::excerpt).chain([example]))
        })?;
        let is_spoiled = |words: &[String]| {
            let language = toolchain::of_command(words);
            let spoils_it = |file: &PathBuf| {
                language.is_some() && mend::language_of(file) == language && mend::needs_mending(file)
            };
            let has_bad_program = words.first().map(|word| folder.join(word)).is_some_and(|program| {
                program.is_file() && self.may_read(&program) && mend::cannot_start(&program)
            });
            has_bad_program || files.iter().any(spoils_it)
        };
        let from_mended_copy = || self.follow(&manifest, &self.mended_folder(folder, None)?);
        if is_spoiled(&manifest.run) {
            return from_mended_copy();
        }
        // A build may know how its files are encoded, so it first gets them as they are.
        let as_it_is = self.follow(&manifest, folder);
        if is_spoiled(&manifest.build) || files.iter().any(|file| mend::needs_mending(file)) {
            return or_else_try(as_it_is, from_mended_copy);
        }
        as_it_is
    }

    /// A build of unknown habits writes where it likes, so it gets a copy of the folder, and the bot runs there.
    fn follow(&self, Manifest { run, build }: &Manifest, folder: &Path) -> BuildResult<Program> {
        if build.is_empty() {
            return self.command(run, folder);
        }
        let contents = self.contents(folder, |_| false)?;
        let mut key = self.key("bot.toml");
        contents.add_to(&mut key, Dates::Kept);
        let built = self.cached(key, |out| {
            contents.copy_to(out, Dates::Kept)?;
            self.run_tool(self.command(build, out)?.launch, &[out])?;
            Ok(Findings::default())
        })?;
        let program = self.command(run, &built.folder)?;
        Ok(Program { language: program.language.or_else(|| toolchain::of_command(build)), ..program })
    }

    /// A command line, whose program is on PATH or in the folder.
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
        // The author's own interpreter, such as `.venv/bin/python`, does not come along to another machine.
        let stand_in = || {
            toolchain::of_tool(name)
                .filter(|language| !language.is_compiled)
                .and_then(|language| find_tool(language.tools).ok())
        };
        let Some(program) = found.or(beside).or_else(stand_in) else {
            let problem = format!("`{name}` is not on PATH, nor an executable file in {}", folder.display());
            return Err(broken("its program was not found", [problem]));
        };
        Ok(Program {
            launch: self.launch(&program, &words[1..], folder),
            language: toolchain::of_command(words),
        })
    }
}
