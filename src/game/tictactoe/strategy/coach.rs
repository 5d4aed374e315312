//! Reviews a tic-tac-toe game: which moves gave away a win or a draw.

use serde::Serialize;

use super::heuristic::Heuristic;
use super::perfect::Perfect;
use crate::game::Outcome;
use crate::game::tictactoe::{Board, Cell, Mark, Rules};

/// What the coach says about one move.
#[derive(Serialize)]
pub struct Remark {
    pub mark: Mark,
    #[serde(flatten)]
    pub cell: Cell,
    /// The mover's result under perfect play after this move, where that is known.
    pub value: Option<Outcome>,
    /// What the mover could have had, if this move let it go.
    pub gave_away: Option<Outcome>,
    /// A move that would have kept it.
    pub better: Option<Cell>,
}

/// A remark for each move, up to the first that is not legal. On a board too large to solve, only a missed
/// win or block is marked.
pub fn review(rules: &Rules, moves: impl Iterator<Item = Cell>) -> Vec<Remark> {
    let perfect = Perfect::new(rules);
    let heuristic = Heuristic::new(rules);
    let mut board = rules.empty_board();
    let mut remarks = Vec::new();
    for cell in moves {
        if rules.winner(&board).is_some() {
            break;
        }
        let Ok(after) = board.after(cell) else { break };
        remarks.push(remark_on(rules, perfect.as_ref(), &heuristic, &board, cell));
        board = after;
    }
    remarks
}

/// The move must be legal. Without `perfect`, only a missed win or block is marked.
pub fn remark_on(
    rules: &Rules,
    perfect: Option<&Perfect>,
    heuristic: &Heuristic,
    board: &Board,
    cell: Cell,
) -> Remark {
    let mut remark = Remark { mark: board.to_move(), cell, value: None, gave_away: None, better: None };
    if let Some((perfect, after)) = perfect.zip(board.after(cell).ok()) {
        let value_before = perfect.value(board);
        let value_after = value_for_last_mover(rules, perfect, &after);
        remark.value = Some(value_after);
        if value_after != value_before {
            remark.gave_away = Some(value_before);
            remark.better = perfect.best_move(board);
        }
    } else if let Some((missed, better)) = oversight(heuristic, board, cell) {
        remark.gave_away = Some(missed);
        remark.better = Some(better);
    }
    remark
}

/// The result under perfect play for the side that has just moved.
fn value_for_last_mover(rules: &Rules, perfect: &Perfect, board: &Board) -> Outcome {
    if rules.winner(board).is_some() {
        return Outcome::Win;
    }
    match perfect.value(board) {
        Outcome::Win => Outcome::Loss,
        Outcome::Loss => Outcome::Win,
        Outcome::Draw => Outcome::Draw,
    }
}

/// If a move missed an immediate win or block: the result that it let go, and the cell to play instead.
fn oversight(heuristic: &Heuristic, board: &Board, played: Cell) -> Option<(Outcome, Cell)> {
    let arrays = heuristic.arrays(board);
    let best = arrays.best_move(board)?;
    let best_at = board.index(best)?;
    let played_at = board.index(played)?;
    if arrays.wins_at(best_at) {
        let missed_win = !arrays.wins_at(played_at);
        return missed_win.then_some((Outcome::Win, best));
    }
    let missed_block = arrays.blocks_at(best_at) && !arrays.blocks_at(played_at);
    missed_block.then_some((Outcome::Draw, best))
}
