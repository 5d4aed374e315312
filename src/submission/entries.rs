//! Lists a submission's entry points: the files at which its bot might start. Nothing is run here.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::archive::{self, MAX_NESTING, is_archive};
use super::builder::Builder;
use super::error::BuildResult;
use super::folders::{declares_a_bot, inner_projects, is_run_script, wrapped_folder};
use super::listing::{extension_of, is_document, name_of, relative, stem_of};
use super::manifest::{self, Commands, Manifest, is_manifest};
use super::program::Program;
use super::toolchain::{self, Project, Toolchain};
use super::{foreign, functions, mend, source};
use crate::util::problem::Problem;
use crate::util::text;

/// The limit on how many entry points are tried. A submission with more must name its bot.
pub const MAX_TRIED: usize = 64;
/// Scripts that come with a build tool, and are not bots.
const BUILD_SCRIPTS: [&str; 3] = ["gradlew", "mvnw", "configure"];

/// A folder that may hold a bot: the submission, a project inside it, or an unpacked archive.
pub struct Place {
    pub folder: PathBuf,
    /// All of the bot's own files below the folder.
    pub files: Vec<PathBuf>,
    /// Files that count as entry points only if they are named, such as uploads that a later upload replaced.
    set_aside: Vec<PathBuf>,
    /// The folder's path within the submission. An archive counts as a folder in this path.
    label: PathBuf,
    /// How many nested archives the folder is inside.
    nesting: usize,
}

/// An entry point: a file at which the bot might start.
#[derive(Clone)]
pub struct Entry {
    /// The name that users see, which is the file's path within the submission.
    pub label: String,
    pub file: PathBuf,
    pub place: Rc<Place>,
    pub kind: EntryKind,
    /// A problem to report instead of playing this entry point, even if it is the only candidate.
    pub doubt: Option<Problem>,
}

/// The kind of an entry point, which decides how it is built and run.
#[derive(Clone)]
pub enum EntryKind {
    /// A source file in a supported language.
    Source(&'static Toolchain),
    /// The function of this name in a Python file or a notebook.
    Function(String),
    /// A `bot.toml` with a `run` command.
    Commands(Commands),
    /// A project file, such as `Cargo.toml` or a Makefile.
    Project(&'static Toolchain, &'static Project),
    /// One of the programs that a project's build produced.
    Compiled(Box<Program>),
    /// The cells of a notebook that writes Python files, with the ways to run them.
    Cells(Vec<Program>),
    /// One of the files that a notebook writes, with the ways to run it.
    Written(Vec<Program>),
    Jar,
    /// A script with a `#!` line, or a native program.
    Executable,
    /// A file that may be meant as the bot but cannot run, such as a damaged archive.
    Broken(Problem),
}

impl Place {
    /// Returns a place that has only these files, whatever else is in the folder.
    pub fn of_files(folder: &Path, files: Vec<PathBuf>) -> Rc<Self> {
        Rc::new(Self {
            folder: folder.into(),
            files,
            set_aside: Vec::new(),
            label: PathBuf::new(),
            nesting: 0,
        })
    }

    /// Returns a file's path within the submission.
    fn label_of(&self, file: &Path) -> PathBuf {
        self.label.join(relative(file, &self.folder))
    }

    /// Returns an entry point for one of this place's files.
    pub fn entry(self: &Rc<Self>, file: &Path, kind: EntryKind) -> Entry {
        let label = self.label_of(file).to_string_lossy().replace('\\', "/");
        Entry { label, file: file.into(), place: self.clone(), kind, doubt: None }
    }

    /// Returns the entry point for a function in one of this place's files. Its label is like `bot.py:choose`.
    pub fn function_entry(self: &Rc<Self>, file: &Path, name: &str) -> Entry {
        let entry = self.entry(file, EntryKind::Function(name.into()));
        Entry { label: format!("{}:{name}", entry.label), ..entry }
    }

