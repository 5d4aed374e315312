//! Tells one version of a bot from another by the contents of its files, without building it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::file_finder::{FileFinder, is_code};
use super::listing::extension_of;
use super::spec::{Bot, Spec};

/// A larger file of data is known by its size and date.
const MAX_READ: u64 = 64 << 20;

/// A bot as it was at the start of a run.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// A digest of its arguments and its code.
    code: String,
    /// A digest of each of its other files that has any contents, by name.
    data: BTreeMap<String, String>,
    /// The names of those that it made or added to while it played. Not known if the run was killed.
    own_output: Option<BTreeSet<String>>,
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
            } else if length > 0 && extension_of(&file) != "log" {
                data.insert(name.clone(), digest(&file, length));
                let birth = found.created().or(found.modified()).ok();
                seen.insert(name, SeenFile { path: file, length, birth });
            }
        }
        Self { code: code.name(), data, own_output: None, seen }
    }

    /// Notes which of its files the bot wrote itself, given how it is at the `end` of the run. A file that was rewritten
    /// may have been edited meanwhile, so that is a change.
    pub fn note_own_output(&mut self, end: &Self) {
        let is_new_or_longer = |name: &&String| {
            self.seen.get(*name).is_none_or(|old| digest(&old.path, old.length) == self.data[*name])
        };
        self.own_output = Some(self.changed_data(end).filter(is_new_or_longer).cloned().collect());
    }

    /// Whether it is the same bot `now`. The run was last seen playing at `last_game`.
    pub fn is_still(&self, now: &Self, last_game: SystemTime) -> bool {
        let is_own_output = |name: &String| match &self.own_output {
            Some(names) => names.contains(name),
            None => {
                let birth = now.seen.get(name).and_then(|file| file.birth);
                !self.data.contains_key(name) && birth.is_some_and(|birth| birth <= last_game)
            }
        };
        self.code == now.code && self.changed_data(now).all(is_own_output)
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
