//! Chooses guesses that try a program's feedback, and keeps the secrets that still fit it.

use rustc_hash::FxHashSet;

use super::slips::{Answer, SLIPS, Slip, right_answer};
use crate::game::mastermind::{Code, Rules};
use crate::seed::Stream;

/// Each guess is the best of so many of each kind, judged by so many of the secrets that fit.
const GUESSES_TRIED: usize = 16;
const SECRETS_TRIED: usize = 24;

/// A guess and what the program said to it.
#[derive(Clone, Copy)]
pub struct Turn {
    pub guess: Code,
    pub answer: Answer,
}

impl Turn {
    pub fn admits(&self, secret: &Code) -> bool {
        right_answer(secret, &self.guess) == self.answer
    }
}

/// The guesser of one game.
pub struct Guesser<'a> {
    rules: &'a Rules,
    stream: Stream,
    pub turns: Vec<Turn>,
    /// Empty once the program has contradicted itself.
    pub possible: Vec<Code>,
}

impl<'a> Guesser<'a> {
    pub fn new(rules: &'a Rules, codes: &[Code], stream: Stream) -> Self {
        Self { rules, stream, turns: Vec::new(), possible: codes.into() }
    }

    pub fn hear(&mut self, turn: Turn) {
        self.possible.retain(|secret| turn.admits(secret));
        self.turns.push(turn);
    }

    fn any_possible(&mut self) -> Code {
        match self.possible.len() {
            0 => self.rules.draw(&mut self.stream),
            count => self.possible[self.stream.index(count)],
        }
    }

    /// One that may be the secret.
    pub fn for_winning(&mut self) -> Code {
        self.any_possible()
    }

    /// One that tells the secrets apart and shows up slips, and that cannot win if there is such a one.
    pub fn for_probing(&mut self) -> Code {
        let secrets: Vec<Code> = (0..SECRETS_TRIED).map(|_| self.any_possible()).collect();
        let mut guesses = Vec::new();
        for secret in &secrets[..GUESSES_TRIED] {
            guesses.extend([self.akin_to(secret), self.shuffled(secret)]);
        }
        // A slip can be aimed at only once the secret is nearly known.
        let unseen =
            if self.possible.len() <= SECRETS_TRIED { self.unseen_slips(&secrets) } else { Vec::new() };
        let merit = |guess: &Code| {
            let cannot_win = !self.turns.iter().all(|turn| turn.admits(guess));
            let is_new = self.turns.iter().all(|turn| turn.guess != *guess);
            let shown_up = unseen.iter().filter(|(secret, slip)| slip.shows(secret, guess)).count();
            let answers: FxHashSet<Answer> =
                secrets.iter().map(|secret| right_answer(secret, guess)).collect();
            (cannot_win, is_new, shown_up, answers.len())
        };
        guesses.into_iter().max_by_key(merit).expect("some guesses are tried")
    }

    /// For each secret, the slips that would have changed no answer so far.
    fn unseen_slips(&self, secrets: &[Code]) -> Vec<(Code, &'static Slip)> {
        let pairs = secrets.iter().flat_map(|&secret| SLIPS.iter().map(move |slip| (secret, slip)));
        pairs
            .filter(|(secret, slip)| !self.turns.iter().any(|turn| slip.shows(secret, &turn.guess)))
            .collect()
    }

    /// A colour that is counted only once shows only if two pegs of it are misplaced.
    fn shuffled(&mut self, secret: &Code) -> Code {
        let mut left = secret.as_bytes().to_vec();
        Code::from_fn(left.len(), |_| left.swap_remove(self.stream.index(left.len())))
    }

    /// Slips show where colours are shared and repeated, so most pegs are taken from anywhere in the secret.
    fn akin_to(&mut self, secret: &Code) -> Code {
        let stranger = self.rules.draw(&mut self.stream);
        let pegs = self.rules.pegs();
        let share_of_strangers = 1 + self.stream.below(4);
        let guess = Code::from_fn(pegs, |peg| match self.stream.below(4) {
            draw if draw < share_of_strangers => stranger.as_bytes()[peg],
            _ => secret.as_bytes()[self.stream.index(pegs)],
        });
        if self.rules.allows(&guess) { guess } else { stranger }
    }
}
