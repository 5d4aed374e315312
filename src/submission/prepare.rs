//! Decides how a file or a folder is meant to be run.

use std::path::{Path, PathBuf};

use super::archive::{self, MAX_NESTING, is_archive};
use super::builder::Builder;
use super::candidates::{Candidate, Kind, RUN_SCRIPTS, candidates_in, wrapped_folder};
use super::choose::{Chosen, Contender, Greeter, Judge, Program, Rank};
use super::error::{BuildError, BuildResult, broken, or_else_try};
use super::leftovers;
use super::listing::{extension_of, is_side_file, name_of, relative};
use super::manifest::manifest_in;
use super::spec::Spec;
use super::toolchain::{self, EntryPoint, Project, Toolchain};
use super::{foreign, mend, source};
use crate::process::os;
use crate::util::error::Attempt;
use crate::util::files::{self, folder_of};
use crate::util::text;

/// Turns one submission into its program.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    builder: &'a Builder<'a>,
    greet: Greeter<'a>,
    /// How many archives have been opened on the way here.
    nesting: usize,
}

impl<'a> Preparation<'a> {
    /// `greet` is used only where a submission could be run in several ways.
    pub fn new(builder: &'a Builder<'a>, greet: Greeter<'a>) -> Self {
        Self { builder, greet, nesting: 0 }
    }

    /// Finds the bot's entry point, and builds it unless the cache has it.
    pub fn program(self, spec: &Spec) -> BuildResult<Program> {
        match spec {
            Spec::Command(words) => {
                let here = std::env::current_dir().attempt(|| "find the current folder".into())?;
                self.builder.command(words, &here)
            }
            Spec::Folder(folder) => self.of_folder(&files::resolve(folder)),
            Spec::File(file) => self.of_file(&files::resolve(file)),
            Spec::Broken { message, evidence } => Err(broken(message, evidence.clone())),
            Spec::Builtin(_) | Spec::Strategy(_) => unreachable!("these run inside the keeper"),
        }
    }

    fn choose(self, contenders: Vec<Contender>) -> BuildResult<Option<Chosen>> {
        Judge { builder: self.builder, greet: self.greet }.choose(contenders)
    }

    fn of_file(self, file: &Path) -> BuildResult<Program> {
        let folder = folder_of(file);
        if !file.is_file() {
            let hint = format!("{} may be a link that leads nowhere", file.display());
            return Err(broken("it is not a file that can be read", [hint]));
        }
        if is_archive(file) {
            return self.of_archive(file);
        }
        if extension_of(file) == "jar" {
            return self.of_jar(file, &folder);
        }
        if let Some(language) = mend::language_of(file) {
            return self.of_lone_source(file, language);
        }
        let advice = foreign::advice(file, &folder);
        if source::is_runnable(file) || os::is_executable(file) && advice.is_none() {
            let program =
                if mend::cannot_start(file) { self.builder.mended_file(file)? } else { file.into() };
            return Ok(Program { launch: self.builder.launch_bare(&program, &folder), language: None });
        }
        let usual =
            format!("fix: hand in source ({}), a notebook, a .jar or a .zip", toolchain::extensions());
        Err(broken(
            "it is neither source in a known language nor an executable",
            advice.unwrap_or(vec![usual]),
        ))
    }

    fn of_lone_source(self, file: &Path, language: &'static Toolchain) -> BuildResult<Program> {
        let is_spoiled = mend::proper_name(file) != file || mend::needs_mending(file);
        let source = if is_spoiled { self.builder.mended_file(file)? } else { file.into() };
        let entry =
            EntryPoint { root: &folder_of(&source), file: &source, folder: &folder_of(file), is_lone: true };
        let build = Box::new(|| self.ways_to_run(language, &entry));
        let contender = Contender { label: file.into(), rank: Rank::by_name(file), build };
        let chosen = self.choose(vec![contender])?.map(|chosen| chosen.program);
        chosen.ok_or_else(|| broken("it has no entry point", [format!("{} has no main", file.display())]))
    }

