//! Finds out which of a submission's entry points is the bot.
//!
//! Each entry point is built, started and sent `hello`. Exactly one candidate must remain: the keeper never ranks
//! candidates, and reports several as ambiguous.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::copy::{Dates, MAX_FILES};
use super::entries::{Entry, EntryKind, MAX_TRIED, Place};
use super::error::BuildResult;
use super::listing::{self, is_document, is_leftover, name_of, relative, stem_of};
use super::program::Program;
use super::{archive, foreign, ipython, mend, source};
use crate::process::Scratch;
use crate::util::error::{IoContext, invalid};
use crate::util::problem::{Kind, Problem};
use crate::util::sort::Arrange;
use crate::util::text;

/// How many entry points' failures are shown in full.
const MAX_QUOTED: usize = 4;
/// An environment variable that is set for an entry point on trial. Prevents endless recursion when a student's test
/// script runs the keeper on its own folder.
const ON_TRIAL: &str = "KEEPER_ON_TRIAL";

/// A function that starts a program, and fails unless the program answers `hello`.
pub type Greeter<'a> = &'a dyn Fn(&Program) -> BuildResult<()>;

/// Turns one submission into its program.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub builder: &'a Builder<'a>,
    /// Tests a program. Called only when a submission has several entry points, or several ways to run an entry point.
    pub greet: Greeter<'a>,
    /// A word that the source of the wanted program must have, such as `ready` for a bot.
    pub keyword: &'a str,
    /// The keys of a move in the game, which a function's result fills in.
    pub move_keys: &'a [String],
}

/// The result of building and starting one entry point.
struct Trial<'e> {
    entry: &'e Entry,
    result: Result<Program, Problem>,
}

impl Trial<'_> {
    /// Returns the entry point whose code plays. For a notebook whose bot is a file that it writes, that is the written
    /// file.
    fn code(&self) -> Entry {
        let Entry { label, file, kind, .. } = self.entry;
        let written = self.result.as_ref().ok().filter(|_| mend::is_notebook(file)).and_then(|program| {
            let name = program.entry.as_ref()?.strip_prefix(&format!("{label}:"))?;
            let folder = &program.launch.folder;
            Some(Place::of_files(folder, Vec::new()).entry(&folder.join(name), kind.clone()))
        });
        written.unwrap_or_else(|| self.entry.clone())
    }
}

