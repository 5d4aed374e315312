//! A game's part of the protocol's lines.
//!
//! These are written by hand, because serde would take most of the time of a quick turn. A test holds them to
//! what serde makes of the game's view.

use serde_json::{Map, Value};

use super::{Game, Illegal};

/// Writes a game's positions for bots, and reads their moves.
pub trait Wire: Game {
    /// The keys that make a JSON object a move.
    const MOVE_KEYS: &[&str];

    /// Appends the keys of a turn that follow `seed`.
    fn write_view(view: &Self::View, line: &mut Vec<u8>);
    /// Appends the keys of an `end` that follow `score`.
    fn write_final(state: &Self::State, line: &mut Vec<u8>);
    /// Reads the move from an object that has all of `MOVE_KEYS`, or says why it is illegal.
    fn read_move(&self, reply: &Map<String, Value>) -> Result<Self::Move, Illegal>;
    /// A shortcut for the keys of a reply in their usual, compact form, up to the closing brace.
    fn read_compact_move(keys: &[u8]) -> Option<Self::Move>;
    /// A move to show in an example of a reply.
    fn example_move(&self) -> Self::Move;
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

/// Reads `key`, then a whole number of at most nine digits as JSON writes it. Returns the rest too.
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
