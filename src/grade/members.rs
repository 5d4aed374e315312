//! Who is in the class: the download's students, and those of the roster whom the teacher has decided about.

use std::collections::{HashMap, HashSet};

use super::adjust::{Adjustment, Adjustments, Decision};
use super::attempt::{Attempt, Outcome};
use super::download::{Digests, Student, tell_apart};
use super::names::name_key;
use super::roster::{Owners, Person, Roster};
use crate::plan::MAX_BOTS;
use crate::util::error::{Result, invalid};
use crate::util::text::{excerpt, few};

/// A student, with all that decides their grade.
#[derive(Default)]
pub struct Member {
    pub student: Student,
    /// What names them, and nobody else, in `--adjust`.
    pub handle: String,
    pub(super) decision: Decision,
    /// The place in the class of the one whose result they get.
    pub partner: Option<usize>,
    pub(super) is_excused_on_roster: bool,
    /// Absent if there are no files, or none that can be read.
    pub(super) digests: Option<Digests>,
    /// Whether the files are others than at the last grading.
    pub(super) has_handed_in_again: bool,
    pub(super) alias: String,
    /// Which games they play, from 0.
    pub(super) batch: usize,
    /// The run of each stage, which may be their partner's. Empty if nobody has handed anything in for them.
    pub(super) attempts: Vec<Attempt>,
}

impl Member {
    /// Whether their own files play.
    pub fn plays(&self) -> bool {
        self.partner.is_none() && self.student.files.is_some()
    }

    pub fn has_chosen_entry(&self) -> bool {
        self.decision.entry.is_some()
    }

    /// For each name that several uploads could have had, the upload that has it.
    pub fn resubmissions(&self) -> &[String] {
        self.student.files.as_ref().map_or(&[], |files| &files.resubmissions)
    }

    /// Whether their total is known without any games.
    pub fn has_settled_total(&self) -> bool {
        self.decision.total.is_some() || self.is_excused_on_roster
    }

    /// How each stage went.
    pub(super) fn outcomes(&self) -> Result<Vec<Outcome>> {
        self.attempts.iter().map(Attempt::outcome).collect()
    }
}

/// The member at this place, then their partner, and so on to the one whose files play.
pub fn partners(members: &[Member], place: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(place), |&place| members[place].partner).take(members.len() + 1)
}

/// Whose files play for the member at this place: their own, unless they have a partner.
pub fn author_of(members: &[Member], place: usize) -> &Member {
    &members[partners(members, place).last().unwrap_or(place)]
}

/// The class, and whose grade goes in each row of the roster.
pub fn of_class(
    students: Vec<Student>,
    roster: Option<&Roster>,
    adjustments: &Adjustments,
) -> Result<(Vec<Member>, Owners)> {
    let owners = roster.map(|roster| roster.owners(&students)).transpose()?.unwrap_or_default();
    // A group may have the id of a person.
    let has_groups = owners.iter().any(|(id, &owner)| students[owner].id_or_name() != id);
    let members = students.into_iter().map(|student| Member { student, ..Member::default() }).collect();
    let mut class = Directory::new(members, owners, roster, adjustments);
    let mut lines_of_partners = Vec::new();
    for row in &adjustments.rows {
        let place = class.apply(row).map_err(|problem| adjustments.mistake(row.line, &problem))?;
        lines_of_partners.extend(row.decision.same_as.as_ref().map(|_| (place, row.line)));
    }
    let Directory { mut members, owners, .. } = class;
    if members.len() > MAX_BOTS {
        invalid!("a class has at most {MAX_BOTS} students, not {}; grade it in groups", members.len());
    }
    for (place, line) in lines_of_partners {
        let last = author_of(&members, place);
        if last.partner.is_some() {
            return Err(adjustments
                .mistake(line, "`same_as` goes in a circle; leave it empty for the one who handed in"));
        }
        if !last.plays() && last.decision.total.is_none() {
            let problem =
                format!("{} handed in nothing; name the partner who did", last.student.name_and_id());
            return Err(adjustments.mistake(line, &problem));
        }
    }
    tell_apart(&mut Vec::from_iter(members.iter_mut().map(|member| &mut member.student)));
    for Member { student, handle, .. } in &mut members {
        *handle = if has_groups { &student.name } else { student.id_or_name() }.into();
    }
    if let Some(roster) = roster {
        for person in roster.people() {
            let Some(member) = owners.get(&person.id).map(|&place| &mut members[place]) else { continue };
            member.is_excused_on_roster |= roster.is_excused(&person);
            member.student.is_late = member.student.is_late.or(roster.is_late(&person));
        }
    }
    Ok((members, owners))
}

