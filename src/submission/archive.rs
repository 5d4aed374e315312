//! Unpacks a zip or tar archive from any system. An archive cannot write outside its folder or fill the disk.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use flate2::bufread::GzDecoder;
use zip::CompressionMethod;

use super::cache::Key;
use super::copy::{self, MAX_BYTES, MAX_FILES, write_file};
use super::error::{BuildError, BuildResult};
use super::{listing, source};
use crate::process::os;
use crate::util::cancel::Cancel;
use crate::util::error::Error;
use crate::util::problem::{self, Problem};
use crate::util::text::excerpt;

/// How deeply archives may be nested inside one another.
pub const MAX_NESTING: usize = 3;
const MAX_DEPTH: usize = 64;
const MAX_NAME_BYTES: usize = 255;
const MAX_LINKS_IN_A_ROW: usize = 4;
/// The bytes allowed for a tar's headers and padding, on top of its contents.
const TAR_OVERHEAD: u64 = 2048 * MAX_FILES as u64;

/// The zip compression methods that packing tools offer but the keeper cannot unpack, with their names.
const OTHER_METHODS: [(CompressionMethod, &str); 7] = [
    (CompressionMethod::DEFLATE64, "Deflate64"),
    (CompressionMethod::BZIP2, "bzip2"),
    (CompressionMethod::LZMA, "LZMA"),
    (CompressionMethod::ZSTD, "zstd"),
    (CompressionMethod::ZSTD_DEPRECATED, "zstd"),
    (CompressionMethod::XZ, "xz"),
    (CompressionMethod::PPMD, "PPMd"),
];

/// The magic bytes of unsupported archive formats. Such a file may have been renamed to `.zip` or `.tar.gz`.
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "RAR"),
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
];

/// Whether the file's name is that of an archive that the keeper can unpack.
pub fn is_archive(path: &Path) -> bool {
    let name = listing::name_of(path).to_lowercase();
    [".zip", ".tar.gz", ".tgz", ".tar"].iter().any(|ending| name.ends_with(ending))
}

pub fn too_deeply_nested() -> Problem {
    Problem::new("its archives are nested too deeply").author_can(format!(
        "pack the bot's folder once; the limit is {MAX_NESTING} archives inside one another"
    ))
}

/// Fails if the file itself, before unpacking, is over the size limit for a submission.
pub fn refuse_oversized(archive: &Path) -> BuildResult<()> {
    if archive.metadata().is_ok_and(|file| file.len() > MAX_BYTES) { Err(too_large()) } else { Ok(()) }
}

fn too_large() -> BuildError {
    copy::too_large("its archive is too large").into()
}

fn damaged(problem: impl ToString) -> BuildError {
    Problem::new("its archive is damaged")
        .with_evidence([excerpt(problem.to_string())])
        .author_can("pack the bot's folder again as a .zip or a .tar.gz")
        .into()
}

fn unsupported_method(method: &str) -> BuildError {
    Problem::new(format!("its archive is packed with {method}, which the keeper cannot unpack"))
        .of_kind(problem::Kind::UnsupportedArchive)
        .author_can("pack the bot's folder again as a .zip with the usual method, Deflate, or as a .tar.gz")
        .into()
}

/// Fails if a zip member is encrypted or uses an unsupported compression method.
fn refuse_unsupported(is_encrypted: bool, method: CompressionMethod) -> BuildResult<()> {
    if is_encrypted {
        return Err(Problem::new("its archive has a password")
            .of_kind(problem::Kind::UnsupportedArchive)
            .author_can("pack the bot's folder again, with no password")
            .into());
    }
    if [CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method) {
        return Ok(());
    }
    let known = OTHER_METHODS.iter().find(|(other, _)| *other == method);
    Err(unsupported_method(known.map_or("a method other than Deflate", |(_, name)| name)))
}

enum Kind {
    Folder,
    File {
        is_program: bool,
    },
    /// A symbolic link, whose target is relative to the link's folder.
    Link(PathBuf),
    /// A hard link, with the name of the earlier member that it refers to.
    HardLink(String),
}

/// A file, folder or link in an archive.
struct Member {
    name: String,
    kind: Kind,
    /// The size that the member's header claims, which may be false.
    size: u64,
    date: Option<SystemTime>,
}

