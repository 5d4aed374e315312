//! Reviews a tic-tac-toe game: which moves gave away a win or a draw.

use serde::Serialize;

use super::heuristic::{Arrays, Heuristic};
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
    /// The win or draw that the mover is proved to have had before this move, and lost by it.
    pub gave_away: Option<Outcome>,
    /// A move that would have kept the result in `gave_away`.
    pub better: Option<Cell>,
    /// An immediate win or block that the move missed. Set only if `value` is unknown.
    pub missed: Option<Oversight>,
    /// Whether the move is part of the dealt opening, and so was not chosen by a player.
    pub dealt: bool,
}

/// A cell that the mover should have taken: it completes a line, or blocks the opponent's only immediate win.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Oversight {
    Win(Cell),
    Block(Cell),
}

/// Judges moves. The judgement is exact if the board is small enough to solve.
pub struct Coach<'a> {
    rules: &'a Rules,
    perfect: Option<Perfect>,
    heuristic: Heuristic,
}

/// Returns a remark for each move, stopping at the first illegal one. The first `opening` moves were dealt.
pub fn review(rules: &Rules, opening: usize, moves: impl Iterator<Item = Cell>) -> Vec<Remark> {
    let coach = Coach::new(rules);
    let mut board = rules.empty_board();
    let mut remarks = Vec::new();
    for cell in moves {
        if rules.winner(&board).is_some() {
            break;
        }
        let Ok(after) = board.after(cell) else { break };
        remarks.push(if remarks.len() < opening {
            Remark { value: coach.value_after(&board, cell), dealt: true, ..Remark::plain(&board, cell) }
        } else {
            coach.solved(&board, cell).unwrap_or_else(|| coach.unsolved(&board, cell))
        });
        board = after;
    }
    remarks
}

impl Remark {
    /// Creates a remark that names the move and makes no judgement.
    fn plain(board: &Board, cell: Cell) -> Self {
        Self {
            mark: board.to_move(),
            cell,
            value: None,
            gave_away: None,
            better: None,
            missed: None,
            dealt: false,
        }
    }
}

/// Every move that is passed to these methods must be legal.
impl<'a> Coach<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, perfect: Perfect::new(rules).map(Perfect::counting), heuristic: Heuristic::new(rules) }
    }

    /// Returns how many positions the coach has searched so far.
    pub fn work(&self) -> u64 {
        self.perfect.as_ref().map_or(0, Perfect::work)
    }

    /// Judges a move by perfect play. Returns `None` if the board is too large to solve.
    pub fn solved(&self, board: &Board, cell: Cell) -> Option<Remark> {
        let perfect = self.perfect.as_ref()?;
        let mut remark = Remark { value: self.value_after(board, cell), ..Remark::plain(board, cell) };
        // A move that wins shows that the position was won, so no second search is needed.
        let before = if remark.value == Some(Outcome::Win) { Outcome::Win } else { perfect.value(board) };
        if remark.value != Some(before) {
            remark.gave_away = Some(before);
            remark.better = match before {
                Outcome::Win => perfect.best_move(board),
                _ => self
                    .heuristic
                    .cells_by_value(board)
                    .find(|&other| self.value_after(board, other) == Some(before)),
            };
        }
        Some(remark)
    }

    /// Judges a move without a search, noting only a missed win or block.
    pub fn unsolved(&self, board: &Board, cell: Cell) -> Remark {
        Remark { missed: self.oversight(board, cell), ..Remark::plain(board, cell) }
    }

    /// Returns the mover's result under perfect play after this move, if the board can be solved.
    fn value_after(&self, board: &Board, cell: Cell) -> Option<Outcome> {
        let (perfect, after) = self.perfect.as_ref().zip(board.after(cell).ok())?;
        if self.rules.winner(&after).is_some() {
            return Some(Outcome::Win);
        }
        Some(match perfect.value(&after) {
            Outcome::Win => Outcome::Loss,
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
        })
    }

    /// Returns the immediate win or the necessary block that the `played` move missed, if there is one.
    fn oversight(&self, board: &Board, played: Cell) -> Option<Oversight> {
        let arrays = self.heuristic.arrays(board);
        let cells = |has: fn(&Arrays, usize) -> bool| -> Vec<Cell> {
            (0..board.symbols().len()).filter(|&at| has(&arrays, at)).map(|at| board.cell(at)).collect()
        };
        let wins = cells(Arrays::wins_at);
        match (wins.first(), &cells(Arrays::blocks_at)[..]) {
            (Some(&win), _) => (!wins.contains(&played)).then_some(Oversight::Win(win)),
            (None, &[threat]) => (threat != played).then_some(Oversight::Block(threat)),
            // Against two threats no block helps.
            (None, _) => None,
        }
    }
}

#[cfg(test)]
mod tests;
