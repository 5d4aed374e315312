//! Finds which of several entry points is the bot. It must be the only candidate: nothing outranks anything.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::builder::Builder;
use super::copy::{Dates, MAX_FILES};
use super::entries::{Entry, Way};
use super::error::BuildResult;
use super::listing::{self, is_document, is_leftover, name_of, relative, stem_of};
use super::program::Program;
use super::{archive, foreign, source};
use crate::process::Scratch;
use crate::util::error::{Attempt, invalid};
use crate::util::problem::{Kind, Problem};
use crate::util::text;

/// With more entry points than this, the bot must be named.
const MAX_TRIED: usize = 64;
/// Where none starts, the failures of so many are shown in full.
const MAX_QUOTED: usize = 4;
/// Set for what is being tried. A student's test script may well run the keeper on its own folder.
const ON_TRIAL: &str = "KEEPER_ON_TRIAL";

/// Starts a program, and fails unless it answers `hello`.
pub type Greeter<'a> = &'a dyn Fn(&Program) -> BuildResult<()>;

/// Turns one submission into its program.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub builder: &'a Builder<'a>,
    /// It is used only where a submission could be run in several ways.
    pub greet: Greeter<'a>,
}

/// An entry point that has been tried.
struct Tried<'e> {
    entry: &'e Entry,
    result: Result<Program, Problem>,
}

impl Preparation<'_> {
    /// The program of the only candidate among one or more entry points.
    pub(super) fn choose(self, entries: &[Entry]) -> BuildResult<Program> {
        if let [only] = entries {
            return self.one_way_of(self.ways_to_run(only)?);
        }
        if std::env::var_os(ON_TRIAL).is_some() {
            invalid!("another keeper is trying this folder's entry points; name the bot in a bot.toml");
        }
        if entries.len() > MAX_TRIED {
            let likely = entries.iter().filter(|entry| says_ready(entry));
            return Err(ambiguous(&format!("it has over {MAX_TRIED} entry points, such as"), likely).into());
        }
        let tried = entries.iter().map(|entry| self.try_out(entry)).collect::<BuildResult<Vec<_>>>()?;
        match candidates(&tried)[..] {
            [Tried { result: Ok(program), entry }] => {
                self.warn_of_errors(&tried, entry);
                Ok(program.clone())
            }
            // It may have failed only for being in a copy.
            [Tried { entry, .. }] if !self.builder.is_sandboxed() => self.choose(std::slice::from_ref(entry)),
            [only] => Err(why_none_starts(&tried, Some(only.entry)).into()),
            [] => Err(why_none_starts(&tried, None).into()),
            ref several => {
                let problem = ambiguous("each of these could be the bot:", several.iter().map(|it| it.entry));
                let failures = failures_of(several.iter().copied());
                Err(problem.with_evidence(failures.take(MAX_QUOTED).flat_map(quote_failure)).into())
            }
        }
    }

    /// With one way there is nothing to try: the run's own first start will tell.
    pub(super) fn one_way_of(self, mut ways: Vec<Program>) -> BuildResult<Program> {
        if ways.len() == 1 { Ok(ways.remove(0)) } else { first_that_answers(ways, self.greet) }
    }

    fn try_out(self, entry: &Entry) -> BuildResult<Tried<'_>> {
        let greet = |program: &Program| self.greet_in_copy(program);
        let trial = Preparation { greet: &greet, ..self };
        let result = match trial.ways_to_run(entry).and_then(|ways| first_that_answers(ways, &greet)) {
            Ok(program) => Ok(program),
            Err(error) => Err(error.into_problem()?),
        };
        Ok(Tried { entry, result })
    }

    /// What is not the bot may be a script that rewrites or clears out its folder.
    fn greet_in_copy(self, program: &Program) -> BuildResult<()> {
        let mut trial =
            Program { launch: program.launch.clone().with_variable(ON_TRIAL, "1"), ..program.clone() };
        let folder = &program.launch.folder;
        // A sandbox keeps the folder safe by itself.
        let contents =
            (!self.builder.is_sandboxed()).then(|| self.builder.contents(folder, listing::is_environment));
        let Some(Ok(contents)) = contents else { return (self.greet)(&trial) };
        let scratch = Scratch::new().attempt(|| "make a temporary folder".into())?;
        let copy = scratch.temporary();
        contents.copy_to(&copy, Dates::Kept)?;
        let moved = |path: &Path| {
            if path.starts_with(folder) { copy.join(relative(path, folder)) } else { path.into() }
        };
        trial.launch.folder = copy.clone();
        trial.launch.program = moved(&program.launch.program);
        trial.launch.arguments =
            program.launch.arguments.iter().map(|word| moved(word.as_ref()).into()).collect();
        let Err(error) = (self.greet)(&trial) else { return Ok(()) };
        let [copy, folder] = [&copy, folder].map(|path| path.to_string_lossy());
        Err(error.into_problem()?.rewrite(|line| line.replace(&*copy, &text::printable(&folder))).into())
    }

    /// A file that is no candidate may still be broken, or hold up every run.
    fn warn_of_errors(self, tried: &[Tried], playing: &Entry) {
        let is_worth_knowing = |problem: &Problem| problem.cause.is_some() || problem.kind == Kind::SlowStart;
        if let Some(failure) = failures_of(tried).find(|(_, problem)| is_worth_knowing(problem)) {
            let warning =
                Problem::new(format!("{} plays, and {} is not a bot", playing.label, failure.0.label))
                    .with_evidence(quote_failure(failure))
                    .author_can(format!(
                        r#"so that no other file is tried, add a bot.toml: entry = "{}""#,
                        playing.label
                    ));
            self.builder.warn(warning);
        }
    }
}

