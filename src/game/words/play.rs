//! Implements [`Game`] for words: the state of one game, its moves and its score.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::marks::EXACT;
use super::{Code, Marks, Rules, hard};
use crate::game::deduction::Guess;
use crate::game::deduction::puzzle::not_allowed;
use crate::game::{Due, Game, MoveError, Profile, RuleError, Score, Scoring, Seating};
use crate::util::text::count;

/// A guess and its marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WordsClue")]
pub struct Clue {
    /// The word that was tried.
    pub guess: Code,
    /// A digit for each letter: 2 for exact, 1 for misplaced and 0 for absent.
    pub marks: Marks,
}

impl Clue {
    /// Whether `word` could still be the secret after this clue.
    pub fn admits(&self, word: &Code) -> bool {
        // Most words already fail on the exact letters, which are quick to compare.
        let letters = self.guess.as_bytes().iter().zip(word.as_bytes());
        letters
            .zip(self.marks.as_bytes())
            .all(|((letter, hidden), &mark)| (letter == hidden) == (mark == EXACT))
            && Marks::new(word, &self.guess) == self.marks
    }
}

/// What the guesser sees on a turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WordsView")]
pub struct View {
    /// The guesses so far, oldest first.
    pub history: Vec<Clue>,
}

/// A game as a record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WordsTranscript")]
#[non_exhaustive]
pub struct Transcript {
    /// The word that had to be found.
    pub secret: Code,
    /// The legal guesses, oldest first.
    pub history: Vec<Clue>,
}

/// A game in progress.
pub struct State {
    pub secret: Code,
    view: View,
}

impl State {
    fn is_won(&self) -> bool {
        self.view.history.last().is_some_and(|clue| clue.marks.is_win())
    }
}

impl Rules {
    /// Fails if `guess` is not in the list, or if it breaks hard mode after the `history`.
    pub(super) fn check_guess(&self, history: &[Clue], guess: &Code) -> Result<(), RuleError> {
        self.word(guess.as_str())?;
        match history.last() {
            Some(last) if self.is_hard() => hard::check(&last.guess, &last.marks, guess),
            _ => Ok(()),
        }
    }
}

impl Game for Rules {
    type Setup = Code;
    type State = State;
    type View = View;
    type Move = Guess;
    type Transcript = Transcript;

    #[inline]
    fn profile(&self) -> Profile<'_> {
        Profile {
            name: "words",
            aliases: &["word"],
            title: "Words",
            in_sentence: "words",
            seating: Seating::Solo,
            scoring: Scoring::Tries { title: "Guesses", limit: self.max_turns() },
            has_secrets: true,
        }
    }

    fn describe(&self) -> String {
        let letters = count(self.length() as u64, "letter");
        let answers = count(self.answers().len() as u64, "answer");
        let guesses = count(self.guesses().len() as u64, "guess");
        // Two sets of lists may be equally long, so the sizes alone would not tell them apart.
        let lists = self.fingerprint().map(|digits| format!(" (lists {})", &digits[..6])).unwrap_or_default();
        let mode = if self.is_hard() { ", hard" } else { "" };
        format!("{letters}, {answers}, {guesses}{lists}{mode}, {}", count(self.max_turns().into(), "turn"))
    }

    fn start(&self, secret: Code) -> State {
        State { secret, view: View { history: Vec::with_capacity(6) } }
    }

    fn due(&self, state: &State) -> Option<Due> {
        let turn = state.view.history.len() as u32 + 1;
        (turn <= self.max_turns() && !state.is_won()).then_some(Due { seat: 0, turn })
    }

    fn view(state: &State) -> &View {
        &state.view
    }

    fn check_view(&self, View { history }: &View) -> Result<(), String> {
        for (turn, Clue { guess, marks }) in history.iter().enumerate() {
            self.check_guess(&history[..turn], guess).map_err(|rule| not_allowed(guess.as_str(), &rule))?;
            if marks.as_bytes().len() != self.length() {
                return Err(format!("the marks {marks} do not have a digit for each letter of {guess}"));
            }
        }
        Ok(())
    }

    fn play(&self, state: &mut State, Guess { guess }: Guess) -> Result<(), MoveError> {
        self.check_guess(&state.view.history, &guess).map_err(|rule| not_allowed(guess.as_str(), &rule))?;
        state.view.history.push(Clue { guess, marks: Marks::new(&state.secret, &guess) });
        Ok(())
    }

    fn score(&self, state: &State, _seat: usize) -> Score {
        let guesses = Score::whole(state.view.history.len() as u64);
        if state.is_won() { guesses } else { self.profile().scoring.worst() }
    }

    fn transcript(state: State) -> Transcript {
        Transcript { secret: state.secret, history: state.view.history }
    }

    fn recorded_move(transcript: &Transcript, turn: u32) -> Option<Guess> {
        transcript.history.get(turn as usize - 1).map(|clue| Guess { guess: clue.guess })
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.profile().title, self.describe())
    }
}
