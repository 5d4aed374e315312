//! Puts one student's files together in the cache, apart from the rest of the class.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive::{TOO_LARGE, Unpacker};
use super::cache::{Findings, Key};
use super::copy::{MAX_BYTES, MAX_FILES, write_file};
use super::error::{BuildError, BuildResult, broken};
use super::listing::{is_document, is_litter, relative};
use super::manifest::is_manifest;
use super::source;
use super::spec::Spec;
use crate::process::os;
use crate::util::cancel::Cancel;
use crate::util::error::{Attempt, Result, invalid};
use crate::util::{files, text};

const MAX_CLASS_BYTES: u64 = 4 << 30;
const MAX_CLASS_FILES: usize = 500_000;

/// The files of one student, wherever they lie in the download.
#[derive(Default)]
pub struct HandedIn {
    items: Vec<Item>,
}

struct Item {
    /// Its path among the student's files.
    name: PathBuf,
    source: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder,
    /// With its size.
    File(u64),
    /// With its target.
    Link(PathBuf),
}

impl HandedIn {
    /// Adds a file under a name, or all that is in a folder.
    pub fn add(&mut self, source: &Path, name: &str) {
        let root = files::resolve(source);
        let walk = WalkDir::new(&root).min_depth(root.is_dir().into()).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_handed_in).flatten().take(MAX_FILES + 1) {
            let name = if entry.depth() == 0 { name.into() } else { relative(entry.path(), &root).into() };
            if let Some(kind) = kind_of(&entry, &root) {
                self.items.push(Item { name, source: entry.into_path(), kind });
            }
        }
    }

    fn is_too_large(&self) -> bool {
        let sizes = self.items.iter().map(|item| if let Kind::File(size) = item.kind { size } else { 0 });
        self.items.len() > MAX_FILES || sizes.sum::<u64>() > MAX_BYTES
    }

    /// The same for the same names and contents, whatever their dates and wherever they are.
    pub fn digest(&self) -> String {
        let mut key = Key::default();
        let is_read = !self.is_too_large();
        for Item { name, source, kind } in self.items.iter().filter(|item| !is_litter(&item.name)) {
            match kind {
                Kind::Folder => {}
                Kind::File(size) => key.add((name, size)),
                Kind::Link(target) => key.add((name, target)),
            }
            if is_read {
                key.add_contents(source);
            }
        }
        key.name()
    }

    /// The bot that they make, in a copy that only this `owner` uses.
    pub fn spec(&self, owner: &str, cancel: &Cancel) -> Result<Spec> {
        match self.copied(owner, cancel) {
            Ok(folder) => Ok(self.lone_file(&folder).unwrap_or(Spec::Folder(folder))),
            Err(BuildError::Broken { message, evidence }) => Ok(Spec::Broken { message, evidence }),
            Err(BuildError::Keeper(error)) => Err(error),
        }
    }

    /// One file, with at most a report beside it, is the bot whatever it is called.
    fn lone_file(&self, folder: &Path) -> Option<Spec> {
        let paths = self.items.iter().map(|item| folder.join(&item.name));
        let mut paths = paths.filter(|path| !is_litter(path) && !is_document(path));
        let file = paths.next().filter(|file| file.is_file() && !is_manifest(file))?;
        paths.next().is_none().then(|| Spec::of_path(&file))?
    }

    fn copied(&self, owner: &str, cancel: &Cancel) -> BuildResult<PathBuf> {
        if self.is_too_large() {
            let limit = text::size(MAX_BYTES);
            let fix = format!(
                "fix: leave out environments and build output; the limit is {limit} in {MAX_FILES} files"
            );
            return Err(broken("its files are too large", [fix]));
        }
        if self.items.is_empty() {
            return Err(broken(
                "no file was handed in",
                ["fix: upload the bot as a file, not as text or a link".into()],
            ));
        }
        let mut key = Key::default();
        key.add(("handed in", owner, self.digest()));
        let built = key.built(cancel, |out| {
            self.items.iter().try_for_each(|item| item.copy_into(out))?;
            Ok(Findings::default())
        })?;
        Ok(built.folder)
    }
}

impl Item {
    fn copy_into(&self, folder: &Path) -> Result<()> {
        let Self { name, source, kind } = self;
        let copy = folder.join(name);
        // Of two files with one name the first stays, and nothing is written through a link.
        let is_behind_link = name
            .ancestors()
            .skip(1)
            .any(|holder| !folder.join(holder).symlink_metadata().is_ok_and(|it| it.is_dir()));
        if is_behind_link || copy.symlink_metadata().is_ok() {
            return Ok(());
        }
        match kind {
            Kind::Folder => fs::create_dir(&copy),
            Kind::Link(target) => os::link(target, &copy),
            Kind::File(_) => {
                let file = File::open(source).at("read", source)?;
                let date = file.metadata().and_then(|file| file.modified()).ok();
                write_file(&copy, file, os::is_executable(source) || source::is_runnable(source), date)
            }
        }
        .at("write", &copy)
    }
}

/// Without a repository's history, and what Python and Cargo make again.
fn is_handed_in(entry: &DirEntry) -> bool {
    let is_cargos = entry.file_name() == "target" && entry.path().with_file_name("Cargo.toml").is_file();
    entry.depth() == 0 || !(is_cargos || entry.file_name() == ".git" || entry.file_name() == "__pycache__")
}

/// A link that leads outside stays one, so that it gives only what the bot may read.
fn kind_of(entry: &DirEntry, root: &Path) -> Option<Kind> {
    if entry.path_is_symlink() {
        let target = dunce::canonicalize(entry.path()).ok()?;
        let Ok(inner) = target.strip_prefix(root) else { return Some(Kind::Link(target)) };
        let to_root: PathBuf = (1..entry.depth()).map(|_| "..").collect();
        return Some(Kind::Link(to_root.join(".").join(inner)));
    }
    let found = entry.metadata().ok()?;
    if found.is_dir() { Some(Kind::Folder) } else { found.is_file().then_some(Kind::File(found.len())) }
}

/// A folder with what is in the archive of a whole class.
pub fn unpacked_class(archive: &Path, cancel: &Cancel) -> Result<PathBuf> {
    let mut key = Key::default();
    key.add("class");
    key.add_contents(archive);
    let built = key.built(cancel, |out| {
        Unpacker::new(cancel).with_room(MAX_CLASS_BYTES, MAX_CLASS_FILES).unpack(archive, out)?;
        Ok(Findings::default())
    });
    let name = archive.display();
    match built {
        Ok(built) => Ok(built.folder),
        Err(BuildError::Keeper(error)) => Err(error),
        Err(BuildError::Broken { message, .. }) if message == TOO_LARGE => invalid!(
            "{name} holds over {} or {MAX_CLASS_FILES} files; unpack it yourself, and name the folder",
            text::size(MAX_CLASS_BYTES)
        ),
        Err(BuildError::Broken { message, evidence }) => invalid!(
            "cannot unpack {name}: {message} ({}); download it again, or name a folder",
            evidence.first().map_or("", String::as_str)
        ),
    }
}
