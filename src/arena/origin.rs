//! Stores what `--resume` needs to know and a record does not say: which versions of the bots played, and which paths
//! they were allowed to read.
//!
//! This data is kept in the cache, with the record's header as the cache key.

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

/// The versions of the bots that played a record's games, and the paths that those bots could read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The version of each bot, in the order of the header's bots.
    pub versions: Vec<Version>,
    /// The paths of `--allow-read`.
    pub readable: Vec<PathBuf>,
}

/// The origins of all records that have the same header. The key is the record's path.
type Origins = BTreeMap<String, Origin>;

/// Opens the cache entry that holds the origins of records with this header.
fn cache_entry(header: &Header) -> Option<Workspace> {
    let mut key = Key::default();
    key.add((FILE, serde_json::to_string(header).ok()?));
    key.workspace(&Cancel::default(), |_| Ok(())).ok()
}

fn read(cache_entry: &Workspace) -> Origins {
    let json = fs::read(cache_entry.folder.join(FILE)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

fn name_of(record: &Path) -> String {
    files::resolve(record).to_string_lossy().into()
}

impl Origin {
    /// Looks up a record's origin, and returns `None` if the cache does not have it.
    ///
    /// A record that was moved or copied is not listed under its new path. Its origin is still found if all the listed
    /// records with the same header have the same origin.
    pub fn of(record: &Path, header: &Header) -> Option<Self> {
        let mut origins = read(&cache_entry(header)?);
        origins.remove(&name_of(record)).or_else(|| {
            let (_, first) = origins.pop_first()?;
            origins.values().all(|other| *other == first).then_some(first)
        })
    }

    /// Saves the origin in the cache. Errors are ignored, since they only make `--resume` play more games again.
    pub fn save(&self, record: &Path, header: &Header) {
        let Some(cache_entry) = cache_entry(header) else { return };
        let mut origins = read(&cache_entry);
        origins.insert(name_of(record), self.clone());
        let _ = serde_json::to_vec(&origins).map(|json| fs::write(cache_entry.folder.join(FILE), json));
    }
}
