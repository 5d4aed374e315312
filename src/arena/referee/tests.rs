//! Tests of the referee's window, and of rules that fail.

use super::*;
use crate::game::MoveError;
use crate::game::deal::Deal;
use crate::game::mastermind::{self, Guess, Rules, View};
use crate::game::{Due, Profile};
use crate::player::Answer;
use crate::util::error::{Error, invalid};

/// Tries the codes in order, but plays an illegal code in game 2.
#[derive(Default)]
struct InOrder {
    open: VecDeque<Guess>,
    most_open: usize,
}

impl<G: Game<View = View, Move = Guess>> Player<G> for InOrder {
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
        Ok(self.0.next().map(|id| Fixture::lone(id, ["in order".into()].into())))
    }

    fn finished(&mut self, played: Played) -> Result<ControlFlow<()>> {
        self.1.push(played.game);
        Ok(ControlFlow::Continue(()))
    }
}

fn one_peg() -> Rules {
    Rules::new(1, "abc", true, 2).unwrap()
}

fn play(window: usize) -> Vec<GameRecord> {
    let seed = Seed::new("1");
    let referee = Referee::new(one_peg(), one_peg().dealer(&seed, &Default::default()), &seed);
    let mut player = InOrder::default();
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

/// Mastermind with rules that fail: on judging the guess `b`.
#[derive(Clone, Default)]
struct Failing(Rules);

impl Game for Failing {
    type Setup = mastermind::Code;
    type State = mastermind::State;
    type View = View;
    type Move = Guess;
    type Transcript = mastermind::Transcript;

    fn start(&self, secret: Self::Setup) -> Self::State {
        self.0.start(secret)
    }

    fn play(&self, state: &mut Self::State, choice: Guess) -> Result<(), MoveError> {
        if choice.guess.as_str() == "b" { invalid!("cannot judge") } else { self.0.play(state, choice) }
    }

    fn profile(&self) -> Profile<'_> {
        self.0.profile()
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn due(&self, state: &Self::State) -> Option<Due> {
        self.0.due(state)
    }

    fn view(state: &Self::State) -> &View {
        Rules::view(state)
    }

    fn score(&self, state: &Self::State, seat: usize) -> Score {
        self.0.score(state, seat)
    }

    fn transcript(state: Self::State) -> Self::Transcript {
        Rules::transcript(state)
    }

    fn recorded_move(transcript: &Self::Transcript, turn: u32) -> Option<Guess> {
        Rules::recorded_move(transcript, turn)
    }
}

#[test]
fn a_failure_of_the_rules_ends_the_run_and_is_no_fault_of_the_bot() {
    let dealer = Box::new(|id| if id == 3 { "b" } else { "a" }.parse().unwrap());
    let referee = Referee::new(Failing(one_peg()), dealer, &Seed::new("1"));
    let mut fixtures = (1..30, Vec::new());
    let result = referee.play(&mut [&mut InOrder::default()], 1, &mut fixtures);
    assert!(matches!(result, Err(Error::Invalid(message)) if message == "cannot judge"));
    let faults: Vec<_> = fixtures.1.iter().map(|game| game.fault_at(0).map(|fault| fault.kind)).collect();
    assert_eq!(faults, [None, Some(FaultKind::Illegal)]);
}
