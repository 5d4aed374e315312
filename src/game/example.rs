//! Higher or lower: find a number from 1 to 100 in seven tries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::deal::{Deal, Dealer, NoSettings};
use crate::game::wire::Wire;
use crate::game::{Due, Game, MoveError, Parts, Profile, Score, Scoring, Seating};
use crate::seed::Seed;

const TRIES: u32 = 7;

/// The game's options, of which there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "HigherRules")]
pub struct Rules {}

/// The range that the secret is still in.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "HigherView")]
pub struct View {
    low: u32,
    high: u32,
}

/// The move in a reply.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Try {
    number: u32,
}

/// A game as a record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "HigherTranscript")]
pub struct Transcript {
    answer: u32,
    moves: Vec<Try>,
}

/// What the player is told at the end.
#[derive(Serialize, JsonSchema)]
pub struct Reveal {
    answer: u32,
}

/// A game in progress.
pub struct State {
    view: View,
    played: Transcript,
}

impl State {
    fn is_won(&self) -> bool {
        self.played.moves.last().is_some_and(|last| last.number == self.played.answer)
    }
}

impl Game for Rules {
    type Setup = u32;
    type State = State;
    type View = View;
    type Move = Try;
    type Transcript = Transcript;

    fn profile(&self) -> Profile<'_> {
        Profile {
            name: "higher",
            aliases: &[],
            title: "Higher or lower",
            in_sentence: "higher or lower",
            seating: Seating::Solo,
            scoring: Scoring::Tries { title: "Tries", limit: TRIES },
            has_secrets: true,
        }
    }

    fn describe(&self) -> String {
        format!("1 to 100, {TRIES} tries")
    }

    fn start(&self, answer: u32) -> State {
        State { view: View { low: 1, high: 100 }, played: Transcript { answer, moves: Vec::new() } }
    }

    fn due(&self, state: &State) -> Option<Due> {
        let turn = state.played.moves.len() as u32 + 1;
        (turn <= TRIES && !state.is_won()).then_some(Due { seat: 0, turn })
    }

    fn view(state: &State) -> &View {
        &state.view
    }

    fn play(&self, state: &mut State, Try { number }: Try) -> Result<(), MoveError> {
        let View { low, high } = &mut state.view;
        if !(*low..=*high).contains(&number) {
            return Err(format!("the number {number} is not allowed: it must be {low} to {high}").into());
        }
        if number < state.played.answer {
            *low = number + 1;
        } else if number > state.played.answer {
            *high = number - 1;
        }
        state.played.moves.push(Try { number });
        Ok(())
    }

    fn score(&self, state: &State, _seat: usize) -> Score {
        let tries = Score::whole(state.played.moves.len() as u64);
        if state.is_won() { tries } else { self.profile().scoring.worst() }
    }

    fn transcript(state: State) -> Transcript {
        state.played
    }

    fn recorded_move(transcript: &Transcript, turn: u32) -> Option<Try> {
        transcript.moves.get(turn as usize - 1).cloned()
    }

    fn legal_moves(&self, view: &View) -> Option<Vec<Try>> {
        Some((view.low..=view.high).map(|number| Try { number }).collect())
    }
}

impl Deal for Rules {
    type Settings = NoSettings;

    fn dealer(&self, seed: &Seed, _settings: &NoSettings) -> Dealer<Self> {
        let streams = seed.streams("higher");
        Box::new(move |round| 1 + streams.nth(round.into()).index(100) as u32)
    }
}

impl Wire for Rules {
    type Reveal = Reveal;

    fn move_keys(&self) -> &[impl AsRef<str>] {
        &["number"]
    }

    fn example_move(&self) -> Try {
        Try { number: 50 }
    }

    fn reveal(state: &State) -> Reveal {
        Reveal { answer: state.played.answer }
    }
}

impl Parts for Rules {}
