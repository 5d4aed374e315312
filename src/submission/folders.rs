//! Finds the folder in which a bot was written to run.

use std::fs;
use std::path::{Path, PathBuf};

use super::listing::{self, name_of};
use super::manifest::is_manifest;
use super::{mend, source, toolchain};
use crate::process::os;

const RUN_SCRIPTS: [&str; 4] = ["run", "run.exe", "run.cmd", "run.bat"];
/// The extensions of what a student or a course's site may add beside the bot's folder.
const NOTES: [&str; 5] = ["txt", "html", "png", "jpg", "jpeg"];

/// The folder that this one only wraps. `files` are all the files below it.
pub fn wrapped_folder(folder: &Path, files: &[PathBuf]) -> Option<PathBuf> {
    let entries = own_entries(folder);
    let (notes, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| may_be_a_note(path));
    let [inner] = &others[..] else { return None };
    if !inner.is_dir() || inner.is_symlink() || listing::is_environment(inner) {
        return None;
    }
    if notes.is_empty() && is_project(inner, files) {
        return Some(inner.clone());
    }
    let sources = files.iter().filter(|file| mend::language_of(file).is_some());
    let texts: Vec<String> = sources.map(|file| source::text_of(file)).collect();
    let is_quoted = |start: String| texts.iter().any(|text| quotes(text, &start));
    // Source that opens "src/words.txt" was written to run one level up.
    if is_quoted(format!("{}/", name_of(inner))) {
        return None;
    }
    // What looks like a note may be the bot's data, unless the source says that its data is further in.
    let is_unused = |note: &PathBuf| !texts.iter().any(|text| text.contains(&name_of(note)));
    let is_opened = |path: &PathBuf| is_quoted(name_of(path));
    let only_wraps =
        notes.is_empty() || notes.iter().all(is_unused) && own_entries(inner).iter().any(is_opened);
    only_wraps.then(|| inner.clone())
}

/// What is at the top of a folder, without litter and documents.
fn own_entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !listing::is_litter(path) && !listing::is_document(path)).collect()
}

fn may_be_a_note(path: &Path) -> bool {
    path.is_file()
        && NOTES.contains(&&*listing::extension_of(path))
        && mend::proper_name(path) == path
        && !is_manifest(path)
}

/// Whether a string in the source starts with this text.
fn quotes(source: &str, start: &str) -> bool {
    ['"', '\''].iter().any(|quote| source.contains(&format!("{quote}{start}")))
}

/// Where the source `file` runs: at the `top` of its submission, unless all the files that it names lie beside it.
pub fn working_folder<'a>(file: &'a Path, top: &'a Path) -> &'a Path {
    let text = source::text_of(file);
    let names_data_in = |folder: &Path| {
        own_entries(folder)
            .iter()
            .any(|path| mend::language_of(path).is_none() && quotes(&text, &name_of(path)))
    };
    file.parent().filter(|&beside| names_data_in(beside) && !names_data_in(top)).unwrap_or(top)
}

/// Whether a file makes its folder one bot: a `bot.toml`, a `run` script or a project file.
pub fn declares_a_bot(file: &Path) -> bool {
    is_manifest(file) || is_run_script(file) || toolchain::is_project_file(file)
}

pub fn is_run_script(file: &Path) -> bool {
    RUN_SCRIPTS.contains(&&*name_of(file)) && (source::is_script(file) || os::is_executable(file))
}

fn is_project(folder: &Path, files: &[PathBuf]) -> bool {
    let declares_it =
        |file: &PathBuf| file.parent() == Some(folder) && (is_manifest(file) || is_run_script(file));
    files.iter().any(declares_it) || toolchain::project_in(folder, files).is_some()
}

/// The outermost folders below this one that say how they are built or run.
pub fn inner_projects(folder: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let declarations = files.iter().filter(|file| declares_a_bot(file));
    let mut projects: Vec<PathBuf> =
        declarations.filter_map(|file| file.parent()).map(PathBuf::from).collect();
    projects.retain(|project| project != folder && is_project(project, files));
    projects.sort();
    projects.dedup_by(|inner, outer| inner.starts_with(outer));
    projects
}
