//! The usual ways to get feedback wrong.

use crate::game::mastermind::{Code, Feedback};

/// Two numbers as a program prints them: exact and misplaced. A wrong one may be anything.
pub type Answer = (i64, i64);

/// One wrong way to work out an answer.
pub struct Slip {
    /// What is wrong, and then the fix.
    pub name: &'static str,
    pub fix: &'static str,
    answer: fn(&Pegs) -> Answer,
}

/// A secret and a guess, side by side.
struct Pegs<'a> {
    secret: &'a [u8],
    guess: &'a [u8],
    right: Answer,
}

/// Which of a code's pegs a count looks at.
#[derive(Clone, Copy)]
enum Among {
    All,
    NotExact,
}

use Among::{All, NotExact};

pub fn right_answer(secret: &Code, guess: &Code) -> Answer {
    let Feedback { exact, misplaced } = secret.feedback(guess);
    (exact.into(), misplaced.into())
}

impl Slip {
    pub fn shows(&self, secret: &Code, guess: &Code) -> bool {
        self.answer(secret, guess) != right_answer(secret, guess)
    }

    pub fn answer(&self, secret: &Code, guess: &Code) -> Answer {
        (self.answer)(&Pegs {
            secret: secret.as_bytes(),
            guess: guess.as_bytes(),
            right: right_answer(secret, guess),
        })
    }
}

impl Pegs<'_> {
    fn places(&self, among: Among) -> impl Iterator<Item = usize> + Clone {
        (0..self.secret.len()).filter(move |&peg| matches!(among, All) || self.secret[peg] != self.guess[peg])
    }

    /// The same with the secret and the guess exchanged.
    fn mirrored(&self) -> Pegs<'_> {
        Pegs { secret: self.guess, guess: self.secret, right: self.right }
    }

    fn with_misplaced(&self, misplaced: usize) -> Answer {
        (self.right.0, misplaced as i64)
    }

    /// The colours of those pegs of the guess that some peg of the secret has too.
    fn found(&self, of_guess: Among, of_secret: Among) -> impl Iterator<Item = u8> {
        let colors = self.places(of_guess).map(|peg| self.guess[peg]);
        colors.filter(move |&color| self.places(of_secret).any(|peg| self.secret[peg] == color))
    }

    fn each_found(&self, of_guess: Among, of_secret: Among) -> Answer {
        self.with_misplaced(self.found(of_guess, of_secret).count())
    }

    fn each_color(&self, of_guess: Among, of_secret: Among) -> Answer {
        let colors = self.found(of_guess, of_secret).fold(0u128, |colors, symbol| colors | 1 << symbol);
        self.with_misplaced(colors.count_ones() as usize)
    }

    fn each_pair(&self, of_guess: Among, of_secret: Among) -> Answer {
        let pairs_of = |peg| {
            self.places(of_secret).filter(move |&other| other != peg && self.secret[other] == self.guess[peg])
        };
        self.with_misplaced(self.places(of_guess).flat_map(pairs_of).count())
    }

    /// Crosses pegs off, but may use one up as misplaced before it has seen that it is exact.
    fn in_one_pass(&self) -> Answer {
        let mut is_used = vec![false; self.secret.len()];
        let mut misplaced = 0;
        for (peg, &color) in self.guess.iter().enumerate() {
            if self.secret[peg] == color {
                is_used[peg] = true;
            } else if let Some(other) =
                self.places(All).find(|&other| !is_used[other] && self.secret[other] == color)
            {
                is_used[other] = true;
                misplaced += 1;
            }
        }
        self.with_misplaced(misplaced)
    }

    fn less_exact(&self, (exact, all): Answer) -> Answer {
        (exact, all - exact)
    }
}

const fn twice(answer: fn(&Pegs) -> Answer) -> Slip {
    Slip {
        name: "a peg is counted twice",
        fix: "find the exact matches first, and cross off each peg of the secret and of the guess once it has matched",
        answer,
    }
}

const fn once(answer: fn(&Pegs) -> Answer) -> Slip {
    Slip {
        name: "a color is counted only once",
        fix: "a color matches as often as the code that has less of it has it, so count pegs and not colors",
        answer,
    }
}

const fn again(answer: fn(&Pegs) -> Answer) -> Slip {
    Slip {
        name: "exact matches are counted again as misplaced",
        fix: "leave the pegs that match exactly out of the search for misplaced ones",
        answer,
    }
}

/// A slip comes in several forms, by which pegs the program's loops go over.
pub const SLIPS: &[Slip] = &[
    Slip {
        name: "the two numbers are swapped",
        fix: "print the pegs that are in the right place first",
        answer: |pegs| (pegs.right.1, pegs.right.0),
    },
    again(|pegs| (pegs.right.0, pegs.right.0 + pegs.right.1)),
    again(|pegs| pegs.each_found(All, All)),
    again(|pegs| pegs.mirrored().each_found(All, All)),
    twice(|pegs| pegs.each_found(NotExact, All)),
    twice(|pegs| pegs.each_found(NotExact, NotExact)),
    twice(|pegs| pegs.mirrored().each_found(NotExact, All)),
    twice(|pegs| pegs.mirrored().each_found(NotExact, NotExact)),
    twice(|pegs| pegs.each_pair(All, All)),
    twice(|pegs| pegs.each_pair(NotExact, All)),
    twice(|pegs| pegs.each_pair(NotExact, NotExact)),
    twice(|pegs| pegs.in_one_pass()),
    twice(|pegs| pegs.mirrored().in_one_pass()),
    once(|pegs| pegs.each_color(NotExact, NotExact)),
    once(|pegs| pegs.each_color(NotExact, All)),
    once(|pegs| pegs.less_exact(pegs.each_color(All, All))),
    once(|pegs| (pegs.right.0, pegs.less_exact(pegs.each_color(All, All)).1.max(0))),
];
