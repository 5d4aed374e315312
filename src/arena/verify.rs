//! `keeper verify`: checks that a record's games follow the rules, and that its bots still play the same moves.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::referee::Fixture;
use super::{Listener, Played, Referee};
use crate::games::{Playable, Rules, with_game};
use crate::player::{Answer, Failure, Player};
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::record::{Cause, GameRecord, Header, ReadError, Reader};
use crate::submission::spec::{Bot, Spec};
use crate::util::error::{Error, Result, invalid};
use crate::util::problem::Problem;
use crate::util::sort::Arrange;
use crate::util::text::printable;

/// A game whose replay differs from what the record says.
pub struct Mismatch {
    pub line: u64,
    pub recorded: GameRecord,
    pub found: GameRecord,
}

impl Mismatch {
    /// Returns the error for a command that cannot work with a record that breaks the rules.
    pub fn refusal(&self, record: &str) -> Error {
        let game = self.recorded.title();
        Error::Invalid(format!(
            "{record}, line {}: {game} does not follow the rules; `keeper verify` shows where",
            self.line
        ))
    }

    /// Whether the named bot could have caused the mismatch in a duel: either it has a fault in the recorded game, or
    /// it made the first move that differs.
    pub fn could_be_caused_by(&self, name: &str, rules: &Rules) -> bool {
        let [recorded, found] =
            [&self.recorded, &self.found].map(|game| rules.moves_in_words(&game.transcript));
        let turn = recorded.iter().zip(&found).position(|(recorded, found)| recorded != found);
        let GameRecord { bots, faults, transcript, .. } = &self.recorded;
        faults.iter().any(|entry| entry.bot == name)
            || turn.is_some_and(|turn| bots[rules.seat_of_turn(transcript, turn as u32 + 1)] == name)
    }

    /// Compares two games, ignoring bot names and fault messages. Returns `None` if they are the same.
    fn between(line: u64, recorded: &GameRecord, found: &GameRecord) -> Option<Self> {
        let is_same = recorded.comparison_key() == found.comparison_key();
        (!is_same).then(|| Self { line, recorded: recorded.clone(), found: found.clone() })
    }
}

/// A player that replays one seat of a recorded game. It makes the recorded moves, and then commits the recorded fault.
pub(super) struct Recorded<'a> {
    game: &'a GameRecord,
    seat: usize,
    turn: u32,
    /// If given, receives the picture of each position that this player sees.
    pictures: Option<&'a RefCell<Pictures>>,
}

impl<'a> Recorded<'a> {
    pub fn new(game: &'a GameRecord, seat: usize) -> Self {
        Self { game, seat, turn: 0, pictures: None }
    }

    fn take_picture<G: Playable>(&self, view: &G::View) {
        self.pictures.inspect(|pictures| pictures.borrow_mut().push(G::picture(view)));
    }
}

impl<G: Playable> Player<G> for Recorded<'_> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        self.turn = turn.turn;
        self.take_picture::<G>(turn.view);
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let failure = || match self.game.fault_at(self.seat) {
            Some(fault) => Failure::recorded(fault),
            None => Failure::illegal(format!("the record has no move for turn {}", self.turn)),
        };
        Ok(G::recorded_move(G::own_transcript(&self.game.transcript), self.turn).ok_or_else(failure))
    }

    fn end(&mut self, ending: &Ending<G>) {
        // A forfeited game ends in the position of its last turn.
        if self.seat == 0 && self.game.faults.is_empty() {
            self.take_picture::<G>(G::view(ending.state));
        }
    }
}

/// The picture of each position in a game, from before its first move to after its last.
pub type Pictures = Vec<Option<String>>;