fn failures_of<'t>(
    tried: impl IntoIterator<Item = &'t Tried<'t>>,
) -> impl Iterator<Item = (&'t Entry, &'t Problem)> {
    tried.into_iter().filter_map(|it| Some((it.entry, it.result.as_ref().err()?)))
}

/// If none does, the failure of the first way stands.
fn first_that_answers(ways: Vec<Program>, greet: Greeter) -> BuildResult<Program> {
    let mut first_problem = None;
    for program in ways {
        match greet(&program) {
            Ok(()) => return Ok(program),
            Err(error) => first_problem = first_problem.or(Some(error.into_problem()?)),
        }
    }
    Err(first_problem.unwrap_or_else(|| Problem::new("it has no main")).into())
}

/// Those that answer, and those that do not but seem meant to. Identical ones count once.
fn candidates<'t>(tried: &'t [Tried<'t>]) -> Vec<&'t Tried<'t>> {
    let (mut found, mut failed): (Vec<&Tried>, Vec<&Tried>) = tried.iter().partition(|it| it.result.is_ok());
    // A module that holds the protocol for a bot is not that bot's rival, and nor is the source in a foreign
    // language that its script starts.
    let mut importers = if found.is_empty() { failed.clone() } else { found.clone() };
    while let Some(importer) = importers.pop() {
        let text = source::text_of(&importer.entry.file);
        let is_imported = |it: &mut &Tried| {
            let (module, own) = (&it.entry.file, &importer.entry.file);
            let is_foreign = matches!(it.entry.way, Way::Broken(_)) && !archive::is_archive(module);
            let is_alike = module != own && module.extension() == own.extension();
            is_foreign && text.contains(&name_of(module))
                || is_alike && source::imports(&text, &stem_of(module))
        };
        importers.extend(failed.extract_if(.., is_imported));
    }
    found.extend(failed.into_iter().filter(|it| says_ready(it.entry)));

    // Of identical ones, the first stays: one that answers, and then one that has all its data beside it.
    found.sort_by_cached_key(|it| (it.result.is_err(), usize::MAX - files_beside(&it.entry.file).count()));
    let mut distinct: Vec<&Tried> = Vec::new();
    for candidate in found {
        if !distinct.iter().any(|other| are_identical(other.entry, candidate.entry)) {
            distinct.push(candidate);
        }
    }
    distinct.sort_by_key(|it| &it.entry.label);
    distinct
}

