//! The steps that check a referee. They play as a run does, and so give the messages that a run would give.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::fairness::{self, Dealt, Finished};
use super::moves::{awkward_moves, likely_move};
use crate::arena::check::finding::Finding;
use crate::arena::check::secret_keeper::NEXT_SECOND;
use crate::game::deal::Deal;
use crate::game::wire::Wire;
use crate::game::{Game, NoSettings};
use crate::games::refereed::{Answer, Object, Rules, State};
use crate::player::Failure;
use crate::seed::{Seed, Stream};
use crate::util::error::Result;
use crate::util::problem::Problem;

/// A step goes on for this long with a slow referee, once it has done the least that it must.
const TIME_FOR_STEP: Duration = Duration::from_secs(3);
const MAX_GAMES: usize = 200;
/// How many positions of each game are kept for the later steps.
const KEPT_OF_GAME: usize = 200;
/// The most bytes in the referee's lines about all the positions that are kept.
const KEPT_BYTES: usize = 32 << 20;
/// How many of a position's listed moves are tried.
const TRIED_MOVES: usize = 100;
/// How many moves are made up in a turn that lists none, before the game is abandoned.
const GUESSED_MOVES: usize = 200;
/// How many positions get the awkward moves.
const AWKWARD_POSITIONS: usize = 20;

/// How the check's player picks among the listed moves.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Random,
    First,
    Last,
    /// Makes its last move again for as long as the referee accepts it, as a bot that is stuck does.
    Stubborn,
}

const STYLES: [Style; 4] = [Style::Random, Style::First, Style::Last, Style::Stubborn];

/// The method of one step.
pub type Test = fn(&mut Examination) -> Result<Finding>;

/// Has a method for each step, and holds the positions that the `games` step found.
pub struct Examination {
    rules: Rules,
    /// The first line of the referee that was no answer.
    chatter: Arc<OnceLock<String>>,
    started: Instant,
    stream: Stream,
    /// Turns and endings, in the order in which they were reached.
    positions: Vec<State>,
    kept_bytes: usize,
    finished: Vec<Finished>,
}

impl Examination {
    pub fn new(rules: Rules, chatter: Arc<OnceLock<String>>) -> Self {
        let stream = Seed::new("check").stream("moves", 0);
        Self {
            rules,
            chatter,
            started: Instant::now(),
            stream,
            positions: Vec::new(),
            kept_bytes: 0,
            finished: Vec::new(),
        }
    }

    /// Runs a step, and then ends the referee's process, so that each step has a process of its own.
    pub fn run(&mut self, test: Test) -> Result<Finding> {
        let finding = test(self);
        // A surplus answer comes first, since it can be the cause of any other failure.
        self.rules.finish().and(finding)
    }

    /// Plays whole games in each style.
    pub fn games(&mut self) -> Result<Finding> {
        for (style, round) in within_time(STYLES.into_iter().cycle().take(MAX_GAMES), STYLES.len()).zip(1..) {
            let state = self.deal(round)?;
            if let Some(last) = self.play_on(state.clone(), style)? {
                self.finished.extend(Finished::new(&self.rules, &state, last));
            }
        }
        if !self.finished.is_empty() {
            return Ok(Finding::PASS);
        }
        Ok(Finding::warning(vec![
            r#"no game was played to its end, as some turn lists no "moves" and none could be guessed"#
                .into(),
            "fix: list the legal moves, or try whole games with a bot: keeper run BOT --referee PROGRAM"
                .into(),
        ]))
    }

    /// Plays a game from its first position. Returns its last, or `None` if no legal move was found in some turn.
    fn play_on(&mut self, mut state: State, style: Style) -> Result<Option<State>> {
        let mut last_move = None;
        let mut kept = 0;
        loop {
            if kept < KEPT_OF_GAME && self.kept_bytes < KEPT_BYTES {
                self.kept_bytes += state.last_exchange().map_or(0, |(_, answer)| answer.line.len());
                self.positions.push(state.clone());
                kept += 1;
            }
            if self.rules.due(&state).is_none() {
                return Ok(Some(state));
            }
            let repeat = last_move.take().filter(|_| style == Style::Stubborn);
            for choice in repeat.into_iter().chain(self.moves_to_try(&state, style)?) {
                if self.play(&mut state, &choice)? {
                    last_move = Some(choice);
                    break;
                }
            }
            if last_move.is_none() {
                return Ok(None);
            }
        }
    }

    /// Returns the listed move that the `style` picks, or else some guesses.
    fn moves_to_try(&mut self, state: &State, style: Style) -> Result<Vec<Object>> {
        let Some(mut listed) = self.rules.listed_moves(Rules::view(state))? else {
            let keys = &self.rules.terms().move_keys;
            return Ok((0..GUESSED_MOVES).filter_map(|_| likely_move(keys, &mut self.stream)).collect());
        };
        let index = match style {
            Style::First => 0,
            Style::Last => listed.len() - 1,
            Style::Random | Style::Stubborn => self.stream.index(listed.len()),
        };
        Ok(vec![listed.swap_remove(index)])
    }

