//! What a resumption needs to know beyond the record: which versions of the bots played, and what they were allowed to
//! read.
//!
//! A record says nothing of its bots' files, so this is kept in the cache, under the record's first line.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::record::Header;
use crate::submission::cache::{Key, Workspace};
use crate::submission::version::Version;
use crate::util::cancel::Cancel;
use crate::util::files;

const FILE: &str = "records.json";

/// How a record's games were played.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// In the order of the header's bots.
    pub versions: Vec<Version>,
    /// `--allow-read`.
    pub readable: Vec<PathBuf>,
}

/// For each record with one header, by its path.
type Origins = BTreeMap<String, Origin>;

fn place(header: &Header) -> Option<Workspace> {
    let mut key = Key::default();
    key.add((FILE, serde_json::to_string(header).ok()?));
    key.workspace(&Cancel::default(), |_| Ok(())).ok()
}

fn read(place: &Workspace) -> Origins {
    let json = fs::read(place.folder.join(FILE)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

fn name_of(record: &Path) -> String {
    files::resolve(record).to_string_lossy().into()
}

impl Origin {
    /// `None` if the cache does not know. A record that was moved or copied is known if all with its header have one
    /// origin.
    pub fn of(record: &Path, header: &Header) -> Option<Self> {
        let mut origins = read(&place(header)?);
        origins.remove(&name_of(record)).or_else(|| {
            let (_, first) = origins.pop_first()?;
            origins.values().all(|other| *other == first).then_some(first)
        })
    }

    /// If this fails, a resumption only plays more games again.
    pub fn save(&self, record: &Path, header: &Header) {
        let Some(place) = place(header) else { return };
        let mut origins = read(&place);
        origins.insert(name_of(record), self.clone());
        let _ = serde_json::to_vec(&origins).map(|json| fs::write(place.folder.join(FILE), json));
    }
}
