//! What a resumption needs to know beyond the record: whether a bot has changed, and what it was allowed to read.
//!
//! A record says nothing of its bots' files, so their digests are kept in the cache. Where they are not there, as
//! on another machine, the files' dates must do.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::record::Header;
use crate::submission::cache::{Key, Workspace};
use crate::submission::spec::Bot;
use crate::submission::version;
use crate::util::cancel::Cancel;
use crate::util::files;

const FILE: &str = "versions.json";
const READABLE: &str = "readable.json";

/// Digests by name.
type Versions = BTreeMap<String, String>;

fn place(record: &Path, header: &Header) -> Option<Workspace> {
    let mut key = Key::default();
    key.add(("versions", files::resolve(record), &header.seed, &header.bots));
    key.workspace(&Cancel::default(), |_| Ok(())).ok()
}

fn save(place: &Workspace, versions: &Versions) {
    let _ = serde_json::to_vec(versions).map(|json| fs::write(place.folder.join(FILE), json));
}

/// Notes how the bots are at the start of a new record.
pub fn remember(record: &Path, header: &Header, bots: &[Bot], readable: &[PathBuf]) {
    if record.is_file()
        && (!readable.is_empty() || bots.iter().any(|bot| !bot.spec.paths().is_empty()))
        && let Some(place) = place(record, header)
    {
        save(&place, &bots.iter().map(|bot| (bot.name.clone(), version::digest(bot))).collect());
        let readable: Vec<PathBuf> = readable.iter().map(|path| files::resolve(path)).collect();
        let _ = serde_json::to_vec(&readable).map(|json| fs::write(place.folder.join(READABLE), json));
    }
}

/// The `--allow-read` with which a record was started, as far as the cache knows.
pub fn readable(record: &Path, header: &Header) -> Vec<PathBuf> {
    let saved = place(record, header).and_then(|place| fs::read(place.folder.join(READABLE)).ok());
    saved.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

/// The bots that have changed since their games in the record. `has_games` says whether a bot has any there.
pub fn changed<'b>(
    record: &Path,
    header: &Header,
    bots: &'b [Bot],
    has_games: impl Fn(&Bot) -> bool,
) -> Vec<&'b Bot> {
    if bots.iter().all(|bot| bot.spec.paths().is_empty()) {
        return Vec::new();
    }
    let place = place(record, header);
    let saved = place.as_ref().and_then(|place| fs::read(place.folder.join(FILE)).ok());
    let mut versions: Versions =
        saved.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let written = record.metadata().and_then(|file| file.modified()).ok();

    let mut changed = Vec::new();
    for bot in bots {
        let digest = version::digest(bot);
        let has_changed = match versions.get(&bot.name) {
            Some(old) => *old != digest,
            None => version::last_change(bot) > written,
        };
        if has_changed && has_games(bot) {
            changed.push(bot);
            // It stays changed in later resumptions, when the record is newer again.
            versions.entry(bot.name.clone()).or_default();
        } else {
            versions.insert(bot.name.clone(), digest);
        }
    }
    place.iter().for_each(|place| save(place, &versions));
    changed
}