/// What cannot be looked into, such as a project or a damaged archive, is taken to have the word.
fn says_ready(Entry { file, way, .. }: &Entry) -> bool {
    match way {
        Way::Commands(_) | Way::Project(..) => true,
        Way::Made(_) | Way::Jar => false,
        _ if archive::is_archive(file) || foreign::is_archive(file) || super::declares_a_bot(file) => true,
        _ => !source::is_binary_program(file) && source::has_word(&source::text_of(file), "ready"),
    }
}

fn files_beside(file: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    let walk = WalkDir::new(file.parent().unwrap_or(file)).min_depth(1).into_iter();
    let entries = walk.filter_entry(|entry| !is_leftover(entry.path())).flatten().take(MAX_FILES);
    entries.filter(|entry| entry.path().is_file() && !is_document(entry.path()))
}

/// Whether they have the same bytes, as have all the files of one name beside them.
fn are_identical(one: &Entry, other: &Entry) -> bool {
    let are_equal = |a: &Path, b: &Path| fs::read(a).is_ok_and(|a| fs::read(b).is_ok_and(|b| a == b));
    let [folder, other_folder] = [one, other].map(|entry| entry.file.parent().unwrap_or(&entry.file));
    let has_no_other_version = |file: walkdir::DirEntry| {
        let namesake = other_folder.join(relative(file.path(), folder));
        !namesake.is_file() || are_equal(file.path(), &namesake)
    };
    are_equal(&one.file, &other.file)
        && (folder == other_folder || files_beside(&one.file).all(has_no_other_version))
}

fn ambiguous<'e>(lead: &str, entries: impl Iterator<Item = &'e Entry>) -> Problem {
    let labels: Vec<String> = entries.map(|entry| entry.label.clone()).collect();
    Problem::new("its folder has more than one entry point")
        .because(format!("{lead} {}", text::few(&labels)))
        .author_can(
            r#"take the others out of the folder, or add a bot.toml that names the bot: entry = "FILE""#,
        )
        .of_kind(Kind::Ambiguous(labels))
}

fn quote_failure((entry, problem): (&Entry, &Problem)) -> impl Iterator<Item = String> {
    let lead = format!("{} does not start: {}", entry.label, problem.message);
    [lead].into_iter().chain(problem.evidence.iter().map(|line| format!("  {line}")))
}

/// The failure of the `candidate` leads, or else the one that says most, and the others follow it.
fn why_none_starts(tried: &[Tried], candidate: Option<&Entry>) -> Problem {
    let mut failures: Vec<(&Entry, &Problem)> = failures_of(tried).collect();
    failures.sort_by_key(|(entry, problem)| {
        let is_candidate = candidate.is_some_and(|candidate| candidate.label == entry.label);
        (!is_candidate, !problem.kind.leaves_doubt(), problem.cause.is_none())
    });
    let (first, leading) = failures.remove(0);
    let mut problem = leading.clone();
    problem.evidence.insert(0, text::printable(&format!("{} was tried:", first.label)).into());
    if problem.kind == Kind::Mistake && failures.iter().any(|(_, other)| other.kind.may_pass()) {
        problem.kind = Kind::MissingPart;
    }
    let in_brief = |(entry, problem): (&Entry, &Problem)| {
        format!("{} does not start: {}", entry.label, problem.headline())
    };
    let rest = failures.split_off(failures.len().min(MAX_QUOTED - 1));
    problem
        .with_evidence(failures.into_iter().flat_map(quote_failure))
        .with_evidence(rest.into_iter().map(in_brief))
}
