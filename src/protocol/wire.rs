//! Each game's part of the protocol's lines.
//!
//! `turn` and `end` are written by hand, because serde would take most of the time of a quick turn. A test
//! holds them to the types in `message`.

use serde_json::{Map, Value};

use super::{Fault, Hello, Message, Turn, VERSION};
use crate::game::mastermind::{self, Code, Guess};
use crate::game::tictactoe::{self, Board, Cell};
use crate::game::{Game, Score};
use crate::util::text::excerpt;

pub trait Wire: Game {
    /// The keys that make a JSON object a move.
    const MOVE_KEYS: &[&str];

    /// Appends the keys of a turn that follow `seed`.
    fn write_view(view: &Self::View, line: &mut Vec<u8>);
    /// Appends the keys of an `end` that follow `score`.
    fn write_final(state: &Self::State, line: &mut Vec<u8>);
    /// Reads the move from an object that has all of `MOVE_KEYS`, or says why it is illegal.
    fn read_move(&self, reply: &Map<String, Value>) -> Result<Self::Move, String>;
    /// A shortcut for the keys of a reply in their usual, compact form, up to the closing brace.
    fn read_compact_move(keys: &[u8]) -> Option<Self::Move>;
    /// A move to show in an example of a reply.
    fn example_move(&self) -> Self::Move;
}

/// A finished game, as one of its players is told of it.
pub struct Ending<'a, G: Game> {
    pub id: u32,
    pub score: Score,
    pub state: &'a G::State,
    pub fault: Option<&'a Fault>,
}

pub fn write_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    serde_json::to_writer(line, value).expect("a Vec takes any bytes, and all keys are strings");
}

pub fn write_hello(game: &impl Game, line: &mut Vec<u8>) {
    write_json(&Message::<()>::Hello(Hello { protocol: VERSION, rules: game.rules() }), line);
    line.push(b'\n');
}

