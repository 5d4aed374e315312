//! Chooses guesses that test a program's feedback, and tracks the secrets that still fit that feedback.

use rustc_hash::FxHashSet;

use super::mistakes::{Answer, MISTAKES, Mistake, right_answer};
use crate::game::mastermind::{Code, Rules};
use crate::seed::Stream;

/// How many guesses of each of two kinds are generated, to choose one probing guess from.
const GUESSES_TRIED: usize = 16;
/// How many of the possible secrets are sampled to rate those guesses.
const SECRETS_TRIED: usize = 24;

/// A guess and the program's answer to it.
#[derive(Clone, Copy)]
pub struct Turn {
    pub guess: Code,
    pub answer: Answer,
}

impl Turn {
    /// Whether the answer is correct for this secret.
    pub fn admits(&self, secret: &Code) -> bool {
        right_answer(secret, &self.guess) == self.answer
    }
}

/// Chooses the guesses of one game.
pub struct Guesser<'a> {
    rules: &'a Rules,
    stream: Stream,
    pub turns: Vec<Turn>,
    /// The secrets that fit every answer so far. Empty once the program has contradicted itself.
    pub possible: Vec<Code>,
}

impl<'a> Guesser<'a> {
    pub fn new(rules: &'a Rules, codes: &[Code], stream: Stream) -> Self {
        Self { rules, stream, turns: Vec::new(), possible: codes.into() }
    }

    /// Records a turn, and drops the secrets that do not fit it.
    pub fn record(&mut self, turn: Turn) {
        self.possible.retain(|secret| turn.admits(secret));
        self.turns.push(turn);
    }

    /// Returns a random secret that is still possible, or any random code if none is.
    fn any_possible(&mut self) -> Code {
        match self.possible.len() {
            0 => self.rules.draw(&mut self.stream),
            count => self.possible[self.stream.index(count)],
        }
    }

    /// Returns a guess that may be the secret.
    pub fn for_winning(&mut self) -> Code {
        self.any_possible()
    }

    /// Returns a guess that exposes common mistakes and tells the possible secrets apart. A guess that cannot win is
    /// preferred, so that the game goes on.
    pub fn for_probing(&mut self) -> Code {
        let secrets: Vec<Code> = (0..SECRETS_TRIED).map(|_| self.any_possible()).collect();
        let mut guesses = Vec::new();
        for secret in &secrets[..GUESSES_TRIED] {
            guesses.extend([self.similar_to(secret), self.shuffled(secret)]);
        }
        // A guess can target a particular mistake only once the secret is nearly known.
        let unseen =
            if self.possible.len() <= SECRETS_TRIED { self.unseen_mistakes(&secrets) } else { Vec::new() };
        let merit = |guess: &Code| {
            let cannot_win = !self.turns.iter().all(|turn| turn.admits(guess));
            let is_new = self.turns.iter().all(|turn| turn.guess != *guess);
            let exposed = unseen.iter().filter(|(secret, mistake)| mistake.shows(secret, guess)).count();
            let answers: FxHashSet<Answer> =
                secrets.iter().map(|secret| right_answer(secret, guess)).collect();
            (cannot_win, is_new, exposed, answers.len())
        };
        guesses.into_iter().max_by_key(merit).expect("some guesses are tried")
    }

    /// Pairs each secret with each mistake that would have changed none of the answers so far.
    fn unseen_mistakes(&self, secrets: &[Code]) -> Vec<(Code, &'static Mistake)> {
        let pairs = secrets.iter().flat_map(|&secret| MISTAKES.iter().map(move |mistake| (secret, mistake)));
        pairs
            .filter(|(secret, mistake)| !self.turns.iter().any(|turn| mistake.shows(secret, &turn.guess)))
            .collect()
    }

    /// Returns the secret's pegs in random order. Counting a colour only once shows only if two pegs of that colour are
    /// misplaced.
    fn shuffled(&mut self, secret: &Code) -> Code {
        let mut left = secret.as_bytes().to_vec();
        Code::from_fn(left.len(), |_| left.swap_remove(self.stream.index(left.len())))
    }

    /// Returns a random code with some of its pegs copied from anywhere in the secret. Mistakes show where the two
    /// codes share and repeat colours.
    fn similar_to(&mut self, secret: &Code) -> Code {
        let random_code = self.rules.draw(&mut self.stream);
        let pegs = self.rules.pegs();
        let random_quarters = 1 + self.stream.below(4);
        let guess = Code::from_fn(pegs, |peg| match self.stream.below(4) {
            draw if draw < random_quarters => random_code.as_bytes()[peg],
            _ => secret.as_bytes()[self.stream.index(pegs)],
        });
        if self.rules.allows(&guess) { guess } else { random_code }
    }
}
