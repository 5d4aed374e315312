//! Which games a run plays. Records hold it, and programs that read them know its fields.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mastermind::Code;

/// Which games each bot, or each pair of bots, plays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Selection {
    /// The games have ids from 1 to this.
    pub count: u32,
    /// Whether the secrets are every code once, shuffled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// Secrets that the user chose, by id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Arc<[Code]>>,
    /// How many random moves start a tic-tac-toe game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<usize>,
    /// If present, only this game is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<u32>,
    /// If present, only this part of the games is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// Every `of`th game or round, starting with number `part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shard {
    /// From 1 to `of`.
    pub part: u32,
    /// The number of shards.
    pub of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { part: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(part, of)| (part.trim().parse(), of.trim().parse())) {
            Some((Ok(part), Ok(of))) if (1..=of).contains(&part) => Ok(Self { part, of }),
            _ => Err("write K/N with K from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

impl Selection {
    /// Whether the games are all that there are, so that a mean is not an estimate.
    pub(crate) fn is_exhaustive(&self) -> bool {
        self.all && self.only.is_none() && self.shard.is_none_or(|shard| shard.of == 1)
    }
}
