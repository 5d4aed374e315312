use std::fmt::Display;

use crate::game::Outcome;
use crate::game::tictactoe::strategy::coach::Remark;
use crate::game::tictactoe::{Board, Rules};
use crate::report::grid::Grid;
use crate::report::sections::or_dash;

/// Values in row-major order, with the numbers of their rows and columns.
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

pub fn game(rules: &Rules, remarks: &[Remark]) -> String {
    let note = |remark: &Remark| match (remark.gave_away, remark.better) {
        (Some(Outcome::Draw), Some(cell)) if remark.value.is_none() => format!("missed the block at {cell}"),
        (Some(lost), Some(cell)) => format!("gave away a {}; {cell} keeps it", lost.as_str()),
        _ => String::new(),
    };
    let mut grid = Grid::default();
    grid.numbers("Turn", 1..=remarks.len())
        .words("Side", remarks.iter().map(|remark| remark.mark))
        .words("Move", remarks.iter().map(|remark| remark.cell))
        .words("Value", remarks.iter().map(|remark| or_dash(remark.value.map(Outcome::as_str))))
        .words("", remarks.iter().map(note));
    let legend = match remarks.iter().all(|remark| remark.value.is_some()) {
        true => "Value: the mover's result after that move, if both sides play perfectly from there.",
        false => "This board is too large to solve, so a heuristic marks only missed wins and blocks.",
    };
    let last =
        remarks.iter().fold(rules.empty_board(), |board, remark| board.after(remark.cell).unwrap_or(board));
    format!("{grid}\n\n{}\n\n{legend}\n", board(&last))
}
