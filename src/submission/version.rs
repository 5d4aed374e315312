//! Tells one version of a bot from another by the contents of its files, without building it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::file_finder::{FileFinder, is_code};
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
    /// The names of those that changed while it played, such as its logs. Not known if the run was killed.
    own_output: Option<BTreeSet<String>>,
    /// When each of the other files was made.
    #[serde(skip)]
    births: BTreeMap<String, SystemTime>,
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
        let mut births = BTreeMap::new();
        for (name, file) in files {
            if is_code(&file) {
                code.add((name, digest(&file)));
            } else if file.metadata().is_ok_and(|file| file.len() > 0) {
                let birth = file.metadata().and_then(|file| file.created().or(file.modified()));
                births.extend(birth.map(|birth| (name.clone(), birth)));
                data.insert(name, digest(&file));
            }
        }
        Self { code: code.name(), data, own_output: None, births }
    }

    /// Notes which of its files the bot wrote itself, given how it is at the `end` of the run.
    pub fn note_own_output(&mut self, end: &Self) {
        self.own_output = Some(self.changed_data(end).cloned().collect());
    }

    /// Whether it is the same bot `now`. The run was last seen playing at `last_game`.
    pub fn is_still(&self, now: &Self, last_game: SystemTime) -> bool {
        let is_own_output = |name: &String| match &self.own_output {
            Some(names) => names.contains(name),
            None => {
                !self.data.contains_key(name) && now.births.get(name).is_some_and(|birth| *birth <= last_game)
            }
        };
        self.code == now.code && self.changed_data(now).all(is_own_output)
    }

    /// The names of the files that are new, changed or gone.
    fn changed_data<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = &'a String> {
        self.data.keys().chain(now.data.keys()).filter(|name| self.data.get(*name) != now.data.get(*name))
    }
}

fn digest(file: &Path) -> String {
    let mut key = Key::default();
    match file.metadata().map_or(0, |found| found.len()) {
        // The system's own files have no size, and reading one could block.
        0 => {}
        1..=MAX_READ => key.add_contents(file),
        _ => key.add_tool(file),
    }
    key.name()
}
