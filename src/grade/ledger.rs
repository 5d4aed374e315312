//! What one grading leaves for the next, and for a later week's.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::aliases;
use crate::util::error::{Result, invalid};
use crate::util::files::{self, read_text, write_json_line};

const MAX_FILE: u64 = 64 << 20;

/// It is one JSON file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// By key. Someone who leaves the download keeps their alias, in case they come back.
    pub students: BTreeMap<String, Account>,
    /// The files that have been written, from the folder. No other is ever removed.
    pub outputs: BTreeSet<PathBuf>,
    /// Whether the results are there.
    pub is_finished: bool,
}

/// What is remembered of one student.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub alias: String,
    /// Digests of the files that were last graded, and of the seeds that they met.
    pub files: String,
    pub seeds: String,
    /// By stage: what was measured, and the result.
    pub results: BTreeMap<String, (String, f64)>,
    pub total: Option<f64>,
}

impl Ledger {
    /// An empty one if the file is not there.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        match serde_json::from_str(&read_text(path, MAX_FILE)?) {
            Ok(ledger) => Ok(ledger),
            Err(error) => invalid!(
                "{} is damaged: {error}; restore it, or delete it and get new aliases",
                path.display()
            ),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, |out| write_json_line(self, out))
    }

    /// Opens an account for each of these keys. An alias of the `previous` week comes before one of this folder's.
    pub fn enrol<'k>(&mut self, keys: impl Iterator<Item = &'k String>, previous: &'k Self) {
        for key in keys.chain(previous.students.keys()) {
            self.students.entry(key.clone()).or_default();
        }
        let mut taken: HashSet<String> =
            previous.students.values().map(|account| account.alias.clone()).collect();
        for (key, account) in &mut self.students {
            match previous.students.get(key) {
                Some(earlier) => account.alias.clone_from(&earlier.alias),
                None if !taken.insert(account.alias.clone()) => account.alias.clear(),
                None => {}
            }
        }
        for account in self.students.values_mut().filter(|account| account.alias.is_empty()) {
            account.alias = aliases::draw(&taken);
            taken.insert(account.alias.clone());
        }
    }
}