    /// Sends the lines of the games again to a new process: in reverse order, each twice, and in another second.
    pub fn repeatable(&mut self) -> Result<Finding> {
        std::thread::sleep(NEXT_SECOND.saturating_sub(self.started.elapsed()));
        let link = self.rules.link()?;
        let fix =
            r#"take all randomness from the deal's "seed", and keep all that it must remember in "state""#;
        let blame_memory = |problem: Problem| {
            Problem { fixes: Vec::new(), ..problem }
                .with_evidence(["an earlier process answered that same line"])
                .author_can(fix)
        };
        let exchanges = self.positions.iter().rev().filter_map(State::last_exchange);
        for (question, before) in within_time(exchanges, 20).flat_map(|exchange| [exchange; 2]) {
            let now = link.answer(question).map_err(|error| error.map_referee(blame_memory))?;
            if !now.means_the_same(before) {
                let problem =
                    Problem::new("the referee gives another answer to the same line").author_can(fix);
                let quote_before =
                    |problem: Problem| problem.with_evidence([Answer::quote("before", &before.line)]);
                return Err(now.blame(question.as_str(), problem).map_referee(quote_before));
            }
        }
        Ok(if self.positions.is_empty() { Finding::SKIP } else { Finding::PASS })
    }

    /// Plays each listed move in each position. The rules fail if such a move is refused.
    pub fn listed(&mut self) -> Result<Finding> {
        let mut finding = Finding::SKIP;
        for state in within_time(self.shuffled_turns().into_iter(), 1) {
            let listed = self.rules.listed_moves(Rules::view(&state))?.unwrap_or_default();
            // Of many moves, try an even spread and the last one, where a list is most often one too long.
            let spread = listed.iter().step_by(listed.len().div_ceil(TRIED_MOVES).max(1));
            for choice in spread.chain(listed.last()) {
                self.play(&mut state.clone(), choice)?;
                finding = Finding::PASS;
            }
        }
        Ok(finding)
    }

    /// Sends moves whose values have every type. The referee may accept or refuse each, but must answer.
    pub fn wrong_moves(&mut self) -> Result<Finding> {
        let mut finding = Finding::SKIP;
        for state in within_time(self.shuffled_turns().into_iter().take(AWKWARD_POSITIONS), 2) {
            let listed =
                self.rules.legal_moves(Rules::view(&state)).and_then(|moves| moves.into_iter().next());
            let usual = match listed {
                Some(listed) => listed,
                None => self.accepted_guess(&state)?.unwrap_or_else(|| self.rules.example_move()),
            };
            for choice in awkward_moves(&usual, &self.rules.terms().move_keys) {
                self.play(&mut state.clone(), &choice)?;
                finding = Finding::PASS;
            }
        }
        Ok(finding)
    }

    /// Looks for signs of an unfair game, in the games that were played and in some more deals.
    pub fn fair(&mut self) -> Result<Finding> {
        let mut deals = Vec::new();
        for round in 1..=fairness::DEALS {
            deals.extend(Dealt::new(&self.deal(round)?));
        }
        let warnings = fairness::warnings(&self.finished, &deals);
        Ok(if warnings.is_empty() && self.finished.is_empty() {
            Finding::SKIP
        } else {
            Finding::warning(warnings)
        })
    }

    pub fn quiet(&mut self) -> Result<Finding> {
        let fix = "fix: log to stderr, so that no line is ever mistaken for an answer";
        Ok(Finding::warning(
            self.chatter.get().map(|line| vec![line.clone(), fix.into()]).unwrap_or_default(),
        ))
    }

    /// Returns a made-up move that the referee accepts in a position, if one is found.
    fn accepted_guess(&mut self, state: &State) -> Result<Option<Object>> {
        for choice in self.moves_to_try(state, Style::Random)? {
            if self.play(&mut state.clone(), &choice)? {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// Returns the positions in which a move is due. The first of them comes first, and the rest in random order.
    fn shuffled_turns(&mut self) -> Vec<State> {
        let mut turns = self.positions.clone();
        turns.retain(|state| self.rules.due(state).is_some());
        for place in (2..turns.len()).rev() {
            turns.swap(place, 1 + self.stream.index(place));
        }
        turns
    }

    /// Returns the first position of one of the check's games.
    fn deal(&self, round: u32) -> Result<State> {
        let mut state = self.rules.start(self.rules.dealer(&Seed::new("check"), &NoSettings {})(round));
        self.settle(&mut state).map(|_| state)
    }

    /// Makes a move, and returns whether the referee accepted it. A refused move leaves the position as it was.
    fn play(&self, state: &mut State, choice: &Object) -> Result<bool> {
        Ok(Failure::of_move(self.rules.play(state, choice.clone()))?.is_ok() && self.settle(state)?)
    }

    fn settle(&self, state: &mut State) -> Result<bool> {
        Ok(Failure::of_move(self.rules.settle(state))?.is_ok())
    }
}

/// Yields at least `least` of the items, and then more for as long as the step's time lasts.
fn within_time<T>(items: impl Iterator<Item = T>, least: usize) -> impl Iterator<Item = T> {
    let started = Instant::now();
    let is_in_time = move |(count, _): &(usize, T)| *count < least || started.elapsed() < TIME_FOR_STEP;
    items.enumerate().take_while(is_in_time).map(|(_, item)| item)
}
