//! The referee, which runs the turns of a game. Every command, game and kind of player uses this same code.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::game::deal::Dealer;
use crate::game::{Game, Score};
use crate::games::{Playable, Transcript};
use crate::plan::{Slot, member_at};
use crate::player::{Failure, Player};
use crate::protocol::wire::Ending;
use crate::protocol::{FaultKind, Turn};
use crate::record::{BotFault, GameRecord, Header, game_title};
use crate::seed::{Seed, Streams, TurnSeeds};
use crate::util::error::{Error, Result};
use crate::util::problem::Problem;
use crate::util::sort::Arrange;

/// A game that is to be played.
pub struct Fixture {
    pub slot: Slot,
    /// The names of the bots, in seat order.
    pub bots: Arc<[String]>,
}

impl Fixture {
    /// Makes a fixture for a single game that is not part of a run.
    pub fn lone(id: u32, bots: Arc<[String]>) -> Self {
        Self { slot: Slot { index: 0, lineup: 0, id, round: 0 }, bots }
    }
}

/// A game that is over.
pub struct Played {
    pub slot: Slot,
    pub game: GameRecord,
    /// The evidence and advice for each of the game's faults. Empty for a game that was read from a record.
    pub problems: Vec<Problem>,
}

/// Hands out one lineup's games, and takes their results.
pub trait Fixtures {
    /// Returns the next game to play. This may block only if the referee `is_idle`, that is, has no game open. For an
    /// idle referee `None` means that no games are left; otherwise it may only mean that none is available yet.
    fn next(&mut self, is_idle: bool) -> Result<Option<Fixture>>;

    /// Receives a finished game. Returning `Break` makes the referee stop and drop the games that are still open.
    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>>;
}

/// A lineup's players, in the order in which the user named them. [`member_at`] says who has which seat in a game.
pub type Players<'a, 'b, G> = &'a mut [&'b mut dyn Player<G>];

/// The seats that forfeit a game, each with its failure.
pub type Forfeits = Vec<(usize, Failure)>;

/// A game that is being played.
struct OpenGame<G: Game> {
    fixture: Fixture,
    state: G::State,
    seeds: TurnSeeds,
    /// The seat that was last asked for a move. `None` before the first turn.
    seat: Option<usize>,
    /// Whether the game waits for the rules to answer, and not for that seat.
    awaits_rules: bool,
    /// Whether another game has been open at the same time.
    has_overlapped: bool,
}

/// Deals games, asks the players for their moves, and checks each move against the rules.
pub struct Referee<G: Game> {
    game: G,
    dealer: Arc<Dealer<G>>,
    turn_seeds: Streams,
    /// How many games in a row share their turn seeds.
    games_per_stream: u32,
}

impl<G: Playable> Referee<G> {
    /// Makes the referee for the games of a run or a record.
    pub fn for_run(game: &G, header: &Header) -> Self {
        let dealer = game.dealer(&header.seed, G::own_settings(&header.games.deal));
        let referee = Self::new(game.clone(), dealer, &header.seed);
        if header.has_seeds_by_game() { Self { games_per_stream: 1, ..referee } } else { referee }
    }
}

impl<G: Game<Transcript: Into<Transcript>>> Referee<G> {
    pub fn new(game: G, dealer: Dealer<G>, seed: &Seed) -> Self {
        // Both games of a round get the same turn seeds, so that it cannot matter which bot was named first.
        let games_per_stream = game.profile().seats() as u32;
        Self { game, dealer: dealer.into(), turn_seeds: seed.streams(TurnSeeds::PURPOSE), games_per_stream }
    }