    fn top_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| file.parent() == Some(&self.folder))
    }

    /// Finds the file at `path`, which is relative to this folder or to one of the wrapper folders around it.
    fn file_at(&self, path: &str) -> Option<&PathBuf> {
        let path = Path::new(path.trim_start_matches("./"));
        let is_match = |file: &&PathBuf| {
            path.ends_with(relative(file, &self.folder)) && self.label_of(file).ends_with(path)
        };
        self.files.iter().chain(&self.set_aside).find(is_match)
    }

    /// Returns the projects inside this place, and the files that belong to no such project.
    fn projects_and_loose_files(&self) -> (Vec<PathBuf>, Vec<&PathBuf>) {
        let projects = inner_projects(&self.folder, &self.files);
        let is_loose = |file: &&PathBuf| !projects.iter().any(|project| file.starts_with(project));
        let loose = self.files.iter().filter(is_loose).collect();
        (projects, loose)
    }
}

impl Builder<'_> {
    /// Returns the place for a folder. If the folder only wraps another folder, the inner folder is used.
    pub fn place(&self, folder: &Path, label: PathBuf, nesting: usize) -> Rc<Place> {
        let files = self.files_in(folder);
        match wrapped_folder(folder, &files) {
            Some(inner) => self.place(&inner, label.join(name_of(&inner)), nesting),
            None => Rc::new(Place {
                folder: folder.into(),
                files,
                set_aside: self.set_aside_in(folder),
                label,
                nesting,
            }),
        }
    }

    fn inner_place(&self, place: &Place, folder: &Path) -> Rc<Place> {
        self.place(folder, place.label_of(folder), place.nesting)
    }

    /// Lists a place's entry points. A `bot.toml`, a `run` script or a project file decides, in that order. Without any
    /// of these, see [`Self::undeclared_entries_in`].
    pub fn entries_in(&self, place: &Rc<Place>) -> BuildResult<Vec<Entry>> {
        if let Some(file) = manifest::manifest_in(&place.folder, &place.files) {
            let broken = |problem| Ok(vec![place.entry(file, EntryKind::Broken(problem))]);
            match manifest::read(file) {
                Err(problem) => return broken(problem),
                Ok(Manifest { commands: Some(commands), .. }) => {
                    return Ok(vec![place.entry(file, EntryKind::Commands(commands))]);
                }
                Ok(Manifest { entry: Some(entry), .. }) => {
                    let named = self.entries_named(place, &entry, is_manifest)?;
                    if named.is_empty() {
                        return broken(manifest::missing_entry(&entry, &place.folder, &place.files));
                    }
                    return Ok(named);
                }
                Ok(_) => {}
            }
        }
        if let Some(script) = place.top_files().find(|file| is_run_script(file)) {
            return Ok(vec![place.entry(script, EntryKind::Executable)]);
        }
        if let Some((language, project)) = toolchain::project_in(&place.folder, &place.files)
            && let Some(file) = place.top_files().find(|file| (project.is_build_file)(file))
        {
            return Ok(vec![place.entry(file, EntryKind::Project(language, project))]);
        }
        self.undeclared_entries_in(place)
    }

    /// Lists the entry points of a place that does not say what to run, or whose Makefile failed.
    ///
    /// The file that `--entry` names is used if it exists. Otherwise every file that may be a bot is listed, including
    /// those in inner projects and archives.
    pub fn undeclared_entries_in(&self, place: &Rc<Place>) -> BuildResult<Vec<Entry>> {
        if let Some(entry) = &self.choice.default_entry {
            let usual = self.entries_named(place, entry, declares_a_bot)?;
            if !usual.is_empty() {
                return Ok(usual);
            }
        }
        let (projects, loose) = place.projects_and_loose_files();
        let all = loose.iter().filter_map(|file| Some(place.entry(file, entry_kind_of(file, place)?)));
        let has_compiled_source = place
            .files
            .iter()
            .any(|file| mend::language_of(file).is_some_and(|language| language.is_compiled));
        let (mut entries, unlikely): (Vec<Entry>, Vec<Entry>) =
            all.partition(|entry| may_be_a_bot(entry, has_compiled_source));
        for project in projects {
            entries.extend(self.entries_in(&self.inner_place(place, &project))?);
        }
        let by_name = loose.iter().map(|file| (name_of(file), file.as_path())).collect();
        for archive in loose.iter().filter(|file| is_archive(file)) {
            // One entry point over the limit is enough to show that there are too many.
            let inner = self.entries_at(place, archive)?.into_iter().take(MAX_TRIED + 1);
            entries.extend(inner.map(|entry| with_doubt_about_helpers(entry, &by_name)));
        }
        if entries.is_empty() {
            // Fall back on the unlikely files, except for compiled source with no main, which can never run.
            entries = unlikely;
            entries
                .retain(|entry| !matches!(entry.kind, EntryKind::Source(language) if language.is_compiled));
        }
        Ok(entries)
    }

    /// Lists the entry points that an `entry` such as `bot.py`, `bot.py:choose` or `:choose` names. The list is empty if
    /// the place has no such file, or if that file `is_excluded`.
    fn entries_named(
        &self,
        place: &Rc<Place>,
        entry: &str,
        is_excluded: fn(&Path) -> bool,
    ) -> BuildResult<Vec<Entry>> {
        match functions::split_entry(entry) {
            Some(("", name)) => Ok(self.functions_named(place, name)),
            Some((file, name)) => {
                Ok(Vec::from_iter(place.file_at(file).map(|file| place.function_entry(file, name))))
            }
            None => match place.file_at(entry).filter(|file| !is_excluded(file)) {
                Some(file) => self.entries_at(place, file),
                None => Ok(Vec::new()),
            },
        }
    }

    /// Lists an entry point for each file that defines a function of this name.
    pub fn functions_named(&self, place: &Rc<Place>, name: &str) -> Vec<Entry> {
        let mut files = self.every_file(place);
        files.retain(|(place, file)| !place.set_aside.contains(file) && functions::defines(file, name));
        files.iter().map(|(place, file)| place.function_entry(file, name)).collect()
    }

    /// Lists the entry points that one file stands for: the file itself, or what an archive or a `bot.toml` leads to.
    fn entries_at(&self, place: &Rc<Place>, file: &Path) -> BuildResult<Vec<Entry>> {
        let kind = if is_archive(file) {
            match self.open_archive(place, file) {
                Ok(inner) => return self.entries_in(&inner),
                Err(error) => EntryKind::Broken(error.into_problem()?),
            }
        } else if is_manifest(file) {
            return self.entries_in(place);
        } else if let Some((language, project)) = toolchain::project_in(&place.folder, &place.files)
            && (project.is_build_file)(file)
        {
            EntryKind::Project(language, project)
        } else {
            entry_kind_of(file, place).unwrap_or_else(|| EntryKind::Broken(foreign::unknown_kind()))
        };
        Ok(vec![place.entry(file, kind)])
    }

    /// Unpacks an archive, adds the data and the imported modules that were handed in beside it, and returns the place.
    fn open_archive(&self, place: &Place, archive: &Path) -> BuildResult<Rc<Place>> {
        if place.nesting == MAX_NESTING {
            return Err(archive::too_deeply_nested().into());
        }
        self.refuse_unpacking_more()?;
        let parent = archive.parent().unwrap_or(&place.folder);
        let beside = place.files.iter().filter(|file| file.starts_with(parent) && *file != archive);
        let alone = self.unpacked(archive)?;
        let scripts = self.files_in(&alone).into_iter().filter(|file| mend::language_of(file).is_some());
        let code = text::join(scripts.take(MAX_TRIED).map(|script| source::text_of(&script)), "\n");
        let imports = source::imports(&code);
        let is_module = |file: &Path| file.parent() == Some(parent) && imports.contains(&*stem_of(file));
        let data: Vec<&PathBuf> =
            beside.filter(|file| self.is_data(file, place) || is_module(file) && !is_archive(file)).collect();
        let folder = if data.is_empty() { alone } else { self.unpacked_with_data(archive, &data, parent)? };
        Ok(self.place(&folder, place.label_of(archive), place.nesting + 1))
    }

    /// Whether a file is data: neither code nor a document. An archive is data if it holds no code and no other
    /// archive.
    fn is_data(&self, file: &Path, place: &Place) -> bool {
        let is_code = |file: &Path| declares_a_bot(file) || entry_kind_of(file, place).is_some();
        if !is_archive(file) {
            return !is_code(file) && !is_document(file);
        }
        let has_code =
            |folder: PathBuf| self.files_in(&folder).iter().any(|file| is_code(file) || is_archive(file));
        self.unpacked(file).is_ok_and(|folder| !has_code(folder))
    }

    /// Finds the files whose labels end with `path`, ignoring letter case and whatever the submission declares. Returns
    /// each file's label with its entry points.
    pub fn find_by_label(&self, place: &Rc<Place>, path: &Path) -> BuildResult<Vec<(String, Vec<Entry>)>> {
        let lower_case = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let mut files = self.every_file(place);
        files.retain(|(place, file)| lower_case(&place.label_of(file)).ends_with(lower_case(path)));
        let with_entries = |(place, file): &(Rc<Place>, PathBuf)| {
            Ok((place.entry(file, EntryKind::Executable).label, self.entries_at(place, file)?))
        };
        files.iter().map(with_entries).collect()
    }

    /// Lists each file of a place, also in its archives and inner projects, together with the innermost place that has it.
    fn every_file(&self, place: &Rc<Place>) -> Vec<(Rc<Place>, PathBuf)> {
        let (projects, loose) = place.projects_and_loose_files();
        let mut found = Vec::new();
        for file in loose.into_iter().chain(&place.set_aside) {
            found.push((place.clone(), file.clone()));
            if is_archive(file)
                && let Ok(inner) = self.open_archive(place, file)
            {
                found.extend(self.every_file(&inner));
            }
        }
        for project in projects {
            found.extend(self.every_file(&self.inner_place(place, &project)));
        }
        found
    }
}

