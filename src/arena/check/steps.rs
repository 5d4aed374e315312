//! The steps of the checklist.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::any_game::{self, JsonPlayer, LongPosition};
use super::finding::{Finding, Status};
use super::session::{Answered, BotUnderTest, Session};
use crate::games::Rules;
use crate::player::advice::Advice;
use crate::player::{Answer, BotContext, Failure, Limits, RunSettings, build};
use crate::process::os::{self, Exit};
use crate::protocol::FaultKind;
use crate::submission::Surroundings;
use crate::submission::listing::own_files;
use crate::submission::spec::{Bot, Spec};
use crate::util::error::Result;
use crate::util::problem::Kind;
use crate::util::sort::Arrange;
use crate::util::{lock, text};

const SLOW_START: Duration = Duration::from_millis(2500);
const EXIT_TIME: Duration = Duration::from_secs(2);
const MUCH_MEMORY: u64 = 256 << 20;
const MUCH_STDERR: u64 = 1 << 20;

/// Every bot plays `MIN_GAMES` games. A quick bot goes on up to `MAX_GAMES` games, while [`TIME_FOR_GAMES`] lasts.
const MIN_GAMES: u32 = 5;
const MAX_GAMES: u32 = 20;
const TIME_FOR_GAMES: Duration = Duration::from_secs(2);

/// The steps that test repeatability send the turns of this many games again.
const GAMES_REPEATED: u32 = 3;

/// Has a method for each step, and holds the results that later steps need from earlier steps.
pub struct StepRunner<'a> {
    rules: &'a Rules,
    tested: BotUnderTest<'a>,
    bot: &'a Bot,
    /// The paths of `--allow-read`.
    readable: &'a [PathBuf],
    /// The session with the bot's first process, which most steps use.
    main: Option<Session<'a>>,
    first_game: Answer<()>,
    exit: Option<Exit>,
    /// The files in the bot's folder before the bot first ran.
    files_at_first: Vec<PathBuf>,
    /// The turns that the `repeatable` step sent again. Empty unless that step passed.
    repeated: Vec<Answered>,
}

impl<'a> StepRunner<'a> {
    pub fn new(rules: &'a Rules, bot: &'a Bot, readable: &'a [PathBuf], tested: BotUnderTest<'a>) -> Self {
        Self {
            rules,
            tested,
            bot,
            readable,
            main: None,
            first_game: Ok(()),
            exit: None,
            files_at_first: files_of(bot),
            repeated: Vec::new(),
        }
    }

    pub fn start(&mut self) -> Result<Finding> {
        let started = Instant::now();
        match Session::open(self.rules, self.tested, false)? {
            Ok(session) => self.main = Some(session),
            Err(failure) => return Ok(self.judge(Err(failure))),
        }
        let slow = format!(
            "it is slow to start: {} of its --start-time, and again after each timeout or crash",
            text::elapsed(started.elapsed())
        );
        Ok(Finding::warning(if started.elapsed() > SLOW_START { vec![slow] } else { Vec::new() }))
    }

    /// Plays the first game, and passes if the bot replied to a turn. The `first_game` step judges the whole game.
    pub fn reply(&mut self) -> Result<Finding> {
        let rules = self.rules;
        let tested = self.tested;
        self.first_game = play(rules, tested, self.main(), 1)?;
        let has_replied = !self.main().answered.is_empty()
            || self.first_game.as_ref().is_err_and(|failure| failure.kind == FaultKind::Illegal);
        Ok(if has_replied { Finding::PASS } else { self.judge(self.first_game.clone()) })
    }

    pub fn first_game(&mut self) -> Result<Finding> {
        Ok(self.judge(self.first_game.clone()))
    }

    pub fn more_games(&mut self) -> Result<Finding> {
        let rules = self.rules;
        let tested = self.tested;
        let started = Instant::now();
        for id in (2..=MAX_GAMES).take_while(|&id| id <= MIN_GAMES || started.elapsed() < TIME_FOR_GAMES) {
            if let Err(mut failure) = play(rules, tested, self.main(), id)? {
                failure.problem.message = format!("in game {id}, {}", failure.problem.message);
                return Ok(self.judge(Err(failure)));
            }
        }
        Ok(Finding::warning(self.main().early_exit.take().unwrap_or_default()))
    }

    pub fn quiet(&mut self) -> Result<Finding> {
        Ok(Finding::warning(lock(&self.tested.log.chatter).clone()))
    }

    pub fn exit(&mut self) -> Result<Finding> {
        let Session { link, unsent, .. } = self.main();
        let exit = link.close(unsent, EXIT_TIME)?;
        let fix = format!("fix: {}", link.advice(Advice::ExitAtEnd));
        let Some(ended) = exit else {
            let problem = format!(
                "it was still running {} after its stdin was closed, and had to be killed",
                text::limit(EXIT_TIME)
            );
            self.exit = link.process.as_mut().and_then(|process| process.kill());
            return Ok(Finding { status: Status::Fail, details: vec![problem, fix], exchange: Vec::new() });
        };
        let mut details = Vec::new();
        if !ended.status.success() {
            details = [
                vec![format!("at the end of input it ended with {ended}")],
                link.about_stderr().evidence,
                vec![fix],
            ]
            .concat();
        }
        if ended.left_children {
            details.push("it left child processes running, which the keeper killed".into());
            details.push("fix: wait for what you start, or in a wrapper script use exec".into());
        }
        self.exit = exit;
        Ok(Finding::warning(details))
    }

