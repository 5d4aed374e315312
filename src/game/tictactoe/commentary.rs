//! Formats boards and the coach's findings as text.

use std::fmt::Display;

use super::strategy::coach::{Oversight, Remark};
use super::{Board, Rules};
use crate::game::Outcome;
use crate::util::grid::Grid;
use crate::util::text::or_dash;

/// Lays out row-major `values` as a square table with numbered rows and columns.
pub fn square(size: usize, values: &[impl Display]) -> Grid {
    let mut grid = Grid::default();
    grid.numbers("", (0..size).map(|row| format!("{row} |")));
    for column in 0..size {
        grid.numbers(column, values.iter().skip(column).step_by(size));
    }
    grid
}

pub fn board(board: &Board) -> Grid {
    square(board.size(), &board.symbols().iter().map(|&symbol| char::from(symbol)).collect::<Vec<_>>())
}

/// Returns a short note on a move. The note is empty if there is nothing to say.
pub fn note(remark: &Remark) -> String {
    match (remark.gave_away.zip(remark.better), remark.missed) {
        _ if remark.dealt => "dealt".into(),
        (Some((lost, cell)), _) => format!("gave away a {}; {cell} keeps it", lost.as_str()),
        (None, Some(Oversight::Win(cell))) => format!("could have made a line at {cell}"),
        (None, Some(Oversight::Block(cell))) => format!("did not block the threat at {cell}"),
        (None, None) => String::new(),
    }
}

/// Returns a table of the moves and what each one gave away, followed by the final position.
pub fn game(rules: &Rules, remarks: &[Remark]) -> String {
    let mut grid = Grid::default();
    grid.numbers("Turn", 1..=remarks.len())
        .words("Side", remarks.iter().map(|remark| remark.mark))
        .words("Move", remarks.iter().map(|remark| remark.cell))
        .words("Value", remarks.iter().map(|remark| or_dash(remark.value.map(Outcome::as_str))))
        .words("", remarks.iter().map(note));
    let legend = if remarks.iter().all(|remark| remark.value.is_some()) {
        "Value: the mover's result after that move, if both sides play perfectly from there."
    } else {
        "This board is too large to solve, so only a missed win or a single unblocked threat is marked."
    };
    let last =
        remarks.iter().fold(rules.empty_board(), |board, remark| board.after(remark.cell).unwrap_or(board));
    format!("{grid}\n\n{}\n\n{legend}\n", board(&last))
}
