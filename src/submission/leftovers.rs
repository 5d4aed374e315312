//! Finds what else in a folder its author may have meant to play, so that no version is picked in silence.

use std::path::{Path, PathBuf};

use super::archive::is_archive;
use super::choose::Chosen;
use super::listing::{extension_of, is_side_file, name_of, relative, stem_of};
use super::{foreign, mend, source};
use crate::util::text;

/// `None` if there is no doubt about the choice.
pub fn warning(chosen: &Chosen, folder: &Path, files: &[PathBuf]) -> Option<Vec<String>> {
    let playing = folder.join(&chosen.label);
    if !playing.is_file() {
        return None;
    }
    let played_text = source::text_of(&playing);
    let may_be_meant = |file: &&PathBuf| {
        let is_code = mend::language_of(file).is_some() || foreign::is_source(file);
        // A bot that leaves the protocol to another file is not that file's rival.
        let is_second_bot = || {
            source::speaks_the_protocol(&played_text) && source::speaks_the_protocol(&source::text_of(file))
        };
        let starts_it_otherwise =
            || stem_of(file) == "run" && extension_of(file) == "sh" && !only_runs(file, &name_of(&playing));
        let is_new_upload = is_archive(file) && file.parent() == Some(folder);
        !played_text.contains(&name_of(file))
            && (is_new_upload || is_code && (is_second_bot() || starts_it_otherwise()))
    };
    let is_untried = |file: &&PathBuf| {
        let label = relative(file, folder);
        **file != playing && !is_side_file(label) && !chosen.failed.iter().any(|failed| failed == label)
    };
    // What the folder's own `run` script starts is no rival of it.
    let has_rivals = name_of(&playing) != "run";
    let others: Vec<&PathBuf> = files.iter().filter(is_untried).filter(may_be_meant).collect();
    (has_rivals && !others.is_empty()).then(|| {
        let names = text::few(others.iter().map(|file| relative(file, folder).display()));
        vec![
            format!("{} plays, and not {names}", chosen.label.display()),
            "fix: if that is wrong, take the old version out, or add a bot.toml that says what to run".into(),
        ]
    })
}

/// Whether a script's last word is this file, as in `python3 bot.py`.
fn only_runs(script: &Path, file_name: &str) -> bool {
    let text = source::text_of(script);
    text.split_whitespace().rfind(|word| !word.contains("$@")).is_some_and(|word| word.contains(file_name))
}
