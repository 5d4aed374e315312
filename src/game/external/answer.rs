//! Tells a referee's answers from its chatter, and quotes the lines behind a referee's failure.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::object::Object;
use crate::util::error::Error;
use crate::util::problem::Problem;
use crate::util::text::printable;

/// The most bytes in a line from a referee.
pub const MAX_LINE: usize = 1 << 20;

/// A message quotes this many characters from the start of a long line, and as many from its end.
const QUOTED_CHARS: usize = 250;

/// The text of a key's value. `None` if the key is absent or null.
pub(super) type Key = Option<Box<RawValue>>;

/// The keys that an answer may have. Their values have not been checked.
#[derive(Clone, Deserialize)]
pub(super) struct Keys {
    pub game: Key,
    pub rules: Key,
    pub r#move: Key,
    pub seats: Key,
    pub best: Key,
    pub worst: Key,
    /// A bot's answer to `hello` has this key.
    pub ready: Key,
    #[serde(default, deserialize_with = "keep_null")]
    pub state: Key,
    pub view: Key,
    pub seat: Key,
    pub scores: Key,
    pub end: Key,
    pub illegal: Key,
    pub picture: Key,
    pub moves: Key,
}

/// Reads a key for which null is a value like any other.
fn keep_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Key, D::Error> {
    Box::deserialize(deserializer).map(Some)
}

/// A line with which a referee answered.
#[derive(Clone)]
pub struct Answer {
    pub line: String,
    pub(super) keys: Keys,
}

impl Answer {
    /// Reads a line as the answer to `hello`, or says why the line is chatter.
    pub fn to_hello(line: &[u8]) -> Result<Self, &'static str> {
        let answer = Self::read(line)?;
        let is_answer = answer.keys.game.is_some() || answer.keys.ready.is_some();
        if is_answer { Ok(answer) } else { Err(r#"it has no "game""#) }
    }

    /// Reads a line as the answer to `deal` or `move`, or says why the line is chatter.
    pub fn to_deal_or_move(line: &[u8]) -> Result<Self, &'static str> {
        let answer = Self::read(line)?;
        let Keys { view, scores, illegal, .. } = &answer.keys;
        let is_answer = view.is_some() || scores.is_some() || illegal.is_some();
        if is_answer { Ok(answer) } else { Err(r#"it has none of "view", "scores" and "illegal""#) }
    }

    fn read(line: &[u8]) -> Result<Self, &'static str> {
        let line = str::from_utf8(line).map_err(|_| "it is not valid UTF-8")?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.starts_with('{') {
            return Err("it is not a JSON object");
        }
        let keys = serde_json::from_str(line).map_err(|_| "it is not one whole JSON object on one line")?;
        Ok(Self { line: line.into(), keys })
    }

    /// Returns the answer's `moves`, or `None` if it has none, or if one of them lacks a key of a move.
    pub(super) fn listed_moves(&self, move_keys: &[String]) -> Option<Vec<Object>> {
        let listed: Vec<&RawValue> = parse(self.keys.moves.as_ref()?)?;
        listed
            .iter()
            .map(|choice| Object::of_keys(choice.get(), move_keys).filter(Object::can_be_read_back))
            .collect()
    }

    /// Whether two answers are the same JSON, whatever their spaces or their order of keys.
    pub fn means_the_same(&self, other: &Self) -> bool {
        let value = |answer: &Self| serde_json::from_str::<Value>(&answer.line).ok();
        self.line == other.line || value(self).is_some_and(|own| Some(own) == value(other))
    }

    /// Returns the error for an answer that breaks the protocol. `mistake` says how, and `question` is the line that
    /// was answered.
    pub fn blame(&self, question: &str, mistake: Problem) -> Error {
        Error::Referee(
            mistake
                .with_evidence([Self::quote("keeper", question), Self::quote("referee", &self.line)])
                .into(),
        )
    }

    /// Formats a line of the exchange as evidence. A long line keeps its end too, since the move comes last.
    pub fn quote(speaker: &str, line: &str) -> String {
        let head_end = line.char_indices().nth(QUOTED_CHARS).map(|(place, _)| place);
        let tail_start = line.char_indices().nth_back(QUOTED_CHARS).map(|(place, _)| place);
        let shown = match head_end.zip(tail_start).filter(|(head_end, tail_start)| head_end < tail_start) {
            Some((head_end, tail_start)) => format!("{} ... {}", &line[..head_end], &line[tail_start..]),
            None => line.into(),
        };
        format!("{:<8} {}", format!("{speaker}:"), printable(&shown))
    }
}

/// Reads a key's value as the type `T`. Returns `None` if the value has another type.
pub(super) fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

/// Describes a referee's mistake, with its fix. `what` continues the words "the referee".
pub(super) fn mistake(what: impl AsRef<str>, fix: impl AsRef<str>) -> Problem {
    Problem::new(format!("the referee {}", what.as_ref())).author_can(fix)
}
