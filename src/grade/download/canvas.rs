//! Parses the names that Canvas gives to files: `NAME_[LATE_]USERID_FILEID_FILE`, or `[LATE_]anon_ID_FILEID_FILE`.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::entry::{Entry, is_number};
use super::submitted_files::SubmittedFiles;
use crate::submission::listing::{is_document, name_of};
use crate::util::sort::Arrange;

/// The name of every student under anonymous grading.
pub const ANONYMOUS: &str = "anon";
const ANONYMOUS_ID_LENGTH: usize = 5;
/// What stands in place of `FILEID_FILE` for text or a link that was typed into the form.
const TYPED: [&str; 2] = ["text.html", "link.html"];
/// The most digits in a number that ends a name, as in the group name `team_1`.
const MAX_NUMBER_IN_NAME: usize = 3;

/// Returns each way to parse an entry's name, or nothing if the name is not from Canvas. For example,
/// `team_1_11_901_bot.py` could be from `team` with id 1, or from `team_1` with id 11.
pub fn interpretations(path: &Path) -> Vec<Entry> {
    let entry = name_of(path);
    let words: Vec<&str> = entry.split('_').collect();
    let anonymous_id = match words[..] {
        [ANONYMOUS, id, ..] | ["LATE", ANONYMOUS, id, ..]
            if id.len() == ANONYMOUS_ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) =>
        {
            Some(if words[0] == ANONYMOUS { 1 } else { 2 })
        }
        _ => None,
    };
    if let Some(interpretation) = anonymous_id.and_then(|at| with_id_at(at, &words, path)) {
        return vec![interpretation];
    }
    let numbered = |at: usize| with_id_at(at, &words, path).filter(|_| is_number(words[at]));
    let Some((at, first)) = (1..words.len()).find_map(|at| Some((at, numbered(at)?))) else {
        return Vec::new();
    };
    let may_end_the_name = !first.is_late && words[at].len() <= MAX_NUMBER_IN_NAME;
    [first].into_iter().chain(numbered(at + 1).filter(|_| may_end_the_name)).collect()
}

/// Parses an entry's name on the assumption that `words[at]` is the user's id.
fn with_id_at(at: usize, words: &[&str], path: &Path) -> Option<Entry> {
    let (file_id, file) = match words.get(at + 1..)? {
        [typed] if TYPED.contains(typed) => (0, None),
        [file_id, file @ ..] if is_number(file_id) && !file.is_empty() => {
            (file_id.parse().ok()?, Some(file.join("_")))
        }
        _ => return None,
    };
    let (name, is_late) = match &words[..at] {
        ["LATE", name @ ..] if !name.is_empty() => (name, true),
        [name @ .., last] if !name.is_empty() && last.eq_ignore_ascii_case("late") => (name, true),
        name => (name, false),
    };
    Some(Entry { path: path.into(), name: name.join("_"), id: words[at].into(), is_late, file, file_id })
}

/// Chooses one interpretation for each entry. An interpretation is preferred if it names a student who is known from
/// another entry or from the roster. Failing that, the FILEID closest to those of the other entries wins, since all
/// were uploaded within the same few days.
pub fn choose_interpretations(entries: Vec<Vec<Entry>>, ids_on_roster: &HashSet<String>) -> Vec<Entry> {
    let certain: Vec<&Entry> =
        entries.iter().filter(|interpretations| interpretations.len() == 1).flatten().collect();
    let known: HashSet<(&str, &str)> = certain.iter().map(|entry| (&*entry.name, &*entry.id)).collect();
    let usual_file_id = certain.iter().map(|entry| entry.file_id).max().filter(|&id| id > 0);
    let likelihood = |entry: &&Entry| {
        let distance = usual_file_id.map(|usual| usual.max(entry.file_id) / usual.min(entry.file_id).max(1));
        let is_known = known.contains(&(&*entry.name, &*entry.id));
        (is_known, ids_on_roster.contains(&entry.id), entry.file.is_none(), Reverse(distance), entry.file_id)
    };
    entries
        .iter()
        .filter_map(|interpretations| interpretations.iter().max_by_key(likelihood))
        .cloned()
        .collect()
}

/// Strips a resubmission's suffix, so that `bot-2.py` becomes `bot.py`. Returns `None` if there is no suffix.
///
/// Canvas numbers resubmissions up to 7, and uses a UUID after that. The suffix goes before the first extension
/// (`bot-1.tar.gz`), or in older versions of Canvas before the last (`bot.tar-1.gz`).
fn without_suffix(file: &str) -> Option<String> {
    let is_suffix = |text: &str| {
        let is_uuid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        is_uuid || matches!(text.as_bytes(), [b'1'..=b'7'])
    };
    file.match_indices('-').find_map(|(at, _)| {
        let after = &file[at + 1..];
        let (suffix, extensions) = after.split_at(after.find('.').unwrap_or(after.len()));
        let is_extension =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_at_end = extensions.split('.').skip(1).all(is_extension);
        (is_suffix(suffix) && is_at_end && at > 0).then(|| format!("{}{extensions}", &file[..at]))
    })
}

