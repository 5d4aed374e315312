//! A bot as the user named it: what is to play, and under which name.

use std::path::{Path, PathBuf};

use super::builder::EntryChoice;
use crate::util::problem::Problem;

/// What a BOT argument stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Spec {
    /// What follows `builtin:`.
    Builtin(String),
    /// A strategy in a JSON file, such as `keeper solve` writes.
    Strategy(PathBuf),
    File(PathBuf),
    Folder(PathBuf),
    Command(Vec<String>),
    /// A submission that is already known not to start.
    Broken(Box<Problem>),
}

/// A BOT argument that has been read and given a name.
#[derive(Clone, Debug)]
pub struct Bot {
    /// The argument as the user typed it.
    pub argument: String,
    pub name: String,
    /// Whether the name was given explicitly, as in `NAME=BOT`, and not derived from the spec.
    pub is_named: bool,
    pub spec: Spec,
    /// The words after a file or a folder, which the bot gets as its arguments.
    pub arguments: Vec<String>,
    pub choice: EntryChoice,
    /// The REVISION of `PATH@REVISION`. The spec is then a copy from that revision.
    pub revision: Option<String>,
}

impl Bot {
    /// Makes a bot from a name and a spec, for a bot that does not come from a command-line argument.
    pub fn named(name: &str, spec: Spec) -> Self {
        Self {
            argument: name.into(),
            name: name.into(),
            is_named: true,
            spec,
            arguments: Vec::new(),
            choice: EntryChoice::default(),
            revision: None,
        }
    }
}

impl Spec {
    /// Returns the spec for a file or a folder, or `None` if nothing exists at the path.
    pub fn of_path(path: &Path) -> Option<Self> {
        // A dangling link is a broken submission, not a typing mistake.
        path.symlink_metadata().ok()?;
        Some(match path.extension() {
            _ if path.is_dir() => Self::Folder(path.into()),
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Strategy(path.into()),
            _ => Self::File(path.into()),
        })
    }

    /// Returns the files and folders that the argument names.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Builtin(_) | Self::Broken(_) => Vec::new(),
            Self::Strategy(path) | Self::File(path) | Self::Folder(path) => vec![path],
            Self::Command(words) => words.iter().map(Path::new).filter(|path| path.exists()).collect(),
        }
    }
}
