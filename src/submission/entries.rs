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
use super::{foreign, mend, source};
use crate::util::problem::Problem;
use crate::util::text;

/// With more entry points than this, the bot must be named.
pub const MAX_TRIED: usize = 64;
/// Scripts that come with a build tool.
const BUILD_SCRIPTS: [&str; 3] = ["gradlew", "mvnw", "configure"];

/// A folder that may hold a bot: the submission, a project inside it, or an unpacked archive.
pub struct Place {
    pub folder: PathBuf,
    /// All of the bot's own files below the folder.
    pub files: Vec<PathBuf>,
    /// Those that play only if they are named.
    set_aside: Vec<PathBuf>,
    /// Its path within the submission, in which an archive counts as a folder.
    label: PathBuf,
    /// How many archives have been opened on the way here.
    nesting: usize,
}

/// An entry point.
#[derive(Clone)]
pub struct Entry {
    /// What people know it by: its path within the submission.
    pub label: String,
    pub file: PathBuf,
    pub place: Rc<Place>,
    pub way: Way,
    /// Why it may not be what was meant, even if it is the only candidate.
    pub doubt: Option<Problem>,
}

/// How an entry point is run.
#[derive(Clone)]
pub enum Way {
    Source(&'static Toolchain),
    Commands(Commands),
    Project(&'static Toolchain, &'static Project),
    /// One of the programs that a project has made.
    Made(Box<Program>),
    /// The cells of a notebook that writes Python files, with the ways to run them.
    Cells(Vec<Program>),
    /// One of the files that a notebook writes, with the ways to run it.
    Written(Vec<Program>),
    Jar,
    /// A script with a `#!` line, or machine code.
    Executable,
    Broken(Problem),
}

impl Place {
    /// A place that has only these files, whatever else is in its folder.
    pub fn of_files(folder: &Path, files: Vec<PathBuf>) -> Rc<Self> {
        Rc::new(Self {
            folder: folder.into(),
            files,
            set_aside: Vec::new(),
            label: PathBuf::new(),
            nesting: 0,
        })
    }

    fn label_of(&self, file: &Path) -> PathBuf {
        self.label.join(relative(file, &self.folder))
    }

    pub fn entry(self: &Rc<Self>, file: &Path, way: Way) -> Entry {
        let label = self.label_of(file).to_string_lossy().replace('\\', "/");
        Entry { label, file: file.into(), place: self.clone(), way, doubt: None }
    }

    fn top_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| file.parent() == Some(&self.folder))
    }

    /// The file at this path from here, or from one of the folders that only wrap this one.
    fn file_at(&self, path: &str) -> Option<&PathBuf> {
        let path = Path::new(path.trim_start_matches("./"));
        let is_it = |file: &&PathBuf| {
            path.ends_with(relative(file, &self.folder)) && self.label_of(file).ends_with(path)
        };
        self.files.iter().chain(&self.set_aside).find(is_it)
    }

    /// The projects inside it, and the files that belong to none of them.
    fn parts(&self) -> (Vec<PathBuf>, Vec<&PathBuf>) {
        let projects = inner_projects(&self.folder, &self.files);
        let is_loose = |file: &&PathBuf| !projects.iter().any(|project| file.starts_with(project));
        let loose = self.files.iter().filter(is_loose).collect();
        (projects, loose)
    }
}

