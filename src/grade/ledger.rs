//! What one grading leaves for the next, and for a later week's.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::folder::{Folder, replace_privately};
use super::members::Member;
use super::outputs::Versions;
use super::{aliases, sealed};
use crate::util::error::{Result, invalid};

/// Nothing else knows who has seen which secrets, so it is kept twice.
const COPIES: [&str; 2] = ["ledger", "ledger.copy"];

/// The memory of a folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// By key. Someone who leaves the download keeps their account, in case they come back.
    pub students: BTreeMap<String, Account>,
    /// The accounts of earlier weeks whose students are not in this one, each with its key.
    pub absent: Vec<(String, Account)>,
    pub batches: Batches,
    pub outputs: Versions,
    pub most_points: Option<f64>,
    /// The file of the teacher's decisions, if the last grading had one.
    pub adjust_file: Option<String>,
    /// Whether the results are there.
    pub is_finished: bool,
    /// Whether it was read from a folder of format 1, which cannot tell what has been edited.
    #[serde(skip)]
    pub is_of_first_format: bool,
}

/// What is remembered of one student.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub alias: String,
    pub name: String,
    /// Whether the key is an id that holds for one assignment only.
    pub has_passing_key: bool,
    /// A digest of the files that were last handed in, and the batch that they arrived in.
    pub files: String,
    pub batch: usize,
    /// The same digest as a folder of format 1 had it, until the files are seen again.
    pub files_in_first_format: String,
    /// By stage: what was measured, and the result.
    pub results: BTreeMap<String, (String, f64)>,
    pub total: Option<f64>,
}

/// Whether a resolved path is one of a grading's own files. Only the ledger knows the names of its records.
pub fn is_gradings_own(path: &Path) -> bool {
    let folders = path.ancestors().map(|top| Folder(top.into()));
    folders.filter(Folder::has_grading).any(|folder| {
        let has_written = |ledger: Ledger| ledger.outputs.keys().any(|output| folder.path(output) == path);
        folder.reserves(path) || Ledger::read(&folder).ok().flatten().is_some_and(has_written)
    })
}

impl Ledger {
    /// `None` if the folder has none.
    pub fn read(folder: &Folder) -> Result<Option<Self>> {
        let paths = COPIES.map(|copy| folder.state(copy));
        if let Some(ledger) = paths.iter().find_map(|path| sealed::read(path)) {
            return Ok(Some(ledger));
        }
        if paths.iter().any(|path| path.exists()) {
            invalid!(
                "{} and its copy are both damaged, so it is not known who has seen which secrets; restore one, or grade \
                 into a new folder",
                paths[0].display()
            );
        }
        Ok(None)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        let text = sealed::text_of(self);
        COPIES.iter().try_for_each(|copy| replace_privately(&folder.state(copy), text.as_bytes()))
    }

    /// Gives each member an alias: the one from an `earlier` week, or else their own, or else a new one.
    pub fn give_aliases(&mut self, members: &mut [Member], earlier: &[Option<Account>]) {
        let of_earlier_weeks = earlier.iter().flatten().chain(self.absent.iter().map(|(_, account)| account));
        let reserved: HashSet<String> = of_earlier_weeks.map(|account| account.alias.clone()).collect();
        let taken =
            reserved.iter().chain(self.students.values().map(|account| &account.alias)).cloned().collect();
        let mut free = aliases::all_but(taken);
        for (member, earlier) in members.iter_mut().zip(earlier) {
            let account = self.students.entry(member.student.key.clone()).or_default();
            if let Some(earlier) = earlier {
                account.alias.clone_from(&earlier.alias);
            } else if account.alias.is_empty() || reserved.contains(&account.alias) {
                account.alias = free.next().unwrap_or_default();
            }
            account.name.clone_from(&member.student.name);
            account.has_passing_key = member.student.has_passing_key();
            member.alias.clone_from(&account.alias);
        }
    }

    /// Puts each member in the batch that their files arrived in. With a new seed, all have just arrived.
    pub fn note_arrivals(&mut self, members: &mut [Member], has_new_seed: bool) {
        if has_new_seed {
            for account in self.students.values_mut() {
                (account.files, account.files_in_first_format, account.batch) = Default::default();
            }
        }
        for member in members {
            let account = self.students.entry(member.student.key.clone()).or_default();
            if let Some(digests) = &member.digests {
                let first_format = std::mem::take(&mut account.files_in_first_format);
                if account.files != digests.contents && first_format != digests.first_format {
                    member.has_handed_in_again = !account.files.is_empty() || !first_format.is_empty();
                    account.batch = self.batches.for_arrival();
                }
                account.files.clone_from(&digests.contents);
            }
            member.batch = account.batch;
        }
    }
}
