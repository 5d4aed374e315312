//! The protocol's lines as types, for `keeper bot` to read and for `keeper schema` to describe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::Fault;
use crate::game::{Outcome, Score};
use crate::games::{BuiltInRules, EveryReveal, Rules};

/// The `protocol` number in `hello`.
pub const VERSION: u32 = 1;

/// A line from the keeper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message<V> {
    /// The first line that a process gets. It is answered with `{"ready":true}`.
    Hello(Hello),
    /// A request for a move.
    Turn(Turn<V>),
    /// A game's result. It is not answered.
    End(End),
    /// A type that a bot ignores.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

/// Announces the game and its rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    /// The protocol's version.
    pub protocol: u32,
    /// The `game` and its `rules`.
    #[serde(flatten, serialize_with = "write_game_and_rules")]
    #[schemars(with = "BuiltInRules")]
    pub rules: Rules,
}

/// Writes only what bots are told. A record says more about a referee's game.
fn write_game_and_rules<S: Serializer>(rules: &Rules, serializer: S) -> Result<S::Ok, S::Error> {
    match rules.as_refereed() {
        Some(rules) => rules.for_bots().serialize(serializer),
        None => rules.serialize(serializer),
    }
}

/// Asks for a move, and carries the whole game so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn<V> {
    /// The game, counted from 1.
    pub id: u32,
    /// The move, counted from 1 over all players.
    pub turn: u32,
    /// A number below 2^31 for a bot that wants to be random and still repeatable.
    pub seed: u32,
    /// What the bot may see.
    #[serde(flatten)]
    pub view: V,
    /// Under `--game-time`, how long the bot may still think in this game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_left_ms: Option<u64>,
}

impl<V> Turn<V> {
    /// Returns the reply that answers this turn with the move `choice`.
    pub fn reply<M>(&self, choice: M) -> Reply<M> {
        Reply { id: self.id, turn: self.turn, choice }
    }

    pub(crate) fn with_view<W>(&self, view: W) -> Turn<W> {
        Turn { id: self.id, turn: self.turn, seed: self.seed, view, time_left_ms: self.time_left_ms }
    }
}

/// Reports how a game ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct End {
    /// The game.
    pub id: u32,
    /// How it went for this bot.
    pub outcome: Outcome,
    /// This bot's score.
    pub score: Score,
    /// The game's own keys, such as the secret.
    #[serde(flatten)]
    #[schemars(with = "EveryReveal")]
    pub reveal: serde_json::Map<String, serde_json::Value>,
    /// Present if this bot forfeited the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

/// A bot's answer to `hello`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ready {
    /// Always true.
    #[schemars(extend("const" = true))]
    pub ready: bool,
}

/// A bot's answer to a turn. `M` is the game's move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reply<M> {
    /// Copied from the turn.
    pub id: u32,
    /// Copied from the turn.
    pub turn: u32,
    /// The move's keys.
    #[serde(flatten)]
    pub choice: M,
}
