//! Reads text files, makes safe file names, and replaces files atomically.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;

use super::error::{Error, IoContext, Result, invalid};
use super::locks::{lock_file, try_lock};
use super::{interrupt, text};

/// The cause and the fix for a file that the keeper cannot read as text.
pub const NOT_PLAIN_TEXT: &str = "this is not plain text; save the file as UTF-8";

/// Wraps a reader so that it yields UTF-8 without a byte order mark (BOM). Every text file is decoded here.
///
/// A BOM selects UTF-8 or UTF-16, and input without a BOM is taken to be UTF-8. Bytes that are not valid UTF-8 pass
/// through unchanged, for the caller to refuse, replace or keep.
pub fn decoded<R: Read>(input: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Reads a whole text file. Fails if the text is over `limit` bytes, is not valid UTF-8 or contains a NUL.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let file = File::open(path).at("read", path)?;
    let bytes = read_within_limit(decoded(file), path, limit)?;
    refuse_nul(path, &bytes)?;
    String::from_utf8(bytes)
        .map_err(|error| not_plain_text(path, error.as_bytes(), error.utf8_error().valid_up_to()))
}

/// Reads `input` to its end, and fails if that takes more than `limit` bytes. `path` names the input in errors.
pub fn read_within_limit(input: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).at("read", path)?;
    if bytes.len() as u64 > limit {
        let (name, limit) = (path.display(), text::size(limit));
        invalid!("{name} is over the limit of {limit}; check that it is the right file");
    }
    Ok(bytes)
}

/// Fails if a file's decoded bytes contain a NUL.
///
/// UTF-16 without a BOM is full of NULs but is often valid UTF-8, so it would otherwise be read as the wrong text.
pub fn refuse_nul(path: &Path, bytes: &[u8]) -> Result<()> {
    match memchr::memchr(0, bytes) {
        Some(offset) => Err(not_plain_text(path, bytes, offset)),
        None => Ok(()),
    }
}

/// Returns the error for a file with a bad byte at `offset`. The message gives the number of that byte's line.
fn not_plain_text(path: &Path, bytes: &[u8], offset: usize) -> Error {
    let line = 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
    Error::Invalid(format!("{}, line {line}: {NOT_PLAIN_TEXT}", path.display()))
}

/// Fails if `output` is the same file as one of the `inputs`, even through a link or another path.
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

/// Returns the absolute path with links resolved. The last parts of the path need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    dunce::canonicalize(&path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.clone(),
    })
}

/// Returns the folder that holds a file, with links resolved.
pub fn folder_of(file: &Path) -> PathBuf {
    let file = resolve(file);
    file.parent().unwrap_or(&file).into()
}

/// Turns each name into a file stem (a file name without its extension) that is valid on every system.
///
/// A stem that equals an earlier one, ignoring letter case, gets its position in the list as a suffix: `a/b` and `a:b`
/// become `a_b` and `a_b-2`.
pub fn stems_for(names: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(name, number): (&String, usize)| {
        let mut stem = name.replace(|c: char| text::is_unprintable(c) || r#"/\:*?"<>|"#.contains(c), "_");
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

/// Whether Windows reserves the name for a device, such as `con` or `com1`. An extension makes no difference.
fn is_windows_device(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let is_port = |kind| {
        name.strip_prefix(kind)
            .is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric))
    };
    ["con", "prn", "aux", "nul"].contains(&&*name) || is_port("com") || is_port("lpt")
}

/// Writes a whole file atomically. A failure or an interrupt leaves neither a partial file nor a temporary file.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace_with(|| Replacement::create(path), write)
}

/// Works like [`replace`], but writes to the [`Replacement`] that `create` returns.
pub fn replace_with(
    create: impl FnOnce() -> Result<Replacement>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let _deferral = interrupt::defer();
    let mut file = create()?;
    write(&mut file).at("write", &file.path)?;
    file.commit().map(drop)
}