    fn of_jar(self, jar: &Path, folder: &Path) -> BuildResult<Program> {
        Ok(Program {
            launch: toolchain::run_jar(self.builder, jar, folder)?,
            language: toolchain::of_tool("java"),
        })
    }

    fn ways_to_run(self, language: &'static Toolchain, entry: &EntryPoint) -> BuildResult<Vec<Program>> {
        let launches = (language.build)(self.builder, entry)?;
        Ok(launches.into_iter().map(|launch| Program { launch, language: Some(language) }).collect())
    }

    fn of_archive(self, archive: &Path) -> BuildResult<Program> {
        self.of_unpacked(&self.builder.unpacked(archive)?)
    }

    fn of_archives_in(self, folder: &Path, archives: &[PathBuf]) -> BuildResult<Program> {
        if self.nesting == MAX_NESTING {
            return Err(archive::too_deeply_nested());
        }
        self.of_unpacked(&self.builder.with_archives_unpacked(folder, archives)?)
    }

    fn of_unpacked(self, folder: &Path) -> BuildResult<Program> {
        Self { nesting: self.nesting + 1, ..self }.of_folder(folder)
    }

    fn of_folder(self, folder: &Path) -> BuildResult<Program> {
        let files = self.builder.files_in(folder);
        if let Some(inner) = wrapped_folder(folder, &files) {
            return self.of_folder(&inner);
        }
        if let Some(manifest) = manifest_in(folder, &files) {
            return self.builder.by_manifest(manifest, folder, &files);
        }
        let mut run_scripts = RUN_SCRIPTS.iter().map(|name| folder.join(name));
        if let Some(run) = run_scripts.find(|run| os::is_executable(run)) {
            return self.of_run_script(&run, folder);
        }
        let Some((language, project)) = toolchain::project_in(folder, &files) else {
            return self.of_sources(folder, &files);
        };
        match self.of_project(language, project, folder, &files) {
            Ok(Some(program)) => Ok(program),
            Ok(None) => self.of_sources(folder, &files),
            Err(BuildError::Broken { message, evidence }) if project.is_optional => {
                let lead = format!("its sources are compiled without its Makefile, since {message}");
                let failure = BuildError::Broken { message, evidence: evidence.clone() };
                let program = or_else_try(Err(failure), || self.of_sources(folder, &files))?;
                self.builder.warn([lead].into_iter().chain(evidence));
                Ok(program)
            }
            Err(error) => Err(error),
        }
    }

    fn of_run_script(self, run: &Path, folder: &Path) -> BuildResult<Program> {
        let is_spoiled = self.builder.may_read(run) && mend::cannot_start(run);
        let folder = if is_spoiled { self.builder.mended_folder(folder, None)? } else { folder.into() };
        Ok(Program { launch: self.builder.launch_bare(&folder.join(name_of(run)), &folder), language: None })
    }

    /// `None` if the project makes no program.
    fn of_project(
        self,
        language: &'static Toolchain,
        project: &Project,
        folder: &Path,
        files: &[PathBuf],
    ) -> BuildResult<Option<Program>> {
        let is_spoiled = files.iter().any(|file| mend::needs_mending(file));
        let root = if is_spoiled { self.builder.mended_folder(folder, None)? } else { folder.into() };
        let mut made = (project.build)(self.builder, &root, folder)?;
        if made.iter().any(|(label, _)| !is_side_file(label)) {
            made.retain(|(label, _)| !is_side_file(label));
        }
        let contenders = made.into_iter().map(|(label, launch)| {
            let program = Program { launch, language: Some(language) };
            Contender { rank: Rank::by_name(&label), label, build: Box::new(move || Ok(vec![program])) }
        });
        Ok(self.choose(contenders.collect())?.map(|chosen| chosen.program))
    }

