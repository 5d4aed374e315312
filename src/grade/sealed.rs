//! The files in `.state`: a digest on one line, and then JSON. A file that is damaged is never taken for a whole one.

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

pub fn text_of(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the state has only text for its keys and paths");
    format!("{}\n{json}", digest(&json))
}

/// `None` if the file is missing or damaged.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let text = fs::read_to_string(path.is_file().then_some(path)?).ok()?;
    let (seal, json) = text.split_once('\n')?;
    serde_json::from_str(json).ok().filter(|_| seal == digest(json))
}
