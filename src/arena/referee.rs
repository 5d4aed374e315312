//! The one referee: for every command, every game and every kind of player.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::game::deal::Dealer;
use crate::game::{Game, MAX_SEATS};
use crate::games::Playable;
use crate::plan::{Slot, member_at};
use crate::player::{Failure, Player};
use crate::protocol::wire::Ending;
use crate::protocol::{FaultKind, Turn};
use crate::record::{BotFault, GameRecord, Header, Selection};
use crate::seed::{Seed, Streams, TurnSeeds};
use crate::util::error::Result;
use crate::util::problem::Problem;

/// A game that is to be played.
pub struct Fixture {
    pub slot: Slot,
    /// In seat order.
    pub bots: Arc<[String]>,
}

impl Fixture {
    /// A game that is part of no run.
    pub fn lone(id: u32, bots: Arc<[String]>) -> Self {
        Self { slot: Slot { index: 0, lineup: 0, id, round: 0 }, bots }
    }
}

/// A game that is over.
pub struct Played {
    pub slot: Slot,
    pub game: GameRecord,
    /// For each of the game's faults, all that is known of it. Empty for a game that was read from one.
    pub problems: Vec<Problem>,
}

/// Hands out one lineup's games, and takes their results.
pub trait Fixtures {
    /// It may wait for a game only if the referee `is_idle`. `None` then means that there are no more.
    fn next(&mut self, is_idle: bool) -> Result<Option<Fixture>>;

    /// `Break` drops the games that are still open.
    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>>;
}

/// A lineup's players, in the order named. They change seats with each game.
pub type Players<'a, 'b, G> = &'a mut [&'b mut dyn Player<G>];

/// Who forfeits a game, by seat.
pub type Forfeits = Vec<(usize, Failure)>;

/// A game that is being played.
struct OpenGame<G: Game> {
    fixture: Fixture,
    state: G::State,
    seeds: TurnSeeds,
    /// Whose answer is awaited.
    seat: usize,
    /// Whether another game has been open at the same time.
    had_company: bool,
}

/// Deals games, asks players for their moves, and holds those to the rules.
pub struct Referee<'a, G: Game> {
    game: &'a G,
    dealer: Dealer<G>,
    turn_seeds: Streams,
    /// So many games in a row have the same turn seeds.
    games_per_stream: u32,
}

impl<'a, G: Playable> Referee<'a, G> {
    pub fn new(game: &'a G, seed: &Seed, games: &Selection) -> Self {
        Self {
            game,
            dealer: game.dealer(seed, games),
            turn_seeds: seed.streams(TurnSeeds::PURPOSE),
            // With the same dice in both games of a round, it cannot matter which bot was named first.
            games_per_stream: G::SEATS as u32,
        }
    }

    /// For the games of a run or a record.
    pub fn for_run(game: &'a G, header: &Header) -> Self {
        let referee = Self::new(game, &header.seed, &header.games);
        if header.has_seeds_by_game() { Self { games_per_stream: 1, ..referee } } else { referee }
    }

    /// Plays up to `window` games at a time. False if it left some unfinished.
    pub fn play(&self, players: Players<G>, window: usize, fixtures: &mut impl Fixtures) -> Result<bool> {
        // Games are asked in turn, so each player's answers come in the order of this queue.
        let mut waiting: VecDeque<Box<OpenGame<G>>> = VecDeque::new();
        loop {
            let fresh = if waiting.len() < window { fixtures.next(waiting.is_empty())? } else { None };
            let (mut open, forfeits) = if let Some(fixture) = fresh {
                let forfeits = retirements(players, fixture.slot.id);
                let mut open = self.open(fixture);
                if let Some(last) = waiting.back_mut() {
                    last.had_company = true;
                    open.had_company = true;
                }
                (open, forfeits)
            } else if let Some(mut open) = waiting.pop_front() {
                let forfeits = self.hear(players, &mut open)?;
                (open, forfeits)
            } else {
                return Ok(true);
            };
            if forfeits.is_empty() && self.ask(players, &mut open) {
                waiting.push_back(open);
            } else if let Some(member) = suspect(players, &open, &forfeits) {
                let games = waiting.drain(..).chain([open]).map(|open| open.fixture).collect();
                if self.play_singly(players, games, (member, &forfeits[0].1), fixtures)?.is_break() {
                    return Ok(true);
                }
            } else if fixtures.finished(self.close(players, *open, forfeits))?.is_break() {
                return Ok(waiting.is_empty());
            }
        }
    }

