//! The folder of results: where each file goes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::process::os;
use crate::seed::Seed;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::files::{self, Replacement, resolve};
use crate::util::locks::lock_file;

pub const SEED: &str = "seed";
pub const GRADES: &str = "grades.csv";
pub const UPLOAD: &str = "upload.csv";
pub const PUBLIC_PAGE: &str = "public/index.html";
const STUDENTS: &str = "students";
pub const STATE: &str = ".state";
const PUBLIC: &str = "public";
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

    pub(super) fn has_grading(&self) -> bool {
        self.path(PLAYED).is_dir()
    }

    /// Whether a path is that of its seed, one of its sheets or pages, or a file of its state.
    pub(super) fn reserves(&self, path: &Path) -> bool {
        [SEED, GRADES, UPLOAD, PUBLIC_PAGE, STUDENTS, STATE]
            .iter()
            .any(|name| path.starts_with(self.path(name)))
    }

    pub(super) fn state(&self, name: &str) -> PathBuf {
        self.path(STATE).join(name)
    }

    /// One of the files that are kept of a run.
    pub(super) fn played(&self, digest: &str, extension: &str) -> PathBuf {
        self.path(PLAYED).join(format!("{digest}.{extension}"))
    }

    pub(super) fn kept_seed(&self) -> Result<Option<Seed>> {
        let path = self.path(SEED);
        if path.exists() { Seed::read(&path) } else { Ok(None) }
    }

    /// The seed that is `given`, or else the one that is kept here, or else a new one.
    pub fn seed(&self, given: Option<Seed>) -> Result<Seed> {
        match (given, self.kept_seed()?) {
            (Some(given), Some(kept)) if given.as_str().trim() != kept.as_str() => invalid!(
                "{} keeps another seed than the one given, and its grades rest on that. Give no seed, or another \
                 --out; or delete that file, and everyone plays again",
                self.path(SEED).display()
            ),
            (given, kept) => Ok(given.or(kept).unwrap_or_else(Seed::random)),
        }
    }

    pub(super) fn keep_seed(&self, seed: &Seed) -> Result<()> {
        let path = self.path(SEED);
        if self.kept_seed()?.is_none() {
            return replace_privately(&path, format!("{seed}\n").as_bytes());
        }
        os::make_private(&path).at("protect", &path)
    }

    pub(super) fn refuse_holding(&self, download: &Path) -> Result<()> {
        let download = resolve(download);
        let is_in = |part: &&str| download.starts_with(resolve(&self.path(part)));
        if download == resolve(&self.0) || [STUDENTS, STATE, PUBLIC].iter().any(is_in) {
            invalid!(
                "the results in {} would be mixed with the submissions; choose another --out",
                self.0.display()
            );
        }
        Ok(())
    }

    /// No other keeper grades into it while the result lives.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.state("lock");
        fs::create_dir_all(self.path(STATE)).at("create the folder", &self.path(STATE))?;
        let lock = os::private_file().create(true).open(&path).at("write", &path)?;
        lock_file(&lock, &self.0)?;
        os::make_private(&path).at("protect", &path)?;
        Ok(lock)
    }

    /// Makes its folders, and removes what a killed grading has left in them.
    pub(super) fn prepare(&self) -> Result<()> {
        for part in [STUDENTS, STATE, PLAYED, PUBLIC] {
            let path = self.path(part);
            fs::create_dir_all(&path).at("create the folder", &path)?;
            files::remove_abandoned_drafts(&path);
            if part != PUBLIC {
                os::make_private(&path).at("protect", &path)?;
            }
        }
        files::remove_abandoned_drafts(&self.0);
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

/// Writes a whole file that only its owner can read.
pub fn replace_privately(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Replacement::with_options(path, os::private_file())?;
    file.write_all(bytes).at("write", path)?;
    file.commit().map(drop)
}
