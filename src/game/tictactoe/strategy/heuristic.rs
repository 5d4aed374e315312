//! The heuristic player, which scores each empty cell by the lines that could still be made through it.

use crate::game::builtins::Strategy;
use crate::game::tictactoe::{Board, Cell, Rules, View};

/// The value of blocking an immediate win. It outweighs any move that neither blocks nor wins.
const CRITICAL: u32 = 10_000;
/// The value of completing a line. It outweighs any block.
const WINNING: u32 = 1_000_000;

/// The value of each cell to the side to move, in row-major order. `defensive` is the value for blocking the opponent's
/// lines, and `offensive` the value for building the mover's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrays {
    pub defensive: Vec<u32>,
    pub offensive: Vec<u32>,
}

/// A bot that looks no moves ahead. It values each empty cell by the pieces on the paths through it, where a
/// path is a run of cells that would make a winning line.
pub struct Heuristic {
    line: usize,
    paths: Vec<Vec<usize>>,
}

impl Heuristic {
    pub fn new(rules: &Rules) -> Self {
        Self { line: rules.line(), paths: rules.paths() }
    }

    /// Returns what a path with these numbers of pieces adds to the defensive value of each of its empty cells.
    fn defensive_value(&self, own: usize, opposing: usize) -> u32 {
        match (own, opposing) {
            (1.., _) => 0,
            _ if opposing == self.line - 1 => CRITICAL,
            _ => (opposing as u32 + 1).pow(2),
        }
    }

    /// Returns what a path with these numbers of pieces adds to the offensive value of each of its empty cells.
    fn offensive_value(&self, own: usize, opposing: usize) -> u32 {
        match (own, opposing) {
            (_, 1..) => 0,
            _ if own == self.line - 1 => WINNING,
            _ => (own as u32 + 1).pow(2),
        }
    }

    /// Computes the defensive and the offensive value of every cell, for the side to move.
    pub fn arrays(&self, board: &Board) -> Arrays {
        let cells = board.symbols();
        let me = board.to_move();
        let mut arrays = Arrays { defensive: vec![0; cells.len()], offensive: vec![0; cells.len()] };
        for path in &self.paths {
            let [own, opposing] = [me, me.other()]
                .map(|mark| path.iter().filter(|&&cell| cells[cell] == mark.symbol()).count());
            for &cell in path.iter().filter(|&&cell| board.mark_at(cell).is_none()) {
                arrays.defensive[cell] += self.defensive_value(own, opposing);
                arrays.offensive[cell] += self.offensive_value(own, opposing);
            }
        }
        arrays
    }

    /// Lists the empty cells, starting with the highest sum of defensive and offensive value.
    pub fn cells_by_value(&self, board: &Board) -> impl Iterator<Item = Cell> + use<> {
        let sums: Vec<u32> = self.arrays(board).sums().collect();
        let mut cells: Vec<Cell> = board.empty_cells().collect();
        cells.sort_by_key(|&cell| std::cmp::Reverse(board.index(cell).map(|at| sums[at])));
        cells.into_iter()
    }
}

impl Arrays {
    /// Lists each cell's defensive value plus its offensive value.
    pub fn sums(&self) -> impl Iterator<Item = u32> {
        self.defensive.iter().zip(&self.offensive).map(|(defensive, offensive)| defensive + offensive)
    }

    /// Returns the first cell with the largest sum, or `None` if all values are zero.
    pub fn best_move(&self, board: &Board) -> Option<Cell> {
        let best = self
            .sums()
            .enumerate()
            .filter(|&(_, sum)| sum > 0)
            .min_by_key(|&(_, sum)| std::cmp::Reverse(sum));
        best.map(|(index, _)| board.cell(index))
    }

    /// Returns the best move, or else the first empty cell, since a bot must move even when no move is best.
    pub fn move_to_play(&self, board: &Board) -> Option<Cell> {
        self.best_move(board).or_else(|| board.empty_cells().next())
    }

    /// Whether this cell completes a line.
    pub fn wins_at(&self, index: usize) -> bool {
        self.offensive[index] >= WINNING
    }

    /// Whether the opponent threatens to complete a line in this cell.
    pub fn blocks_at(&self, index: usize) -> bool {
        self.defensive[index] >= CRITICAL
    }
}

impl Strategy<Rules> for Heuristic {
    fn choose(&self, View { board, .. }: &View, _seed: u32) -> Option<Cell> {
        self.arrays(board).move_to_play(board)
    }
}
