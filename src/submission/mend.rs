//! Undoes, in a copy, what saving and handing in did to a submission's files.

use std::fs;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::cache::Findings;
use super::copy::{Dates, neighbours_of, write_file};
use super::error::BuildResult;
use super::listing::{self, extension_of, name_of};
use super::notebook::Notebook;
use super::source;
use super::toolchain::{self, Toolchain};
use crate::process::os;
use crate::util::error::IoContext;

/// Files that go with source, and are read by tools that want UTF-8.
const SUPPORT_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "inc", "toml"];

/// The name that a file's tools know it by: without an added `.txt`, and with its extension in lower case.
pub fn proper_name(file: &Path) -> PathBuf {
    let bare = if extension_of(file) == "txt" { file.with_extension("") } else { file.into() };
    let extension = extension_of(&bare);
    if extension == "ipynb" {
        return bare.with_extension("py");
    }
    if toolchain::of_file(&bare).is_none() && !SUPPORT_EXTENSIONS.contains(&&*extension) {
        return file.into();
    }
    // To a compiler, a capital C is another language, and `#include` names a header as it is.
    let keeps_case = bare.extension().is_some_and(|own| own == "C") || SUPPORT_EXTENSIONS.contains(&&*extension);
    if keeps_case { bare } else { bare.with_extension(extension) }
}

/// The language of a file, whatever was done to its name.
pub fn language_of(file: &Path) -> Option<&'static Toolchain> {
    toolchain::of_file(&proper_name(file))
}

/// Whether the file is in a known language, or is a header or the like.
pub fn is_source(file: &Path) -> bool {
    language_of(file).is_some() || SUPPORT_EXTENSIONS.contains(&&*extension_of(&proper_name(file)))
}

pub fn is_notebook(file: &Path) -> bool {
    name_of(file).to_lowercase().trim_end_matches(".txt").ends_with(".ipynb")
}

/// Whether the file only lacks its proper name, and no other file has that.
fn is_misnamed(file: &Path) -> bool {
    let proper = proper_name(file);
    proper != file && (!proper.exists() || same_file::is_same_file(&proper, file).unwrap_or(false))
}

/// Whether the program that reads the file would stumble over how it was saved.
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

/// A notebook is left alone unless it is the bot: beside a script, it is most often the rough work.
pub fn needs_mending(file: &Path) -> bool {
    is_misnamed(file) && !is_notebook(file) || is_badly_saved(file)
}

/// Whether the system would refuse to start a file that is meant to be run.
pub fn cannot_start(program: &Path) -> bool {
    let has_bad_first_line =
        source::is_script(program) && !toolchain::has_unix_lines(first_line(&source::bytes_of(program)));
    source::is_runnable(program) && (!os::is_executable(program) || has_bad_first_line)
}

fn first_line(bytes: &[u8]) -> &[u8] {
    bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

impl Builder<'_> {
    /// Writes a file as its tools want it.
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

    /// A copy of a folder in which every file is mended, and the `entry` has its proper name even if another file
    /// had that. Compiled source that is set aside is left out unless it is named, since a project builds all it finds.
    pub fn mended_folder(&self, folder: &Path, entry: Option<&Path>) -> BuildResult<PathBuf> {
        let mut doubles = self.set_aside_in(folder);
        doubles.retain(|file| {
            let names_it = |other: &PathBuf| source::text_of(other).contains(&listing::stem_of(file));
            language_of(file).is_some_and(|language| language.is_compiled)
                && Some(&**file) != entry
                && !self.files_in(folder).iter().any(names_it)
        });
        let is_left_out = |path: &Path| {
            path == folder.join("target")
                || listing::is_environment(path)
                || doubles.iter().any(|file| file == path)
        };
        let contents = self.contents(folder, is_left_out)?;
        let entry = entry.filter(|entry| proper_name(entry) != *entry || is_badly_saved(entry));
        let mut key = self.key("mended folder");
        key.add(entry);
        contents.add_to(&mut key, Dates::Kept);
        // The name matters to a Python package.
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
            Ok(Findings::default())
        })?;
        Ok(built.folder.join(name))
    }

    /// A mended copy of a lone file, among links to the neighbours that it could use.
    pub fn mended_file(&self, file: &Path) -> BuildResult<PathBuf> {
        let name = proper_name(file).file_name().unwrap_or_default().to_owned();
        let mut neighbours = neighbours_of(file);
        // Of its rivals, it can import only source in its own language.
        let language = language_of(file);
        let is_of_use = |path: &Path| {
            !self.surroundings.is_entrant(path) || language.is_some() && toolchain::of_file(path) == language
        };
        neighbours.retain(|path| is_of_use(path) && path.file_name() != Some(&name));
        let mut key = self.key("mended file");
        key.add_file(file);
        key.add(&neighbours);
        let built = self.cached(key, |out| {
            self.link_neighbours(&neighbours, out)?;
            self.write_mended(file, &out.join(&name))?;
            Ok(Findings::default())
        })?;
        Ok(built.folder.join(name))
    }
}
