//! Lists a submission's own files, and recognises the clutter that was packed along with them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;

const MAX_DEPTH: usize = 16;
const MAX_ENTRIES: usize = 20_000;

/// The names of files and folders that systems and tools leave behind, and that no bot reads.
const LEFTOVERS: &[&str] = &[
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "Icon\r",
    ".DS_Store",
    ".git",
    ".ipynb_checkpoints",
];
/// Folders that tools generate, and that hold none of the student's source.
const GENERATED: &[&str] = &["node_modules", "target", "venv", "CMakeFiles", "site-packages", "build/lib"];
/// Folders of tests, of old build output, and of other people's code.
const SIDE_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "spec", "build", "dist", "out", "obj", "vendor"];
/// Words in the names of earlier versions.
const WORDS_FOR_OLD: &[&str] = &["old", "backup", "bak", "copy", "orig", "starter"];
/// The extensions of documents, which are written for the teacher to read.
const DOCUMENTS: &[&str] = &["pdf", "doc", "docx", "odt", "rtf", "md"];

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Returns the path's extension in lower case, or an empty string.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether a system or a tool left this file or folder behind, as with `.DS_Store` or `__pycache__`.
pub fn is_leftover(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with("._") || LEFTOVERS.contains(&&*name)
}

/// Whether a file or folder is hidden or a leftover, and so cannot be a bot or a student's submission.
pub fn is_hidden_or_leftover(path: &Path) -> bool {
    name_of(path).starts_with('.') || is_leftover(path)
}

/// Whether a file is a document, such as a PDF report or a README.
pub fn is_document(path: &Path) -> bool {
    let is_readme = ["readme", "license"].contains(&&*stem_of(path).to_lowercase());
    path.is_file()
        && (DOCUMENTS.contains(&&*extension_of(path))
            || is_readme && ["", "txt"].contains(&&*extension_of(path)))
}

/// Whether a folder is a Python virtual environment or a conda environment, whatever its name.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Whether a folder is, or is inside, one of the [`SIDE_FOLDERS`]. The path is relative to the submission.
pub fn is_in_side_folder(folder: &Path) -> bool {
    let mut names = folder.iter().map(|name| name.to_string_lossy().to_lowercase());
    names.any(|name| SIDE_FOLDERS.contains(&&*name) || name.starts_with("cmake-build-"))
}

/// Whether a file is named like a test, or is in one of the [`SIDE_FOLDERS`]. The path is relative to the submission.
pub fn is_side_file(path: &Path) -> bool {
    let stem = stem_of(path);
    let is_test_word = |word: &str| ["test", "tests", "spec", "conftest"].contains(&&*word.to_lowercase());
    let is_camel_case_test = stem.ends_with("Test")
        || stem.ends_with("Tests")
        || stem.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    path.parent().is_some_and(is_in_side_folder)
        || stem.split(['_', '-', '.']).any(is_test_word)
        || is_camel_case_test
}

/// Whether a path has a word such as `old` or `backup`. The path is relative to the submission.
pub fn is_named_as_old(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    path.split(|c: char| !c.is_alphabetic()).any(|word| WORDS_FOR_OLD.contains(&word))
}

/// Returns `path` relative to `folder`, or unchanged if it is not inside `folder`.
pub fn relative<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// Yields the files below a folder in a fixed order, without hidden files, leftovers and generated folders.
pub fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &DirEntry| {
        let path = entry.path();
        let is_generated = entry.file_type().is_dir()
            && (GENERATED.iter().any(|folder| path.ends_with(folder)) || is_environment(path));
        entry.depth() == 0 || !(is_hidden_or_leftover(path) || is_generated)
    };
    let entries =
        WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name().into_iter().filter_entry(is_own);
    entries.take(MAX_ENTRIES).flatten().map(DirEntry::into_path).filter(|path| path.is_file())
}

impl Builder<'_> {
    /// Returns the folder's [`own_files`] that the bot may read and that are not set aside.
    pub fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let set_aside = self.set_aside_in(folder);
        own_files(folder).filter(|path| self.may_read(path) && !set_aside.contains(path)).collect()
    }

    /// Returns the files in a folder that the bot's `EntryChoice` sets aside.
    pub fn set_aside_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.choice.set_aside.iter().map(|name| folder.join(name)).filter(|file| file.is_file()).collect()
    }

    /// Returns the files from [`Self::files_in`] that have one of these extensions. Letter case matters.
    pub fn files_with(&self, extensions: &[&str], folder: &Path) -> Vec<PathBuf> {
        let mut files = self.files_in(folder);
        files.retain(|file| {
            file.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
        });
        files
    }
}
