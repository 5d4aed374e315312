//! A game's part of the protocol's lines: the third of the three traits that the referee needs.
//!
//! By default serde writes and reads these parts. A game can write them by hand instead, because serde takes most of
//! the time of a quick turn. A test in `games` checks that both ways give the same bytes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Game, Illegal};
use crate::util::text::excerpt;

/// Writes a game's positions for bots, and reads their moves.
pub trait Wire: Game {
    /// The game's own keys in an `end` line, such as the secret.
    type Reveal: Serialize + JsonSchema;

    /// Lists the keys that a reply must have to count as a move.
    fn move_keys(&self) -> &[impl AsRef<str>];

    /// Returns a move to show in an example of a reply.
    fn example_move(&self) -> Self::Move;

    /// Returns what the players are told when the game is over.
    fn reveal(state: &Self::State) -> Self::Reveal;

    /// Appends the view's keys to a `turn` line, each after a comma.
    fn write_view(view: &Self::View, line: &mut Vec<u8>) {
        write_keys(view, line);
    }

    /// Appends the keys of [`Wire::reveal`] to an `end` line, each after a comma.
    fn write_reveal(state: &Self::State, line: &mut Vec<u8>) {
        write_keys(&Self::reveal(state), line);
    }

    /// Reads the move from a reply that has all the move's keys, or says why the move is illegal.
    fn read_move(&self, reply: &Map<String, Value>) -> Result<Self::Move, Illegal> {
        Self::Move::deserialize(reply).map_err(|error| {
            let example = to_json(&self.example_move());
            format!("the move cannot be read: {}; write it as in {example}", excerpt(error.to_string()))
                .into()
        })
    }

    /// Does the work of [`Wire::read_move`] for a bot's reply. `line` is the text that `reply` was parsed from, for a
    /// game that needs a number's exact digits.
    fn read_move_in_line(&self, _line: &str, reply: &Map<String, Value>) -> Result<Self::Move, Illegal> {
        self.read_move(reply)
    }

    /// A shortcut past the JSON parser, for a reply with no spaces and its keys in the usual order. `keys` is the text
    /// after the `turn` number, up to and including the closing brace. `None` leaves the reply to [`Wire::read_move`].
    fn read_compact_move(&self, _keys: &[u8]) -> Option<Self::Move> {
        None
    }
}

/// Returns a value as compact JSON.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the keys of a game's types are strings")
}

/// Appends the keys of a struct to a line, each after a comma.
pub fn write_keys(value: &impl Serialize, line: &mut Vec<u8>) {
    let json = to_json(value);
    let keys = json.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).expect("a struct is an object");
    if !keys.is_empty() {
        line.push(b',');
        write_ascii(keys, line);
    }
}

/// Appends JSON text with every character outside ASCII escaped, since bots are promised lines of ASCII.
pub fn write_ascii(json: &str, line: &mut Vec<u8>) {
    for unit in json.encode_utf16() {
        match unit {
            0..0x7f => line.push(unit as u8),
            _ => line.extend_from_slice(format!("\\u{unit:04x}").as_bytes()),
        }
    }
}

/// Appends `key`, then a number.
#[inline(always)]
pub fn write_number<const N: usize>(key: &[u8; N], number: u32, line: &mut Vec<u8>) {
    line.extend_from_slice(key);
    match number {
        0..10 => line.push(b'0' + number as u8),
        _ => line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Reads `key`, then a whole number of at most nine digits as JSON writes it. Returns the number and the text after it.
#[inline(always)]
pub fn read_number<'a, const N: usize>(key: &[u8; N], text: &'a [u8]) -> Option<(u32, &'a [u8])> {
    let text = text.strip_prefix(key)?;
    let length = text.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(length);
    match digits {
        [] | [b'0', _, ..] => None,
        _ => Some((digits.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')), rest)),
    }
}