/// Someone whom a row may name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Someone {
    /// With the place among the members.
    Member(usize),
    /// With the place among the roster's people who are named.
    OnRoster(usize),
}

/// Finds the people whom the teacher's decisions name.
struct Directory {
    members: Vec<Member>,
    owners: Owners,
    /// Those of the roster whose id or name is in some row.
    people: Vec<Person>,
    by_id: HashMap<String, Vec<Someone>>,
    by_name: HashMap<String, Vec<Someone>>,
    /// The place among the members of each of the `people` who has become one.
    added: HashMap<usize, usize>,
}

impl Directory {
    fn new(members: Vec<Member>, owners: Owners, roster: Option<&Roster>, adjustments: &Adjustments) -> Self {
        let named = || {
            adjustments.rows.iter().flat_map(|row| [&row.student].into_iter().chain(&row.decision.same_as))
        };
        let wanted: HashSet<String> = named().flat_map(|text| [text.clone(), name_key(text)]).collect();
        let mut seen = HashSet::new();
        let is_named = |person: &Person| {
            (wanted.contains(&person.id) || wanted.contains(&name_key(&person.name)))
                && seen.insert(person.id.clone())
        };
        let people = roster.filter(|_| !wanted.is_empty()).into_iter().flat_map(Roster::people);
        let people: Vec<Person> = people.filter(is_named).take(2 * MAX_BOTS).collect();

        let (mut by_id, mut by_name) = (HashMap::new(), HashMap::new());
        let mut list = |id: &str, name: &str, someone| {
            by_id.entry(id.into()).or_insert_with(Vec::new).push(someone);
            by_name.entry(name_key(name)).or_insert_with(Vec::new).push(someone);
        };
        for (place, Member { student, .. }) in members.iter().enumerate() {
            list(student.id_or_name(), &student.name, Someone::Member(place));
        }
        for (place, person) in people.iter().enumerate() {
            // One of a group is someone else than the group.
            let is_the_owner = |&&owner: &&usize| {
                members[owner].student.id_or_name() == person.id
                    && owners.values().filter(|&&other| other == owner).count() == 1
            };
            let owner = owners.get(&person.id).filter(is_the_owner);
            list(
                &person.id,
                &person.name,
                owner.map_or(Someone::OnRoster(place), |&owner| Someone::Member(owner)),
            );
        }
        Self { members, owners, people, by_id, by_name, added: HashMap::new() }
    }

    /// Returns the place of the member whom the row is about.
    fn apply(&mut self, Adjustment { student, decision, .. }: &Adjustment) -> Result<usize, String> {
        let place = self.find(student)?;
        let partner = decision.same_as.as_deref().map(|partner| self.find(partner)).transpose()?;
        let member = &mut self.members[place];
        let name = member.student.name_and_id();
        member
            .decision
            .merge(decision)
            .map_err(|title| format!("an earlier row has `{title}` for {name} too; keep one"))?;
        member.partner = partner.or(member.partner);
        if member.decision.entry.is_some() && !member.plays() {
            return Err(format!(
                "no files of {name} play; put the `entry` in a row for the student or group whose files do"
            ));
        }
        Ok(place)
    }

    /// By the id, or else by the name.
    fn find(&mut self, text: &str) -> Result<usize, String> {
        let key = name_key(text);
        let by_name = || self.by_name.get(&key).filter(|_| !key.is_empty());
        let mut found = self.by_id.get(text).or_else(by_name).cloned().unwrap_or_default();
        found.sort();
        found.dedup();
        match found[..] {
            [Someone::Member(place)] => Ok(place),
            [Someone::OnRoster(person)] => Ok(self.add(person)),
            [] => Err(format!(
                "nobody in the download or on the roster is \"{}\"; write the id or the name as grades.csv has it",
                excerpt(text)
            )),
            _ => {
                let names = few(found.iter().map(|someone| match *someone {
                    Someone::Member(place) => self.members[place].student.name_and_id(),
                    Someone::OnRoster(person) => {
                        format!("{} ({})", self.people[person].name, self.people[person].id)
                    }
                }));
                Err(format!(
                    "\"{}\" could be {names}; write the id or the name that only one has",
                    excerpt(text)
                ))
            }
        }
    }

    /// Makes a member of someone on the roster. One of a group starts with the group's result.
    fn add(&mut self, person: usize) -> usize {
        *self.added.entry(person).or_insert_with(|| {
            let Person { id, name, .. } = &self.people[person];
            let partner = self.owners.insert(id.clone(), self.members.len());
            let student = Student {
                name: name.clone(),
                id: id.clone(),
                system: self.members[0].student.system,
                ..Student::default()
            };
            self.members.push(Member { student, partner, ..Member::default() });
            self.members.len() - 1
        })
    }
}