    /// A process that failed with several games open may have failed by any of them, even just after a reply.
    /// So each is played again alone from its first turn, as it would have been with no window.
    fn play_singly(
        &self,
        players: Players<G>,
        mut games: Vec<Fixture>,
        (member, failure): (usize, &Failure),
        fixtures: &mut impl Fixtures,
    ) -> Result<ControlFlow<()>> {
        players.iter_mut().try_for_each(|player| player.abandon_games())?;
        games.sort_by_key(|fixture| fixture.slot.id);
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

    fn play_alone(&self, players: Players<G>, fixture: Fixture) -> Result<Played> {
        let mut forfeits = retirements(players, fixture.slot.id);
        let mut open = self.open(fixture);
        while forfeits.is_empty() && self.ask(players, &mut open) {
            forfeits = self.hear(players, &mut open)?;
        }
        Ok(self.close(players, *open, forfeits))
    }

    pub fn play_one(&self, players: Players<G>, id: u32, bots: Arc<[String]>) -> Result<Played> {
        self.play_alone(players, Fixture::lone(id, bots))
    }

    /// A game that is lost before it starts.
    pub fn forfeit(&self, fixture: Fixture, forfeits: Forfeits) -> Played {
        self.close(&mut [], *self.open(fixture), forfeits)
    }

    fn open(&self, fixture: Fixture) -> Box<OpenGame<G>> {
        let id = fixture.slot.id;
        Box::new(OpenGame {
            fixture,
            state: self.game.start((self.dealer)(id.div_ceil(G::SEATS as u32))),
            seeds: TurnSeeds::new(&self.turn_seeds, id.div_ceil(self.games_per_stream)),
            seat: 0,
            had_company: false,
        })
    }

    /// Sends the turn that is due, if the game has one.
    fn ask(&self, players: Players<G>, open: &mut OpenGame<G>) -> bool {
        let Some(due) = self.game.due(&open.state) else { return false };
        let id = open.fixture.slot.id;
        open.seat = due.seat;
        let turn = Turn {
            id,
            turn: due.turn,
            seed: open.seeds.at(due.turn),
            view: G::view(&open.state),
            time_left_ms: None,
        };
        players[member_at(due.seat, id, G::SEATS)].send(&turn);
        true
    }

    fn hear(&self, players: Players<G>, open: &mut OpenGame<G>) -> Result<Forfeits> {
        let player = &mut players[member_at(open.seat, open.fixture.slot.id, G::SEATS)];
        let played = player
            .recv()?
            .and_then(|choice| self.game.play(&mut open.state, choice).map_err(Failure::illegal));
        Ok(match played {
            Ok(()) => {
                player.move_was_legal();
                Forfeits::new()
            }
            Err(failure) => vec![(open.seat, *failure)],
        })
    }

    fn close(&self, players: Players<G>, open: OpenGame<G>, forfeits: Forfeits) -> Played {
        // A game that is given up counts as not played, however far it had come.
        let is_given_up = forfeits.iter().any(|(_, failure)| failure.kind == FaultKind::GivenUp);
        let OpenGame { fixture, state, .. } = if is_given_up { *self.open(open.fixture) } else { open };
        let Fixture { slot, bots } = fixture;
        let mut faulted = [0; MAX_SEATS];
        faulted.iter_mut().zip(&forfeits).for_each(|(place, (seat, _))| *place = *seat);
        let scores: Vec<_> =
            (0..G::SEATS).map(|seat| self.game.score(&state, seat, &faulted[..forfeits.len()])).collect();
        for (seat, &score) in scores.iter().enumerate() {
            if let Some(player) = players.get_mut(member_at(seat, slot.id, G::SEATS)) {
                let fault =
                    forfeits.iter().find(|(whose, _)| *whose == seat).map(|(_, failure)| failure.fault());
                player.end(&Ending { id: slot.id, score, state: &state, fault: fault.as_ref() });
            }
        }
        let named = |(seat, failure): (usize, Failure)| {
            (BotFault { bot: bots[seat].clone(), fault: failure.fault() }, failure.problem)
        };
        let (faults, problems) = forfeits.into_iter().map(named).unzip();
        Played {
            slot,
            game: GameRecord { id: slot.id, bots, transcript: G::wrap(G::transcript(state)), scores, faults },
            problems,
        }
    }
}

/// The seats whose players have retired.
fn retirements<G: Playable>(players: Players<G>, id: u32) -> Forfeits {
    (0..G::SEATS)
        .filter_map(|seat| Some((seat, *players[member_at(seat, id, G::SEATS)].retirement()?)))
        .collect()
}

/// The member whose process has failed in this game, if another game could be to blame.
#[inline]
fn suspect<G: Playable>(players: Players<G>, open: &OpenGame<G>, forfeits: &Forfeits) -> Option<usize> {
    let (seat, failure) = forfeits.first().filter(|_| open.had_company)?;
    let member = member_at(*seat, open.fixture.slot.id, G::SEATS);
    let is_of_process = matches!(failure.kind, FaultKind::Timeout | FaultKind::Crash);
    (is_of_process && players[member].can_restart()).then_some(member)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mastermind::{Guess, Rules, View};
    use crate::player::Answer;

    /// Tries the codes in order, and plays an illegal one in game 2.
    #[derive(Default)]
    struct Plodder {
        open: VecDeque<Guess>,
        most_open: usize,
    }

    impl Player<Rules> for Plodder {
        fn send(&mut self, turn: &Turn<&View>) {
            let guess = if turn.id == 2 { "x" } else { ["a", "b", "c"][turn.view.history.len()] };
            self.open.push_back(Guess { guess: guess.parse().unwrap() });
            self.most_open = self.most_open.max(self.open.len());
        }

        fn recv(&mut self) -> Result<Answer<Guess>> {
            Ok(Ok(self.open.pop_front().unwrap()))
        }
    }

    impl Fixtures for (std::ops::Range<u32>, Vec<GameRecord>) {
        fn next(&mut self, _is_idle: bool) -> Result<Option<Fixture>> {
            Ok(self.0.next().map(|id| Fixture::lone(id, ["plodder".into()].into())))
        }

        fn finished(&mut self, played: Played) -> Result<ControlFlow<()>> {
            self.1.push(played.game);
            Ok(ControlFlow::Continue(()))
        }
    }

    fn play(window: usize) -> Vec<GameRecord> {
        let rules = Rules::new(1, "abc", true, 2).unwrap();
        let referee = Referee::new(&rules, &Seed::new("1"), &Selection::default());
        let mut player = Plodder::default();
        let mut fixtures = (1..30, Vec::new());
        assert!(referee.play(&mut [&mut player], window, &mut fixtures).unwrap());
        assert_eq!(player.most_open, window);
        fixtures.1.sort_by_key(|game| game.id);
        fixtures.1
    }

    #[test]
    fn a_window_changes_no_game() {
        let games = play(1);
        assert_eq!(
            games.iter().filter_map(|game| Some((game.id, game.fault_at(0)?.kind))).collect::<Vec<_>>(),
            [(2, FaultKind::Illegal)]
        );
        assert_eq!(play(7), games);
    }
}
