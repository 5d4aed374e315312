//! The folder of results: where each file goes.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::seed::Seed;
use crate::util::error::{Attempt, Result, invalid};
use crate::util::files::{self, read_text, resolve};
use crate::util::locks::lock_file;

const MAX_SEED_FILE: u64 = 64 << 10;

pub const SEED: &str = "seed";
pub const GRADES: &str = "grades.csv";
pub const UPLOAD: &str = "upload.csv";
pub const PUBLIC_PAGE: &str = "public/index.html";
const STUDENTS: &str = "students";
const STATE: &str = ".state";
const PLAYED: &str = ".state/played";

/// `--out`, or `--previous`. Making one touches nothing.
#[derive(Clone)]
pub struct Folder(pub PathBuf);

/// A student's page or Gradescope file, from the folder.
pub fn of_student(key: &str, extension: &str) -> PathBuf {
    Path::new(STUDENTS).join(format!("{key}.{extension}"))
}

impl Folder {
    pub fn path(&self, output: impl AsRef<Path>) -> PathBuf {
        self.0.join(output)
    }

    pub(super) fn ledger(&self) -> PathBuf {
        self.path(STATE).join("class.json")
    }

    /// One of the files that are kept of a run.
    pub(super) fn played(&self, digest: &str, extension: &str) -> PathBuf {
        self.path(PLAYED).join(format!("{digest}.{extension}"))
    }

    /// The seed that is kept here, or else a new one.
    pub fn seed(&self) -> Result<Seed> {
        let path = self.path(SEED);
        let text = if path.exists() { read_text(&path, MAX_SEED_FILE)? } else { String::new() };
        Ok(if text.trim().is_empty() { Seed::random() } else { Seed::new(text.trim()) })
    }

    pub(super) fn refuse_holding(&self, download: &Path) -> Result<()> {
        let download = resolve(download);
        let is_in = |part: &&str| download.starts_with(resolve(&self.path(part)));
        if download == resolve(&self.0) || [STUDENTS, STATE, "public"].iter().any(is_in) {
            invalid!(
                "the results in {} would be mixed with the submissions; choose another --out",
                self.0.display()
            );
        }
        Ok(())
    }

    /// Makes its folders. No other keeper grades into it while the result lives.
    pub(super) fn open(&self) -> Result<File> {
        for part in [STUDENTS, PLAYED, "public"] {
            fs::create_dir_all(self.path(part)).at("create the folder", &self.path(part))?;
        }
        let path = self.path(STATE).join("lock");
        let lock = File::create(&path).at("write", &path)?;
        lock_file(&lock, &self.0)?;
        Ok(lock)
    }

    pub(super) fn write(
        &self,
        output: impl AsRef<Path>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        files::replace(&self.path(output), write)
    }

    pub(super) fn remove(&self, outputs: BTreeSet<&PathBuf>) -> Result<()> {
        let is_inside =
            |output: &&PathBuf| output.components().all(|part| matches!(part, Component::Normal(_)));
        for path in
            outputs.into_iter().filter(is_inside).map(|output| self.path(output)).filter(|path| path.exists())
        {
            fs::remove_file(&path).at("remove", &path)?;
        }
        Ok(())
    }

    /// Removes the runs that are no longer `in_use`. What cannot be removed does no harm.
    pub(super) fn drop_other_runs(&self, in_use: &HashSet<&str>) {
        for entry in fs::read_dir(self.path(PLAYED)).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !in_use.contains(name.to_string_lossy().split('.').next().unwrap_or_default()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