/// Writes a value as compact JSON, followed by a newline.
pub fn write_json_line(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// The start of a draft's name. A draft is the temporary file that a [`Replacement`] writes and then renames.
const DRAFT_PREFIX: &str = ".keeper-";
const DRAFT_RANDOM_CHARS: usize = 6;

/// Removes the drafts that killed keepers left in a folder. A draft that is still in use is locked, and is kept.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_random = |rest: &str| {
            rest.len() == DRAFT_RANDOM_CHARS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        // A new, empty draft may belong to a keeper that has not locked it yet.
        let is_past_creation = |file: fs::Metadata| {
            file.is_file()
                && (file.len() > 0
                    || file.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() > 60)))
        };
        if name.strip_prefix(DRAFT_PREFIX).is_some_and(is_random)
            && entry.metadata().is_ok_and(is_past_creation)
            && File::open(entry.path()).is_ok_and(|draft| try_lock(&draft).is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Fails if another keeper has locked the file. Replacing a record during its run would lose the later games.
fn refuse_locked(path: &Path) -> Result<()> {
    File::open(path).map_or(Ok(()), |file| lock_file(&file, path))
}

/// A new version of a file, being written. The old version stays in place until [`Replacement::commit`].
pub struct Replacement {
    path: PathBuf,
    file: BufWriter<File>,
    /// The temporary file. `None` for a device or a pipe, which can only be written directly.
    draft: Option<tempfile::TempPath>,
}

impl Replacement {
    /// Checks that the path can be written, so that a command can fail before it starts long work.
    ///
    /// A device or a pipe is not opened, because its reader would notice.
    pub fn check(path: &Path) -> Result<()> {
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        if is_special { Ok(()) } else { Self::create(path).map(drop) }
    }

    /// Starts a replacement for the file at `path`. The new version gets the permissions of the old version, if any.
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

    /// Starts a replacement for a regular file, with the permissions that `options` give.
    ///
    /// The caller must call [`remove_abandoned_drafts`], which it can do once for many files in a folder.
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

#[cfg(test)]
mod tests {
    use super::*;

    const BYTE_ORDERS: [fn(u16) -> [u8; 2]; 2] = [u16::to_le_bytes, u16::to_be_bytes];

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    fn read_file_with(bytes: &[u8]) -> Result<String, String> {
        let file = NamedTempFile::new().unwrap();
        fs::write(file.path(), bytes).unwrap();
        read_text(file.path(), 16).map_err(|error| error.to_string())
    }

    #[test]
    fn a_bom_names_the_encoding() {
        assert_eq!(read_file_with("é\n".as_bytes()).unwrap(), "é\n");
        assert_eq!(read_file_with("\u{feff}é\n".as_bytes()).unwrap(), "é\n");
        for order in BYTE_ORDERS {
            assert_eq!(read_file_with(&utf16("\u{feff}é\n", order)).unwrap(), "é\n");
        }
    }

    #[test]
    fn utf16_without_a_bom_is_refused() {
        for order in BYTE_ORDERS {
            let error = read_file_with(&utf16("42", order)).unwrap_err();
            assert!(error.ends_with(&format!("line 1: {NOT_PLAIN_TEXT}")), "{error}");
        }
    }

    #[test]
    fn invalid_utf8_survives_decoding_but_is_not_text() {
        let mut bytes = Vec::new();
        decoded(&b"\xef\xbb\xbfa\n\xe9"[..]).read_to_end(&mut bytes).unwrap();
        assert_eq!(bytes, b"a\n\xe9");
        assert!(read_file_with(&bytes).unwrap_err().ends_with(&format!("line 2: {NOT_PLAIN_TEXT}")));
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        assert!(read_file_with(&[b'a'; 16]).is_ok());
        assert!(read_file_with(&[b'a'; 17]).unwrap_err().contains("over the limit of 16;"));
    }

    /// Grading folders hold pages under these names, so the names must not change.
    #[test]
    fn stems_are_safe_distinct_and_stable() {
        let names =
            ["a/b:c", "A_B_C", "con", "LPT1 .x", "console", "Jo Jr.", "a\u{202e}\x7f"].map(String::from);
        assert_eq!(stems_for(&names), ["a_b_c", "A_B_C-2", "_con", "_LPT1 .x", "console", "Jo Jr.", "a__"]);
        assert_eq!(stems_for(&["é".repeat(150)]), ["é".repeat(100)]);
    }
}
