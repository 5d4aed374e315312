//! The format of the state files in `.state`: a checksum on the first line, followed by JSON. The checksum keeps a
//! damaged file from being read as valid.

use std::fs;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::submission::cache::Key;

fn digest(json: &str) -> String {
    let mut key = Key::default();
    key.add_bytes(json.as_bytes());
    key.name()
}

/// Returns the contents of a state file that holds `value`.
pub fn encode(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the state has only text for its keys and paths");
    format!("{}\n{json}", digest(&json))
}

/// Reads a state file. Returns `None` if the file is missing or damaged.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let text = fs::read_to_string(path.is_file().then_some(path)?).ok()?;
    let (checksum, json) = text.split_once('\n')?;
    serde_json::from_str(json).ok().filter(|_| checksum == digest(json))
}
