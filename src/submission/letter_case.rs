//! Finds the file that a path names on Windows or a Mac, where letter case does not matter.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::util::problem::Problem;

/// A path that leads nowhere, but to a file if letter case is ignored.
#[derive(Debug)]
pub struct Slip {
    pub file: PathBuf,
    written: PathBuf,
    /// The `written` path in the right case.
    real: PathBuf,
    /// What the code leaves off the path, as `import helper` does `.py`.
    pub unwritten_ending: &'static str,
}

impl Slip {
    pub fn find(folder: &Path, written: &Path) -> Option<Self> {
        let mut real = PathBuf::new();
        for part in written.components() {
            let holder = folder.join(&real);
            if holder.join(part).exists() {
                real.push(part);
                continue;
            }
            let Component::Normal(name) = part else { return None };
            let lower_case = name.to_string_lossy().to_lowercase();
            let names = fs::read_dir(holder).ok()?.flatten().map(|entry| entry.file_name());
            real.push(names.filter(|name| name.to_string_lossy().to_lowercase() == lower_case).min()?);
        }
        let file = folder.join(&real);
        if real == written || !file.exists() {
            return None;
        }
        // The start of an absolute path is the keeper's doing, and differs from run to run.
        let same = written.iter().zip(&real).take_while(|(one, other)| one == other).count();
        let shown = |path: &Path| path.iter().skip(if written.is_absolute() { same } else { 0 }).collect();
        Some(Self { file, written: shown(written), real: shown(&real), unwritten_ending: "" })
    }

    /// For a failure that is known to be about this path.
    pub fn as_cause(&self) -> Problem {
        let [written, real] = [&self.written, &self.real].map(|path| path.display());
        let in_code = |path: &Path| path.to_string_lossy().trim_end_matches(self.unwritten_ending).to_owned();
        let [wrong, right] = [&self.written, &self.real].map(|path| in_code(path));
        Problem::default()
            .because(format!(
                "it asks for {written}, but the file is called {real}, and letter case matters here"
            ))
            .author_can(format!("write {right} in place of {wrong}, or rename the file"))
    }

    /// For a failure that may be about something else. The path stands in this `source`.
    pub fn as_suspicion(&self, source: &str) -> Problem {
        let [written, real] = [&self.written, &self.real].map(|path| path.display());
        Problem::default()
            .with_evidence([format!(
                "{source} names {written}, but the file is called {real}, and letter case matters here"
            )])
            .author_can(format!("if it reads that file, write {real} in place of {written}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_a_path_that_is_missing_for_its_case_is_a_slip(written in "[dD][éÉ]?/[wWx]\\.[tT]") {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("Dé/w.t");
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            let is_slip = written.to_lowercase() == "dé/w.t" && !folder.path().join(&written).exists();
            let found = Slip::find(folder.path(), written.as_ref());
            prop_assert_eq!(found.map(|slip| slip.file), is_slip.then_some(file));
        }
    }
}