impl Builder<'_> {
    /// The place that a folder is, or that it only wraps.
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

    /// The one that the place declares, or else the one that `--entry` names, or else all of them.
    pub fn entries_in(&self, place: &Rc<Place>) -> BuildResult<Vec<Entry>> {
        if let Some(file) = manifest::manifest_in(&place.folder, &place.files) {
            let broken = |problem| Ok(vec![place.entry(file, Way::Broken(problem))]);
            match manifest::read(file) {
                Err(problem) => return broken(problem),
                Ok(Manifest { commands: Some(commands), .. }) => {
                    return Ok(vec![place.entry(file, Way::Commands(commands))]);
                }
                Ok(Manifest { entry: Some(entry), .. }) => {
                    return match place.file_at(&entry).filter(|file| !is_manifest(file)) {
                        Some(file) => self.entries_at(place, file),
                        None => broken(manifest::missing_entry(&entry, &place.folder, &place.files)),
                    };
                }
                Ok(_) => {}
            }
        }
        if let Some(script) = place.top_files().find(|file| is_run_script(file)) {
            return Ok(vec![place.entry(script, Way::Executable)]);
        }
        if let Some((language, project)) = toolchain::project_in(&place.folder, &place.files)
            && let Some(file) = place.top_files().find(|file| (project.is_its_file)(file))
        {
            return Ok(vec![place.entry(file, Way::Project(language, project))]);
        }
        self.undeclared_entries_in(place)
    }

    /// The entry points of a place that does not say what to run, or whose Makefile has failed.
    pub fn undeclared_entries_in(&self, place: &Rc<Place>) -> BuildResult<Vec<Entry>> {
        let usual = self.choice.usual_entry.as_deref().and_then(|entry| place.file_at(entry));
        if let Some(file) = usual.filter(|file| !declares_a_bot(file)) {
            return self.entries_at(place, file);
        }
        let (projects, loose) = place.parts();
        let all = loose.iter().filter_map(|file| Some(place.entry(file, way_to_run(file, place)?)));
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
            // One more than can be tried is enough to tell that there are too many.
            let inner = self.entries_at(place, archive)?.into_iter().take(MAX_TRIED + 1);
            entries.extend(inner.map(|entry| with_doubt_about_helpers(entry, &by_name)));
        }
        if entries.is_empty() {
            // Source with no main is never a program, but any other file may be one after all.
            entries = unlikely;
            entries.retain(|entry| !matches!(entry.way, Way::Source(language) if language.is_compiled));
        }
        Ok(entries)
    }

    /// What plays if this very file is named.
    fn entries_at(&self, place: &Rc<Place>, file: &Path) -> BuildResult<Vec<Entry>> {
        let way = if is_archive(file) {
            match self.opened(place, file) {
                Ok(inner) => return self.entries_in(&inner),
                Err(error) => Way::Broken(error.into_problem()?),
            }
        } else if is_manifest(file) {
            return self.entries_in(place);
        } else if let Some((language, project)) = toolchain::project_in(&place.folder, &place.files)
            && (project.is_its_file)(file)
        {
            Way::Project(language, project)
        } else {
            way_to_run(file, place).unwrap_or_else(|| Way::Broken(foreign::unknown_kind()))
        };
        Ok(vec![place.entry(file, way)])
    }

    /// What is in an archive, with the data and the modules that were handed in beside it.
    fn opened(&self, place: &Place, archive: &Path) -> BuildResult<Rc<Place>> {
        if place.nesting == MAX_NESTING {
            return Err(archive::too_deeply_nested().into());
        }
        self.refuse_unpacking_more()?;
        let holder = archive.parent().unwrap_or(&place.folder);
        let beside = place.files.iter().filter(|file| file.starts_with(holder) && *file != archive);
        let alone = self.unpacked(archive)?;
        let scripts = self.files_in(&alone).into_iter().filter(|file| mend::language_of(file).is_some());
        let imports = text::join(scripts.take(MAX_TRIED).map(|script| source::text_of(&script)), "\n");
        let is_module =
            |file: &Path| file.parent() == Some(holder) && source::imports(&imports, &stem_of(file));
        let data: Vec<&PathBuf> =
            beside.filter(|file| self.is_data(file, place) || is_module(file) && !is_archive(file)).collect();
        let folder = if data.is_empty() { alone } else { self.unpacked_among(archive, &data, holder)? };
        Ok(self.place(&folder, place.label_of(archive), place.nesting + 1))
    }

    fn is_data(&self, file: &Path, place: &Place) -> bool {
        let is_code = |file: &Path| declares_a_bot(file) || way_to_run(file, place).is_some();
        if !is_archive(file) {
            return !is_code(file) && !is_document(file);
        }
        let has_code =
            |folder: PathBuf| self.files_in(&folder).iter().any(|file| is_code(file) || is_archive(file));
        self.unpacked(file).is_ok_and(|folder| !has_code(folder))
    }

    /// The files whose labels end with this path, in any letter case, whatever the submission declares.
    pub fn files_called(&self, place: &Rc<Place>, path: &Path) -> BuildResult<Vec<(String, Vec<Entry>)>> {
        let lower_case = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let (projects, loose) = place.parts();
        let mut found = Vec::new();
        for file in loose.into_iter().chain(&place.set_aside) {
            if lower_case(&place.label_of(file)).ends_with(lower_case(path)) {
                found.push((place.entry(file, Way::Executable).label, self.entries_at(place, file)?));
            }
            if is_archive(file)
                && let Ok(inner) = self.opened(place, file)
            {
                found.extend(self.files_called(&inner, path)?);
            }
        }
        for project in projects {
            found.extend(self.files_called(&self.inner_place(place, &project), path)?);
        }
        Ok(found)
    }
}

/// An entry point in an archive is in doubt if one of the `loose` files may be a mended version of a file that it uses.
fn with_doubt_about_helpers(entry: Entry, loose: &HashMap<String, &Path>) -> Entry {
    let has_other_version = |packed: &&PathBuf| {
        let is_helper = **packed != entry.file && !is_document(packed);
        is_helper && loose.get(&name_of(packed)).is_some_and(|file| !source::are_equal(file, packed))
    };
    // A damaged archive is an entry point of the outer place.
    let packed = entry.place.files.iter().filter(|_| !is_archive(&entry.file)).find(has_other_version);
    let Some(packed) = packed else { return entry };
    let names = [name_of(packed), entry.place.label_of(packed).display().to_string()];
    Entry { doubt: Some(toolchain::two_versions(names)), ..entry }
}

/// `None` for a file that is no code.
fn way_to_run(file: &Path, place: &Place) -> Option<Way> {
    if let Some(language) = mend::language_of(file) {
        Some(Way::Source(language))
    } else if extension_of(file) == "jar" {
        Some(Way::Jar)
    } else if let Some(problem) = foreign::problem_with(file, &place.folder, &place.files) {
        Some(Way::Broken(problem))
    } else {
        (file.extension().is_none() && source::is_runnable(file) || is_run_script(file))
            .then_some(Way::Executable)
    }
}

/// False for source with no main, a script that does a chore, and what a compiler has left beside its source.
fn may_be_a_bot(Entry { file, way, .. }: &Entry, has_compiled_source: bool) -> bool {
    match way {
        Way::Source(language) if language.runs_among_its_sources => !is_chore(&source::text_of(file)),
        Way::Source(language) => mend::is_notebook(file) || (language.may_start_here)(&source::text_of(file)),
        Way::Executable if source::is_script(file) => {
            !BUILD_SCRIPTS.contains(&&*name_of(file)) && !is_chore(&source::text_of(file))
        }
        Way::Executable | Way::Jar => !has_compiled_source,
        _ => true,
    }
}

/// A script that cleans up or hands in is not even to be tried. A bot reads its input, or ends by starting a program.
fn is_chore(script: &str) -> bool {
    let last_line = script.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let mut commands = last_line.split([';', '&']).filter_map(|command| command.split_whitespace().next());
    !["ready", "read", "exec"].iter().any(|word| source::has_word(script, word))
        && !commands.any(|command| command.starts_with("./") || foreign::is_tool(command))
}
