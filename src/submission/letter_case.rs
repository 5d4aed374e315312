//! Detects a path in the wrong letter case, which works on Windows and macOS but not on Linux.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::util::problem::Problem;

/// A path that does not exist as written, but does exist if letter case is ignored.
#[derive(Debug)]
pub struct CaseMismatch {
    /// The file that the author meant.
    pub file: PathBuf,
    /// The path as the author wrote it.
    written: PathBuf,
    /// The `written` path in the right case.
    real: PathBuf,
    /// The ending that the code leaves off the path, such as `.py` for `import helper`.
    pub implied_ending: &'static str,
}

impl CaseMismatch {
    /// Looks up `written` from `folder`, ignoring letter case. Returns `None` if the path is right or nothing matches.
    pub fn find(folder: &Path, written: &Path) -> Option<Self> {
        let mut real = PathBuf::new();
        for part in written.components() {
            let parent = folder.join(&real);
            if parent.join(part).exists() {
                real.push(part);
                continue;
            }
            let Component::Normal(name) = part else { return None };
            let lower_case = name.to_string_lossy().to_lowercase();
            let names = fs::read_dir(parent).ok()?.flatten().map(|entry| entry.file_name());
            real.push(names.filter(|name| name.to_string_lossy().to_lowercase() == lower_case).min()?);
        }
        let file = folder.join(&real);
        if real == written || !file.exists() {
            return None;
        }
        // The keeper chose the start of an absolute path, which differs from run to run, so it is not shown.
        let common_parts = written.iter().zip(&real).take_while(|(one, other)| one == other).count();
        let shown =
            |path: &Path| path.iter().skip(if written.is_absolute() { common_parts } else { 0 }).collect();
        Some(Self { file, written: shown(written), real: shown(&real), implied_ending: "" })
    }

    /// Describes the mismatch as the cause of a failure that is known to be about this path.
    pub fn as_cause(&self) -> Problem {
        let [written, real] = [&self.written, &self.real].map(|path| path.display());
        let in_code = |path: &Path| path.to_string_lossy().trim_end_matches(self.implied_ending).to_owned();
        let [wrong, right] = [&self.written, &self.real].map(|path| in_code(path));
        Problem::default()
            .because(format!(
                "it asks for {written}, but the file is called {real}, and letter case matters here"
            ))
            .author_can(format!("write {right} in place of {wrong}, or rename the file"))
    }

    /// Describes the mismatch as a possible cause of a failure. `source` names the file that contains the path.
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
        fn only_a_path_that_is_missing_for_its_case_is_a_mismatch(written in "[dD][éÉ]?/[wWx]\\.[tT]") {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("Dé/w.t");
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            let is_mismatch = written.to_lowercase() == "dé/w.t" && !folder.path().join(&written).exists();
            let found = CaseMismatch::find(folder.path(), written.as_ref());
            prop_assert_eq!(found.map(|mismatch| mismatch.file), is_mismatch.then_some(file));
        }
    }
}
