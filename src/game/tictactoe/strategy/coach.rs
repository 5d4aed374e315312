//! Reviews a tic-tac-toe game: which moves gave away a win or a draw.

use serde::Serialize;

use super::heuristic::Heuristic;
use super::perfect::Perfect;
use crate::game::Outcome;
use crate::game::tictactoe::{Board, Cell, Mark, Rules};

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

/// Stops at a move that is not legal. On a board too large to solve, only a missed win or block is marked.
pub fn review(rules: &Rules, moves: impl Iterator<Item = Cell>) -> Vec<Remark> {
    let (perfect, heuristic, mut board) = (Perfect::new(rules), Heuristic::new(rules), rules.empty_board());
    let remark = |cell| {
        let after = board.after(cell).ok().filter(|_| rules.winner(&board).is_none())?;
        let before = std::mem::replace(&mut board, after);
        let mut remark = Remark { mark: before.to_move(), cell, value: None, gave_away: None, better: None };
        match &perfect {
            Some(perfect) => {
                let (had, has) = (perfect.value(&before), value_for_last_mover(rules, perfect, &board));
                (remark.value, remark.gave_away) = (Some(has), Some(had).filter(|&had| had != has));
                remark.better = remark.gave_away.and_then(|_| perfect.best_move(&before));
            }
            None => (remark.gave_away, remark.better) = oversight(&heuristic, &before, cell).unzip(),
        }
        Some(remark)
    };
    moves.map_while(remark).collect()
}

fn value_for_last_mover(rules: &Rules, perfect: &Perfect, board: &Board) -> Outcome {
    match rules.winner(board).map_or_else(|| perfect.value(board), |_| Outcome::Loss) {
        Outcome::Win => Outcome::Loss,
        Outcome::Loss => Outcome::Win,
        Outcome::Draw => Outcome::Draw,
    }
}

fn oversight(heuristic: &Heuristic, board: &Board, played: Cell) -> Option<(Outcome, Cell)> {
    let arrays = heuristic.arrays(board);
    let best = arrays.best_move(board)?;
    let (best_at, played_at) = (board.index(best)?, board.index(played)?);
    if arrays.wins_at(best_at) {
        return (!arrays.wins_at(played_at)).then_some((Outcome::Win, best));
    }
    (arrays.blocks_at(best_at) && !arrays.blocks_at(played_at)).then_some((Outcome::Draw, best))
}
