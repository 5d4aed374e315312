//! Finds which of a submission's entry points is the bot: the one that answers `hello`.

use std::path::{Path, PathBuf};

use super::builder::{BUILD_FAILED, Builder};
use super::copy::Dates;
use super::error::{BuildError, BuildResult, broken};
use super::listing::{relative, stem_of};
use super::toolchain::Toolchain;
use crate::process::{Launch, Scratch};
use crate::util::error::Attempt;
use crate::util::text;

/// No more entry points than this are tried.
const MAX_TRIED: usize = 16;
/// The evidence quotes the failures of this many.
const MAX_QUOTED: usize = 3;

const USUAL_NAMES: [&str; 4] = ["main", "bot", "__main__", "index"];

/// A command that plays a bot.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// For advice in the bot's own language.
    pub language: Option<&'static Toolchain>,
}

/// Starts a program, and fails unless it answers `hello`.
pub type Greeter<'a> = &'a dyn Fn(&Program) -> BuildResult<()>;

/// How likely an entry point is to be the bot. Each field outweighs all those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// It is a `run` script.
    pub is_declared: bool,
    /// The first release would have considered it. A folder that played there must play the same program.
    pub is_classic: bool,
    /// It has a main function, or reads stdin.
    pub looks_like_program: bool,
    pub has_usual_name: bool,
    pub is_at_top: bool,
}

impl Rank {
    /// For a program at this path within its submission.
    pub fn by_name(path: &Path) -> Self {
        Self {
            is_declared: false,
            is_classic: true,
            looks_like_program: true,
            has_usual_name: USUAL_NAMES.contains(&&*stem_of(path).to_lowercase()),
            is_at_top: path.components().count() == 1,
        }
    }
}

/// An entry point that may be the bot.
pub struct Contender<'a> {
    /// Its path within the submission.
    pub label: PathBuf,
    pub rank: Rank,
    /// Builds it, and gives the ways to run it, the likeliest first. None if it has no main after all.
    pub build: Box<dyn FnOnce() -> BuildResult<Vec<Program>> + 'a>,
}

/// The contender that is the bot.
pub struct Chosen {
    pub label: PathBuf,
    pub program: Program,
    /// The labels of those that were tried, and do not start.
    pub failed: Vec<PathBuf>,
}

/// How a contender came out.
#[expect(clippy::large_enum_variant, reason = "only one exists at a time")]
enum Trial {
    Answers(Program),
    Fails(BuildError),
    NoEntryPoint,
}

/// Tries contenders.
pub struct Judge<'a> {
    pub builder: &'a Builder<'a>,
    pub greet: Greeter<'a>,
}

