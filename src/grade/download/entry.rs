//! An entry is a file or folder at the top of a download. Its name says who submitted it.

use std::path::{Path, PathBuf};

use crate::submission::listing::name_of;

/// Where a download comes from: the value of `--from`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum System {
    Canvas,
    Moodle,
    #[default]
    Plain,
}

/// One interpretation of an entry's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// The name that the student gave the file. Empty for Moodle's folder of files, and `None` for text that was
    /// typed into a form.
    pub file: Option<String>,
    /// Canvas's id for the upload. A later upload has a higher id.
    pub file_id: u128,
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Entry {
    /// Parses a Moodle entry: `NAME_ID_assignsubmission_file`, optionally followed by `_` or `_FILE`. In a group
    /// assignment, the students who are in no group share an entry that has no ID.
    pub fn of_moodle(path: &Path) -> Option<Self> {
        let entry = name_of(path);
        let (student, rest) = entry.split_once("_assignsubmission_")?;
        let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((student, ""));
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        let file = (plugin == "file").then(|| file.into());
        Some(Self { path: path.into(), name: name.into(), id: id.into(), file, ..Self::default() })
    }

    /// Returns the id, or the name if there is no id. All entries of one student have the same owner.
    pub fn owner(&self) -> &str {
        if self.id.is_empty() { &self.name } else { &self.id }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodles_names_are_read() {
        for (entry, meaning) in [
            ("Jo van_Doe_201_assignsubmission_file", "Jo van_Doe|201|"),
            ("Jo Doe_201_assignsubmission_file_", "Jo Doe|201|"),
            ("Jo Doe_201_assignsubmission_file_1_2_bot-1.py", "Jo Doe|201|1_2_bot-1.py"),
            ("Jo Doe_201_assignsubmission_onlinetext_", "Jo Doe|201|-"),
            ("Default group_assignsubmission_file", "Default group||"),
        ] {
            let Entry { name, id, file, .. } = Entry::of_moodle(Path::new(entry)).unwrap();
            assert_eq!(format!("{name}|{id}|{}", file.unwrap_or("-".into())), meaning);
        }
    }
}