impl Preparation<'_> {
    /// Returns the program of the only candidate among `entries`. Fails if there are several candidates or none starts.
    pub(super) fn choose(self, entries: &[Entry]) -> BuildResult<Program> {
        if let [only] = entries {
            refuse_doubtful(entries)?;
            return self.pick_way_to_run(self.ways_to_run(only)?);
        }
        if std::env::var_os(ON_TRIAL).is_some() {
            invalid!("another keeper is trying this folder's entry points; name the bot in a bot.toml");
        }
        if entries.len() > MAX_TRIED {
            let likely = entries.iter().filter(|entry| mentions(entry, self.keyword));
            return Err(ambiguous(&format!("it has over {MAX_TRIED} entry points, such as"), likely).into());
        }
        let trials = entries.iter().map(|entry| self.run_trial(entry)).collect::<BuildResult<Vec<_>>>()?;
        let candidates = candidates(&trials, self.keyword);
        match candidates[..] {
            [] => refuse_doubtful(entries)?,
            [only] => refuse_doubtful([only.entry])?,
            _ => {}
        }
        match candidates[..] {
            [Trial { result: Ok(program), entry }] => {
                self.warn_of_errors(&trials, entry);
                Ok(program.clone())
            }
            // The trial ran in a copy of the folder, which may be the only reason that it failed.
            [Trial { entry, .. }] if !self.builder.is_sandboxed() => self.choose(std::slice::from_ref(entry)),
            [only] => Err(why_none_starts(&trials, Some(only.entry)).into()),
            [] => Err(why_none_starts(&trials, None).into()),
            ref several => {
                let problem =
                    ambiguous("each of these could be the bot:", several.iter().map(|trial| trial.entry));
                let failures = failures_of(several.iter().copied());
                Err(problem.with_evidence(failures.take(MAX_QUOTED).flat_map(quote_failure)).into())
            }
        }
    }

    /// Returns the first of the programs that answers `hello`. A single program is returned untested, since the run
    /// will start it anyway.
    pub(super) fn pick_way_to_run(self, mut ways: Vec<Program>) -> BuildResult<Program> {
        if ways.len() == 1 { Ok(ways.remove(0)) } else { first_that_answers(ways, self.greet) }
    }

    /// Builds an entry point, and tests whether it answers `hello`.
    fn run_trial(self, entry: &Entry) -> BuildResult<Trial<'_>> {
        let greet = |program: &Program| self.greet_in_copy(program);
        let in_copy = Preparation { greet: &greet, ..self };
        let result = match in_copy.ways_to_run(entry).and_then(|ways| first_that_answers(ways, &greet)) {
            Ok(program) => Ok(program),
            Err(error) => Err(error.into_problem()?),
        };
        Ok(Trial { entry, result })
    }

    /// Tests a program in a temporary copy of its folder, because an entry point that is not the bot may be a script
    /// that changes or deletes files. A folder that is too large to copy is used directly.
    fn greet_in_copy(self, program: &Program) -> BuildResult<()> {
        let mut trial =
            Program { launch: program.launch.clone().with_variable(ON_TRIAL, "1"), ..program.clone() };
        let folder = &program.launch.folder;
        // A sandbox already protects the folder, so no copy is needed.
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

    /// Warns about the first source file that failed its trial with an error or a timeout. Such a file is not the bot,
    /// but it may be broken, or may slow down the start of every run.
    fn warn_of_errors(self, trials: &[Trial], playing: &Entry) {
        let deserves_warning = |(entry, problem): &(&Entry, &Problem)| {
            matches!(entry.kind, EntryKind::Source(_))
                && (problem.cause.is_some() || problem.kind == Kind::SlowStart)
        };
        if let Some(failure) = failures_of(trials).find(deserves_warning) {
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

/// Fails if any of the entry points has a `doubt`.
fn refuse_doubtful<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Result<(), Problem> {
    entries.into_iter().find_map(|entry| entry.doubt.clone()).map_or(Ok(()), Err)
}

/// Yields each failed entry point with its problem.
fn failures_of<'t>(
    trials: impl IntoIterator<Item = &'t Trial<'t>>,
) -> impl Iterator<Item = (&'t Entry, &'t Problem)> {
    trials.into_iter().filter_map(|trial| Some((trial.entry, trial.result.as_ref().err()?)))
}

/// Returns the first of the programs that answers `hello`.
///
/// If none answers, the error is the first problem that is not a `WrongStart`, as that shows the bot's own mistake.
fn first_that_answers(ways: Vec<Program>, greet: Greeter) -> BuildResult<Program> {
    let mut problems = Vec::new();
    for program in ways {
        match greet(&program) {
            Ok(()) => return Ok(program),
            Err(error) => problems.push(error.into_problem()?),
        }
    }
    let most_informative = problems.into_iter().min_by_key(|problem| problem.kind == Kind::WrongStart);
    Err(most_informative.unwrap_or_else(|| Problem::new("it has no main")).into())
}

/// Returns the entry points that could be the bot: those that answered `hello`, and those that failed but look like
/// bots. Identical entry points count once.
fn candidates<'t>(trials: &'t [Trial<'t>], keyword: &str) -> Vec<&'t Trial<'t>> {
    let (mut found, mut failed): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.result.is_ok());
    if let [cells, file] = found[..]
        && only_launches(cells.entry, file.entry, keyword)
    {
        failed.extend(found.pop());
    }
    // A module that another entry point imports is not a candidate, even if it implements the protocol.
    let mut importers = if found.is_empty() { failed.clone() } else { found.clone() };
    let mut modules = Vec::new();
    while let Some(importer) = importers.pop() {
        let imported: Vec<&Trial> =
            failed.extract_if(.., |module| uses(importer.entry, module.entry)).collect();
        modules.extend(&imported);
        importers.extend(imported);
    }
    // A file that failed with an error looks like a bot if it imports a module that has the keyword.
    let imports_protocol = |trial: &Trial| {
        let has_error = trial.result.as_ref().is_err_and(|problem| problem.cause.is_some());
        has_error
            && modules
                .iter()
                .any(|module: &&Trial| mentions(module.entry, keyword) && uses(trial.entry, module.entry))
    };
    found
        .extend(failed.into_iter().filter(|trial| mentions(trial.entry, keyword) || imports_protocol(trial)));

    // Among identical entry points, prefer an entry point that answered, then the most files beside it.
    let files_beside = |entry: &Entry| entry.file.parent().map(|folder| files_below(folder).count());
    found.arrange_by_key(|trial| (trial.result.is_err(), Reverse(files_beside(trial.entry))));
    let mut distinct: Vec<&Trial> = Vec::new();
    for candidate in found {
        if !distinct.iter().any(|other| are_identical(&other.code(), &candidate.code())) {
            distinct.push(candidate);
        }
    }
    distinct.arrange_by_key(|trial| &trial.entry.label);
    distinct
}

/// Whether a notebook's cells only launch a `file` that they write, so that the cells and the file are a single bot.
fn only_launches(cells: &Entry, file: &Entry, keyword: &str) -> bool {
    matches!(cells.kind, EntryKind::Cells(_)) && uses(cells, file) && !mentions(cells, keyword)
}

/// Whether `user` imports or starts the other entry point. A script may start source in an unsupported language, and a
/// notebook may `%run` a file that it wrote.
fn uses(user: &Entry, Entry { file, kind, place, .. }: &Entry) -> bool {
    let text = || source::text_of(&user.file);
    match kind {
        EntryKind::Broken(_) => !archive::is_archive(file) && text().contains(&name_of(file)),
        EntryKind::Written(_)
            if text()
                .contains(&ipython::python_for_run(&relative(file, &place.folder).to_string_lossy())) =>
        {
            true
        }
        _ => {
            *file != user.file
                && !mend::is_notebook(file)
                && file.extension() == user.file.extension()
                && source::imports(&text()).contains(&*stem_of(file))
        }
    }
}

/// Whether an entry point has the `keyword`. An entry point that cannot be searched, such as a project
/// or a damaged archive, is assumed to have the word. A compiled program is not.
fn mentions(Entry { file, kind, .. }: &Entry, keyword: &str) -> bool {
    match kind {
        EntryKind::Commands(_) | EntryKind::Project(..) | EntryKind::Function(_) => true,
        EntryKind::Compiled(_) | EntryKind::Jar => false,
        _ if archive::is_archive(file) || foreign::is_archive(file) || super::declares_a_bot(file) => true,
        _ => !source::is_binary_program(file) && source::has_word(&source::text_of(file), keyword),
    }
}

/// Yields the files in a folder at any depth, without documents and the leftovers of tools.
fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries =
        WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_leftover(entry.path()));
    let paths = entries.flatten().take(MAX_FILES).map(DirEntry::into_path);
    paths.filter(|path| path.is_file() && !is_document(path))
}

