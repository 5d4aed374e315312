//! Tells one version of a bot from another, without building it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::archive::is_archive;
use super::cache::Key;
use super::listing::{self, extension_of};
use super::manifest::is_manifest;
use super::spec::{Bot, Spec};
use super::{mend, source, toolchain};

/// The same for the same code and arguments, wherever they are.
pub fn digest(bot: &Bot) -> String {
    let mut key = Key::default();
    key.add(&bot.arguments);
    match &bot.spec {
        Spec::Builtin(name) => key.add(name),
        Spec::Command(words) => {
            words.iter().filter(|word| !Path::new(word).exists()).for_each(|word| key.add(word))
        }
        _ => {}
    }
    for file in code_of(bot) {
        key.add_contents(&file);
    }
    key.name()
}

pub fn last_change(bot: &Bot) -> Option<SystemTime> {
    code_of(bot).iter().filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

/// Other files in a bot's folder may be its own logs, which change whenever it runs.
fn code_of(bot: &Bot) -> Vec<PathBuf> {
    let is_code = |file: &PathBuf| {
        let is_part_of_build = is_manifest(file)
            || toolchain::is_project_file(file)
            || ["h", "hpp", "jar"].contains(&&*extension_of(file));
        mend::language_of(file).is_some() || is_part_of_build || is_archive(file) || source::is_runnable(file)
    };
    match &bot.spec {
        Spec::Folder(folder) => listing::own_files(folder).filter(is_code).collect(),
        spec => spec.paths().into_iter().filter(|path| path.is_file()).map(PathBuf::from).collect(),
    }
}
