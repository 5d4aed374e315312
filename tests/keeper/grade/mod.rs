//! `keeper grade`. A whole class with every kind of submission is in `submissions::download`.

mod adjust;
mod again;
mod contest;
mod course;
mod download;
mod folder;
mod gradebooks;
mod outputs;
mod roster;
mod secrets;
mod stale;
mod which_code;

use std::collections::BTreeMap;

use crate::desk::{Desk, Ran};

/// A few small games, with no sandbox, so that these tests run on every system.
const SMALL: &str = "--games 12 --pegs 3 --colors 4 --no-sandbox --move-time 0 --start-time 0";

/// Hands in a bot that plays as a built-in does.
fn hand_in(desk: &Desk, folder: &str, builtin: &str) {
    desk.write(&format!("dl/{folder}/bot.toml"), format!("run = ['keeper', 'bot', '{builtin}']"));
}

fn grade(desk: &Desk, options: &str) -> Ran {
    desk.keeper(&format!("grade dl --out out {SMALL} {options}"))
}

/// The rows of `grades.csv` by id, or else by name, each with its cells by title.
pub fn grades(desk: &Desk, folder: &str) -> BTreeMap<String, BTreeMap<String, String>> {
    let sheet = desk.read(&format!("{folder}/grades.csv"));
    assert!(sheet.starts_with("\u{feff}name,id,late,alias,") && sheet.ends_with("\r\n"));
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_deserialize().map(Result::unwrap);
    let keyed =
        |row: BTreeMap<String, String>| (row[if row["id"].is_empty() { "name" } else { "id" }].clone(), row);
    rows.map(keyed).collect()
}