/// Deals a recorded game again, and referees its recorded moves. Collects the game's `pictures`, if given a list.
fn replay<G: Playable>(
    referee: &Referee<G>,
    game: &GameRecord,
    pictures: Option<&RefCell<Pictures>>,
) -> Result<Played> {
    let seats = referee.seats();
    let unplayed = |seat| {
        let fault = game.fault_at(seat).filter(|fault| !fault.kind.was_played())?;
        Some((seat, *Failure::recorded(fault)))
    };
    let forfeits: Vec<_> = (0..seats).filter_map(unplayed).collect();
    if !forfeits.is_empty() {
        return Ok(referee.forfeit(Fixture::lone(game.id, game.bots.clone()), forfeits));
    }
    let mut recorded: Vec<Recorded> =
        (0..seats).map(|seat| Recorded { pictures, ..Recorded::new(game, seat) }).collect();
    let mut players: Vec<&mut dyn Player<G>> = recorded.iter_mut().map(|player| player as _).collect();
    referee.play_seated(&mut players, game.id, game.bots.clone())
}

type Replay = dyn Fn(&GameRecord, Option<&RefCell<Pictures>>) -> Result<Played>;

/// Checks that the games of one record follow from its seed and its rules.
pub struct GameChecker(Box<Replay>);

impl GameChecker {
    pub fn new(header: &Header) -> Self {
        with_game!(&header.rules, rules => {
            let referee = Referee::for_run(rules, header).for_worker(false);
            Self(Box::new(move |game, pictures| replay(&referee, game, pictures)))
        })
    }

    /// Returns how the game at a `line` of the record differs from what the rules give, if it does.
    pub fn check(&self, game: &GameRecord, line: u64) -> Result<Option<Mismatch>> {
        Ok(Mismatch::between(line, game, &self.0(game, None)?.game))
    }

    /// Has a game's referee draw each position. Fails if the referee does not bear out the game.
    pub fn pictures(&self, game: &GameRecord) -> Result<Pictures> {
        let pictures = RefCell::default();
        let found = self.0(game, Some(&pictures))?.game;
        if found.comparison_key() != game.comparison_key() {
            let problem = Problem::new(format!("the referee does not bear out {}", game.title()))
                .author_can("name the referee that made the record, with the same arguments")
                .operator_can(
                    "if this is that referee, `keeper check --referee` finds why its answers change",
                );
            return Err(Error::Referee(problem.into()));
        }
        Ok(pictures.take())
    }
}

/// The result of checking a whole record against its seed and its rules.
pub enum Soundness {
    Sound,
    /// The first game that does not follow from the seed and the rules.
    WrongGame(Box<Mismatch>),
    /// The games are sound, but the summary disagrees with them.
    WrongSummary(ReadError),
}

/// Replays every game of a record, and stops at the first game that differs.
pub fn check_record(record: &mut Reader) -> Result<Soundness> {
    let checker = GameChecker::new(record.header());
    loop {
        let game = match record.next_game() {
            Ok(Some((_, game))) => game,
            Ok(None) => return Ok(Soundness::Sound),
            Err(error) if error.cause == Cause::WrongSummary => return Ok(Soundness::WrongSummary(error)),
            Err(error) => return Err(error.into()),
        };
        if let Some(mismatch) = checker.check(&game, record.line())? {
            return Ok(Soundness::WrongGame(mismatch.into()));
        }
    }
}

/// Returns the first game that differs between two records of the same games and bots.
pub fn first_mismatch(mut recorded: Reader, found: Reader) -> Result<Option<Mismatch>> {
    for found in found {
        let Some((_, game)) = recorded.next_game()? else { break };
        if let Some(mismatch) = Mismatch::between(recorded.line(), &game, &found?) {
            return Ok(Some(mismatch));
        }
    }
    // Read the summary, so that a record that lacks it does not pass.
    Ok(recorded.next_game().map(|_| None)?)
}

