//! The lines between the keeper and a referee, as types for `keeper schema referee` to describe.
#![expect(dead_code, reason = "only the schemas of these types are used")]

use schemars::JsonSchema;
use serde_json::Value;

use super::object::Object;
use super::terms::Terms;
use crate::game::Score;

/// A line from the keeper to a referee, or a referee's answer.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(crate) enum RefereeLine {
    Question(Question),
    Game(Game),
    Turn(Turn),
    Ending(Ending),
    Refusal(Refusal),
}

/// A line from the keeper to a referee.
#[derive(JsonSchema)]
#[schemars(tag = "type", rename_all = "lowercase")]
pub(crate) enum Question {
    /// Asks what the game is. The answer is a `Game`.
    Hello {
        /// The protocol's version.
        protocol: u32,
    },
    /// Asks for a new game. The answer is a `Turn` or an `Ending`.
    Deal {
        /// The text from which all of the game's randomness must follow.
        #[schemars(regex(pattern = "^[0-9a-f]{32}$"))]
        seed: String,
    },
    /// Asks what follows a bot's move. The answer is a `Turn`, an `Ending` or a `Refusal`.
    Move {
        /// The `state` of the turn in which the move was made.
        state: Value,
        /// The move's keys. Their values are whatever the bot sent.
        r#move: Object,
    },
}

/// A referee's answer to `hello`.
#[derive(JsonSchema)]
pub(crate) struct Game {
    /// The game's name, which bots get in their `hello`.
    game: String,
    /// The game's options, which bots get in their `hello`.
    rules: Option<Object>,
    #[schemars(flatten)]
    terms: Terms,
}

/// An answer that asks a bot for a move.
#[derive(JsonSchema)]
pub(crate) struct Turn {
    /// All that the referee needs to go on. No bot sees it.
    state: Value,
    /// The keys that the bot's `turn` gets.
    view: Object,
    /// Whose move it is; 0 if absent.
    #[schemars(range(max = 1))]
    seat: Option<u32>,
    #[schemars(flatten)]
    extras: Extras,
}

/// An answer that ends a game.
#[derive(JsonSchema)]
pub(crate) struct Ending {
    /// A score for each seat.
    #[schemars(length(min = 1, max = 2))]
    scores: Vec<Score>,
    /// The keys that the bots' `end` gets.
    end: Option<Object>,
    #[schemars(flatten)]
    extras: Extras,
}

/// An answer that refuses a move, which costs the bot the game.
#[derive(JsonSchema)]
pub(crate) struct Refusal {
    /// Why, in words for the bot's author.
    illegal: String,
}

#[derive(JsonSchema)]
struct Extras {
    /// Text that shows the position to people.
    picture: Option<String>,
    /// The legal moves.
    moves: Option<Vec<Object>>,
}
