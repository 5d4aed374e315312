//! Tells a submission's own files from what was packed along with them.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;

const MAX_DEPTH: usize = 16;
const MAX_ENTRIES: usize = 20_000;

/// What systems and tools leave in a folder, and no bot reads.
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
/// Folders that tools fill, and that hold no student's source.
const GENERATED: &[&str] = &["node_modules", "target", "venv", "CMakeFiles", "site-packages", "build/lib"];
/// Folders of tests, of old build output, and of other people's code.
const SIDE_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "spec", "build", "dist", "out", "obj", "vendor"];
/// Words in the names of earlier versions.
const WORDS_FOR_OLD: &[&str] = &["old", "backup", "bak", "copy", "orig", "starter"];
/// What is written for the teacher to read.
const DOCUMENTS: &[&str] = &["pdf", "doc", "docx", "odt", "rtf", "md"];

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// In lower case.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_leftover(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with("._") || LEFTOVERS.contains(&&*name)
}

/// Whether it is a leftover or hidden, and so neither a bot nor a student.
pub fn is_litter(path: &Path) -> bool {
    name_of(path).starts_with('.') || is_leftover(path)
}

pub fn is_document(path: &Path) -> bool {
    let is_readme = ["readme", "license"].contains(&&*stem_of(path).to_lowercase());
    path.is_file()
        && (DOCUMENTS.contains(&&*extension_of(path))
            || is_readme && ["", "txt"].contains(&&*extension_of(path)))
}

/// Whether a folder holds installed packages, under whatever name.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Whether a folder is, or is in, one of tests or old build output. The path is relative to the submission.
pub fn is_in_side_folder(folder: &Path) -> bool {
    let mut names = folder.iter().map(|name| name.to_string_lossy().to_lowercase());
    names.any(|name| SIDE_FOLDERS.contains(&&*name) || name.starts_with("cmake-build-"))
}

/// Whether a file is a test or old build output. The path is relative to the submission.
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

/// Whether a name on the path marks an earlier version. The path is relative to the submission.
pub fn is_named_as_old(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    path.split(|c: char| !c.is_alphabetic()).any(|word| WORDS_FOR_OLD.contains(&word))
}

pub fn relative<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// The files in a folder, in a fixed order, without litter and what tools made.
pub fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &DirEntry| {
        let path = entry.path();
        let is_generated = entry.file_type().is_dir()
            && (GENERATED.iter().any(|folder| path.ends_with(folder)) || is_environment(path));
        entry.depth() == 0 || !(is_litter(path) || is_generated)
    };
    let entries =
        WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name().into_iter().filter_entry(is_own);
    entries.take(MAX_ENTRIES).flatten().map(DirEntry::into_path).filter(|path| path.is_file())
}

impl Builder<'_> {
    /// Those of a folder's [`own_files`] that the bot may read, and that are not set aside.
    pub fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let set_aside = self.set_aside_in(folder);
        own_files(folder).filter(|path| self.may_read(path) && !set_aside.contains(path)).collect()
    }

    pub fn set_aside_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.choice.set_aside.iter().map(|name| folder.join(name)).filter(|file| file.is_file()).collect()
    }

    /// Those with exactly one of these extensions.
    pub fn files_with(&self, extensions: &[&str], folder: &Path) -> Vec<PathBuf> {
        let mut files = self.files_in(folder);
        files.retain(|file| {
            file.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
        });
        files
    }
}
