//! Builds a bot, from source in a known language or by its `bot.toml`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::{Builder, Program, find_tool};
use super::cache::{self, Key};
use super::entry::{files_in, read_source, sources_in};
use super::error::{BuildError, broken};
use super::language::Language;
use crate::process::{Finished, os};
use crate::util::error::Attempt;
use crate::util::text;

const MAX_COPIED_BYTES: u64 = 256 << 20;
const MAX_COPIED_FILES: usize = 20_000;

impl Builder<'_> {
    /// `with_siblings` hands the compiler every source in the folder, not only those that the entry refers to.
    pub(super) fn compile(
        &self,
        language: Language,
        entry: &Path,
        folder: &Path,
        with_siblings: bool,
    ) -> Result<Program, BuildError> {
        let compiler = find_tool(language.tools())?;
        let mut sources = vec![entry.to_owned()];
        if with_siblings && language != Language::Rust {
            sources
                .extend(sources_in(folder, language).filter(|file| !language.has_main(&read_source(file))));
        }
        let mut key = self.key();
        key.add((&sources, folder));
        key.add_tool(&compiler);
        inputs(language, &sources, folder).iter().for_each(|file| key.add_file(file));

        let program = format!("bot{}", std::env::consts::EXE_SUFFIX);
        let built = key.folder(self.cancel, |out| {
            let arguments = compiler_arguments(language, &sources, out, &program);
            self.run_build(self.launch(compiler, arguments, folder, None), out)
        })?;
        let mut bot = match language {
            Language::Java => {
                let class = main_class(entry, &built);
                self.launch(
                    find_tool(&["java"])?,
                    vec!["-cp".into(), built.clone().into(), class.into()],
                    folder,
                    Some(language),
                )
            }
            _ => self.launch(built.join(program), Vec::new(), folder, Some(language)),
        };
        bot.launch.sandbox = bot.launch.sandbox.map(|sandbox| sandbox.reading(built));
        Ok(bot)
    }

    /// A build of unknown habits writes where it likes, so it gets a copy of the folder, and the bot runs
    /// there.
    pub(super) fn build_by_manifest(
        &self,
        run: &[String],
        build: &[String],
        folder: &Path,
    ) -> Result<Program, BuildError> {
        let entries = self.entries_to_copy(folder)?;
        let mut key = self.key();
        key.add(folder);
        for entry in &entries {
            if entry.file_type().is_file() {
                key.add_file(entry.path())
            } else {
                key.add((entry.path(), fs::read_link(entry.path()).ok()))
            }
        }
        let built = key.folder(self.cancel, |out| {
            for entry in &entries {
                let from = entry.path();
                let to = out.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                let copied = match entry.file_type() {
                    kind if kind.is_dir() => fs::create_dir(&to),
                    kind if kind.is_symlink() => os::copy_link(from, &to),
                    kind if kind.is_file() && fs::File::open(from).is_ok() => fs::copy(from, &to).map(drop),
                    _ => Ok(()),
                };
                copied.at("write", &to)?;
            }
            self.run_build(self.command(build, out)?, out)
        })?;
        let mut bot = self.command(run, &built)?;
        bot.language = bot.language.or_else(|| Language::of_command(build));
        bot.launch.sandbox = bot.launch.sandbox.map(|sandbox| sandbox.reading(built));
        Ok(bot)
    }

    /// A build that ran with more rights than a sandbox gives is never used in one.
    fn key(&self) -> Key {
        let mut key = Key::default();
        key.add((env!("CARGO_PKG_VERSION"), self.sandbox.is_some()));
        key
    }

    fn entries_to_copy(&self, folder: &Path) -> Result<Vec<DirEntry>, BuildError> {
        let cache = cache::root();
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_hidden = self.sandbox.as_ref().is_some_and(|sandbox| sandbox.hides(path));
            !(is_hidden
                || entry.file_name() == ".git"
                || path == cache
                || self.confidential.iter().any(|file| file == path))
        };
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted);
        let entries: Vec<DirEntry> = walk.flatten().take(MAX_COPIED_FILES + 1).collect();
        let bytes: u64 =
            entries.iter().filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum();
        if entries.len() > MAX_COPIED_FILES || bytes > MAX_COPIED_BYTES {
            let limit = format!(
                "fix: remove old build output; the limit is {} in {MAX_COPIED_FILES} files",
                text::size(MAX_COPIED_BYTES)
            );
            return Err(broken("its folder is too large to build", [limit]));
        }
        Ok(entries)
    }

    fn run_build(&self, build: Program, out: &Path) -> Result<(), BuildError> {
        (self.on_build)();
        let mut build = build.launch;
        build.sandbox = build.sandbox.map(|sandbox| sandbox.building_in(out.into()));
        let Finished { exit, output } = build.run_to_end(self.build_time, self.cancel)?;
        match exit {
            Some(exit) if exit.status.success() => {
                // In a sandbox the linker cannot mark its output as executable.
                if self.sandbox.is_some() {
                    os::unlock_folder(out);
                }
                Ok(())
            }
            Some(exit) => Err(broken(
                "its build failed",
                [format!("{} ended with {exit}", build.program.display())].into_iter().chain(output),
            )),
            None => {
                let limit = text::limit(self.build_time.unwrap_or_default());
                Err(broken(
                    format!("its build took more than {limit}"),
                    output.into_iter().chain(["fix: allow more --build-time".into()]),
                ))
            }
        }
    }
}