/// Returns one student's files, and whether they were late. Each upload is added both under its own name and without
/// its resubmission suffix. When several uploads want the same name, the latest gets it.
pub fn submitted_files(mut entries: Vec<Entry>) -> (SubmittedFiles, bool) {
    entries.arrange_by_key(|entry| Reverse(entry.file_id));
    let mut files = SubmittedFiles::default();
    let mut uploads_by_name: HashMap<String, &Option<String>> = HashMap::new();
    let mut in_use = Vec::new();
    for entry in &entries {
        for name in std::iter::successors(entry.file.clone(), |name| without_suffix(name)) {
            if let Some(Some(later)) = uploads_by_name.get(&name) {
                files.resubmissions.extend((*later != name).then(|| format!("{name} is the upload {later}")));
                continue;
            }
            uploads_by_name.insert(name.clone(), &entry.file);
            files.add(&entry.path, &name);
            if without_suffix(&name).is_some() {
                files.set_aside.push(name);
            } else if !is_document(&entry.path) && !name.to_lowercase().starts_with("readme") {
                in_use.push(entry);
            }
        }
    }
    files.resubmissions.sort();
    files.resubmissions.dedup();
    // A report that comes late does not make the bot late.
    let deciding = if in_use.is_empty() { Vec::from_iter(&entries) } else { in_use };
    (files, deciding.iter().any(|entry| entry.is_late))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(entries: &[&str]) -> Vec<String> {
        let all = entries.iter().map(|entry| interpretations(Path::new(entry))).collect();
        let meaning = |Entry { name, id, is_late, file, .. }| {
            format!("{name}|{id}|{is_late}|{}", file.unwrap_or("-".into()))
        };
        choose_interpretations(all, &HashSet::new()).into_iter().map(meaning).collect()
    }

    #[test]
    fn names_are_read() {
        for (entry, meaning) in [
            ("doejo_12_900_my_bot-2.py", "doejo|12|false|my_bot-2.py"),
            ("de_la_cruz_late_7_8_1_2_x.c", "de_la_cruz|7|true|1_2_x.c"),
            ("LATE_anon_Zp4mB_6_Makefile", "anon|Zp4mB|true|Makefile"),
            ("anon_LATE_5_6_bot.py", "anon|5|true|bot.py"),
            ("doejo_12_text.html", "doejo|12|false|-"),
            ("team_1_11_901_bot.py", "team_1|11|false|bot.py"),
            ("team_1_LATE_11_901_bot.py", "team_1|11|true|bot.py"),
            ("team_1_11_link.html", "team_1|11|false|-"),
            ("ann_11_901_2_bot.py", "ann|11|false|2_bot.py"),
        ] {
            assert_eq!(read(&[entry]), [meaning]);
        }
        assert_eq!(read(&["team_1.py", "team_1_2.py", "1_2_3.py"]), [""; 0]);
        assert_eq!(read(&["ann_11_901_2026_bot.py", "bob_12_902_bot.py"])[0], "ann|11|false|2026_bot.py");
    }

    #[test]
    fn only_a_resubmissions_suffix_is_taken_off() {
        for (file, bare) in [
            ("bot-7.py", Some("bot.py")),
            ("bot-0b9d3c1e-5f6a-4c2b-8d7e-123456789012.py", Some("bot.py")),
            ("bot-1.tar.gz", Some("bot.tar.gz")),
            ("bot.tar-1.gz", Some("bot.tar.gz")),
            ("Makefile-1-2", Some("Makefile-1")),
            ("words-10.txt", None),
            ("-1.py", None),
        ] {
            assert_eq!(without_suffix(file).as_deref(), bare);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_canvas_writes_is_read_back(
            name in "[a-z]{1,5}x(_[1-9])?",
            is_late: bool,
            id in 10..9999u32,
            file_id in 50_000..60_000u32,
            file in "([0-9]{1,3}_){0,2}[a-zé_-]{1,6}\\.py",
        ) {
            let entry = format!("{name}{}_{id}_{file_id}_{file}", if is_late { "_LATE" } else { "" });
            let meaning = format!("{name}|{id}|{is_late}|{file}");
            prop_assert_eq!(&read(&[&entry, "bo_1_55000_bot.py"])[0], &meaning);
        }
    }
}
