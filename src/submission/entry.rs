//! Finds out how a file or a folder is meant to be run.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::error::{BuildError, broken};
use super::language::Language;
use crate::process::os;
use crate::util::{files, text};

const MAX_SOURCE: u64 = 4 << 20;
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 20_000;

/// Folders that tools fill, and that hold no student's source.
const GENERATED: [&str; 6] = ["node_modules", "target", "venv", "__pycache__", "__MACOSX", "CMakeFiles"];
const USUAL_NAMES: [&str; 4] = ["main", "bot", "__main__", "index"];

/// Where a submission starts.
pub enum Entry {
    Manifest { run: Vec<String>, build: Option<Vec<String>> },
    Executable(PathBuf),
    Source(Language, PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    run: Vec<String>,
    build: Option<Vec<String>>,
}

pub fn of_file(file: PathBuf) -> Result<Entry, BuildError> {
    match Language::of_file(&file) {
        _ if !file.is_file() => Err(broken(
            "it is not a file that can be read",
            [format!("{} may be a link that leads nowhere", file.display())],
        )),
        Some(language) => Ok(Entry::Source(language, file)),
        None if os::is_executable(&file) => Ok(Entry::Executable(file)),
        None => Err(broken(
            "it is neither source in a known language nor an executable",
            [format!(
                "fix: name it .py, .js, .java, .c, .cpp, .rs, .sh, .rb or .pl, or run chmod +x on {}",
                file.display()
            )],
        )),
    }
}

pub fn in_folder(folder: &Path) -> Result<Entry, BuildError> {
    let manifest = folder.join("bot.toml");
    if manifest.is_file() {
        return read_manifest(&manifest).map_err(|problem| {
            let example = r#"fix: write arrays, as in run = ["python3", "bot.py"] and build = ["make"]"#;
            broken("its bot.toml is not valid", problem.lines().map(text::excerpt).chain([example.into()]))
        });
    }
    if let Some(run) = ["run", "run.exe", "run.cmd", "run.bat"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|run| os::is_executable(run))
    {
        return Ok(Entry::Executable(run));
    }
    let found = entry_points(folder);
    let fix =
        r#"fix: name one source file main or bot, or add a bot.toml such as: run = ["python3", "play.py"]"#
            .to_owned();
    match &found[..] {
        [only] => of_file(only.clone()),
        [] if folder.join("run").is_file() => {
            Err(broken("its file `run` is not executable", ["fix: chmod +x run".into()]))
        }
        [] => Err(broken(
            "its folder has no entry point",
            [
                format!(
                    "{} has no bot.toml, no executable `run` and no source with a main",
                    folder.display()
                ),
                fix,
            ],
        )),
        several => {
            let names = several.iter().map(|file| file.strip_prefix(folder).unwrap_or(file).display());
            Err(broken(
                "its folder has more than one entry point",
                [format!("it could be any of {}", text::few(names)), fix],
            ))
        }
    }
}

fn read_manifest(path: &Path) -> Result<Entry, String> {
    let toml = files::read_text(path, 64 << 10).map_err(|error| error.to_string())?;
    let Manifest { run, build } = toml::from_str(&toml).map_err(|error| error.to_string())?;
    if run.is_empty() {
        return Err("`run` is empty".into());
    }
    Ok(Entry::Manifest { run, build: build.filter(|build| !build.is_empty()) })
}

/// The sources that could be where the program starts, narrowed by each sign that leaves at least one.
fn entry_points(folder: &Path) -> Vec<PathBuf> {
    let has_main = |file: &PathBuf| {
        Language::of_file(file).is_some_and(|language| language.has_main(&read_source(file)))
    };
    let has_usual_name = |file: &PathBuf| {
        file.file_stem().is_some_and(|stem| USUAL_NAMES.iter().any(|usual| stem.eq_ignore_ascii_case(usual)))
    };
    let is_at_top = |file: &PathBuf| file.parent() == Some(folder);
    let mut found: Vec<PathBuf> = files_in(folder, MAX_DEPTH).collect();
    found.retain(|file| {
        Language::of_file(file).is_some_and(|language| !language.is_compiled() || has_main(file))
    });
    for sign in [&has_main as &dyn Fn(&PathBuf) -> bool, &has_usual_name, &is_at_top] {
        if found.iter().any(sign) {
            found.retain(sign);
        }
    }
    found
}

/// The files in a folder, in a fixed order, without hidden and generated ones.
pub fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || GENERATED.contains(&&*name))
    };
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_own);
    entries.take(MAX_ENTRIES).flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

pub fn sources_in(folder: &Path, language: Language) -> impl Iterator<Item = PathBuf> + use<> {
    files_in(folder, MAX_DEPTH).filter(move |file| Language::of_file(file) == Some(language))
}

/// The start of a source file, in whatever encoding. A file that cannot be read is for its compiler to explain.
pub fn read_source(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(MAX_SOURCE).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into()
}

pub fn wants_bash(script: &Path) -> bool {
    let has_bash_line = read_source(script)
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("bash"));
    has_bash_line || script.extension().is_some_and(|extension| extension == "bash")
}