/// Prepares `bots` to replay a record's games: gives them the record's names, and sorts them into the record's order.
/// Adds built-ins for any opponents that the user left out.
pub fn match_bots_to_record(mut bots: Vec<Bot>, header: &Header) -> Result<Vec<Bot>> {
    if !bots.is_empty() && bots.len() < header.bots.len() {
        bots.extend(absent_opponents(&bots, header)?);
    }
    let is_everyone = bots.len() == header.bots.len();
    let taken: Vec<String> = bots.iter().map(|bot| bot.name.clone()).collect();
    let mut free = header.bots.iter().filter(|name| is_everyone && !taken.contains(name));
    for bot in bots.iter_mut().filter(|bot| !header.bots.contains(&bot.name)) {
        let Some(name) = free.next() else {
            invalid!(
                "the record has no bot named {}; name all of its bots in order, or say which with \
                     NAME=BOT: {}",
                bot.name,
                header.bot_list()
            );
        };
        bot.name.clone_from(name);
    }
    bots.arrange_by_key(|bot| header.bots.iter().position(|name| *name == bot.name));
    Ok(bots)
}

/// Returns built-in bots for the record's opponents that the user left out.
///
/// A record has only its bots' names, so each built-in is guessed from the name. If a guess is wrong, the rematch finds
/// a game that differs.
fn absent_opponents(typed: &[Bot], header: &Header) -> Result<Vec<Bot>> {
    let is_typed = |name: &String| typed.iter().any(|bot| bot.name == *name);
    let opponents = &header.bots[header.first_opponent()..];
    let absent: Vec<&String> = match (typed, header.rules.profile().default_opponent()) {
        _ if !opponents.is_empty() && !opponents.iter().any(is_typed) => opponents.iter().collect(),
        ([_], Some(builtin)) => {
            let likely = header.bots[1..].iter().filter(|name| name.starts_with(builtin) && !is_typed(name));
            let Some(name) = likely.min_by_key(|name| name.len()) else {
                invalid!("a game needs two bots; name at least two of {}", header.bot_list());
            };
            vec![name]
        }
        _ => Vec::new(),
    };
    let builtins = header.rules.builtin_names();
    let stand_in = |name: &String| match builtins.iter().find(|builtin| name.starts_with(*builtin)) {
        Some(builtin) => Ok(Bot {
            argument: format!("{name}=builtin:{builtin}"),
            ..Bot::named(name, Spec::Builtin((*builtin).into()))
        }),
        None => {
            invalid!(
                "the record's opponent {0} is no built-in; name it too, as {0}=BOT, or in `keeper test` with --against",
                printable(name)
            )
        }
    };
    absent.into_iter().map(stand_in).collect()
}

/// A listener that compares each game of a new run with the same game in a record, and ends the run at the first
/// difference. The run has some or all of the record's bots, in the record's order.
pub struct Rematch<'a> {
    pub record: Reader,
    pub games: u64,
    /// The number of faults in the compared games, by bot name.
    pub faults: BTreeMap<String, u64>,
    /// The first game that differs, with the evidence for the faults in the new game.
    pub mismatch: Option<(Mismatch, Vec<Problem>)>,
    /// The listener to which the run's start, warnings and progress are forwarded.
    pub display: &'a mut dyn Listener,
}

impl Listener for Rematch<'_> {
    fn started(&mut self, kept: Option<u64>) {
        self.display.started(kept);
    }

    fn warning(&mut self, text: &str) {
        self.display.warning(text);
    }

    fn progress(&mut self, finished: u64) {
        self.display.progress(finished);
    }

    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        while let Some((_, recorded)) = self.record.next_game()? {
            if (recorded.id, &recorded.bots) == (played.game.id, &played.game.bots) {
                self.games += 1;
                played
                    .game
                    .faults
                    .iter()
                    .for_each(|entry| *self.faults.entry(entry.bot.clone()).or_default() += 1);
                let mismatch = Mismatch::between(self.record.line(), &recorded, &played.game);
                self.mismatch = mismatch.map(|mismatch| (mismatch, played.problems.clone()));
                break;
            }
        }
        Ok(if self.mismatch.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