    /// Returns this referee with rules that no other worker uses. `may_spin` says whether a core is spare.
    pub fn for_worker(&self, may_spin: bool) -> Self {
        Self { game: self.game.for_worker(may_spin), dealer: self.dealer.clone(), ..*self }
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    #[inline]
    pub fn seats(&self) -> usize {
        self.game.profile().seats()
    }

    /// Plays the `fixtures`, with up to `window` games open at a time. Returns false if it stopped with games still
    /// open.
    pub fn play(&self, players: Players<G>, window: usize, fixtures: &mut dyn Fixtures) -> Result<bool> {
        // Each game in this queue awaits an answer, from a player or from the rules. Questions were sent in the queue's
        // order, so answers come in that order.
        let mut waiting: VecDeque<Box<OpenGame<G>>> = VecDeque::new();
        loop {
            let fresh = if waiting.len() < window { fixtures.next(waiting.is_empty())? } else { None };
            let (mut open, forfeits) = if let Some(fixture) = fresh {
                let forfeits = self.retirements(players, fixture.slot.id);
                let mut open = self.open(fixture);
                if let Some(last) = waiting.back_mut() {
                    last.has_overlapped = true;
                    open.has_overlapped = true;
                }
                (open, forfeits)
            } else if let Some(mut open) = waiting.pop_front() {
                let forfeits = self.take_answer(players, &mut open)?;
                (open, forfeits)
            } else {
                return Ok(true);
            };
            if forfeits.is_empty() && self.ask(players, &mut open) {
                waiting.push_back(open);
            } else if let Some(member) = self.member_to_retry(players, &open, &forfeits) {
                let games = waiting.drain(..).chain([open]).map(|open| open.fixture).collect();
                if self.replay_one_by_one(players, games, (member, &forfeits[0].1), fixtures)?.is_break() {
                    return Ok(true);
                }
            } else if fixtures.finished(self.close(players, *open, forfeits))?.is_break() {
                return Ok(waiting.is_empty());
            }
        }
    }

    /// Replays the open `games` one at a time from their first turns, after the process of a `member` has failed.
    ///
    /// Any of the open games may have caused the failure, even a game whose turn was already answered. Playing each
    /// game alone gives the result that it would have had without a window.
    fn replay_one_by_one(
        &self,
        players: Players<G>,
        mut games: Vec<Fixture>,
        (member, failure): (usize, &Failure),
        fixtures: &mut dyn Fixtures,
    ) -> Result<ControlFlow<()>> {
        players.iter_mut().try_for_each(|player| player.abandon_games())?;
        games.arrange_by_key(|fixture| fixture.slot.id);
        let mut has_failed_again = false;
        for fixture in games {
            let played = self.play_alone(players, fixture)?;
            has_failed_again |= !played.game.faults.is_empty();
            if fixtures.finished(played)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        if !has_failed_again {
            players[member].note_unrepeated(failure);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Plays one game from start to end, with no other game open.
    fn play_alone(&self, players: Players<G>, fixture: Fixture) -> Result<Played> {
        let mut forfeits = self.retirements(players, fixture.slot.id);
        let mut open = self.open(fixture);
        while forfeits.is_empty() && self.ask(players, &mut open) {
            forfeits = self.take_answer(players, &mut open)?;
        }
        Ok(self.close(players, *open, forfeits))
    }

    /// Plays a single game that is not part of a run.
    pub fn play_one(&self, players: Players<G>, id: u32, bots: Arc<[String]>) -> Result<Played> {
        self.play_alone(players, Fixture::lone(id, bots))
    }

    /// Plays one game between players that are given in seat order, and not in the order of their lineup.
    pub fn play_seated(&self, players: Players<G>, id: u32, bots: Arc<[String]>) -> Result<Played> {
        players.rotate_right(member_at(0, id, self.seats()));
        self.play_one(players, id, bots)
    }

    /// Scores a game that is forfeited before its first turn.
    pub fn forfeit(&self, fixture: Fixture, forfeits: Forfeits) -> Played {
        self.close(&mut [], *self.open(fixture), forfeits)
    }

    /// Deals a game. The games of one round get the same deal.
    fn open(&self, fixture: Fixture) -> Box<OpenGame<G>> {
        let id = fixture.slot.id;
        Box::new(OpenGame {
            fixture,
            state: self.game.start((self.dealer)(id.div_ceil(self.seats() as u32))),
            seeds: TurnSeeds::new(&self.turn_seeds, id.div_ceil(self.games_per_stream)),
            seat: None,
            awaits_rules: false,
            has_overlapped: false,
        })
    }

    /// Sends the game's next question: to the rules if they have yet to answer, or else to the player whose move it is.
    /// Returns false if the game is over.
    fn ask(&self, players: Players<G>, open: &mut OpenGame<G>) -> bool {
        open.awaits_rules = self.game.send_ahead(&open.state);
        if open.awaits_rules {
            return true;
        }
        let id = open.fixture.slot.id;
        if let Some(seat) = open.seat {
            players[member_at(seat, id, self.seats())].move_was_legal();
        }
        let Some(due) = self.game.due(&open.state) else { return false };
        open.seat = Some(due.seat);
        let turn = Turn {
            id,
            turn: due.turn,
            seed: open.seeds.at(due.turn),
            view: G::view(&open.state),
            time_left_ms: None,
        };
        players[member_at(due.seat, id, self.seats())].send(&turn);
        true
    }

    /// Waits for the answer to the question that was sent, and plays it. Returns the forfeit that it causes, if any.
    fn take_answer(&self, players: Players<G>, open: &mut OpenGame<G>) -> Result<Forfeits> {
        let id = open.fixture.slot.id;
        let seat = open.seat.unwrap_or_default();
        let mut take = || match open.awaits_rules {
            true => Failure::of_move(self.game.settle(&mut open.state)),
            false => match players[member_at(seat, id, self.seats())].recv()? {
                Ok(choice) => Failure::of_move(self.game.play(&mut open.state, choice)),
                Err(failure) => Ok(Err(failure)),
            },
        };
        match take() {
            Ok(Ok(())) => Ok(Forfeits::new()),
            Ok(Err(failure)) => Ok(vec![(seat, *failure)]),
            Err(error) => Err(in_game(error, &open.fixture)),
        }
    }

    /// Scores a game, and tells each player how it ended.
    fn close(&self, players: Players<G>, open: OpenGame<G>, forfeits: Forfeits) -> Played {
        // A game that is given up counts as not played, however far it had come.
        let is_given_up = forfeits.iter().any(|(_, failure)| failure.kind == FaultKind::GivenUp);
        let OpenGame { fixture, state, .. } = if is_given_up { *self.open(open.fixture) } else { open };
        let Fixture { slot, bots } = fixture;
        let scores: Vec<_> = (0..self.seats()).map(|seat| self.score(&state, seat, &forfeits)).collect();
        for (seat, &score) in scores.iter().enumerate() {
            if let Some(player) = players.get_mut(member_at(seat, slot.id, self.seats())) {
                let fault =
                    forfeits.iter().find(|(whose, _)| *whose == seat).map(|(_, failure)| failure.fault());
                player.end(&Ending { id: slot.id, score, state: &state, fault: fault.as_ref() });
            }
        }
        let named = |(seat, failure): (usize, Failure)| {
            (BotFault { bot: bots[seat].clone(), fault: failure.fault() }, failure.problem)
        };
        let (faults, problems) = forfeits.into_iter().map(named).unzip();
        let game = GameRecord { id: slot.id, bots, transcript: G::transcript(state).into(), scores, faults };
        Played { slot, game, problems }
    }

    /// In every game, a seat that forfeits gets the worst score and its opponent gets the best.
    fn score(&self, state: &G::State, seat: usize, forfeits: &Forfeits) -> Score {
        if forfeits.is_empty() {
            return self.game.score(state, seat);
        }
        let scoring = self.game.profile().scoring;
        if forfeits.iter().any(|(whose, _)| *whose == seat) { scoring.worst() } else { scoring.best() }
    }

    /// Lists the seats of game `id` whose players have retired from the run.
    fn retirements(&self, players: Players<G>, id: u32) -> Forfeits {
        let retirement = |seat| Some((seat, *players[member_at(seat, id, self.seats())].retirement()?));
        (0..self.seats()).filter_map(retirement).collect()
    }

    /// Returns the lineup member whose process timed out or crashed in this game, if another open game could be the
    /// cause and the process can be restarted.
    #[inline]
    fn member_to_retry(&self, players: Players<G>, open: &OpenGame<G>, forfeits: &Forfeits) -> Option<usize> {
        let (seat, failure) = forfeits.first().filter(|_| open.has_overlapped)?;
        let member = member_at(*seat, open.fixture.slot.id, self.seats());
        let has_process_failed = matches!(failure.kind, FaultKind::Timeout | FaultKind::Crash);
        (has_process_failed && players[member].can_restart()).then_some(member)
    }
}

/// Adds to a failure of a referee's program which game it was in. Any other error is returned unchanged.
#[cold]
fn in_game(error: Error, fixture: &Fixture) -> Error {
    error.map_referee(|problem| {
        let message = format!("in {}, {}", game_title(fixture.slot.id, fixture.bots.iter()), problem.message);
        problem.with_message(message)
    })
}

#[cfg(test)]
mod tests;