impl Judge<'_> {
    /// The one that answers among those of the highest rank at which any does. `None` if none has a main.
    pub fn choose(&self, mut contenders: Vec<Contender>) -> BuildResult<Option<Chosen>> {
        if contenders.len() == 1 {
            let Contender { label, build, .. } = contenders.remove(0);
            return Ok(self.only_choice(build()?)?.map(|program| Chosen {
                label,
                program,
                failed: Vec::new(),
            }));
        }
        contenders.sort_by_key(|contender| std::cmp::Reverse(contender.rank));
        contenders.truncate(MAX_TRIED);
        let has_favourite = matches!(&contenders[..], [first, second, ..] if first.rank > second.rank);
        let mut answering = Vec::new();
        let mut failures = Vec::new();
        let mut best_rank = None;
        for (place, Contender { label, rank, build }) in contenders.into_iter().enumerate() {
            if best_rank.is_some_and(|best| rank < best) {
                break;
            }
            match self.try_out(build(), place == 0 && has_favourite)? {
                Trial::Answers(program) => {
                    best_rank = Some(rank);
                    answering.push((label, program));
                }
                Trial::Fails(error) => failures.push(Failed { label, rank, error }),
                Trial::NoEntryPoint => {}
            }
        }
        if answering.len() > 1 {
            return Err(ambiguous(answering.iter().map(|(label, _)| label)));
        }
        let Some((label, program)) = answering.pop() else { return why_none_answers(failures) };
        if let Some(failed) = failures.iter().find(|failed| failed.is_worth_a_warning()) {
            let lead = format!("{} does not start, so {} plays", failed.label.display(), label.display());
            self.builder.warn([lead].into_iter().chain(failed.error.evidence().iter().cloned()));
        }
        Ok(Some(Chosen { label, program, failed: failures.into_iter().map(|failed| failed.label).collect() }))
    }

    /// With no choice there is nothing to try: the run's own first start will tell.
    fn only_choice(&self, mut ways: Vec<Program>) -> BuildResult<Option<Program>> {
        if ways.len() <= 1 {
            return Ok(ways.pop());
        }
        match self.try_out(Ok(ways), true)? {
            Trial::Answers(program) => Ok(Some(program)),
            Trial::Fails(error) => Err(error),
            Trial::NoEntryPoint => Ok(None),
        }
    }

    fn try_out(&self, ways: BuildResult<Vec<Program>>, is_favourite: bool) -> BuildResult<Trial> {
        let ways = match ways {
            Ok(ways) => ways,
            Err(error @ BuildError::Keeper(_)) => return Err(error),
            Err(error) => return Ok(Trial::Fails(error)),
        };
        let mut first_error = None;
        for program in ways {
            match if is_favourite { (self.greet)(&program) } else { self.greet_in_copy(&program) } {
                Ok(()) => return Ok(Trial::Answers(program)),
                Err(error @ BuildError::Keeper(_)) => return Err(error),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Ok(first_error.map_or(Trial::NoEntryPoint, Trial::Fails))
    }

    /// What is not the bot may be a script that rewrites or clears out its folder.
    fn greet_in_copy(&self, program: &Program) -> BuildResult<()> {
        let folder = &program.launch.folder;
        let contents = self.builder.contents(folder, super::listing::is_environment).ok();
        // A sandbox keeps the folder safe by itself.
        let Some(contents) = contents.filter(|_| !self.builder.is_sandboxed()) else {
            return (self.greet)(program);
        };
        let scratch = Scratch::new().attempt(|| "make a temporary folder".into())?;
        let copy = scratch.temporary();
        contents.copy_to(&copy, Dates::Kept)?;
        let moved = |path: &Path| {
            if path.starts_with(folder) { copy.join(relative(path, folder)) } else { path.into() }
        };
        let mut trial = program.clone();
        trial.launch.folder = copy.clone();
        trial.launch.program = moved(&program.launch.program);
        trial.launch.arguments =
            program.launch.arguments.iter().map(|word| moved(word.as_ref()).into()).collect();
        (self.greet)(&trial)
    }
}

struct Failed {
    label: PathBuf,
    rank: Rank,
    error: BuildError,
}

impl Failed {
    fn did_not_build(&self) -> bool {
        matches!(&self.error, BuildError::Broken { message, .. } if message == BUILD_FAILED)
    }

    /// Whether its author may well have meant it to play. An IDE's template builds, and says nothing.
    fn is_worth_a_warning(&self) -> bool {
        self.rank.is_declared
            || self.rank.looks_like_program && (self.did_not_build() || self.error.mentions("its stderr"))
    }
}

fn ambiguous<'a>(labels: impl Iterator<Item = &'a PathBuf>) -> BuildError {
    let names = text::few(labels.map(|label| label.display()));
    let fix = "fix: take the others out of the folder, or add a bot.toml that says what to run";
    broken(
        "its folder has more than one entry point",
        [format!("each of these answers hello: {names}"), fix.into()],
    )
}

/// The failure that says most leads, and those of the other likely entry points follow it.
fn why_none_answers(mut failures: Vec<Failed>) -> BuildResult<Option<Chosen>> {
    let Some(best_rank) = failures.first().map(|failed| failed.rank) else { return Ok(None) };
    let is_tied = failures.get(1).is_some_and(|second| second.rank == best_rank);
    let mut error = match failures.iter().position(Failed::did_not_build) {
        Some(place) => failures.remove(place).error,
        None if is_tied => {
            let names = text::few(failures.iter().map(|failed| failed.label.display()));
            broken(
                "its folder has more than one entry point",
                [format!("none of them answers hello: {names}")],
            )
        }
        None => failures.remove(0).error,
    };
    failures.retain(|failed| failed.rank.looks_like_program || failed.rank == best_rank);
    for Failed { label, error: other, .. } in failures.into_iter().take(MAX_QUOTED) {
        if let BuildError::Broken { message, evidence } = other {
            error = error.with_evidence([format!("{} was tried too, but {message}", label.display())]);
            error = error.with_evidence(evidence.into_iter().map(|line| format!("  {line}")));
        }
    }
    Err(error)
}
