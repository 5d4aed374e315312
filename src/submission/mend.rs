//! Repairs ("mends") the damage that editors and uploads do to a submission: an added `.txt`, a wrong encoding, CRLF in
//! a script, or a lost executable bit. The repairs are made in a copy.

use std::fs;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::cache::BuildInfo;
use super::copy::{Dates, neighbours_of, write_file};
use super::error::BuildResult;
use super::listing::{self, extension_of, name_of};
use super::notebook::Notebook;
use super::source;
use super::toolchain::{self, Toolchain};
use crate::process::os;
use crate::util::error::IoContext;

/// The extensions of headers and project files, which are not compiled on their own but must also be in UTF-8.
const SUPPORT_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "inc", "toml"];

/// Returns the path that a file's tools expect: `bot.PY.txt` becomes `bot.py`, and so does `bot.ipynb`. The path of a
/// file that is not source is returned unchanged.
pub fn proper_name(file: &Path) -> PathBuf {
    let bare = if extension_of(file) == "txt" { file.with_extension("") } else { file.into() };
    let extension = extension_of(&bare);
    if extension == "ipynb" {
        return bare.with_extension("py");
    }
    if toolchain::of_file(&bare).is_none() && !SUPPORT_EXTENSIONS.contains(&&*extension) {
        return file.into();
    }
    // Keep the case where it matters: compilers take `.C` for C++, and `#include` names a header exactly.
    let keeps_case =
        bare.extension().is_some_and(|own| own == "C") || SUPPORT_EXTENSIONS.contains(&&*extension);
    if keeps_case { bare } else { bare.with_extension(extension) }
}

/// Returns a file's language, judged by its [`proper_name`].
pub fn language_of(file: &Path) -> Option<&'static Toolchain> {
    toolchain::of_file(&proper_name(file))
}

/// Whether the file is source in a supported language, or a supporting file such as a header.
pub fn is_source(file: &Path) -> bool {
    language_of(file).is_some() || SUPPORT_EXTENSIONS.contains(&&*extension_of(&proper_name(file)))
}

pub fn is_notebook(file: &Path) -> bool {
    name_of(file).to_lowercase().trim_end_matches(".txt").ends_with(".ipynb")
}

/// Whether the file should be renamed to its [`proper_name`], and no other file has that name.
fn is_misnamed(file: &Path) -> bool {
    let proper = proper_name(file);
    proper != file && (!proper.exists() || same_file::is_same_file(&proper, file).unwrap_or(false))
}

/// Whether the file's encoding or line endings would break the tool that reads it.
fn is_badly_saved(file: &Path) -> bool {
    let accepts = match language_of(file) {
        _ if is_notebook(file) => return false,
        Some(language) => language.accepts,
        None if SUPPORT_EXTENSIONS.contains(&&*extension_of(&proper_name(file))) => source::is_not_utf16,
        None if toolchain::is_makefile(file) || source::is_script(file) => toolchain::has_unix_lines,
        None => return false,
    };
    !accepts(&source::bytes_of(file))
}

/// Whether a file's name, encoding or line endings need repair. A notebook does not count: it is converted only if it
/// is the entry point, since a notebook beside a script is usually rough work.
pub fn needs_mending(file: &Path) -> bool {
    is_misnamed(file) && !is_notebook(file) || is_badly_saved(file)
}

/// Whether a file is meant to be run, but lacks the executable bit or has a BOM or CRLF in its `#!` line.
pub fn cannot_start(program: &Path) -> bool {
    let has_bad_first_line =
        source::is_script(program) && !toolchain::has_unix_lines(first_line(&source::bytes_of(program)));
    source::is_runnable(program) && (!os::is_executable(program) || has_bad_first_line)
}

fn first_line(bytes: &[u8]) -> &[u8] {
    bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

impl Builder<'_> {
    /// Copies a file, and repairs its encoding, line endings and executable bit. A notebook is converted to a script.
    fn write_mended(&self, from: &Path, to: &Path) -> BuildResult<()> {
        if is_notebook(from) {
            return Notebook::read(from)?.write_out(to, self);
        }
        let mut bytes = fs::read(from).at("read", from)?;
        if is_badly_saved(from) || cannot_start(from) && source::is_script(from) {
            bytes = source::decode(&bytes).replace("\r\n", "\n").into();
        }
        let is_program = os::is_executable(from) || source::is_runnable(from);
        let date = from.metadata().and_then(|file| file.modified()).ok();
        Ok(write_file(to, &bytes[..], is_program, date).at("write", to)?)
    }

    /// Returns a cached copy of a folder in which every file is mended.
    ///
    /// `entry` gets its proper name even if another file has that name. Set-aside source in a compiled language is left
    /// out unless it is the entry or another file names it, since a project compiles every file that it finds.
    pub fn mended_folder(&self, folder: &Path, entry: Option<&Path>) -> BuildResult<PathBuf> {
        let mut unused_uploads = self.set_aside_in(folder);
        unused_uploads.retain(|file| {
            let names_it = |other: &PathBuf| source::text_of(other).contains(&listing::stem_of(file));
            language_of(file).is_some_and(|language| language.is_compiled)
                && Some(&**file) != entry
                && !self.files_in(folder).iter().any(names_it)
        });
        let is_left_out = |path: &Path| {
            path == folder.join("target")
                || listing::is_environment(path)
                || unused_uploads.iter().any(|file| file == path)
        };
        let contents = self.contents(folder, is_left_out)?;
        let entry = entry.filter(|entry| proper_name(entry) != *entry || is_badly_saved(entry));
        let mut key = self.key("mended folder");
        key.add(entry);
        contents.add_to(&mut key, Dates::Kept);
        // The copy keeps the folder's name, because Python may import the folder as a package.
        let name = folder.file_name().unwrap_or("bot".as_ref());
        let built = self.cached(key, |out| {
            let copy = out.join(name);
            fs::create_dir(&copy).at("write", &copy)?;
            contents.copy_to(&copy, Dates::Kept)?;
            for file in self.files_in(folder) {
                let in_copy = copy.join(listing::relative(&file, folder));
                if is_misnamed(&file) && !is_notebook(&file) {
                    self.write_mended(&file, &proper_name(&in_copy))?;
                } else if is_badly_saved(&file) || cannot_start(&file) {
                    self.write_mended(&file, &in_copy)?;
                }
            }
            if let Some(entry) = entry {
                self.write_mended(entry, &proper_name(&copy.join(listing::relative(entry, folder))))?;
            }
            Ok(BuildInfo::default())
        })?;
        Ok(built.folder.join(name))
    }

    /// Returns a cached, mended copy of a lone file. The copy's folder has links to the neighbours that the file may
    /// use.
    pub fn mended_file(&self, file: &Path) -> BuildResult<PathBuf> {
        let name = proper_name(file).file_name().unwrap_or_default().to_owned();
        let mut neighbours = neighbours_of(file);
        // Other bots are linked only if they are in the same language, since the file could import those.
        let language = language_of(file);
        let may_use = |path: &Path| {
            !self.surroundings.is_entrant(path) || language.is_some() && toolchain::of_file(path) == language
        };
        neighbours.retain(|path| may_use(path) && path.file_name() != Some(&name));
        let mut key = self.key("mended file");
        key.add_file(file);
        key.add(&neighbours);
        let built = self.cached(key, |out| {
            self.link_neighbours(&neighbours, out)?;
            self.write_mended(file, &out.join(&name))?;
            Ok(BuildInfo::default())
        })?;
        Ok(built.folder.join(name))
    }
}
