//! Writes a grading's output files. A file is replaced or removed only if a grading wrote it and nobody has edited it
//! since.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::folder::{Folder, PUBLIC_PAGE};
use crate::process::os;
use crate::submission::cache::Key;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::files::{Replacement, write_json_line};
use crate::util::text::few;

/// The journal's file name. Each output is logged there before it is moved into place, so that the next grading
/// recognizes the outputs of a grading that was killed.
const JOURNAL: &str = "written";

/// Maps each output's path, relative to the results folder, to the digest of its contents.
pub type Versions = BTreeMap<PathBuf, String>;

/// Writes the outputs of one grading, and tracks those of earlier gradings.
pub struct Outputs<'a> {
    folder: &'a Folder,
    /// The path and digest of every file that a grading has written and that may still exist.
    known: HashSet<(PathBuf, String)>,
    /// The outputs that this grading has written so far.
    written: Versions,
    journal: Option<File>,
}

/// An output that is being written to a temporary file.
pub struct Draft {
    output: PathBuf,
    file: Replacement,
    digest: Key,
}

/// Returns the digest of a file's contents, or `None` if `path` is not a regular file.
pub fn digest_of(path: &Path) -> Option<String> {
    path.symlink_metadata().is_ok_and(|found| found.is_file()).then(|| {
        let mut key = Key::default();
        key.add_contents(path);
        key.name()
    })
}

impl<'a> Outputs<'a> {
    /// Loads the known outputs from `earlier`, which is the ledger's list, and from the journal. Writes nothing.
    pub fn new(folder: &'a Folder, earlier: &Versions) -> Self {
        let journal = fs::read(folder.state(JOURNAL)).unwrap_or_default();
        let noted = journal.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        Self {
            folder,
            known: noted.chain(earlier.clone()).collect(),
            written: Versions::new(),
            journal: None,
        }
    }

    /// Returns the paths of the outputs that this or an earlier grading has written.
    pub fn known_outputs(&self) -> HashSet<&Path> {
        self.known.iter().map(|(output, _)| output.as_path()).collect()
    }

    /// Whether something exists at the output's path that no grading wrote, or that has been edited since.
    fn is_in_the_way(&self, output: &Path) -> bool {
        let path = self.folder.path(output);
        path.symlink_metadata().is_ok()
            && !digest_of(&path).is_some_and(|digest| self.known.contains(&(output.into(), digest)))
    }

    /// Fails if writing any of the `outputs` would replace a file that no grading wrote, or that has been edited since.
    pub fn refuse_what_is_in_the_way<'p>(
        &self,
        outputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<()> {
        let others = outputs.into_iter().filter(|output| self.is_in_the_way(output));
        let others: Vec<PathBuf> = others.map(|output| self.folder.path(output)).collect();
        if !others.is_empty() {
            invalid!(
                "this would replace what no grading wrote, or what has been edited since: {}. Move that away, or choose \
                 another --out. A change to a grade belongs in an --adjust file, where it lasts",
                few(others.iter().map(|path| path.display()))
            );
        }
        Ok(())
    }

    /// Starts writing an output. Only the public page may be read by other users.
    pub fn start(&self, output: impl Into<PathBuf>) -> Result<Draft> {
        let output = output.into();
        let path = self.folder.path(&output);
        let file = if output == Path::new(PUBLIC_PAGE) {
            Replacement::create(&path)?
        } else {
            Replacement::with_options(&path, os::private_file())?
        };
        Ok(Draft { output, file, digest: Key::default() })
    }

    /// Moves a draft into place. An existing file with the same contents is not rewritten.
    pub fn finish(&mut self, Draft { output, file, digest }: Draft) -> Result<()> {
        let (path, digest) = (self.folder.path(&output), digest.name());
        if digest_of(&path).is_some_and(|present| present == digest) {
            if output != Path::new(PUBLIC_PAGE) {
                os::make_private(&path).at("protect", &path)?;
            }
        } else {
            // Check again, since the file may have been edited while the games were played.
            self.refuse_what_is_in_the_way([&output])?;
            self.append_to_journal(&output, &digest).at("write", &self.folder.state(JOURNAL))?;
            file.commit()?;
        }
        self.known.insert((output.clone(), digest.clone()));
        self.written.insert(output, digest);
        Ok(())
    }

    pub fn write<T>(
        &mut self,
        output: impl Into<PathBuf>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T> {
        let mut draft = self.start(output)?;
        let result = write(&mut draft).at("write", &self.folder.path(&draft.output))?;
        self.finish(draft).map(|()| result)
    }

    /// Appends an output and its digest to the journal.
    fn append_to_journal(&mut self, output: &Path, digest: &str) -> io::Result<()> {
        let journal = match &mut self.journal {
            Some(journal) => journal,
            none => {
                none.insert(os::private_file().append(true).create(true).open(self.folder.state(JOURNAL))?)
            }
        };
        // Start with a newline, in case a killed grading left its last line unfinished.
        let mut line = vec![b'\n'];
        write_json_line(&(output, digest), &mut line)?;
        journal.write_all(&line)
    }

    /// Removes the outputs of earlier gradings that this grading has not written. Edited files are left alone, and so
    /// are the teacher's `inputs`.
    pub fn remove_stale(&self, inputs: &[PathBuf]) -> Result<()> {
        for output in self.known_outputs().into_iter().filter(|output| !self.written.contains_key(*output)) {
            let path = self.folder.path(output);
            let is_inside = output.components().all(|part| matches!(part, Component::Normal(_)));
            let is_input = inputs.iter().any(|input| same_file::is_same_file(input, &path).unwrap_or(false));
            if is_inside && path.exists() && !self.is_in_the_way(output) && !is_input {
                fs::remove_file(&path).at("remove", &path)?;
            }
        }
        Ok(())
    }

    /// Passes the list of written outputs to `save`, and then deletes the journal, which that list replaces.
    pub fn close(self, save: impl FnOnce(Versions) -> Result<()>) -> Result<()> {
        save(self.written)?;
        drop(self.journal);
        let _ = fs::remove_file(self.folder.state(JOURNAL));
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&count| self.digest.add_bytes(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