/// Unpacks one or more archives under a shared limit on their total bytes and files.
pub struct Unpacker<'a> {
    cancel: &'a Cancel,
    bytes_left: u64,
    files_left: usize,
    /// The symbolic links still to create, each with its target. Links come last, so that no file is written through a
    /// link.
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Unpacker<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, bytes_left: MAX_BYTES, files_left: MAX_FILES, links: Vec::new() }
    }

    /// Replaces the limits for one submission with other limits, for an archive that holds a whole class.
    pub fn with_limits(self, bytes: u64, files: usize) -> Self {
        Self { bytes_left: bytes, files_left: files, ..self }
    }

    /// Unpacks an archive into `folder`. The format is told from the contents, since browsers and students rename
    /// archives.
    pub fn unpack(&mut self, archive: &Path, folder: &Path) -> BuildResult<()> {
        let start = source::start_of(archive, 262);
        let file = BufReader::new(File::open(archive).map_err(damaged)?);
        if start.starts_with(b"\x1f\x8b") {
            self.unpack_tar(GzDecoder::new(file), folder)?;
        } else if start.ends_with(b"ustar") {
            self.unpack_tar(file, folder)?;
        } else if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(unsupported_method(format));
        } else {
            self.unpack_zip(file, folder)?;
        }
        self.make_links(folder);
        Ok(())
    }

    /// Creates the pending symbolic links. A link that leads outside `folder`, as in a virtual environment, is left
    /// out.
    fn make_links(&mut self, folder: &Path) {
        // A link may lead through other links, so it may resolve only in a later pass.
        for _ in 0..MAX_LINKS_IN_A_ROW {
            self.links.retain(|(link, target)| {
                let Ok(leads_to) = dunce::canonicalize(link.with_file_name(target)) else { return true };
                if leads_to.starts_with(folder) {
                    let _ = os::link(target, link);
                }
                false
            });
        }
        self.links.clear();
    }

    fn unpack_zip(&mut self, file: BufReader<File>, folder: &Path) -> BuildResult<()> {
        let mut zip = zip::ZipArchive::new(file).map_err(damaged)?;
        if zip.len() > self.files_left
            || zip.decompressed_size().is_some_and(|size| size > self.bytes_left.into())
        {
            return Err(too_large());
        }
        for index in 0..zip.len() {
            let header = zip.by_index_data(index).map_err(damaged)?;
            refuse_unsupported(header.encrypted(), header.compression())?;
            let mut entry = zip.by_index(index).map_err(damaged)?;
            // macOS writes names in UTF-8 without setting the zip's UTF-8 flag.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name().map_err(damaged)?.into_owned(),
            };
            let kind = if name.ends_with(['/', '\\']) {
                Kind::Folder
            } else if entry.is_symlink() {
                Kind::Link(io::read_to_string(entry.by_ref().take(4096)).map_err(damaged)?.into())
            } else {
                Kind::File { is_program: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) }
            };
            let date =
                entry.last_modified().and_then(|date| humantime::parse_rfc3339_weak(&date.to_string()).ok());
            self.write_member(Member { name, kind, size: entry.size(), date }, &mut entry, folder)?;
        }
        Ok(())
    }

    fn unpack_tar(&mut self, bytes: impl Read, folder: &Path) -> BuildResult<()> {
        let mut tar = tar::Archive::new(bytes.take(self.bytes_left + TAR_OVERHEAD));
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let header = entry.header();
            let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
            let kind = match header.entry_type() {
                tar::EntryType::Directory => Kind::Folder,
                tar::EntryType::Symlink => Kind::Link(target.into()),
                tar::EntryType::Link => Kind::HardLink(target),
                tar::EntryType::Regular | tar::EntryType::GNUSparse => {
                    Kind::File { is_program: header.mode().is_ok_and(|mode| mode & 0o100 != 0) }
                }
                // A bot has no use for devices or pipes.
                _ => continue,
            };
            let date = header
                .mtime()
                .ok()
                .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            self.write_member(Member { name, kind, size: entry.size(), date }, &mut entry, folder)?;
        }
        // Read to the end, so that gzip's checksum is verified.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop).map_err(damaged)
    }

    /// Writes one member into `folder`, and counts it against the limits. macOS metadata files are skipped.
    fn write_member(&mut self, member: Member, content: &mut dyn Read, folder: &Path) -> BuildResult<()> {
        self.cancel.check()?;
        self.files_left = self.files_left.checked_sub(1).ok_or_else(too_large)?;
        if member.size > self.bytes_left {
            return Err(too_large());
        }
        let inner = inner_path(&member.name)?;
        let is_mac_metadata = inner.starts_with("__MACOSX") || listing::name_of(&inner).starts_with("._");
        let Some(parent) = inner.parent().filter(|_| !is_mac_metadata) else { return Ok(()) };
        let path = folder.join(&inner);
        let refuse = |cause| write_error(&member.name, &path, cause);
        make_folders(folder, parent).map_err(refuse)?;
        let (bytes, is_program) = match &member.kind {
            Kind::Folder => return make_folders(folder, &inner).map_err(refuse),
            Kind::Link(target) => {
                self.links.push((path, target.clone()));
                return Ok(());
            }
            Kind::File { is_program } => (self.read(content)?, *is_program),
            Kind::HardLink(earlier) => {
                let earlier = dunce::canonicalize(folder.join(inner_path(earlier)?));
                let Some(earlier) = earlier.ok().filter(|earlier| earlier.starts_with(folder)) else {
                    return Ok(());
                };
                (self.read(&mut File::open(&earlier).map_err(damaged)?)?, os::is_executable(&earlier))
            }
        };
        write_file(&path, &bytes[..], is_program, member.date).map_err(refuse)
    }

    /// Reads a member's contents, and counts the actual bytes against the limit, since a header can lie.
    fn read(&mut self, content: &mut dyn Read) -> BuildResult<Vec<u8>> {
        let mut bytes = Vec::new();
        content.take(self.bytes_left + 1).read_to_end(&mut bytes).map_err(damaged)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        Ok(bytes)
    }
}

