//! A game's outcome and score for one player.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// How a game ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player reached the goal of the game, or its opponent faulted.
    Win,
    /// The player ran out of turns, was beaten, or faulted.
    Loss,
    /// The game ended with no winner.
    Draw,
}

impl Outcome {
    /// Returns the word for this outcome in messages: `win`, `loss` or `draw`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }
}

/// A score or a sum of scores. The value is stored as a whole number of half-points, so sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(u64);

impl Score {
    pub(crate) const HALF: Self = Self(1);

    pub(crate) const fn whole(points: u64) -> Self {
        Self(2 * points)
    }

    pub(crate) const fn from_halves(halves: u64) -> Self {
        Self(halves)
    }

    /// Returns the number of half-points, which is twice the score.
    pub fn halves(self) -> u64 {
        self.0
    }

    /// Returns the number of half-points as another integer type. Panics if the number does not fit.
    pub(crate) fn halves_as<T: TryFrom<u64>>(self) -> T {
        T::try_from(self.0).unwrap_or_else(|_| panic!("the score {self} is larger than any game can give"))
    }

    /// Returns the score in points, such as `1.5`.
    pub fn value(self) -> f64 {
        self.0 as f64 / 2.0
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 2 {
            0 => serializer.serialize_u64(self.0 / 2),
            _ => serializer.serialize_f64(self.value()),
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let halves = 2.0 * f64::deserialize(deserializer)?;
        if (0.0..1e15).contains(&halves) && halves.fract() == 0.0 {
            Ok(Self(halves as u64))
        } else {
            Err(de::Error::custom("a score is a whole number or a half, and not negative"))
        }
    }
}

impl JsonSchema for Score {
    fn schema_name() -> Cow<'static, str> {
        "Score".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "minimum": 0, "multipleOf": 0.5})
    }
}
