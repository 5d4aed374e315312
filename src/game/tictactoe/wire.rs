//! Tic-tac-toe's part of the protocol's lines. For speed, the common lines are written and parsed without serde.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Board, Cell, Rules, State, View};
use crate::game::wire::{Wire, read_number};
use crate::game::{Game, Illegal};
use crate::util::text::excerpt;

/// What the players are told when a game is over.
#[derive(Serialize, JsonSchema)]
pub struct Reveal {
    /// In tic-tac-toe, the final position.
    board: Board,
}

impl Wire for Rules {
    type Reveal = Reveal;

    fn move_keys(&self) -> &[impl AsRef<str>] {
        &["row", "col"]
    }

    fn reveal(state: &State) -> Reveal {
        Reveal { board: Self::view(state).board.clone() }
    }

    fn write_view(view: &View, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","you":""#);
        line.extend_from_slice(&[view.you.symbol(), b'"']);
        write_board(&view.board, line);
    }

    fn write_reveal(state: &State, line: &mut Vec<u8>) {
        write_board(&Self::view(state).board, line);
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Cell, Illegal> {
        let row = &reply["row"];
        let col = &reply["col"];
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
            )
            .into()),
        }
    }

    fn read_compact_move(&self, keys: &[u8]) -> Option<Cell> {
        let (row, rest) = read_number(br#","row":"#, keys)?;
        let (col, b"}") = read_number(br#","col":"#, rest)? else { return None };
        Some(Cell { row: row.try_into().ok()?, col: col.try_into().ok()? })
    }

    fn example_move(&self) -> Cell {
        Cell { row: 0, col: 2 }
    }
}

/// Appends the `board` key to `line`, with one string for each row.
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
