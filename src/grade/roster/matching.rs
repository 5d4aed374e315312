//! Matches the rows of a roster to the submissions in a download.

use std::collections::{HashMap, HashSet};

use super::sheet::{Person, Roster};
use crate::grade::names::name_key;
use crate::grade::{Student, System};
use crate::util::error::{Result, invalid};

/// Maps each id on the roster to the index of the student or group whose grade goes in that row.
pub type Owners = HashMap<String, usize>;

/// Yields the name keys under which a worksheet may list a student: the whole name, and the part after each hyphen.
/// Older versions of Moodle put the group first, as in `Red team-Ann One`.
fn keys_of(student: &Student) -> impl Iterator<Item = String> {
    let ends = student.name.match_indices('-').map(|(at, _)| &student.name[at + 1..]);
    [&*student.name].into_iter().chain(ends).map(name_key)
}

impl Roster {
    /// Matches the roster's rows to `students`. Fails if the roster is from another course or another assignment.
    pub fn owners(&self, students: &[Student]) -> Result<Owners> {
        let (name, example) = (self.path().display(), &students[0]);
        if example.system != System::Plain && example.system != self.system {
            invalid!(
                "{name} is from {:?} and the download from {:?}, and the two count their students apart; export the \
                 roster from the course that the download is from",
                self.system,
                example.system
            );
        }
        if students.iter().any(|student| student.is_anonymous() && student.id.contains(char::is_alphabetic)) {
            invalid!(
                "the download is anonymous, so its ids are not those in {name}; download it again once Canvas shows \
                 the names, or drop --roster"
            );
        }
        let owners =
            match (example.system == System::Moodle).then(|| self.column_of_names(students)).flatten() {
                Some(column) if self.has_groups_in(column) => self.owners_by_group(students, column)?,
                Some(column) => {
                    let owners = self.owners_by_id(students);
                    self.refuse_mismatched_names(students, &owners, column)?;
                    owners
                }
                None => self.owners_by_id(students),
            };
        if owners.is_empty() {
            invalid!(
                "{name} has none of the download's students, such as {}; export it from the same course and assignment",
                example.name_and_id()
            );
        }
        Ok(owners)
    }

    fn owners_by_id(&self, students: &[Student]) -> Owners {
        let indices: HashMap<&str, usize> = students.iter().map(Student::id_or_name).zip(0..).collect();
        self.people().filter_map(|person| indices.get(&*person.id).map(|&index| (person.id, index))).collect()
    }

    /// Returns the column that contains the most names from the download. Contents are searched because the title may
    /// be in any language.
    fn column_of_names(&self, students: &[Student]) -> Option<usize> {
        let keys: HashSet<String> = students.iter().flat_map(keys_of).filter(|key| !key.is_empty()).collect();
        let mut found: HashSet<(usize, &String)> = HashSet::new();
        for Person { row, .. } in self.people() {
            let cells = row.cells().enumerate().skip(1).filter(|(_, cell)| !cell.is_empty());
            found.extend(cells.filter_map(|(column, cell)| Some((column, keys.get(&name_key(&cell))?))));
        }
        let mut counts: HashMap<usize, usize> = HashMap::new();
        found.iter().for_each(|(column, _)| *counts.entry(*column).or_default() += 1);
        let group = self.table.column("Group");
        let best = counts
            .into_iter()
            .max_by_key(|&(column, count)| (count, Some(column) == group, usize::MAX - column));
        best.map(|(column, _)| column).or(self.table.column("Full name"))
    }

    /// Whether `column` holds the names of groups. A worksheet has people's names in its second column, and groups
    /// further right.
    fn has_groups_in(&self, column: usize) -> bool {
        self.table.column("Group") == Some(column) || column != self.table.column("Full name").unwrap_or(1)
    }

    /// Matches rows to groups by name, because the worksheet lacks the group ids that the download uses.
    fn owners_by_group(&self, groups: &[Student], column: usize) -> Result<Owners> {
        let mut indices: HashMap<String, usize> = HashMap::new();
        for (index, group) in groups.iter().enumerate() {
            if let Some(other) = indices.insert(name_key(&group.name), index) {
                invalid!(
                    "{} cannot tell the groups {} and {} apart; rename one in Moodle, and download both files again",
                    self.path().display(),
                    groups[other].name_and_id(),
                    group.name_and_id()
                );
            }
        }
        let owner = |person: Person| Some((person.id, *indices.get(&name_key(&person.row.cell(column)))?));
        Ok(self.people().filter_map(owner).collect())
    }

    /// Fails if the worksheet and the download disagree about who has which id. Moodle renumbers participants for
    /// each assignment, so matching another assignment's worksheet by id would swap grades.
    fn refuse_mismatched_names(&self, students: &[Student], owners: &Owners, column: usize) -> Result<()> {
        let unlisted = students.iter().filter(|student| !owners.contains_key(&student.id));
        let unlisted: HashMap<String, &Student> =
            unlisted.map(|student| (name_key(&student.name), student)).collect();
        for Person { id, row, .. } in self.people() {
            let (name, key) = (row.cell(column), name_key(&row.cell(column)));
            // Under blind marking the download says `Participant` for everyone.
            let blind = name_key(row.cell(0).trim_end_matches(&*id));
            let mismatch = match owners.get(&id).map(|&index| &students[index]) {
                Some(owner) => {
                    Some(owner).filter(|owner| keys_of(owner).all(|own| own != key && own != blind))
                }
                None => unlisted.get(&key).copied(),
            };
            if let Some(student) = mismatch {
                invalid!(
                    "{} has {name} ({id}), and the download {}. Moodle numbers people anew for each assignment, so \
                     download the worksheet of this one",
                    self.path().display(),
                    student.name_and_id()
                );
            }
        }
        Ok(())
    }
}
