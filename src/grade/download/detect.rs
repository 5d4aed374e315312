//! Detects which system a download comes from, by looking at the names of all its entries together.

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
const FROM_CHOICES: &str = "--from canvas, --from moodle or --from plain";

/// A download's entries, parsed by one system's naming rules.
pub struct ParsedDownload {
    pub system: System,
    /// The entries that fit the rules. In a plain download only their `path` is set.
    pub entries: Vec<Entry>,
    /// The paths that do not fit the rules.
    pub others: Vec<PathBuf>,
}

/// Returns the system whose naming rules this entry's name fits. The fit may be a coincidence.
pub fn system_of(path: &Path) -> System {
    match Entry::of_moodle(path) {
        Some(_) => System::Moodle,
        None if !path.is_dir() && !canvas::interpretations(path).is_empty() => System::Canvas,
        None => System::Plain,
    }
}

/// Returns the name of the system that wrote this entry, if it is a system that Keeper does not support.
pub fn foreign_system_of(path: &Path) -> Option<&'static str> {
    let name = name_of(path);
    let are_numbers = |text: &str, count| text.split('-').filter(|part| is_number(part)).count() == count;
    // `Week 3_jdoe_attempt_2026-10-01-23-59-00_bot.py`
    let timestamp = name.split_once("_attempt_").and_then(|(_, rest)| rest.split(['_', '.']).next());
    // `12345-67890 - Jo Doe - Oct 1, 2026 1159 PM`
    let parts: Vec<&str> = name.split(" - ").collect();
    if name == GRADESCOPE_INDEX {
        Some("Gradescope")
    } else if timestamp.is_some_and(|time| are_numbers(time, 6)) {
        Some("Blackboard")
    } else {
        (parts.len() >= 3 && are_numbers(parts[0], 2)).then_some("Brightspace")
    }
}

/// Parses the entries by the rules of the system `from`. If `from` is `None`, detects the system, and fails if the
/// download is a mixture, a single bot, or from an unsupported system. The download is detected as plain if no name
/// fits Canvas or Moodle, or if one id comes with two names.
pub fn read(
    download: &Path,
    paths: &[PathBuf],
    from: Option<System>,
    roster: Option<&Roster>,
) -> Result<ParsedDownload> {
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
    if let Some(file) = paths.iter().find(|path| marks_a_single_bot(path)) {
        invalid!(
            "{download} has {} at its top, so it looks like one bot and not a class. Name the folder that holds all \
             submissions; if this is that, say {FROM_CHOICES}",
            name_of(file)
        );
    }
    let [canvas, moodle] = [System::Canvas, System::Moodle].map(|system| read_as(system, paths, roster));
    let parsed = if moodle.entries.len() >= canvas.entries.len() { moodle } else { canvas };
    if parsed.entries.is_empty() || has_id_with_two_names(&parsed.entries) {
        return Ok(read_as(System::Plain, paths, roster));
    }
    if !parsed.others.is_empty() {
        invalid!(
            "{download} is a mixture: {:?} could have named {}, but not {}. Take out what does not belong, or \
             say {FROM_CHOICES}",
            parsed.system,
            few(parsed.entries.iter().map(|entry| name_of(&entry.path))),
            few(parsed.others.iter().map(|path| name_of(path)))
        );
    }
    Ok(parsed)
}

/// Whether `path` is a file that marks its folder as a single bot.
fn marks_a_single_bot(path: &Path) -> bool {
    path.is_file() && declares_a_bot(path)
}

fn read_as(system: System, paths: &[PathBuf], roster: Option<&Roster>) -> ParsedDownload {
    let belongs = |path: &PathBuf| match system {
        System::Plain => !marks_a_single_bot(path) && name_of(path) != GRADESCOPE_INDEX,
        _ => system_of(path) == system,
    };
    let (own, others): (Vec<PathBuf>, Vec<PathBuf>) = paths.iter().cloned().partition(belongs);
    let entries = match system {
        System::Plain => own.into_iter().map(|path| Entry { path, ..Entry::default() }).collect(),
        System::Moodle => own.iter().filter_map(|path| Entry::of_moodle(path)).collect(),
        System::Canvas => {
            let interpretations: Vec<Vec<Entry>> =
                own.iter().map(|path| canvas::interpretations(path)).collect();
            let ambiguous =
                interpretations.iter().filter(|interpretations| interpretations.len() > 1).flatten();
            let ids: HashSet<&str> = ambiguous.map(|entry| &*entry.id).collect();
            let people = roster.filter(|_| !ids.is_empty()).into_iter().flat_map(Roster::people);
            let on_roster = people.map(|person| person.id).filter(|id| ids.contains(&**id)).collect();
            canvas::choose_interpretations(interpretations, &on_roster)
        }
    };
    ParsedDownload { system, entries, others }
}

fn has_id_with_two_names(entries: &[Entry]) -> bool {
    let mut names = HashMap::new();
    entries.iter().any(|entry| *names.entry(entry.owner()).or_insert(&entry.name) != &entry.name)
}