    fn of_sources(self, folder: &Path, files: &[PathBuf]) -> BuildResult<Program> {
        let mut contenders = self.contenders_in(folder, files);
        if contenders.is_empty() {
            let is_packed = |file: &&PathBuf| is_archive(file) && !is_side_file(relative(file, folder));
            let archives: Vec<PathBuf> = files.iter().filter(is_packed).cloned().collect();
            if !archives.is_empty() {
                return self.of_archives_in(folder, &archives);
            }
            contenders = self.built_programs_in(folder, files);
        }
        let advice = foreign::advice_for_folder(folder, files);
        match self.choose(contenders) {
            Ok(Some(chosen)) => {
                if let Some(lines) = leftovers::warning(&chosen, folder, files) {
                    self.builder.warn(lines);
                }
                Ok(chosen.program)
            }
            Err(error) => Err(error.with_evidence(advice.unwrap_or_default())),
            Ok(None) => Err(broken(
                "its folder has no entry point",
                advice.unwrap_or_else(|| what_is_there(folder, files)),
            )),
        }
    }

    fn contenders_in<'f>(self, folder: &'f Path, files: &'f [PathBuf]) -> Vec<Contender<'f>>
    where
        'a: 'f,
    {
        let contender = |Candidate { path, rank, kind }| {
            let label = relative(&path, folder).to_owned();
            let build = move || match kind {
                Kind::Source(language) => self.of_source_in(&path, language, folder, files),
                Kind::Project => Ok(vec![self.of_folder(&path)?]),
                Kind::RunScript => Ok(vec![self.of_run_script(&path, folder)?]),
            };
            Contender { label, rank, build: Box::new(build) }
        };
        candidates_in(folder, files).into_iter().map(contender).collect()
    }

    fn of_source_in(
        self,
        file: &Path,
        language: &'static Toolchain,
        folder: &Path,
        files: &[PathBuf],
    ) -> BuildResult<Vec<Program>> {
        // A compiled bot reads no source when it runs, so a copy can do it no harm.
        let matters = |other: &&PathBuf| language.is_compiled || mend::language_of(other) == Some(language);
        if !mend::is_notebook(file) && !files.iter().filter(matters).any(|other| mend::needs_mending(other)) {
            return self.ways_to_run(language, &EntryPoint { file, root: folder, folder, is_lone: false });
        }
        let root = self.builder.mended_folder(folder, Some(file))?;
        let file = mend::proper_name(&root.join(relative(file, folder)));
        let folder = if language.runs_among_its_sources { &root } else { folder };
        self.ways_to_run(language, &EntryPoint { file: &file, root: &root, folder, is_lone: false })
    }

    /// For a folder with no source: its jars, and the programs that lie in it.
    fn built_programs_in<'f>(self, folder: &'f Path, files: &'f [PathBuf]) -> Vec<Contender<'f>>
    where
        'a: 'f,
    {
        let contender = |file: &'f PathBuf| {
            let is_jar = extension_of(file) == "jar";
            let is_program =
                file.parent() == Some(folder) && file.extension().is_none() && source::is_runnable(file);
            if !is_jar && !is_program {
                return None;
            }
            let build = move || {
                Ok(vec![if is_jar { self.of_jar(file, folder)? } else { self.of_run_script(file, folder)? }])
            };
            let label = relative(file, folder);
            Some(Contender { label: label.into(), rank: Rank::by_name(label), build: Box::new(build) })
        };
        files.iter().filter(|file| !is_side_file(relative(file, folder))).filter_map(contender).collect()
    }
}

fn what_is_there(folder: &Path, files: &[PathBuf]) -> Vec<String> {
    let names = text::few(files.iter().map(|file| relative(file, folder).display()));
    let found = if files.is_empty() { "it is empty".into() } else { format!("it has only {names}") };
    vec![
        format!("{found}: no bot.toml, no `run` script and no source with a main"),
        format!(
            r#"fix: add the bot's source, with its extension ({}), or a bot.toml such as: run = ["{}", "play.py"]"#,
            toolchain::extensions(),
            os::PYTHONS[0]
        ),
    ]
}