    pub fn resources(&mut self) -> Result<Finding> {
        let mut details = Vec::new();
        if let Some(peak) = self.exit.and_then(|exit| exit.peak_memory).filter(|&peak| peak > MUCH_MEMORY) {
            details.push(format!(
                "it used {} MiB of memory, and may fail under --memory {}",
                peak >> 20,
                text::size(MUCH_MEMORY)
            ));
        }
        if let Some(size) = self
            .main()
            .link
            .process
            .as_ref()
            .map(|process| process.stderr.size())
            .filter(|&size| size > MUCH_STDERR)
        {
            details.push(format!(
                "it wrote {} MiB to stderr in a few games, which slows it down; log less",
                size >> 20
            ));
        }
        Ok(Finding::warning(details))
    }

    pub fn unknown(&mut self) -> Result<Finding> {
        let answer =
            self.in_new_process(self.rules, true, |session| play(self.rules, self.tested, session, 1))?;
        let fix = "fix: answer only the types hello and turn, and pass over all other types and keys";
        Ok(self
            .judge(answer)
            .with_context_and_advice("with keys and a type that a later keeper might add:".into(), fix))
    }

    pub fn other_rules(&mut self) -> Result<Finding> {
        let other_rules = any_game::other_rules(self.rules);
        for rules in &other_rules {
            if let Err(failure) =
                self.in_new_process(rules, false, |session| play(rules, self.tested, session, 1))?
            {
                let fix = "fix: take every option from the \"rules\" in hello; as it is, the bot plays \
                    only some rules";
                return Ok(self.warn_of(failure, format!("under other rules ({rules}):"), fix));
            }
        }
        Ok(if other_rules.is_empty() { Finding::SKIP } else { Finding::PASS })
    }

    pub fn longest(&mut self) -> Result<Finding> {
        let positions = any_game::long_positions(self.rules);
        let verdict = if positions.is_empty() { Finding::SKIP } else { Finding::PASS };
        for LongPosition { rules, turn, play } in positions {
            let ask = |session: &mut Session| match session.ask(&turn)? {
                Ok(choice) => play(choice),
                Err(failure) => Ok(Err(failure)),
            };
            if let Err(failure) = self.in_new_process(&rules, false, ask)? {
                let fix = "fix: read lines of up to 64 KiB, and take the whole game from the turn's line";
                return Ok(self.warn_of(failure, format!("at turn {} of a game ({rules}):", turn.turn), fix));
            }
        }
        Ok(verdict)
    }

    /// Sends earlier turns to a new process, first in the same order and then in another. Warns if an answer changes.
    pub fn repeatable(&mut self) -> Result<Finding> {
        let mut earlier = std::mem::take(&mut self.main().answered);
        earlier.retain(|answered| answered.turn.id <= GAMES_REPEATED);
        let mut finding = self.ask_again(&earlier)?.with_context_and_advice(
            "given the same lines in a new process:".into(),
            "fix: seed any randomness with the turn's \"seed\"; as it is, runs do not repeat, and \
             golden records, --jobs and --ask-once are not safe",
        );
        if finding.status == Status::Pass {
            // Interleave the games' turns, as `--window` does.
            earlier.arrange_by_key(|answered| (answered.turn.turn, std::cmp::Reverse(answered.turn.id)));
            earlier.iter_mut().for_each(|answered| answered.end.clear());
            finding = self.ask_again(&earlier)?.with_context_and_advice(
                "given the same turns in another order:".into(),
                "fix: answer from the turn's line alone; as it is, the bot keeps state, and --window, \
                 --jobs and --ask-once are not safe",
            );
        }
        if finding.status == Status::Pass {
            self.repeated = earlier;
        }
        Ok(finding)
    }

    /// Checks that the bot's answers do not depend on the game's id, since `--ask-once` reuses them in other games.
    pub fn ask_once(&mut self) -> Result<Finding> {
        let mut earlier = std::mem::take(&mut self.repeated);
        if earlier.is_empty() {
            return Ok(Finding::SKIP);
        }
        earlier.iter_mut().for_each(|answered| answered.turn.id += MAX_GAMES + 3);
        Ok(self.ask_again(&earlier)?.with_context_and_advice(
            "given the same turns under another id:".into(),
            "fix: use \"id\" only in the reply, and take any randomness from \"seed\"",
        ))
    }

