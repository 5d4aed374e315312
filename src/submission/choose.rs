//! Finds which of several entry points is the bot. It must be the only candidate: nothing outranks anything.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::copy::{Dates, MAX_FILES};
use super::entries::{Entry, MAX_TRIED, Place, Way};
use super::error::BuildResult;
use super::listing::{self, is_document, is_leftover, name_of, relative, stem_of};
use super::program::Program;
use super::{archive, foreign, ipython, mend, source};
use crate::process::Scratch;
use crate::util::error::{IoContext, invalid};
use crate::util::problem::{Kind, Problem};
use crate::util::text;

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

impl Tried<'_> {
    /// The entry point, or for a notebook the file that it writes, if that is what plays.
    fn code(&self) -> Entry {
        let Entry { label, file, way, .. } = self.entry;
        let written = self.result.as_ref().ok().filter(|_| mend::is_notebook(file)).and_then(|program| {
            let name = program.entry.as_ref()?.strip_prefix(&format!("{label}:"))?;
            let folder = &program.launch.folder;
            Some(Place::of_files(folder, Vec::new()).entry(&folder.join(name), way.clone()))
        });
        written.unwrap_or_else(|| self.entry.clone())
    }
}

impl Preparation<'_> {
    /// The program of the only candidate among one or more entry points.
    pub(super) fn choose(self, entries: &[Entry]) -> BuildResult<Program> {
        if let [only] = entries {
            refuse_doubtful(entries)?;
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
        let candidates = candidates(&tried);
        match candidates[..] {
            [] => refuse_doubtful(entries)?,
            [only] => refuse_doubtful([only.entry])?,
            _ => {}
        }
        match candidates[..] {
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
        let scratch = Scratch::new().trying_to(|| "make a temporary folder".into())?;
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
        let is_worth_knowing = |(entry, problem): &(&Entry, &Problem)| {
            matches!(entry.way, Way::Source(_))
                && (problem.cause.is_some() || problem.kind == Kind::SlowStart)
        };
        if let Some(failure) = failures_of(tried).find(is_worth_knowing) {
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

fn refuse_doubtful<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Result<(), Problem> {
    entries.into_iter().find_map(|entry| entry.doubt.clone()).map_or(Ok(()), Err)
}

fn failures_of<'t>(
    tried: impl IntoIterator<Item = &'t Tried<'t>>,
) -> impl Iterator<Item = (&'t Entry, &'t Problem)> {
    tried.into_iter().filter_map(|it| Some((it.entry, it.result.as_ref().err()?)))
}

/// If none does, the failure shown is that of the first way which got as far as the bot's own mistake.
fn first_that_answers(ways: Vec<Program>, greet: Greeter) -> BuildResult<Program> {
    let mut problems = Vec::new();
    for program in ways {
        match greet(&program) {
            Ok(()) => return Ok(program),
            Err(error) => problems.push(error.into_problem()?),
        }
    }
    let telling = problems.into_iter().min_by_key(|problem| problem.kind == Kind::WrongStart);
    Err(telling.unwrap_or_else(|| Problem::new("it has no main")).into())
}

/// Those that answer, and those that do not but seem meant to. Identical ones count once.
fn candidates<'t>(tried: &'t [Tried<'t>]) -> Vec<&'t Tried<'t>> {
    let (mut found, mut failed): (Vec<&Tried>, Vec<&Tried>) = tried.iter().partition(|it| it.result.is_ok());
    if let [cells, file] = found[..]
        && only_starts(cells.entry, file.entry)
    {
        failed.extend(found.pop());
    }
    // A module that holds the protocol for a bot is not that bot's rival.
    let mut importers = if found.is_empty() { failed.clone() } else { found.clone() };
    let mut modules = Vec::new();
    while let Some(importer) = importers.pop() {
        let imported: Vec<&Tried> =
            failed.extract_if(.., |module| uses(importer.entry, module.entry)).collect();
        modules.extend(&imported);
        importers.extend(imported);
    }
    // A file that ends with an error has the word too if it imports such a module.
    let borrows_ready = |it: &Tried| {
        let has_error = it.result.as_ref().is_err_and(|problem| problem.cause.is_some());
        has_error
            && modules.iter().any(|module: &&Tried| says_ready(module.entry) && uses(it.entry, module.entry))
    };
    found.extend(failed.into_iter().filter(|it| says_ready(it.entry) || borrows_ready(it)));

    // Of identical ones, the first stays: one that answers, and then one that has all its data beside it.
    let files_beside = |entry: &Entry| entry.file.parent().map(|folder| files_below(folder).count());
    found.sort_by_cached_key(|it| (it.result.is_err(), Reverse(files_beside(it.entry))));
    let mut distinct: Vec<&Tried> = Vec::new();
    for candidate in found {
        if !distinct.iter().any(|other| are_identical(&other.code(), &candidate.code())) {
            distinct.push(candidate);
        }
    }
    distinct.sort_by_key(|it| &it.entry.label);
    distinct
}

/// Whether a notebook's cells leave the protocol to a file that they write, so that the two are one bot.
fn only_starts(cells: &Entry, file: &Entry) -> bool {
    matches!(cells.way, Way::Cells(_)) && uses(cells, file) && !says_ready(cells)
}

/// Whether one file imports another, or is the script that starts source in a foreign language or that a notebook wrote.
fn uses(user: &Entry, Entry { file, way, place, .. }: &Entry) -> bool {
    let text = || source::text_of(&user.file);
    match way {
        Way::Broken(_) => !archive::is_archive(file) && text().contains(&name_of(file)),
        Way::Written(_)
            if text().contains(&ipython::running(&relative(file, &place.folder).to_string_lossy())) =>
        {
            true
        }
        _ => {
            *file != user.file
                && !mend::is_notebook(file)
                && file.extension() == user.file.extension()
                && source::imports(&text(), &stem_of(file))
        }
    }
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

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries =
        WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_leftover(entry.path()));
    let paths = entries.flatten().take(MAX_FILES).map(DirEntry::into_path);
    paths.filter(|path| path.is_file() && !is_document(path))
}

/// Whether they have the same bytes, as have all the files of one name beside them. For `v1/src/main.c` and
/// `v2/src/main.c` that is all of `v1` and `v2`.
fn are_identical(one: &Entry, other: &Entry) -> bool {
    let [ones, others] = [one, other]
        .map(|entry| entry.file.ancestors().skip(1).take_while(|it| it.starts_with(&entry.place.folder)));
    let mut folders: Vec<(&Path, &Path)> = ones.zip(others).collect();
    folders.truncate(1 + folders.iter().take_while(|(a, b)| a.file_name() == b.file_name()).count());
    let has_no_other_version = |&(folder, other_folder): &(&Path, &Path)| {
        let namesake = |file: &Path| other_folder.join(relative(file, folder));
        folder == other_folder
            || files_below(folder)
                .all(|file| !namesake(&file).is_file() || source::are_equal(&file, &namesake(&file)))
    };
    source::are_equal(&one.file, &other.file) && folders.last().is_some_and(has_no_other_version)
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
    let lead = format!("{} does not start: {}", entry.label, problem.headline());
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
    if matches!(problem.kind, Kind::Mistake | Kind::WrongStart)
        && failures.iter().any(|(_, other)| other.kind.may_pass())
    {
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
