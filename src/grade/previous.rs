//! `--previous`: finds this week's students among an earlier week's.

use std::collections::{HashMap, HashSet};

use super::first_format;
use super::folder::Folder;
use super::ledger::{Account, Ledger};
use super::members::Member;
use super::names::name_key;
use crate::util::error::{Result, invalid};
use crate::util::files::resolve;

/// What an earlier week says about this one's class.
pub struct Previous {
    /// In the order of the members.
    pub accounts: Vec<Option<Account>>,
    pub most_points: Option<f64>,
}

/// The ledger of the `earlier` week, for a grading into `folder`.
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

/// For each name the place of its bearer, unless it has several.
fn by_name<'n>(names: impl Iterator<Item = &'n String>) -> HashMap<String, Option<usize>> {
    let mut places = HashMap::new();
    for (place, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
        places.entry(name_key(name)).and_modify(|only| *only = None).or_insert(Some(place));
    }
    places
}

impl Previous {
    pub fn none(members: &[Member]) -> Self {
        Self { accounts: vec![None; members.len()], most_points: None }
    }

    /// A key that lasts finds its student. Where either week has one that does not, a name that only one student has
    /// in each does. What a later week will need of the `earlier` one is carried over into this week's `ledger`.
    pub fn carry_over(earlier: Ledger, members: &[Member], ledger: &mut Ledger) -> Self {
        ledger.batches.of_earlier_weeks = earlier.batches.all_seeds();
        let mut aliases = HashSet::new();
        let all = earlier.students.into_iter().chain(earlier.absent);
        let all: Vec<(String, Account)> =
            all.filter(|(_, account)| aliases.insert(account.alias.clone())).collect();

        let lasting = all.iter().enumerate().rev().filter(|(_, (_, account))| !account.has_passing_key);
        let by_key: HashMap<&String, usize> = lasting.map(|(place, (key, _))| (key, place)).collect();
        let then = by_name(all.iter().map(|(_, account)| &account.name));
        let now = by_name(members.iter().map(|member| &member.student.name));
        let find = |Member { student, .. }: &Member| {
            let name = name_key(&student.name);
            let namesake = now.get(&name).copied().flatten().and(then.get(&name).copied().flatten());
            if student.has_passing_key() {
                namesake
            } else {
                by_key.get(&student.key).copied().or(namesake.filter(|&place| all[place].1.has_passing_key))
            }
        };
        let places: Vec<Option<usize>> = members.iter().map(find).collect();

        let present: HashSet<usize> = places.iter().flatten().copied().collect();
        let absent = all.iter().enumerate().filter(|(place, _)| !present.contains(place));
        let without_results = |(key, account): &(String, Account)| {
            (key.clone(), Account { results: Default::default(), total: None, ..account.clone() })
        };
        ledger.absent = absent.map(|(_, entry)| without_results(entry)).collect();
        let accounts = places.into_iter().map(|place| Some(all[place?].1.clone())).collect();
        Self { accounts, most_points: earlier.most_points }
    }
}
