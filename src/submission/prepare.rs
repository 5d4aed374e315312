//! Builds a submission, whether it is a command, a file or a folder.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::archive::is_archive;
use super::bot_files::BotFiles;
use super::choose::Preparation;
use super::entries::{Entry, EntryKind, Place};
use super::error::{BuildError, BuildResult, or_else_try};
use super::folders::working_folder;
use super::listing::{extension_of, name_of, relative};
use super::not_found::Search;
use super::notebook::Notebook;
use super::program::Program;
use super::spec::Spec;
use super::toolchain::{self, EntryPoint, Project, Toolchain};
use super::{foreign, functions, mend, source};
use crate::process::{Launch, os};
use crate::util::error::IoContext;
use crate::util::files::{self, folder_of};
use crate::util::problem::{Kind, Problem};
use crate::util::text;

impl<'a> Preparation<'a> {
    /// Finds the bot's entry point, and builds it unless the cache has it.
    pub fn program(self, spec: &Spec) -> BuildResult<Program> {
        match spec {
            Spec::Command(words) => {
                let here = std::env::current_dir().trying_to(|| "find the current folder".into())?;
                let named = words.iter().map(|word| here.join(word)).filter(|file| file.is_file()).collect();
                let files = BotFiles::of_lone(&here, named).into();
                Ok(Program { files, ..self.builder.command(words, &here)? })
            }
            Spec::Folder(folder) => self.build_folder(&files::resolve(folder), PathBuf::new(), 0),
            Spec::File(file) if is_archive(file) && file.is_file() => {
                self.build_folder(&self.builder.unpacked(&files::resolve(file))?, name_of(file).into(), 1)
            }
            Spec::File(file) => {
                let path = files::resolve(file);
                let own = BotFiles::of_lone(&folder_of(&path), vec![path.clone()]);
                let function = self.function_of_lone_file(&path, &own);
                let program =
                    self.pick_way_to_run(self.with_files(own, self.build_file(&path, function))?)?;
                let label = text::join([&*name_of(file)].into_iter().chain(function), ":");
                Ok(Program { entry: Some(label), ..program })
            }
            Spec::Broken(problem) => Err(BuildError::Broken(problem.clone())),
            Spec::Builtin(_) | Spec::Strategy(_) => unreachable!("these run inside the keeper"),
        }
    }

