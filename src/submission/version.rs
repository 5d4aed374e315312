//! Tells one version of a bot from another by the contents of its files, without building it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::file_finder::{FileFinder, is_code, is_log};
use super::spec::{Bot, Spec};

/// A larger file of data is known by its size and date.
const MAX_READ: u64 = 64 << 20;

/// A bot as it was at the start of a run, and once that has ended, with what the bot wrote meanwhile.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// A digest of its arguments and its code.
    code: String,
    /// A digest of each of its other files that has any contents, by name.
    data: BTreeMap<String, String>,
    /// Whether `data` has the files that it made or added to while it played. Not so if the run was killed.
    has_own_output: bool,
    /// More about each of the other files, for as long as the keeper runs.
    #[serde(skip)]
    seen: BTreeMap<String, SeenFile>,
}

#[derive(Clone, PartialEq)]
struct SeenFile {
    path: PathBuf,
    length: u64,
    birth: Option<SystemTime>,
}

impl Version {
    /// One for each bot. The `outputs` are the run's own, and no bot's files.
    pub fn of_all(bots: &[Bot], outputs: &[PathBuf]) -> Vec<Self> {
        let mut finder = FileFinder::new(bots, outputs);
        bots.iter().map(|bot| Self::of(bot, finder.of(&bot.spec))).collect()
    }

    fn of(bot: &Bot, files: BTreeMap<String, PathBuf>) -> Self {
        let mut code = Key::default();
        code.add((&bot.arguments, &bot.choice.usual_entry));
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
                let birth = found.created().or(found.modified()).ok();
                seen.insert(name, SeenFile { path: file, length, birth });
            }
        }
        Self { code: code.name(), data, has_own_output: false, seen }
    }

    /// Takes in the files that the bot wrote itself, as they are at the `end` of the run. A file that was rewritten
    /// may have been edited meanwhile, so that stays a change.
    pub fn note_own_output(&mut self, end: &Self) {
        for (name, at_end) in &end.data {
            let has_only_grown = |old: &SeenFile| digest(&old.path, old.length) == self.data[name];
            if self.data.get(name) != Some(at_end) && self.seen.get(name).is_none_or(has_only_grown) {
                self.data.insert(name.clone(), at_end.clone());
            }
        }
        self.has_own_output = true;
    }

    /// Whether it is the same bot `now`. The run was last seen playing at `last_game`.
    pub fn is_still(&self, now: &Self, last_game: SystemTime) -> bool {
        let was_made_before_a_kill = |name: &String| {
            let birth = now.seen.get(name).and_then(|file| file.birth);
            !self.has_own_output
                && !self.data.contains_key(name)
                && birth.is_some_and(|birth| birth <= last_game)
        };
        self.code == now.code && self.changed_data(now).all(was_made_before_a_kill)
    }

    /// The names of the files that are new, changed or gone.
    fn changed_data<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = &'a String> {
        self.data.keys().chain(now.data.keys()).filter(|name| self.data.get(*name) != now.data.get(*name))
    }
}

/// A digest of the first `length` bytes of a file.
fn digest(file: &Path, length: u64) -> String {
    let mut key = Key::default();
    match length {
        // The system's own files have no size, and reading one could block.
        0 => {}
        1..=MAX_READ => key.add_start_of(file, length),
        _ => key.add_tool(file),
    }
    key.name()
}
