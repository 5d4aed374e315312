//! Writes a grading's files. It replaces and removes only what a grading wrote, and nobody has edited since.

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

/// Each file is noted here before it is put in place, so that a killed grading knows it for its own.
const JOURNAL: &str = "written";

/// For each output, as a path from the folder, the digest of its contents.
pub type Versions = BTreeMap<PathBuf, String>;

/// The outputs of one grading, and of those before it.
pub struct Outputs<'a> {
    folder: &'a Folder,
    /// Every version that a grading has written and that may still be there.
    own: HashSet<(PathBuf, String)>,
    written: Versions,
    journal: Option<File>,
}

/// An output while it is being written.
pub struct Draft {
    output: PathBuf,
    file: Replacement,
    digest: Key,
}

/// `None` if it is no plain file.
pub fn digest_of(path: &Path) -> Option<String> {
    path.symlink_metadata().is_ok_and(|found| found.is_file()).then(|| {
        let mut key = Key::default();
        key.add_contents(path);
        key.name()
    })
}

impl<'a> Outputs<'a> {
    /// Writes nothing yet.
    pub fn new(folder: &'a Folder, earlier: &Versions) -> Self {
        let journal = fs::read(folder.state(JOURNAL)).unwrap_or_default();
        let noted = journal.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        Self { folder, own: noted.chain(earlier.clone()).collect(), written: Versions::new(), journal: None }
    }

    /// The outputs that some grading has written.
    pub fn was_written(&self) -> HashSet<&Path> {
        self.own.iter().map(|(output, _)| output.as_path()).collect()
    }

    fn is_in_the_way(&self, output: &Path) -> bool {
        let path = self.folder.path(output);
        path.symlink_metadata().is_ok()
            && !digest_of(&path).is_some_and(|digest| self.own.contains(&(output.into(), digest)))
    }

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

    /// A file that has not changed stays as it is.
    pub fn finish(&mut self, Draft { output, file, digest }: Draft) -> Result<()> {
        let (path, digest) = (self.folder.path(&output), digest.name());
        if digest_of(&path).is_some_and(|present| present == digest) {
            if output != Path::new(PUBLIC_PAGE) {
                os::make_private(&path).at("protect", &path)?;
            }
        } else {
            // It may have been edited while the games were played.
            self.refuse_what_is_in_the_way([&output])?;
            self.note(&output, &digest).at("write", &self.folder.state(JOURNAL))?;
            file.commit()?;
        }
        self.own.insert((output.clone(), digest.clone()));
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

    fn note(&mut self, output: &Path, digest: &str) -> io::Result<()> {
        let journal = match &mut self.journal {
            Some(journal) => journal,
            none => {
                none.insert(os::private_file().append(true).create(true).open(self.folder.state(JOURNAL))?)
            }
        };
        // The newline ends a line that a kill has torn.
        let mut line = vec![b'\n'];
        write_json_line(&(output, digest), &mut line)?;
        journal.write_all(&line)
    }

    /// Removes the outputs of earlier gradings that this one has not written. Those that were edited stay, as do the
    /// teacher's `inputs`.
    pub fn remove_stale(&self, inputs: &[PathBuf]) -> Result<()> {
        for output in self.was_written().into_iter().filter(|output| !self.written.contains_key(*output)) {
            let path = self.folder.path(output);
            let is_inside = output.components().all(|part| matches!(part, Component::Normal(_)));
            let is_input = inputs.iter().any(|input| same_file::is_same_file(input, &path).unwrap_or(false));
            if is_inside && path.exists() && !self.is_in_the_way(output) && !is_input {
                fs::remove_file(&path).at("remove", &path)?;
            }
        }
        Ok(())
    }

    /// Hands what has been written to `keep`, after which the journal is of no more use.
    pub fn close(self, keep: impl FnOnce(Versions) -> Result<()>) -> Result<()> {
        keep(self.written)?;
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