/// Sets the `doubt` of an entry point from an archive if one of the `loose` files beside the archive has the same name
/// as a packed helper, but other contents. The loose file may be a corrected version.
fn with_doubt_about_helpers(entry: Entry, loose: &HashMap<String, &Path>) -> Entry {
    let has_other_version = |packed: &&PathBuf| {
        let is_helper = **packed != entry.file && !is_document(packed);
        is_helper && loose.get(&name_of(packed)).is_some_and(|file| !source::are_equal(file, packed))
    };
    // A damaged archive is itself the entry point, so its place's files are not packed files.
    let packed = entry.place.files.iter().filter(|_| !is_archive(&entry.file)).find(has_other_version);
    let Some(packed) = packed else { return entry };
    let names = [name_of(packed), entry.place.label_of(packed).display().to_string()];
    Entry { doubt: Some(toolchain::two_versions(names)), ..entry }
}

/// Returns the kind of entry point that a file would be, or `None` if the file is not code.
fn entry_kind_of(file: &Path, place: &Place) -> Option<EntryKind> {
    if let Some(language) = mend::language_of(file) {
        Some(EntryKind::Source(language))
    } else if extension_of(file) == "jar" {
        Some(EntryKind::Jar)
    } else if let Some(problem) = foreign::problem_with(file, &place.folder, &place.files) {
        Some(EntryKind::Broken(problem))
    } else {
        (file.extension().is_none() && source::is_runnable(file) || is_run_script(file))
            .then_some(EntryKind::Executable)
    }
}

