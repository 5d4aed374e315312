//! How a game describes itself, so that no other code has to guess.

use std::ops::RangeInclusive;

use super::{Outcome, Score};

/// The most players that any game seats.
pub const MAX_SEATS: usize = 2;

/// The facts about a game that the commands and reports need. The texts may be borrowed from the game's rules.
#[derive(Clone, Copy)]
pub struct Profile<'a> {
    /// The game's name in `--game`, in `hello` and in a record.
    pub name: &'a str,
    /// Other spellings that `--game` accepts.
    pub aliases: &'a [&'a str],
    /// The name as it is written in a heading.
    pub title: &'a str,
    /// The name as it is written in the middle of a sentence.
    pub in_sentence: &'a str,
    pub seating: Seating<'a>,
    pub scoring: Scoring<'a>,
    /// Whether a player must find out what was dealt. If so, a public report says nothing of any single game.
    pub has_secrets: bool,
}

/// Who takes part in one game.
#[derive(Clone, Copy)]
pub enum Seating<'a> {
    /// Each bot plays on its own, against the deal.
    Solo,
    /// Two bots take turns, and a tournament is a round robin.
    Duel {
        /// The names of the two seats, starting with the seat that moves first.
        sides: [&'a str; MAX_SEATS],
        /// The built-in bot that a lone bot, or a person, plays against.
        default_opponent: &'a str,
    },
}

/// What a game's score means.
#[derive(Clone, Copy)]
pub enum Scoring<'a> {
    /// The score is the number of tries that it took to win, so lower is better. A loss scores `limit + 1`.
    Tries {
        /// What the tries are called in a heading, such as `Guesses`.
        title: &'a str,
        /// The tries that a player has. The statistics keep a score in two bytes, so this must be below 16,000.
        limit: u32,
    },
    /// The score is a whole number from `best` to `worst`, in either direction. Only `worst` is a loss.
    Range { best: Score, worst: Score },
    /// A win scores 1, a draw a half, and a loss 0.
    Points,
}

impl<'a> Profile<'a> {
    /// Returns how many bots play in one game.
    #[inline]
    pub fn seats(&self) -> usize {
        match self.seating {
            Seating::Solo => 1,
            Seating::Duel { sides, .. } => sides.len(),
        }
    }

    /// Whether bots play each other, and not each on its own.
    #[inline]
    pub fn is_duel(&self) -> bool {
        matches!(self.seating, Seating::Duel { .. })
    }

    pub fn default_opponent(&self) -> Option<&'a str> {
        match self.seating {
            Seating::Solo => None,
            Seating::Duel { default_opponent, .. } => Some(default_opponent),
        }
    }

    #[inline]
    pub fn lower_is_better(&self) -> bool {
        self.scoring.best() < self.scoring.worst()
    }
}

impl Scoring<'_> {
    /// Returns the best score, which a player also gets when its opponent forfeits.
    #[inline]
    pub fn best(&self) -> Score {
        match *self {
            Self::Range { best, .. } => best,
            Self::Tries { .. } | Self::Points => Score::whole(1),
        }
    }

    /// Returns the score of a loss, which a player also gets for a fault.
    #[inline]
    pub fn worst(&self) -> Score {
        match *self {
            Self::Tries { limit, .. } => Score::whole(u64::from(limit) + 1),
            Self::Range { worst, .. } => worst,
            Self::Points => Score::whole(0),
        }
    }

    /// Returns the scores that a game can give, from the lowest to the highest.
    pub fn range(&self) -> RangeInclusive<Score> {
        self.best().min(self.worst())..=self.best().max(self.worst())
    }

    /// Says what a score meant for the player that got it.
    #[inline]
    pub fn outcome(&self, score: Score) -> Outcome {
        match self {
            _ if score == self.worst() => Outcome::Loss,
            Self::Points if score == Score::HALF => Outcome::Draw,
            _ => Outcome::Win,
        }
    }
}
