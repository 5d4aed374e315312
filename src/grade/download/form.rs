//! Decides whose form a download has, for all its entries together.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::canvas;
use super::entry::{Entry, System, is_number};
use crate::grade::Roster;
use crate::submission::declares_a_bot;
use crate::submission::listing::name_of;
use crate::util::error::{Result, invalid};
use crate::util::text::few;

const GRADESCOPE_INDEX: &str = "submission_metadata.yml";
const FROM: &str = "--from canvas, --from moodle or --from plain";

/// A download's entries, as one system names them.
pub struct Reading {
    pub system: System,
    /// In a plain download they have only their paths.
    pub entries: Vec<Entry>,
    /// What does not have that form.
    pub others: Vec<PathBuf>,
}

/// The system that has surely or possibly named this entry.
pub fn system_of(path: &Path) -> System {
    match Entry::of_moodle(path) {
        Some(_) => System::Moodle,
        None if !path.is_dir() && !canvas::readings(path).is_empty() => System::Canvas,
        None => System::Plain,
    }
}

/// The system that has written this entry, if it is one whose downloads the keeper does not read.
pub fn foreign_system_of(path: &Path) -> Option<&'static str> {
    let name = name_of(path);
    let are_numbers = |text: &str, count| text.split('-').filter(|part| is_number(part)).count() == count;
    // `Week 3_jdoe_attempt_2026-10-01-23-59-00_bot.py`
    let attempt = name.split_once("_attempt_").and_then(|(_, rest)| rest.split(['_', '.']).next());
    // `12345-67890 - Jo Doe - Oct 1, 2026 1159 PM`
    let parts: Vec<&str> = name.split(" - ").collect();
    if name == GRADESCOPE_INDEX {
        Some("Gradescope")
    } else if attempt.is_some_and(|time| are_numbers(time, 6)) {
        Some("Blackboard")
    } else {
        (parts.len() >= 3 && are_numbers(parts[0], 2)).then_some("Brightspace")
    }
}

/// Reads the entries as the teacher says they are `from`, or else in the one form that they all have.
pub fn read(
    download: &Path,
    paths: &[PathBuf],
    from: Option<System>,
    roster: Option<&Roster>,
) -> Result<Reading> {
    if let Some(system) = from {
        return Ok(read_as(system, paths, roster));
    }
    let download = download.display();
    if let Some((system, path)) = paths.iter().find_map(|path| Some((foreign_system_of(path)?, path))) {
        invalid!(
            "{download} is from {system}, as {} shows, and the keeper cannot tell who is who in that. Put each \
             student's latest files in a folder of their name; if each entry is one student already, say --from plain",
            name_of(path)
        );
    }
    if let Some(file) = paths.iter().find(|path| is_of_one_bot(path)) {
        invalid!(
            "{download} has {} at its top, so it looks like one bot and not a class. Name the folder that holds all \
             submissions; if this is that, say {FROM}",
            name_of(file)
        );
    }
    let [canvas, moodle] = [System::Canvas, System::Moodle].map(|system| read_as(system, paths, roster));
    let reading = if moodle.entries.len() >= canvas.entries.len() { moodle } else { canvas };
    if reading.entries.is_empty() || has_id_with_two_names(&reading.entries) {
        return Ok(read_as(System::Plain, paths, roster));
    }
    if !reading.others.is_empty() {
        invalid!(
            "{download} is a mixture: {:?} could have named {}, but not {}. Take out what does not belong, or say {FROM}",
            reading.system,
            few(reading.entries.iter().map(|entry| name_of(&entry.path))),
            few(reading.others.iter().map(|path| name_of(path)))
        );
    }
    Ok(reading)
}

fn is_of_one_bot(path: &Path) -> bool {
    path.is_file() && declares_a_bot(path)
}

fn read_as(system: System, paths: &[PathBuf], roster: Option<&Roster>) -> Reading {
    let belongs = |path: &PathBuf| match system {
        System::Plain => !is_of_one_bot(path) && name_of(path) != GRADESCOPE_INDEX,
        _ => system_of(path) == system,
    };
    let (own, others): (Vec<PathBuf>, Vec<PathBuf>) = paths.iter().cloned().partition(belongs);
    let entries = match system {
        System::Plain => own.into_iter().map(|path| Entry { path, ..Entry::default() }).collect(),
        System::Moodle => own.iter().filter_map(|path| Entry::of_moodle(path)).collect(),
        System::Canvas => {
            let readings: Vec<Vec<Entry>> = own.iter().map(|path| canvas::readings(path)).collect();
            let in_doubt = readings.iter().filter(|readings| readings.len() > 1).flatten();
            let ids: HashSet<&str> = in_doubt.map(|entry| &*entry.id).collect();
            let people = roster.filter(|_| !ids.is_empty()).into_iter().flat_map(Roster::people);
            let on_roster = people.map(|person| person.id).filter(|id| ids.contains(&**id)).collect();
            canvas::settle(readings, &on_roster)
        }
    };
    Reading { system, entries, others }
}

fn has_id_with_two_names(entries: &[Entry]) -> bool {
    let mut names = HashMap::new();
    entries.iter().any(|entry| *names.entry(entry.owner()).or_insert(&entry.name) != &entry.name)
}