/// Converts a member's name to a relative path, and fails if the path would leave the folder. Backslashes count as
/// separators, because PowerShell writes them.
fn inner_path(name: &str) -> BuildResult<PathBuf> {
    let with_slashes = name.replace('\\', "/");
    // Some tools add a member named `/` for the archive's root.
    let whole = Path::new(if with_slashes == "/" { "" } else { &with_slashes });
    let path: PathBuf = whole.components().filter(|part| *part != Component::CurDir).collect();
    if !path.components().all(|part| matches!(part, Component::Normal(_))) {
        let problem =
            Problem::new("its archive has a path that leads outside it").with_evidence([excerpt(name)]);
        return Err(problem.author_can("pack the bot's folder again, from the folder that holds it").into());
    }
    if path.components().count() > MAX_DEPTH {
        return Err(damaged(format!("a path in it has more than {MAX_DEPTH} parts")));
    }
    Ok(path.iter().map(|part| shortened(&part.to_string_lossy())).collect())
}

/// Shortens a name that is too long for file systems. A digest replaces the middle, so different names stay different.
fn shortened(name: &str) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name.into();
    }
    let mut digest = Key::default();
    digest.add(name);
    let boundary_from = |at: usize| (at..).find(|&at| name.is_char_boundary(at)).unwrap_or(at);
    format!("{}{}{}", &name[..boundary_from(150)], digest.name(), &name[boundary_from(name.len() - 60)..])
}

/// Creates each folder of the path `inner` below `root`. Fails if a link or a file is in the way.
fn make_folders(root: &Path, inner: &Path) -> io::Result<()> {
    let mut folder = root.to_owned();
    for part in inner {
        folder.push(part);
        if !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            fs::create_dir(&folder)?;
        }
    }
    Ok(())
}

/// Converts a write error. A name that the system refuses means a damaged archive, and any other error is the keeper's.
fn write_error(name: &str, path: &Path, cause: io::Error) -> BuildError {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
    if matches!(cause.kind(), AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory) {
        return damaged(format!("{cause}: {name}"));
    }
    Error::Io { action: format!("write {}", path.display()), cause }.into()
}
