//! Finds the students in a download from Canvas or Moodle, or in a plain folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::plan::{MAX_BOTS, MAX_NAME};
use crate::submission::{HandedIn, is_archive, is_litter, name_of, spec, unpacked_class};
use crate::util::cancel::Cancel;
use crate::util::error::{Attempt, Result, invalid};
use crate::util::files::{self, resolve};

/// Where a submission comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    Canvas,
    Moodle,
    Plain,
}

/// Someone who has handed something in.
pub struct Student {
    pub name: String,
    /// Empty in a plain folder.
    pub id: String,
    pub is_late: bool,
    /// The id, or else the name, as the start of a file's name. No classmate has the same.
    pub key: String,
    /// The name, with the key if a classmate has the same.
    pub label: String,
    pub(super) system: System,
    pub(super) files: HandedIn,
}

/// What the name of one entry of a download says.
#[derive(Debug, PartialEq)]
struct Entry {
    system: System,
    name: String,
    id: String,
    is_late: bool,
    /// The name that the student gave the file. Absent for text that was typed into a form.
    file: Option<String>,
    /// Of the files with one name, the highest counts.
    version: u128,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Entry {
    fn of(path: &Path) -> Option<Self> {
        let name = name_of(path);
        Self::of_moodle(&name).or_else(|| Self::of_canvas(&name).filter(|_| !path.is_dir()))
    }

    /// `NAME_ID_assignsubmission_file`, and then perhaps `_` or `_FILE`.
    fn of_moodle(entry: &str) -> Option<Self> {
        let (student, rest) = entry.split_once("_assignsubmission_")?;
        let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        let file = (plugin == "file").then(|| file.into());
        Some(Self {
            system: System::Moodle,
            name: name.into(),
            id: id.into(),
            is_late: false,
            file,
            version: 0,
        })
    }

    /// `NAME_[LATE_]USERID_FILEID_FILE`, or `[LATE_]anon_USERID_FILEID_FILE`.
    fn of_canvas(entry: &str) -> Option<Self> {
        let words: Vec<&str> = entry.split('_').collect();
        let is_id = |at: &usize| match words[*at..] {
            [id, "text.html" | "link.html"] => is_number(id),
            [id, version, _, ..] => is_number(id) && is_number(version),
            _ => false,
        };
        let at = (1..words.len()).find(is_id)?;
        let mut name = words[..at].to_vec();
        let is_late = name.len() > 1 && (name[0] == "LATE" || name[at - 1].eq_ignore_ascii_case("late"));
        if is_late {
            name.remove(if name[0] == "LATE" { 0 } else { at - 1 });
        }
        Some(Self {
            system: System::Canvas,
            name: name.join("_"),
            id: words[at].into(),
            is_late,
            file: (words.len() > at + 2).then(|| without_resubmission_number(&words[at + 2..].join("_"))),
            version: words[at + 1].parse().unwrap_or(0),
        })
    }
}

/// `bot.py` for `bot-2.py`, and `bot.tar.gz` for `bot.tar-1.gz`.
fn without_resubmission_number(file: &str) -> String {
    let bare = |mut part: &'_ str| {
        while let Some((start, number)) = part.rsplit_once('-')
            && !start.is_empty()
            && is_number(number)
            && number.len() <= 3
        {
            part = start;
        }
        part.to_owned()
    };
    file.split('.').map(bare).collect::<Vec<_>>().join(".")
}

/// In the order of their names. The paths that are `left_out` are the teacher's own.
pub fn students_in(download: &Path, left_out: &[PathBuf], cancel: &Cancel) -> Result<Vec<Student>> {
    let is_packed = download.metadata().at("read", download)?.is_file();
    if is_packed && !is_archive(download) {
        invalid!(
            "{} is neither a folder nor a zip; name the download that holds all submissions",
            download.display()
        );
    }
    let folder = if is_packed { unpacked_class(download, cancel)? } else { download.into() };
    let mut paths = entries_of(&folder, left_out)?;
    if let [only] = &paths[..]
        && only.is_dir()
        && Entry::of(only).is_none()
    {
        let inner = entries_of(only, left_out)?;
        let is_zipped_folder = is_packed && download.file_stem() == only.file_name();
        let is_students = |path: &PathBuf| path.is_dir() || is_archive(path);
        let is_zipped_class = is_packed && inner.len() > 1 && inner.iter().all(is_students);
        if is_zipped_folder || is_zipped_class || inner.iter().any(|path| Entry::of(path).is_some()) {
            paths = inner;
        }
    }

    let mut by_student: BTreeMap<(System, String), Vec<(Entry, PathBuf)>> = BTreeMap::new();
    let mut plain = Vec::new();
    for path in paths {
        match Entry::of(&path) {
            Some(entry) => {
                by_student.entry((entry.system, entry.id.clone())).or_default().push((entry, path))
            }
            None => plain.push(OsString::from(path)),
        }
    }
    match by_student.len() + plain.len() {
        0 => invalid!(
            "{} has no submissions; it needs a file or a folder for each student",
            download.display()
        ),
        count @ ..=MAX_BOTS => {
            let mut students = Vec::with_capacity(count);
            students.extend(by_student.into_values().map(Student::of_entries));
            students.extend(
                spec::parse_all(&plain)?
                    .into_iter()
                    .zip(&plain)
                    .map(|(bot, path)| Student::of_path(bot.name, path.as_ref())),
            );
            Ok(told_apart(students))
        }
        count => invalid!("a class has at most {MAX_BOTS} students, not {count}; grade it in groups"),
    }
}