    /// Returns the function that was named with a lone file, or else the function of `--entry`, if that applies.
    fn function_of_lone_file(self, file: &Path, own: &BotFiles) -> Option<&'a str> {
        let choice = self.builder.choice;
        functions::named_by(&choice.entry)
            .or_else(|| {
                functions::named_by(&choice.default_entry).filter(|name| functions::defines(file, name))
            })
            .or_else(|| self.function_for(file, own))
    }

    /// Attaches the bot's `files` to each built program. If the build failed, looks among `files` for a name in the
    /// wrong letter case, and reports that as the cause.
    fn with_files(self, files: BotFiles, built: BuildResult<Vec<Program>>) -> BuildResult<Vec<Program>> {
        let files = Arc::new(files);
        let problem = match built {
            Ok(ways) => {
                return Ok(ways.into_iter().map(|way| Program { files: files.clone(), ..way }).collect());
            }
            Err(error) => error.into_problem()?,
        };
        let search =
            Search { files: &files, folder: &files.root, may_read: &|path| self.builder.may_read(path) };
        // The problem already has this cause if it came from building a project's sources on their own.
        match search.after_build(&problem.evidence).filter(|found| found.cause != problem.cause) {
            Some(found) => Err(Problem { cause: None, ..problem }.and(found).into()),
            None => Err(problem.into()),
        }
    }

    /// Builds a lone file, which is a bot given as a single file, and returns the ways to run it.
    fn build_file(self, file: &Path, function: Option<&str>) -> BuildResult<Vec<Program>> {
        let folder = folder_of(file);
        if !file.is_file() {
            let hint = format!("{} may be a link that leads nowhere", file.display());
            return Err(Problem::new("it is not a file that can be read").with_evidence([hint]).into());
        }
        if extension_of(file) == "jar" {
            return Ok(vec![self.jar_program(file, &folder)?]);
        }
        if let Some(language) = mend::language_of(file) {
            let needs_mended_copy = mend::proper_name(file) != file || mend::needs_mending(file);
            let source = if needs_mended_copy { self.builder.mended_file(file)? } else { file.into() };
            let entry =
                EntryPoint { root: &folder_of(&source), file: &source, folder: &folder, is_lone: true };
            return self.build_code(file, &name_of(file), function, language, &entry);
        }
        let problem = foreign::problem_with(file, &folder, &[]);
        if source::is_runnable(file) || os::is_executable(file) && problem.is_none() {
            let program =
                if mend::cannot_start(file) { self.builder.mended_file(file)? } else { file.into() };
            return Ok(vec![Program::new(self.builder.launch_bare(&program, &folder), None)]);
        }
        Err(problem.unwrap_or_else(foreign::unknown_kind).into())
    }

    /// Finds and builds the bot in a folder. `label` and `nesting` are as in [`Place`].
    fn build_folder(self, folder: &Path, label: PathBuf, nesting: usize) -> BuildResult<Program> {
        let place = self.builder.place(folder, label, nesting);
        let entries = match &self.builder.choice.entry {
            Some(entry) => match functions::split_entry(entry) {
                Some(("", name)) => self.chosen_functions(&place, name)?,
                Some((file, name)) => {
                    let entries = self.chosen_entries(&place, file)?;
                    entries.iter().map(|entry| entry.place.function_entry(&entry.file, name)).collect()
                }
                None => self.chosen_entries(&place, file_of_label(entry))?,
            },
            None => self.builder.entries_in(&place)?,
        };
        self.choose_in(&place, &entries)
    }

    fn choose_in(self, place: &Place, entries: &[Entry]) -> BuildResult<Program> {
        if entries.is_empty() { Err(no_entry_point(place).into()) } else { self.choose(entries) }
    }

    /// Returns an entry point for each file that defines the chosen function. Fails if there is none.
    fn chosen_functions(self, place: &Rc<Place>, name: &str) -> BuildResult<Vec<Entry>> {
        let entries = self.builder.functions_named(place, name);
        if entries.is_empty() {
            let problem = Problem::new("it is not known which of its files is to play");
            let cause = format!("no file defines the chosen function {name}");
            return Err(problem.because(cause).of_kind(Kind::Ambiguous(Vec::new())).into());
        }
        Ok(entries)
    }

    /// Returns the entry points of the file that the teacher chose by `name`. An exact label is preferred to a label
    /// that only ends with `name`. Fails unless exactly one file matches.
    fn chosen_entries(self, place: &Rc<Place>, name: &str) -> BuildResult<Vec<Entry>> {
        let mut found = self.builder.find_by_label(place, name.as_ref())?;
        if found.iter().any(|(label, _)| label == name) {
            found.retain(|(label, _)| label == name);
        }
        if found.len() == 1 {
            return Ok(found.remove(0).1);
        }
        let (cause, labels): (_, Vec<String>) = if found.is_empty() {
            let entries = self.builder.entries_in(place)?;
            (
                format!("the chosen entry {name} is not there"),
                entries.into_iter().map(|entry| entry.label).collect(),
            )
        } else {
            (
                format!("the chosen entry could be more than one {name}"),
                found.into_iter().map(|(label, _)| label).collect(),
            )
        };
        Err(Problem::new("it is not known which of its files is to play")
            .because(cause)
            .with_evidence([format!("its entry points are: {}", text::few(&labels))])
            .of_kind(Kind::Ambiguous(labels))
            .into())
    }

    /// Builds an entry point, and returns the ways to run it, the likeliest first. The list is empty if it has no main.
    pub(super) fn ways_to_run(self, entry: &Entry) -> BuildResult<Vec<Program>> {
        let Entry { label, file, place, kind, .. } = entry;
        let files = BotFiles::of_folder(&place.folder, &place.files);
        if matches!(kind, EntryKind::Source(_))
            && let Some(function) = self.function_for(file, &files)
        {
            return self.ways_to_run(&place.function_entry(file, function));
        }
        let ways = self.with_files(files, self.build_entry(entry))?;
        let labelled = |way: Program| Program { entry: way.entry.or_else(|| Some(label.clone())), ..way };
        Ok(ways.into_iter().map(labelled).collect())
    }

    fn build_entry(self, entry: &Entry) -> BuildResult<Vec<Program>> {
        let Entry { file, place, kind, .. } = entry;
        Ok(match kind {
            EntryKind::Source(language) => self.build_source_in_folder(entry, None, language)?,
            EntryKind::Function(name) => {
                self.build_source_in_folder(entry, Some(name), &toolchain::PYTHON)?
            }
            EntryKind::Commands(commands) => {
                vec![self.builder.build_with_commands(commands, &place.folder, &place.files)?]
            }
            EntryKind::Project(language, project) => vec![self.build_project(entry, language, project)?],
            EntryKind::Compiled(program) => vec![Program::clone(program)],
            EntryKind::Cells(ways) | EntryKind::Written(ways) => ways.clone(),
            EntryKind::Jar => vec![self.jar_program(file, &place.folder)?],
            EntryKind::Executable => vec![self.executable_program(file, &place.folder)?],
            EntryKind::Broken(problem) => return Err(problem.clone().into()),
        })
    }

    fn jar_program(self, jar: &Path, folder: &Path) -> BuildResult<Program> {
        Ok(Program::new(toolchain::run_jar(self.builder, jar, folder)?, toolchain::of_tool("java")))
    }

    /// Returns the command for a script or a native program. A file that cannot start as it is runs from a mended copy.
    fn executable_program(self, file: &Path, folder: &Path) -> BuildResult<Program> {
        let root =
            if mend::cannot_start(file) { self.builder.mended_folder(folder, None)? } else { folder.into() };
        Ok(Program::new(self.builder.launch_bare(&root.join(relative(file, folder)), &root), None))
    }

    /// Builds a source file with its language's toolchain, and returns the ways to run it.
    pub(super) fn build_source(
        self,
        language: &'static Toolchain,
        entry: &EntryPoint,
    ) -> BuildResult<Vec<Program>> {
        let launches = (language.build)(self.builder, entry)?;
        Ok(launches.into_iter().map(|launch| Program::new(launch, Some(language))).collect())
    }

    /// Builds `entry`, which is the `original` file or its mended copy. A function and a notebook get special handling.
    fn build_code(
        self,
        original: &Path,
        label: &str,
        function: Option<&str>,
        language: &'static Toolchain,
        entry: &EntryPoint,
    ) -> BuildResult<Vec<Program>> {
        if let Some(function) = function {
            let file = functions::split(label).map_or(label, |(file, _)| file);
            self.build_function(function, original, file, language, entry)
        } else if mend::is_notebook(original) {
            self.build_notebook(&Notebook::read(original)?, label, language, entry)
        } else {
            self.build_source(language, entry)
        }
    }

    /// Builds a source file in a folder. The build uses a mended copy of the folder if any relevant file needs mending.
    fn build_source_in_folder(
        self,
        Entry { label, file, place, .. }: &Entry,
        function: Option<&str>,
        language: &'static Toolchain,
    ) -> BuildResult<Vec<Program>> {
        let top = &place.folder;
        let folder = working_folder(file, top, &place.files);
        // A compiled bot reads no source at run time, so any file that needs mending justifies a copy.
        let matters = |other: &&PathBuf| language.is_compiled || mend::language_of(other) == Some(language);
        let needs_mended_copy = mend::proper_name(file) != *file
            || mend::needs_mending(file)
            || place.files.iter().filter(matters).any(|other| mend::needs_mending(other));
        if !needs_mended_copy {
            let entry = EntryPoint { file, root: top, folder, is_lone: false };
            return self.build_code(file, label, function, language, &entry);
        }
        let root = self.builder.mended_folder(top, Some(file))?;
        let in_copy = |path: &Path| root.join(relative(path, top));
        let folder = if language.needs_source_as_cwd { in_copy(folder) } else { folder.into() };
        let copy = mend::proper_name(&in_copy(file));
        self.build_code(
            file,
            label,
            function,
            language,
            &EntryPoint { file: &copy, root: &root, folder: &folder, is_lone: false },
        )
    }

    /// Builds a project and returns its bot. If the project makes no program, or its Makefile fails, its source files
    /// are tried on their own.
    fn build_project(
        self,
        entry: &Entry,
        language: &'static Toolchain,
        project: &Project,
    ) -> BuildResult<Program> {
        let place = &entry.place;
        let build_sources = || self.choose_in(place, &self.builder.undeclared_entries_in(place)?);
        let programs = match self.programs_of(entry, language, project) {
            Ok(programs) if programs.is_empty() => return build_sources(),
            Ok(programs) => programs,
            Err(BuildError::Broken(problem)) if project.is_optional => {
                let program = or_else_try(Err(BuildError::Broken(problem.clone())), build_sources)?;
                let message =
                    format!("its sources are compiled without its Makefile, since {}", problem.message);
                self.builder.warn(Problem { cause: None, message, ..*problem });
                return Ok(program);
            }
            Err(error) => return Err(error),
        };
        self.choose(self.chosen_part(&programs).map_or(&programs, std::slice::from_ref))
    }

    /// Returns the project's program, or the notebook's bot, that the teacher chose with a label such as
    /// `Makefile:solver`.
    pub(super) fn chosen_part(self, parts: &[Entry]) -> Option<&Entry> {
        let chosen = self.builder.choice.entry.as_deref().filter(|entry| entry.contains(':'))?;
        parts.iter().find(|part| part.label.ends_with(chosen))
    }

    /// Builds a project, and returns an entry point for each program. Several programs get labels like
    /// `Makefile:solver`.
    fn programs_of(
        self,
        entry: &Entry,
        language: &'static Toolchain,
        project: &Project,
    ) -> BuildResult<Vec<Entry>> {
        let Place { folder, files, .. } = &*entry.place;
        let needs_mended_copy = files.iter().any(|file| mend::needs_mending(file))
            || !self.builder.set_aside_in(folder).is_empty();
        let root = if needs_mended_copy { self.builder.mended_folder(folder, None)? } else { folder.into() };
        let programs = (project.build)(self.builder, &root, folder)?;
        let has_several = programs.len() > 1;
        let as_entry = |(name, launch): (PathBuf, Launch)| Entry {
            label: if has_several {
                format!("{}:{}", entry.label, name.display())
            } else {
                entry.label.clone()
            },
            file: launch.program.clone(),
            place: entry.place.clone(),
            kind: EntryKind::Compiled(Program::new(launch, Some(language)).into()),
            doubt: None,
        };
        Ok(programs.into_iter().map(as_entry).collect())
    }
}

/// Returns the file part of a label: `Makefile` for `Makefile:solver`, and `hw.ipynb` for `hw.ipynb:bot.py`.
fn file_of_label(label: &str) -> &str {
    let has_parts = |file: &Path| toolchain::is_project_file(file) || mend::is_notebook(file);
    label.split_once(':').filter(|(file, _)| has_parts(file.as_ref())).map_or(label, |(file, _)| file)
}

/// Returns the problem of a folder with nothing to run.
fn no_entry_point(Place { folder, files, .. }: &Place) -> Problem {
    let names = text::few(files.iter().map(|file| relative(file, folder).display()));
    let found = if files.is_empty() { "it is empty".into() } else { format!("it has only {names}") };
    Problem::new("its folder has no entry point")
        .with_evidence([format!("{found}: no `run` script, no bot.toml that names a bot, and no source with a main")])
        .author_can(format!(
            r#"add the bot's source, with its extension ({}), or a bot.toml such as: run = ["{}", "play.py"]"#,
            toolchain::extensions(),
            os::PYTHONS[0]
        ))
}
