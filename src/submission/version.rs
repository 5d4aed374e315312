//! Fingerprints a bot's files, without building the bot, so that a resumed run can tell whether the bot has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::file_finder::{FileFinder, is_code, is_log};
use super::spec::{Bot, Spec};

/// A file over this size is identified by its size and date instead of its contents.
const MAX_READ: u64 = 64 << 20;

/// The fingerprint of a bot at the start of a run. When the run ends, the files that the bot wrote are added.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// A digest of the bot's arguments and code.
    code: String,
    /// A digest of each data file, by name. Empty files and logs are left out.
    data: BTreeMap<String, String>,
    /// Whether `data` includes the files that the bot created or appended to while it played. False if the run was
    /// killed.
    has_own_output: bool,
    /// Details of each file in `data`, which are kept only in memory.
    #[serde(skip)]
    seen: BTreeMap<String, SeenFile>,
}

#[derive(Clone, PartialEq)]
struct SeenFile {
    path: PathBuf,
    length: u64,
    created: Option<SystemTime>,
}

impl Version {
    /// Returns the version of each bot. `outputs` are the files that the run writes, which count for no bot.
    pub fn of_all(bots: &[Bot], outputs: &[PathBuf]) -> Vec<Self> {
        let mut finder = FileFinder::new(bots, outputs);
        bots.iter().map(|bot| Self::of(bot, finder.of(&bot.spec))).collect()
    }

    fn of(bot: &Bot, files: BTreeMap<String, PathBuf>) -> Self {
        let mut code = Key::default();
        code.add((&bot.arguments, &bot.choice.entry, &bot.choice.default_entry));
        match &bot.spec {
            Spec::Builtin(name) => code.add(name),
            Spec::Command(words) => code.add(words),
            _ => {}
        }
        let mut data = BTreeMap::new();
        let mut seen = BTreeMap::new();
        for (name, file) in files {
            let Ok(found) = file.metadata() else { continue };
            let length = found.len();
            if is_code(&file) {
                code.add((name, digest(&file, length)));
            } else if length > 0 && !is_log(&file) {
                data.insert(name.clone(), digest(&file, length));
                let created = found.created().or(found.modified()).ok();
                seen.insert(name, SeenFile { path: file, length, created });
            }
        }
        Self { code: code.name(), data, has_own_output: false, seen }
    }

    /// Adds the files that the bot created or appended to during the run. `end` is the bot's version at the run's end.
    ///
    /// A file that was rewritten still counts as a change, because a person may have edited it.
    pub fn note_own_output(&mut self, end: &Self) {
        for (name, at_end) in &end.data {
            let has_only_grown = |old: &SeenFile| digest(&old.path, old.length) == self.data[name];
            if self.data.get(name) != Some(at_end) && self.seen.get(name).is_none_or(has_only_grown) {
                self.data.insert(name.clone(), at_end.clone());
            }
        }
        self.has_own_output = true;
    }

    /// Whether `now` is the same bot as this version.
    ///
    /// A killed run did not note the bot's own output. In that case a new file is no change if it was created by
    /// `last_game`, the time at which the run was last seen playing.
    pub fn is_unchanged(&self, now: &Self, last_game: SystemTime) -> bool {
        let was_made_before_a_kill = |name: &String| {
            let created = now.seen.get(name).and_then(|file| file.created);
            !self.has_own_output
                && !self.data.contains_key(name)
                && created.is_some_and(|created| created <= last_game)
        };
        self.code == now.code && self.changed_data(now).all(was_made_before_a_kill)
    }

    /// Yields the names of the data files that are new, changed or gone.
    fn changed_data<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = &'a String> {
        self.data.keys().chain(now.data.keys()).filter(|name| self.data.get(*name) != now.data.get(*name))
    }
}

/// Returns a digest of the first `length` bytes of a file.
fn digest(file: &Path, length: u64) -> String {
    let mut key = Key::default();
    match length {
        // Special files, such as those in /proc, report a size of 0, and reading them could block.
        0 => {}
        1..=MAX_READ => key.add_start_of(file, length),
        _ => key.add_file_metadata(file),
    }
    key.name()
}