fn entries_of(folder: &Path, left_out: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.at("read", folder)?;
    paths.retain(|path| !is_litter(path) && !left_out.contains(&resolve(path)));
    paths.sort();
    Ok(paths)
}

impl Student {
    fn new(system: System, name: &str, id: &str) -> Self {
        Self {
            name: name.into(),
            id: id.into(),
            is_late: false,
            key: String::new(),
            label: String::new(),
            system,
            files: HandedIn::default(),
        }
    }

    /// For a message.
    pub fn name_and_id(&self) -> String {
        if self.id.is_empty() { self.name.clone() } else { format!("{} ({})", self.name, self.id) }
    }

    fn of_path(name: String, path: &Path) -> Self {
        let mut student = Self::new(System::Plain, &name, "");
        student.files.add(path, &name_of(path));
        student
    }

    fn of_entries(mut entries: Vec<(Entry, PathBuf)>) -> Self {
        entries.sort_by_key(|(entry, _)| std::cmp::Reverse(entry.version));
        let (latest, _) = &entries[0];
        let mut student = Self::new(latest.system, &latest.name, &latest.id);
        let mut names = Vec::new();
        for (entry, path) in &entries {
            let Some(file) = &entry.file else { continue };
            if path.is_dir() || !names.contains(&file) {
                let is_nameless = Path::new(file).file_name().is_none_or(|name| name != file.as_str());
                student.files.add(path, if is_nameless { "bot" } else { file });
                student.is_late |= entry.is_late;
                names.push(file);
            }
        }
        student.is_late |= latest.is_late;
        student
    }
}

/// Sorts them, and gives each a key and a label.
fn told_apart(mut students: Vec<Student>) -> Vec<Student> {
    students
        .sort_by_cached_key(|student| (student.name.to_lowercase(), student.id.len(), student.id.clone()));
    let ids: Vec<String> = students
        .iter()
        .map(|student| if student.id.is_empty() { &student.name } else { &student.id }.clone())
        .collect();
    let short = |student: &Student| student.name.chars().take(MAX_NAME / 2).collect::<String>();
    let names: Vec<String> = students.iter().map(short).collect();
    for ((student, key), name) in students.iter_mut().zip(files::stems_for(&ids)).zip(&names) {
        let has_namesake = names.iter().filter(|other| *other == name).count() > 1;
        student.label = if has_namesake {
            format!("{name} ({})", key.chars().take(MAX_NAME / 4).collect::<String>())
        } else {
            name.clone()
        };
        student.key = key;
    }
    students
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(entry: &str) -> Option<String> {
        let Entry { name, id, is_late, file, version, .. } = Entry::of(Path::new(entry))?;
        Some(format!("{name}|{id}|{is_late}|{}|{version}", file.unwrap_or("-".into())))
    }

    #[test]
    fn each_systems_names_are_read() {
        for (entry, meaning) in [
            ("doejo_12_900_my_bot-2.py", "doejo|12|false|my_bot.py|900"),
            ("doejo_LATE_12_901_bot.tar-1.gz", "doejo|12|true|bot.tar.gz|901"),
            ("de_la_cruz_late_7_8_1_2_x-2026.c", "de_la_cruz|7|true|1_2_x-2026.c|8"),
            ("LATE_anon_5_6_Makefile-1-1", "anon|5|true|Makefile|6"),
            ("doejo_12_text.html", "doejo|12|false|-|0"),
            ("Jo van_Doe_201_assignsubmission_file", "Jo van_Doe|201|false||0"),
            ("Jo Doe_201_assignsubmission_file_", "Jo Doe|201|false||0"),
            ("Jo Doe_201_assignsubmission_file_1_2_bot-1.py", "Jo Doe|201|false|1_2_bot-1.py|0"),
            ("Jo Doe_201_assignsubmission_onlinetext_", "Jo Doe|201|false|-|0"),
        ] {
            assert_eq!(read(entry).as_deref(), Some(meaning));
        }
        assert_eq!(["team_1.py", "team_1_2.py", "1_2_3.py"].map(read), [None, None, None]);
    }
}
