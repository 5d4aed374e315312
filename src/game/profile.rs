//! How a game describes itself, so that nothing else has to guess.

/// The most players that any game seats.
pub const MAX_SEATS: usize = 2;

/// The facts about a game that do not depend on its options.
#[derive(Clone, Copy)]
pub struct Profile {
    /// As in `--game`, in `hello` and in a record.
    pub name: &'static str,
    /// Other spellings that `--game` accepts.
    pub aliases: &'static [&'static str],
    /// As a heading.
    pub title: &'static str,
    /// In the middle of a sentence.
    pub in_sentence: &'static str,
    pub seating: Seating,
    pub scoring: Scoring,
    /// Whether a player must find out what was dealt. A public report then says nothing of any single game.
    pub has_secrets: bool,
}

/// Who takes part in one game.
#[derive(Clone, Copy, PartialEq)]
pub enum Seating {
    /// Each bot plays on its own, against the deal.
    Solo,
    /// Two bots take turns, and a tournament is a round robin.
    Duel {
        /// What the seats are called, with the one that moves first in front.
        sides: [&'static str; MAX_SEATS],
        /// The built-in that a lone bot, or a person, meets.
        default_opponent: &'static str,
    },
}

/// What a game's score means.
#[derive(Clone, Copy, PartialEq)]
pub enum Scoring {
    /// The number of tries that it took to win, so lower is better. The highest score is a loss.
    Tries {
        /// What they are called in a heading, such as `Guesses`.
        title: &'static str,
    },
    /// Points for a win or a draw, so higher is better.
    Points,
}

impl Profile {
    pub const fn seats(&self) -> usize {
        match self.seating {
            Seating::Solo => 1,
            Seating::Duel { sides, .. } => sides.len(),
        }
    }

    /// Whether bots play each other, and not each on its own.
    pub fn is_duel(&self) -> bool {
        self.seating != Seating::Solo
    }

    pub fn default_opponent(&self) -> Option<&'static str> {
        match self.seating {
            Seating::Solo => None,
            Seating::Duel { default_opponent, .. } => Some(default_opponent),
        }
    }

    pub fn lower_is_better(&self) -> bool {
        matches!(self.scoring, Scoring::Tries { .. })
    }
}