/// Whether an entry point is worth trying. Source with no main, a housekeeping script, and an executable or a jar
/// beside compiled source are not.
fn may_be_a_bot(Entry { file, kind, .. }: &Entry, has_compiled_source: bool) -> bool {
    match kind {
        EntryKind::Source(language) if language.needs_source_as_cwd => {
            !is_housekeeping_script(&source::text_of(file))
        }
        EntryKind::Source(language) => {
            mend::is_notebook(file) || (language.may_be_entry_point)(&source::text_of(file))
        }
        EntryKind::Executable if source::is_script(file) => {
            !BUILD_SCRIPTS.contains(&&*name_of(file)) && !is_housekeeping_script(&source::text_of(file))
        }
        EntryKind::Executable | EntryKind::Jar => !has_compiled_source,
        _ => true,
    }
}

/// Whether a shell script looks like housekeeping, such as cleaning up or handing in, and so must not be run. A bot's
/// script reads its input, or ends by starting a program.
fn is_housekeeping_script(script: &str) -> bool {
    let last_line = script.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let mut commands = last_line.split([';', '&']).filter_map(|command| command.split_whitespace().next());
    !["ready", "read", "exec"].iter().any(|word| source::has_word(script, word))
        && !commands.any(|command| command.starts_with("./") || foreign::is_tool(command))
}
