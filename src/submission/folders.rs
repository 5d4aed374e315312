//! Works out a submission's layout: its wrapper folders, its inner projects, and the folder in which its bot runs.

use std::fs;
use std::path::{Path, PathBuf};

use super::listing::{self, name_of};
use super::manifest::is_manifest;
use super::{mend, source, toolchain};
use crate::process::os;

const RUN_SCRIPTS: [&str; 4] = ["run", "run.exe", "run.cmd", "run.bat"];

/// Returns the inner folder if `folder` only wraps it, as when `hw1/` holds nothing but `bot/` and documents. `files`
/// are all the files below `folder`.
pub fn wrapped_folder(folder: &Path, files: &[PathBuf]) -> Option<PathBuf> {
    let [inner] = &own_entries(folder)[..] else { return None };
    let is_plain = inner.is_dir() && !inner.is_symlink() && !listing::is_environment(inner);
    // Source that opens "src/words.txt" was written to run one level up.
    let only_wraps = || {
        is_project(inner, files) || !Sources::of(files).have_string_starting(&format!("{}/", name_of(inner)))
    };
    (is_plain && only_wraps()).then(|| inner.clone())
}

/// Returns the working directory for a source `file`.
///
/// The candidates are the folders from the submission's `top` down to the file's own folder. The outermost candidate
/// that holds data which the source names is chosen, or `top` if there is no such folder.
pub fn working_folder<'a>(file: &'a Path, top: &'a Path, files: &[PathBuf]) -> &'a Path {
    if file.parent() == Some(top) {
        return top;
    }
    let sources = Sources::of(files);
    let is_named = |path: &PathBuf| {
        let name = if file.starts_with(path) { format!("{}/", name_of(path)) } else { name_of(path) };
        mend::language_of(path).is_none() && sources.have_string_starting(&name)
    };
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    folders.filter(|folder| own_entries(folder).iter().any(is_named)).last().unwrap_or(top)
}

/// Lists a folder's direct entries, without documents, hidden files and the leftovers of tools.
fn own_entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !listing::is_hidden_or_leftover(path) && !listing::is_document(path)).collect()
}

/// The text of each source file.
struct Sources(Vec<String>);

impl Sources {
    fn of(files: &[PathBuf]) -> Self {
        Self(
            files
                .iter()
                .filter(|file| mend::language_of(file).is_some())
                .map(|file| source::text_of(file))
                .collect(),
        )
    }

    /// Whether any source file has a string literal that starts with this text.
    fn have_string_starting(&self, start: &str) -> bool {
        ['"', '\''].iter().any(|quote| self.0.iter().any(|text| text.contains(&format!("{quote}{start}"))))
    }
}

/// Whether a file declares its folder to be one bot: a `bot.toml`, a `run` script or a project file.
pub fn declares_a_bot(file: &Path) -> bool {
    is_manifest(file) || is_run_script(file) || toolchain::is_project_file(file)
}

pub fn is_run_script(file: &Path) -> bool {
    RUN_SCRIPTS.contains(&&*name_of(file)) && (source::is_script(file) || os::is_executable(file))
}

/// Whether a folder says how it is built or run. `files` must include the folder's files.
fn is_project(folder: &Path, files: &[PathBuf]) -> bool {
    let declares_it =
        |file: &PathBuf| file.parent() == Some(folder) && (is_manifest(file) || is_run_script(file));
    files.iter().any(declares_it) || toolchain::project_in(folder, files).is_some()
}

/// Returns the outermost folders below `folder` that say how they are built or run.
pub fn inner_projects(folder: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let declarations = files.iter().filter(|file| declares_a_bot(file));
    let mut projects: Vec<PathBuf> =
        declarations.filter_map(|file| file.parent()).map(PathBuf::from).collect();
    projects.retain(|project| project != folder && is_project(project, files));
    projects.sort();
    projects.dedup_by(|inner, outer| inner.starts_with(outer));
    projects
}