fn compiler_arguments(language: Language, sources: &[PathBuf], out: &Path, program: &str) -> Vec<OsString> {
    let words = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
    let files = sources.iter().map(OsString::from).collect();
    let program = vec![out.join(program).into()];
    match language {
        Language::Java => {
            // Imports are looked up from the folder that holds the entry's package.
            let depth = java_package(&sources[0]).map_or(0, |package| package.split('.').count());
            let root = sources[0].ancestors().nth(depth + 1).unwrap_or(Path::new("."));
            [
                words(&["-encoding", "UTF-8", "-proc:none", "-cp"]),
                vec![out.into(), "-sourcepath".into(), root.into(), "-d".into(), out.into()],
                files,
            ]
            .concat()
        }
        Language::Rust => {
            [words(&["--edition", "2021", "-O", "--crate-name", "bot", "-o"]), program, files].concat()
        }
        _ => [words(&["-O2", "-o"]), program, files, words(&["-lm"])].concat(),
    }
}

/// Every file that could change the build: the language's sources nearby, and whatever those name in quotes.
fn inputs(language: Language, sources: &[PathBuf], folder: &Path) -> BTreeSet<PathBuf> {
    let mut waiting = sources.to_vec();
    if matches!(language, Language::Java | Language::Rust) {
        let beside = files_in(folder, 1).filter(|file| Language::of_file(file) == Some(language));
        waiting.extend(beside.chain(sources_in(folder, language)));
    }
    let mut found = BTreeSet::new();
    while let Some(file) = waiting.pop() {
        if let Ok(file) = dunce::canonicalize(&file)
            && file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_COPIED_BYTES)
            && found.insert(file.clone())
        {
            let source = read_source(&file);
            let mentions = source.lines().filter(|line| line.contains("include") || line.contains("#[path"));
            waiting.extend(mentions.filter_map(|line| Some(file.parent()?.join(line.split('"').nth(1)?))));
        }
    }
    found
}

fn java_package(file: &Path) -> Option<String> {
    read_source(file)
        .lines()
        .find_map(|line| Some(line.trim().strip_prefix("package ")?.split_once(';')?.0.trim().into()))
}

/// The class named like the file, or else the last one declared before `main`.
fn main_class(entry: &Path, classes: &Path) -> String {
    let prefix = java_package(entry).map_or(String::new(), |package| package + ".");
    let stem = entry.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let source = read_source(entry);
    let before_main = source.split("void main").next().unwrap_or_default();
    let declared = before_main
        .rsplit("class ")
        .map(|rest| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect());
    let mut names = [stem.clone()].into_iter().chain(declared).map(|name: String| format!("{prefix}{name}"));
    names.find(|name| classes.join(name.replace('.', "/") + ".class").is_file()).unwrap_or(stem)
}