/// Whether two entry points have the same contents, and so do all same-named files in their folders.
///
/// The comparison starts at the folders whose names differ: for `v1/src/main.c` and `v2/src/main.c`, it covers all of
/// `v1` and `v2`.
fn are_identical(one: &Entry, other: &Entry) -> bool {
    let [ones, others] = [one, other].map(|entry| {
        entry.file.ancestors().skip(1).take_while(|folder| folder.starts_with(&entry.place.folder))
    });
    let mut folders: Vec<(&Path, &Path)> = ones.zip(others).collect();
    folders.truncate(1 + folders.iter().take_while(|(a, b)| a.file_name() == b.file_name()).count());
    let has_no_other_version = |&(folder, other_folder): &(&Path, &Path)| {
        let counterpart = |file: &Path| other_folder.join(relative(file, folder));
        folder == other_folder
            || files_below(folder)
                .all(|file| !counterpart(&file).is_file() || source::are_equal(&file, &counterpart(&file)))
    };
    source::are_equal(&one.file, &other.file) && folders.last().is_some_and(has_no_other_version)
}

/// Returns the problem of a folder with several possible bots. `lead` introduces the list of their labels.
fn ambiguous<'e>(lead: &str, entries: impl Iterator<Item = &'e Entry>) -> Problem {
    let labels: Vec<String> = entries.map(|entry| entry.label.clone()).collect();
    Problem::new("its folder has more than one entry point")
        .because(format!("{lead} {}", text::few(&labels)))
        .author_can(
            r#"take the others out of the folder, or add a bot.toml that names the bot: entry = "FILE""#,
        )
        .of_kind(Kind::Ambiguous(labels))
}

/// Formats an entry point's failure as a headline, followed by its indented evidence.
fn quote_failure((entry, problem): (&Entry, &Problem)) -> impl Iterator<Item = String> {
    let lead = format!("{} does not start: {}", entry.label, problem.headline());
    [lead].into_iter().chain(problem.evidence.iter().map(|line| format!("  {line}")))
}

/// Combines the failures of all the entry points into one problem. The failure of `candidate` comes first, or else the
/// most informative failure.
fn why_none_starts(trials: &[Trial], candidate: Option<&Entry>) -> Problem {
    let mut failures: Vec<(&Entry, &Problem)> = failures_of(trials).collect();
    failures.arrange_by_key(|(entry, problem)| {
        let is_candidate = candidate.is_some_and(|candidate| candidate.label == entry.label);
        (!is_candidate, !problem.kind.leaves_doubt(), problem.cause.is_none())
    });
    let (first, leading) = failures.remove(0);
    let mut problem = leading.clone();
    problem.evidence.insert(0, text::printable(&format!("{} was tried:", first.label)).into());
    if matches!(problem.kind, Kind::Mistake | Kind::WrongStart)
        && failures.iter().any(|(_, other)| other.kind.may_be_temporary())
    {
        problem.kind = Kind::MissingPart;
    }
    let headline_only = |(entry, problem): (&Entry, &Problem)| {
        format!("{} does not start: {}", entry.label, problem.headline())
    };
    let rest = failures.split_off(failures.len().min(MAX_QUOTED - 1));
    problem
        .with_evidence(failures.into_iter().flat_map(quote_failure))
        .with_evidence(rest.into_iter().map(headline_only))
}