    /// Builds the bot again and plays a game in the sandbox, as a teacher's run would.
    pub fn sandbox(&mut self) -> Result<Finding> {
        let run = &self.tested.context.run;
        if run.limits.sandbox {
            return Ok(Finding::PASS);
        }
        if os::check_sandbox().is_err() {
            return Ok(Finding::SKIP);
        }
        let surroundings = Surroundings::new(
            std::slice::from_ref(self.bot),
            Vec::new(),
            &self.rules.referee_files(),
            self.readable,
            true,
        );
        let settings = RunSettings {
            limits: Limits { sandbox: true, ..run.limits },
            surroundings: surroundings.into(),
            ..run.clone()
        };
        let context = BotContext::new(&self.bot.name, &settings);
        let answer = match build(self.rules, self.bot, &context)? {
            Ok(program) => {
                let tested = BotUnderTest { program: &program, context: &context, ..self.tested };
                match Session::open(self.rules, tested, false)? {
                    Ok(mut session) => play(self.rules, tested, &mut session, 1)?,
                    Err(failure) => Err(failure),
                }
            }
            Err(failure) => Err(failure),
        };
        // The bot may have passed only because an earlier step, outside the sandbox, let it create a file.
        let made = files_of(self.bot).into_iter().find(|file| !self.files_at_first.contains(file));
        if let Some(file) = made.filter(|_| answer.is_ok()) {
            return Ok(Finding::warning(vec![
                format!(
                    "it wrote {}, which it could not do under --sandbox",
                    text::printable(&file.to_string_lossy())
                ),
                "fix: write in the folder that $TMPDIR names, or hand that file in too".into(),
            ]));
        }
        let advice = "as it is, the bot would fail in a tournament that uses --sandbox";
        Ok(self.judge(answer).failure_as_warning().with_context_and_advice("under --sandbox:".into(), advice))
    }

    /// Sends the `earlier` turns to a new process, and warns if the bot fails or gives a different answer.
    fn ask_again(&self, earlier: &[Answered]) -> Result<Finding> {
        let mut changed = None;
        let answer = self.in_new_process(self.rules, false, |session| {
            for Answered { turn, choice, end } in earlier {
                match session.ask(turn)? {
                    Ok(again) if again == *choice => session.unsent.clone_from(end),
                    Ok(again) => {
                        changed = Some(format!(
                            "it answered turn {} of game {} with {again}, and before with {choice}",
                            turn.turn, turn.id
                        ));
                        break;
                    }
                    Err(failure) => return Ok(Err(failure)),
                }
            }
            Ok(Ok(()))
        })?;
        Ok(changed
            .map_or_else(|| self.judge(answer).failure_as_warning(), |change| Finding::warning(vec![change])))
    }

    fn main(&mut self) -> &mut Session<'a> {
        self.main.as_mut().expect("no step follows a failed start")
    }

    fn in_new_process(
        &self,
        rules: &Rules,
        adds_unknown: bool,
        test: impl FnOnce(&mut Session<'a>) -> Result<Answer<()>>,
    ) -> Result<Answer<()>> {
        match Session::open(rules, self.tested, adds_unknown)? {
            Ok(mut session) => test(&mut session),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// Returns a warning about a failure in a harder game. The `fix` is left out if the bot was only too slow.
    fn warn_of(&self, failure: Box<Failure>, context: String, fix: &str) -> Finding {
        let is_late = failure.kind == FaultKind::Timeout || failure.problem.kind == Kind::SlowStart;
        let advice = if is_late { "as it is, the bot would lose such a game on time" } else { fix };
        self.judge(Err(failure)).failure_as_warning().with_context_and_advice(context, advice)
    }

    /// Returns a pass, or else the failure together with the last lines that were exchanged.
    fn judge(&self, answer: Answer<()>) -> Finding {
        answer.map_or_else(
            |failure| Finding { exchange: self.tested.log.exchange(), ..Finding::failure(&failure) },
            |()| Finding::PASS,
        )
    }
}

fn files_of(bot: &Bot) -> Vec<PathBuf> {
    if let Spec::Folder(folder) = &bot.spec { own_files(folder).collect() } else { Vec::new() }
}

/// Plays game `id` with the session's process. Returns the bot's failure, if it forfeits that game.
fn play(rules: &Rules, tested: BotUnderTest, session: &mut Session, id: u32) -> Result<Answer<()>> {
    let context = tested.context.untraced();
    // A duel with no built-in opponent is played against a second process of the bot itself.
    let needs_twin = rules.profile().is_duel() && rules.builtin_names().is_empty();
    let mut twin = match needs_twin.then(|| Session::open(rules, tested, false)).transpose()?.transpose() {
        Ok(twin) => twin,
        Err(failure) => return Ok(Err(failure)),
    };
    let twin = twin.as_mut().map(|twin| twin as &mut dyn JsonPlayer);
    let mut played = any_game::play_game(rules, session, twin, id, &context)?;
    let failure = played.game.faults.pop().zip(played.problems.pop());
    Ok(failure.map_or(Ok(()), |(entry, problem)| {
        let help = rules.help_with_failure(&played.game.transcript);
        Err(Failure::new(entry.fault.kind, problem.with_evidence(help)))
    }))
}
