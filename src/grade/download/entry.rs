//! What the name of one file or folder in a download says.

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

/// One way to read an entry's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// The name that the student gave the file; empty for Moodle's folder of files. Absent for text that was typed
    /// into a form.
    pub file: Option<String>,
    /// Canvas counts these up over all uploads.
    pub file_id: u128,
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Entry {
    /// `NAME_ID_assignsubmission_file`, and then perhaps `_` or `_FILE`. Those who are in no group of a group
    /// assignment share an entry with no ID.
    pub fn of_moodle(path: &Path) -> Option<Self> {
        let entry = name_of(path);
        let (student, rest) = entry.split_once("_assignsubmission_")?;
        let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((student, ""));
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        let file = (plugin == "file").then(|| file.into());
        Some(Self { path: path.into(), name: name.into(), id: id.into(), file, ..Self::default() })
    }

    /// The same for all entries of one student.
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
