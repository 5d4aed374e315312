//! Lists the places in a folder where its bot might start, from the files alone. Nothing is run here.

use std::fs;
use std::path::{Path, PathBuf};

use super::choose::Rank;
use super::listing::{self, is_side_file, name_of, relative};
use super::manifest::is_manifest;
use super::toolchain::{self, Toolchain};
use super::{mend, notebook, source};
use crate::process::os;

pub const RUN_SCRIPTS: [&str; 4] = ["run", "run.exe", "run.cmd", "run.bat"];
/// The extensions of what a student or a course's site may add beside the bot's folder.
const NOTES: [&str; 5] = ["txt", "html", "png", "jpg", "jpeg"];

/// A file or a folder that might be the bot.
pub struct Candidate {
    pub path: PathBuf,
    pub rank: Rank,
    pub kind: Kind,
}

/// How a candidate would be run.
#[derive(Clone, Copy)]
pub enum Kind {
    Source(&'static Toolchain),
    /// An inner folder that says how it is built or run.
    Project,
    /// One that has lost its right to run.
    RunScript,
}

/// The folder that this one only wraps. `files` are all the files below it.
pub fn wrapped_folder(folder: &Path, files: &[PathBuf]) -> Option<PathBuf> {
    let entries = own_entries(folder);
    let (notes, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| may_be_a_note(path));
    let [inner] = &others[..] else { return None };
    if !inner.is_dir() || inner.is_symlink() || listing::is_environment(inner) {
        return None;
    }
    if notes.is_empty() && is_project(inner, files) {
        return Some(inner.clone());
    }
    let sources = files.iter().filter(|file| mend::language_of(file).is_some());
    let texts: Vec<String> = sources.map(|file| source::text_of(file)).collect();
    let is_quoted = |start: String| {
        let starts = ['"', '\''].map(|quote| format!("{quote}{start}"));
        texts.iter().any(|text| starts.iter().any(|start| text.contains(start)))
    };
    // Source that opens "src/words.txt" was written to run one level up.
    if is_quoted(format!("{}/", name_of(inner))) {
        return None;
    }
    // What looks like a note may be the bot's data, unless the source says that its data is further in.
    let is_unused = |note: &PathBuf| !texts.iter().any(|text| text.contains(&name_of(note)));
    let is_opened = |path: &PathBuf| is_quoted(name_of(path));
    let only_wraps =
        notes.is_empty() || notes.iter().all(is_unused) && own_entries(inner).iter().any(is_opened);
    only_wraps.then(|| inner.clone())
}

/// What is at the top of a folder, without litter and documents.
fn own_entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !listing::is_litter(path) && !listing::is_document(path)).collect()
}

fn may_be_a_note(path: &Path) -> bool {
    path.is_file()
        && NOTES.contains(&&*listing::extension_of(path))
        && mend::proper_name(path) == path
        && !is_manifest(path)
}

fn is_project(folder: &Path, files: &[PathBuf]) -> bool {
    let declares_it =
        |file: &PathBuf| file.parent() == Some(folder) && (is_manifest(file) || is_run_script(file));
    files.iter().any(declares_it) || toolchain::project_in(folder, files).is_some()
}

fn is_run_script(file: &Path) -> bool {
    RUN_SCRIPTS.contains(&&*name_of(file))
        && (source::is_script(file) || os::is_executable(file) && !source::is_binary_program(file))
}

pub fn candidates_in(folder: &Path, files: &[PathBuf]) -> Vec<Candidate> {
    let mut sources: Vec<Candidate> =
        files.iter().filter_map(|file| source_candidate(file, folder)).collect();
    drop_unlikely(&mut sources, folder);

    let mut candidates = Vec::new();
    for project in inner_projects(folder, files) {
        let ranks =
            sources.extract_if(.., |source| source.path.starts_with(&project)).map(|source| source.rank);
        let rank = ranks
            .fold(Rank { is_at_top: false, has_usual_name: false, ..Rank::by_name(&project) }, Rank::max);
        candidates.push(Candidate { path: project, rank, kind: Kind::Project });
    }
    let run = folder.join("run");
    if files.contains(&run) && source::is_script(&run) {
        let rank = Rank { is_declared: true, ..Rank::by_name(&run) };
        candidates.push(Candidate { path: run, rank, kind: Kind::RunScript });
    }
    candidates.extend(sources);
    candidates
}

fn source_candidate(file: &Path, folder: &Path) -> Option<Candidate> {
    let language = mend::language_of(file)?;
    let proper = mend::proper_name(file);
    // Another file has its name, and is the one that tools would read.
    if proper != file && !mend::is_misnamed(file) {
        return None;
    }
    let text = if mend::is_notebook(file) {
        notebook::script_of(file).unwrap_or_default()
    } else {
        source::text_of(file)
    };
    if !(language.may_start_here)(&text) {
        return None;
    }
    let looks_like_program = language.looks_like_program(&text);
    let was_known = language.is_classic && toolchain::of_file(file).is_some();
    let is_classic = was_known && (looks_like_program || !language.is_compiled);
    let rank = Rank { is_classic, looks_like_program, ..Rank::by_name(relative(&proper, folder)) };
    Some(Candidate { path: file.into(), rank, kind: Kind::Source(language) })
}

/// Tests and old build output count only in a folder where nothing else looks like a program. So it is with
/// shell scripts that read nothing: they build, clean up or hand in.
fn drop_unlikely(sources: &mut Vec<Candidate>, folder: &Path) {
    let is_side = |source: &Candidate| is_side_file(relative(&source.path, folder));
    let is_chore = |source: &Candidate| {
        let is_shell = matches!(source.kind, Kind::Source(language) if language.runs_among_its_sources);
        is_shell && !source.rank.looks_like_program && !source.rank.has_usual_name
    };
    let is_likely = |source: &Candidate| source.rank.looks_like_program || !source.rank.is_classic;
    if sources.iter().any(|source| !is_side(source) && is_likely(source)) {
        sources.retain(|source| !is_side(source) && !is_chore(source));
    }
}

/// The outermost folders below this one that say how they are built or run.
fn inner_projects(folder: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_telling =
        |file: &&PathBuf| is_manifest(file) || is_run_script(file) || toolchain::is_project_file(file);
    let telling = files.iter().filter(is_telling).filter(|file| !is_side_file(relative(file, folder)));
    let mut projects: Vec<PathBuf> = telling.filter_map(|file| file.parent()).map(PathBuf::from).collect();
    projects.retain(|project| project != folder && is_project(project, files));
    projects.sort();
    projects.dedup_by(|inner, outer| inner.starts_with(outer));
    projects
}