pub fn write_turn<G: Wire>(turn: &Turn<&G::View>, line: &mut Vec<u8>) {
    write_number(br#"{"type":"turn","id":"#, turn.id, line);
    write_number(br#","turn":"#, turn.turn, line);
    write_number(br#","seed":"#, turn.seed, line);
    G::write_view(turn.view, line);
    line.extend_from_slice(b"}\n");
}

pub fn write_end<G: Wire>(game: &G, ending: &Ending<G>, line: &mut Vec<u8>) {
    write_number(br#"{"type":"end","id":"#, ending.id, line);
    line.extend_from_slice(br#","outcome":""#);
    line.extend_from_slice(game.outcome(ending.score).as_str().as_bytes());
    line.extend_from_slice(br#"","score":"#);
    write_json(&ending.score, line);
    G::write_final(ending.state, line);
    if let Some(fault) = ending.fault {
        line.extend_from_slice(br#","fault":"#);
        write_ascii_json(fault, line);
    }
    line.extend_from_slice(b"}\n");
}

/// For values that may hold a user's text: the keeper's lines are ASCII.
pub fn write_ascii_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    let mut json = Vec::new();
    write_json(value, &mut json);
    for unit in String::from_utf8_lossy(&json).encode_utf16() {
        match unit {
            0..0x7f => line.push(unit as u8),
            _ => line.extend_from_slice(format!("\\u{unit:04x}").as_bytes()),
        }
    }
}

#[inline(always)]
fn write_number<const N: usize>(key: &[u8; N], number: u32, line: &mut Vec<u8>) {
    line.extend_from_slice(key);
    match number {
        0..10 => line.push(b'0' + number as u8),
        _ => line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Reads `key`, then a whole number of at most nine digits as JSON writes it. Returns the rest too.
#[inline(always)]
pub(super) fn read_number<'a, const N: usize>(key: &[u8; N], text: &'a [u8]) -> Option<(u32, &'a [u8])> {
    let text = text.strip_prefix(key)?;
    let (digits, rest) = text.split_at(text.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count());
    match digits {
        [] | [b'0', _, ..] => None,
        _ => Some((digits.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')), rest)),
    }
}

impl Wire for mastermind::Rules {
    const MOVE_KEYS: &[&str] = &["guess"];

    fn write_view(view: &mastermind::View, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","history":["#);
        for clue in &view.history {
            line.extend_from_slice(br#"{"guess":""#);
            clue.guess.append_to(line);
            write_number(br#"","exact":"#, clue.exact.into(), line);
            write_number(br#","misplaced":"#, clue.misplaced.into(), line);
            line.extend_from_slice(b"},");
        }
        line.pop_if(|last| *last == b',');
        line.push(b']');
    }

    fn write_final(state: &mastermind::State, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","secret":""#);
        state.secret.append_to(line);
        line.push(b'"');
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Guess, String> {
        match &reply["guess"] {
            Value::String(text) => self.legal_guess(text),
            other => Err(format!(
                "the guess {} must be a string, such as \"{}\"",
                excerpt(other.to_string()),
                self.example_move().guess
            )),
        }
    }

    fn read_compact_move(keys: &[u8]) -> Option<Guess> {
        Some(Guess { guess: Code::from_bytes(keys.strip_prefix(br#","guess":""#)?.strip_suffix(b"\"}")?)? })
    }

    fn example_move(&self) -> Guess {
        Guess { guess: self.nth_code(0) }
    }
}

impl Wire for tictactoe::Rules {
    const MOVE_KEYS: &[&str] = &["row", "col"];

    fn write_view(view: &tictactoe::View, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","you":""#);
        line.extend_from_slice(&[view.you.symbol(), b'"']);
        write_board(&view.board, line);
    }

    fn write_final(state: &tictactoe::State, line: &mut Vec<u8>) {
        write_board(&Self::view(state).board, line);
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Cell, String> {
        let (row, col) = (&reply["row"], &reply["col"]);
        let coordinate =
            |value: &Value| value.as_f64().filter(|n| (0.0..256.0).contains(n) && n.fract() == 0.0);
        match (coordinate(row), coordinate(col)) {
            (Some(row), Some(col)) => Ok(Cell { row: row as u8, col: col as u8 }),
            _ => Err(format!(
                "the move to row {}, column {} is not allowed: both must be whole numbers from 0 to {}, \
                 without quotes",
                excerpt(row.to_string()),
                excerpt(col.to_string()),
                self.size() - 1
            )),
        }
    }

    fn read_compact_move(keys: &[u8]) -> Option<Cell> {
        let (row, rest) = read_number(br#","row":"#, keys)?;
        let (col, b"}") = read_number(br#","col":"#, rest)? else { return None };
        Some(Cell { row: row.try_into().ok()?, col: col.try_into().ok()? })
    }

    fn example_move(&self) -> Cell {
        Cell { row: 0, col: 2 }
    }
}

fn write_board(board: &Board, line: &mut Vec<u8>) {
    line.extend_from_slice(br#","board":["#);
    for row in board.rows() {
        line.push(b'"');
        line.extend_from_slice(row);
        line.extend_from_slice(b"\",");
    }
    line.pop();
    line.push(b']');
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::FaultKind;

    /// Plays the moves, and checks that serde reads each line and writes it back the same.
    fn agrees_with_serde<G: Wire>(game: &G, setup: G::Setup, moves: impl IntoIterator<Item = G::Move>) {
        let (mut state, mut lines) = (game.start(setup), Vec::new());
        write_hello(game, &mut lines);
        for (choice, turn) in moves.into_iter().zip(1..) {
            write_turn::<G>(&Turn { id: 1234, turn, seed: 7, view: G::view(&state) }, &mut lines);
            game.play(&mut state, choice).unwrap();
        }
        for fault in [None, Some(&Fault::new(FaultKind::Illegal, "\"é😀\"\n"))] {
            write_end(game, &Ending { id: 9, score: Score::HALF, state: &state, fault }, &mut lines);
        }
        for line in str::from_utf8(&lines).unwrap().lines() {
            let mut again = Vec::new();
            write_ascii_json(&serde_json::from_str::<Message<G::View>>(line).unwrap(), &mut again);
            assert_eq!(str::from_utf8(&again).unwrap(), line);
            assert!(line.is_ascii());
        }
    }

    #[test]
    fn handwritten_lines_equal_the_public_types() {
        let rules = mastermind::Rules::new(16, "ab", true, 20).unwrap();
        agrees_with_serde(
            &rules,
            rules.nth_code(0),
            (1..15).map(|n| Guess { guess: rules.nth_code((1 << n) - 1) }),
        );
        let rules = tictactoe::Rules::default();
        agrees_with_serde(&rules, vec![], rules.empty_board().empty_cells().take(12));
    }
}
