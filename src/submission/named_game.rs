//! Finds out which game a submission says that it plays.

use std::path::PathBuf;

use super::archive::is_archive;
use super::cache::Key;
use super::folders::wrapped_folder;
use super::listing::own_files;
use super::manifest::{manifest_in, read};
use super::spec::Spec;
use super::unpacked::unpacked;
use crate::util::cancel::Cancel;

/// Returns the `game` key of a submission's manifest. The manifest is inside a folder or an archive, or next to a
/// single file.
pub fn named_game(spec: &Spec, cancel: &Cancel) -> Option<String> {
    let mut folder = match spec {
        Spec::Folder(folder) => folder.clone(),
        Spec::File(file) if is_archive(file) => unpacked(file, Key::default(), cancel).ok()?,
        Spec::File(file) => return read(&file.with_file_name("bot.toml")).ok()?.game,
        _ => return None,
    };
    let files: Vec<PathBuf> = own_files(&folder).collect();
    while let Some(inner) = wrapped_folder(&folder, &files) {
        folder = inner;
    }
    read(manifest_in(&folder, &files)?).ok()?.game
}
