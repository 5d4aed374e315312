//! Reading the files that people bring, and replacing files without losing any.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;

use super::error::{Error, IoContext, Result, invalid};
use super::locks::{lock_file, try_lock};
use super::{interrupt, text};

/// The bytes as UTF-8 without a BOM, whether they were that or UTF-16.
pub fn decoded<R: Read>(mut source: R) -> io::Result<impl Read + use<R>> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    let without_bom = match start[..] {
        [1..0x80, 0] => Some(UTF_16LE),
        [0, 1..0x80] => Some(UTF_16BE),
        _ => None,
    };
    let whole = io::Cursor::new(start).chain(source);
    Ok(DecodeReaderBytesBuilder::new().encoding(without_bom).utf8_passthru(true).strip_bom(true).build(whole))
}

/// A whole text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(decoded)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .at("read", path)?;
    if bytes.len() as u64 > limit {
        invalid!(
            "{} is over the limit of {}; check that it is the right file",
            path.display(),
            text::size(limit)
        );
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        Error::Invalid(format!(
            "{}, line {line}: this is not plain text; save the file as UTF-8",
            path.display()
        ))
    })
}

/// Refuses an output path that leads to one of the command's inputs, under whatever name.
pub fn refuse_overwriting<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    // Comparing opens both files, which would block on a FIFO.
    let is_same = |input: &&Path| input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    match inputs.into_iter().filter(|_| output.is_file()).find(is_same) {
        Some(input) => invalid!(
            "writing {} would replace the input {}; choose another name",
            output.display(),
            input.display()
        ),
        None => Ok(()),
    }
}

/// The absolute path with links resolved, also where its last parts do not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    dunce::canonicalize(&path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.clone(),
    })
}

/// The folder that holds a file, with links resolved.
pub fn folder_of(file: &Path) -> PathBuf {
    let file = resolve(file);
    file.parent().unwrap_or(&file).into()
}

/// For each name, the start of a file's name that every system takes. Those that come out alike get a number.
pub fn stems_for(names: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(name, number): (&String, usize)| {
        let mut stem = name.replace(|c: char| text::is_hostile(c) || r#"/\:*?"<>|"#.contains(c), "_");
        while stem.len() > 200 {
            stem.pop();
        }
        if is_windows_device(&stem) {
            stem.insert(0, '_');
        }
        while !taken.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{number}");
        }
        stem
    };
    names.iter().zip(1..).map(stem).collect()
}

/// Windows takes such a name for a device, whatever extension follows.
fn is_windows_device(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let is_port = |kind| {
        name.strip_prefix(kind)
            .is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric))
    };
    ["con", "prn", "aux", "nul"].contains(&&*name) || is_port("com") || is_port("lpt")
}

/// Writes a whole file. A failure or an interrupt leaves neither half of one nor a draft.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace_with(|| Replacement::create(path), write)
}

/// Does what [`replace`] does, with the draft that `create` makes.
pub fn replace_with(
    create: impl FnOnce() -> Result<Replacement>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let _tidy = interrupt::defer();
    let mut file = create()?;
    write(&mut file).at("write", &file.path)?;
    file.commit().map(drop)
}

/// Compact JSON and a newline.
pub fn write_json_line(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

const DRAFT_PREFIX: &str = ".keeper-";
const DRAFT_RANDOM_CHARS: usize = 6;

/// Removes the drafts that killed keepers left in a folder. One that is being written is locked.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_random = |rest: &str| {
            rest.len() == DRAFT_RANDOM_CHARS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        // One that is empty and new may be about to be locked.
        let is_begun = |file: fs::Metadata| {
            file.is_file()
                && (file.len() > 0
                    || file.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() > 60)))
        };
        if name.strip_prefix(DRAFT_PREFIX).is_some_and(is_random)
            && entry.metadata().is_ok_and(is_begun)
            && File::open(entry.path()).is_ok_and(|draft| try_lock(&draft).is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Refuses to replace a record that a run is still writing: its later games would go to a file with no name.
fn refuse_locked(path: &Path) -> Result<()> {
    File::open(path).map_or(Ok(()), |file| lock_file(&file, path))
}

/// A new version of a file. The old one stays until [`Replacement::commit`].
pub struct Replacement {
    path: PathBuf,
    file: BufWriter<File>,
    /// Absent for a device or a pipe, which can only be written directly.
    draft: Option<tempfile::TempPath>,
}

impl Replacement {
    /// Refuses a wrong path before long work. A device or a pipe is not opened, as its reader would notice.
    pub fn check(path: &Path) -> Result<()> {
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        if is_special { Ok(()) } else { Self::create(path).map(drop) }
    }

    pub fn create(path: &Path) -> Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self {
                path: path.into(),
                file: BufWriter::new(File::create(path).at("write", path)?),
                draft: None,
            });
        }
        remove_abandoned_drafts(&folder_of(path));
        let replacement = Self::with_options(path, File::options())?;
        if let Some(old) = old {
            replacement.file.get_ref().set_permissions(old.permissions()).at("write", path)?;
        }
        Ok(replacement)
    }

    /// For a plain file, whose permissions are those of the `options`. The caller removes the folder's abandoned drafts,
    /// which it can do once for many files.
    pub fn with_options(path: &Path, mut options: OpenOptions) -> Result<Self> {
        refuse_locked(path)?;
        let target = resolve(path);
        options.read(true).write(true).create_new(true);
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .rand_bytes(DRAFT_RANDOM_CHARS)
            .make_in(target.parent().unwrap_or(&target), |name| options.open(name));
        let (file, draft) = draft.map(NamedTempFile::into_parts).at("write", path)?;
        let _ = try_lock(&file);
        Ok(Self { path: target, file: BufWriter::new(file), draft: Some(draft) })
    }

    /// Puts the new version in place and returns it, still open for writing.
    pub fn commit(self) -> Result<File> {
        let file = self.file.into_inner().map_err(|error| error.into_error()).at("write", &self.path)?;
        if let Some(draft) = self.draft {
            file.sync_data().at("write", &self.path)?;
            refuse_locked(&self.path)?;
            draft.persist(&self.path).map_err(|error| error.error).at("replace", &self.path)?;
        }
        Ok(file)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
