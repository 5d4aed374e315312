//! Implements `--previous`: matches this week's students with those of an earlier week.

use std::collections::{HashMap, HashSet};

use super::first_format;
use super::folder::Folder;
use super::ledger::{Ledger, StudentHistory};
use super::members::ClassMember;
use super::names::name_key;
use crate::util::error::{Result, invalid};
use crate::util::files::resolve;

/// An earlier week's results for this week's class.
pub struct Previous {
    /// Each member's history from the earlier week, in the order of the members. `None` for a newcomer.
    pub histories: Vec<Option<StudentHistory>>,
    pub most_points: Option<f64>,
}

/// Reads the ledger of the `earlier` week. Fails if that week has no finished grading, or if `earlier` is the same as
/// this week's `folder`.
pub fn read(earlier: &Folder, folder: &Folder) -> Result<Ledger> {
    if resolve(&earlier.0) == resolve(&folder.0) {
        invalid!("--previous and --out are the same folder; give each week a folder of its own");
    }
    let ledger = first_format::ledger_of(earlier)?;
    if !ledger.is_finished {
        invalid!(
            "--previous {} has no finished grading; name the --out of an earlier `keeper grade`, with its .state",
            earlier.0.display()
        );
    }
    Ok(ledger)
}

/// Maps the key of each name to the name's index, or to `None` if the name occurs more than once.
fn by_name<'n>(names: impl Iterator<Item = &'n String>) -> HashMap<String, Option<usize>> {
    let mut indices = HashMap::new();
    for (index, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
        indices.entry(name_key(name)).and_modify(|only| *only = None).or_insert(Some(index));
    }
    indices
}

impl Previous {
    pub fn none(members: &[ClassMember]) -> Self {
        Self { histories: vec![None; members.len()], most_points: None }
    }

    /// Finds each member in the `earlier` week, and copies what later weeks will need (used seeds and absent
    /// students) into this week's `ledger`.
    ///
    /// Students are matched by key. If a student's key is temporary in either week, they are matched by name instead,
    /// provided that the name is unique in both weeks.
    pub fn carry_over(earlier: Ledger, members: &[ClassMember], ledger: &mut Ledger) -> Self {
        ledger.batches.of_earlier_weeks = earlier.batches.all_seeds();
        let mut aliases = HashSet::new();
        let all = earlier.students.into_iter().chain(earlier.absent);
        let all: Vec<(String, StudentHistory)> =
            all.filter(|(_, history)| aliases.insert(history.alias.clone())).collect();

        let lasting = all.iter().enumerate().rev().filter(|(_, (_, history))| !history.has_temporary_key);
        let by_key: HashMap<&String, usize> = lasting.map(|(index, (key, _))| (key, index)).collect();
        let earlier_by_name = by_name(all.iter().map(|(_, history)| &history.name));
        let current_by_name = by_name(members.iter().map(|member| &member.student.name));
        let find = |ClassMember { student, .. }: &ClassMember| {
            let name = name_key(&student.name);
            let is_unique_this_week = current_by_name.get(&name).is_some_and(Option::is_some);
            let namesake = earlier_by_name.get(&name).copied().flatten().filter(|_| is_unique_this_week);
            if student.has_temporary_key() {
                namesake
            } else {
                by_key.get(&student.key).copied().or(namesake.filter(|&index| all[index].1.has_temporary_key))
            }
        };
        let indices: Vec<Option<usize>> = members.iter().map(find).collect();

        let present: HashSet<usize> = indices.iter().flatten().copied().collect();
        let absent = all.iter().enumerate().filter(|(index, _)| !present.contains(index));
        let without_results = |(key, history): &(String, StudentHistory)| {
            (key.clone(), StudentHistory { results: Default::default(), total: None, ..history.clone() })
        };
        ledger.absent = absent.map(|(_, entry)| without_results(entry)).collect();
        let histories = indices.into_iter().map(|index| Some(all[index?].1.clone())).collect();
        Self { histories, most_points: earlier.most_points }
    }
}
