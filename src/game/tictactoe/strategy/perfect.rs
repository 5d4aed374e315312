//! Perfect play on small boards. The search answers one question: can one side, the *attacker*, force a line within a
//! given number of its own moves?

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::Outcome;
use crate::game::builtins::Strategy;
use crate::game::tictactoe::{Board, Cell, Mark, Rules, View};

/// The most rows of a board that can be solved.
pub const MAX_SIZE: usize = 5;
const MAX_CELLS: usize = MAX_SIZE * MAX_SIZE;

/// A move limit that is no limit, because it is more moves than a side can make.
const UNLIMITED: u32 = 14;

/// A position with up to this many pieces shares its table entry with its rotations and reflections. With more pieces,
/// the search seldom reaches those.
const MIRRORED_UP_TO: u32 = 8;

/// The indexes in [`Survey::wins`] of the side that tries to force a line, and of its opponent.
const ATTACKER: usize = 0;
const DEFENDER: usize = 1;

/// A set of cells, with one bit for each cell in row-major order.
type Cells = u32;

/// A bot that searches the game to its end, and so never gives away a win or a draw.
pub struct Perfect {
    line: u32,
    /// Every run of cells that would make a winning line.
    paths: Vec<Cells>,
    /// For each rotation and reflection, the index to which it moves each cell.
    mirrors: Vec<Vec<usize>>,
    /// The transposition table. From the high bits down, an entry holds the position's key, four bits for a number of
    /// moves that is enough to win, and four bits for a number that is too few.
    table: Vec<AtomicU64>,
    /// The number of positions searched. Counting is optional, since threads that share a counter slow each other down.
    work: Option<AtomicU64>,
}

/// A summary of a position's open paths. A path is open while at most one side has pieces on it.
#[derive(Default)]
struct Survey {
    /// The cells that complete a line at once, for the [`ATTACKER`] and for the [`DEFENDER`].
    wins: [Cells; 2],
    /// The sum of 2^pieces over the paths that the attacker can still complete in time.
    potential: u32,
    /// All cells of paths that either side can still complete.
    open: Cells,
    /// For each cell, how much it matters to the open paths. The search tries the most urgent cells first.
    urgency: [u16; MAX_CELLS],
}

impl Perfect {
    /// Creates the bot, or returns `None` if the board is larger than [`MAX_SIZE`].
    pub fn new(rules: &Rules) -> Option<Self> {
        let size = rules.size();
        if size > MAX_SIZE {
            return None;
        }
        let paths = rules.paths().iter().map(|path| path.iter().map(|cell| 1 << cell).sum()).collect();
        // The three bits of `kind` flip the rows, flip the columns, and swap rows with columns.
        let mirror = |kind: usize, cell: usize| {
            let flip = |at: usize, bit: usize| if kind & bit == 0 { at } else { size - 1 - at };
            let row = flip(cell / size, 1);
            let col = flip(cell % size, 2);
            if kind & 4 == 0 { row * size + col } else { col * size + row }
        };
        let mirrors = (1..8).map(|kind| (0..size * size).map(|cell| mirror(kind, cell)).collect()).collect();
        let table = (0..1 << (4 * size + 1)).map(|_| AtomicU64::new(0)).collect();
        Some(Self { line: rules.line() as u32, paths, mirrors, table, work: None })
    }

    /// Turns on the counting of searched positions.
    pub fn counting(self) -> Self {
        Self { work: Some(AtomicU64::new(0)), ..self }
    }

    /// Returns the number of positions searched so far, or 0 if counting is off.
    pub fn work(&self) -> u64 {
        self.work.as_ref().map_or(0, |work| work.load(Relaxed))
    }

    /// Returns the result for the side to move, if both sides play perfectly. The game must not be over.
    pub fn value(&self, board: &Board) -> Outcome {
        let (mine, theirs) = sides(board);
        if self.wins_moving_first(mine, theirs, UNLIMITED) {
            Outcome::Win
        } else if self.wins_moving_second(theirs, mine, UNLIMITED) {
            Outcome::Loss
        } else {
            Outcome::Draw
        }
    }

    /// Returns the quickest win, or else the draw that leaves the opponent the most ways to lose, or else the slowest
    /// loss.
    pub fn best_move(&self, board: &Board) -> Option<Cell> {
        let (mine, theirs) = sides(board);
        let empty = !(mine | theirs) & ((1 << board.symbols().len()) - 1);
        let loses_within = |cell: Cells, moves| self.wins_moving_first(theirs, mine | cell, moves);
        let best = match self.value(board) {
            Outcome::Win => self.quickest_win(mine, theirs, empty),
            Outcome::Draw => self.trickiest_draw(mine, theirs, empty),
            Outcome::Loss => each_cell(empty)
                .min_by_key(|&cell| Reverse((1..UNLIMITED).find(|&moves| loses_within(cell, moves)))),
        };
        best.map(|cell| board.cell(cell.trailing_zeros() as usize))
    }

    fn quickest_win(&self, mine: Cells, theirs: Cells, empty: Cells) -> Option<Cells> {
        let immediate_wins = self.survey(mine, theirs, 1).wins[ATTACKER];
        if immediate_wins != 0 {
            return each_cell(immediate_wins).next();
        }
        (1..UNLIMITED).find_map(|moves| {
            each_cell(empty).find(|cell| self.wins_moving_second(mine | cell, theirs, moves))
        })
    }

    /// Returns the drawing move that leaves the opponent the fewest safe replies. A tie goes to the lowest cell.
    ///
    /// Proving a reply safe is the slow part. So likely moves are tried first, and the counting of replies stops as
    /// soon as a move cannot be the best.
    fn trickiest_draw(&self, mine: Cells, theirs: Cells, empty: Cells) -> Option<Cells> {
        let by_urgency = |mine, cells: Cells| {
            let survey = self.survey(mine, theirs, UNLIMITED);
            let mut cells = Vec::from_iter(each_cell(cells));
            cells.sort_by_key(|cell| Reverse(survey.urgency[cell.trailing_zeros() as usize]));
            cells.into_iter()
        };
        let mut best: Option<(usize, Cells)> = None;
        for cell in by_urgency(mine, empty) {
            let too_many = best.map_or(usize::MAX, |(fewest, other)| fewest + usize::from(cell < other));
            let is_safe = |reply: &Cells| !self.wins_moving_first(mine | cell, theirs | reply, UNLIMITED);
            let safe = by_urgency(mine | cell, empty ^ cell).filter(is_safe).take(too_many).count();
            if safe < too_many && !self.wins_moving_first(theirs, mine | cell, UNLIMITED) {
                best = Some((safe, cell));
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// Whether the attacker, who is to move, can force a line within `moves` moves of its own.
    fn wins_moving_first(&self, attacker: Cells, defender: Cells, moves: u32) -> bool {
        let survey = self.survey(attacker, defender, moves);
        if survey.wins[ATTACKER] != 0 {
            return true;
        }
        // Erdős and Selfridge: below this potential the defender can block every path.
        if moves == 1 || survey.potential < 1 << (self.line - 1) {
            return false;
        }
        let key = self.key(attacker, defender, survey.open);
        let slot = &self.table
            [(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.table.len().ilog2())) as usize];
        let entry = slot.load(Relaxed);
        let is_known = entry >> 8 == key;
        let mut enough = if is_known { entry as u32 >> 4 & 15 } else { 15 };
        let mut too_few = if is_known { entry as u32 & 15 } else { 0 };
        if moves >= enough {
            return true;
        }
        if moves <= too_few {
            return false;
        }
        if let Some(work) = &self.work {
            work.fetch_add(1, Relaxed);
        }
        let left = if moves == UNLIMITED { moves } else { moves - 1 };
        let wins = survey
            .moves(survey.wins[DEFENDER], attacker | defender)
            .any(|cell| self.wins_moving_second(attacker | cell, defender, left));
        if wins {
            enough = moves;
        } else {
            too_few = moves;
        }
        slot.store(key << 8 | u64::from(enough << 4 | too_few), Relaxed);
        wins
    }

    /// Whether the attacker can force a line within `moves` moves of its own, when the defender moves first.
    fn wins_moving_second(&self, attacker: Cells, defender: Cells, moves: u32) -> bool {
        let survey = self.survey(attacker, defender, moves);
        survey.wins[DEFENDER] == 0
            && survey.potential >= 1 << self.line
            && survey
                .moves(survey.wins[ATTACKER], attacker | defender)
                .all(|cell| self.wins_moving_first(attacker, defender | cell, moves))
    }

    fn survey(&self, attacker: Cells, defender: Cells, moves: u32) -> Survey {
        let mut survey = Survey::default();
        for &path in self.paths.iter().filter(|&path| path & attacker == 0 || path & defender == 0) {
            let empty = path & !(attacker | defender);
            let is_attackers = path & defender == 0;
            let missing = empty.count_ones();
            survey.open |= path;
            if missing == 1 {
                survey.wins[if is_attackers { ATTACKER } else { DEFENDER }] |= empty;
            }
            let weight = 1 << (self.line - missing);
            let is_in_reach = is_attackers && missing <= moves;
            survey.potential += if is_in_reach { weight } else { 0 };
            for cell in each_cell(empty) {
                survey.urgency[cell.trailing_zeros() as usize] +=
                    if is_in_reach { 4 * weight } else { weight } as u16;
            }
        }
        survey
    }

    /// Returns the position's key in the table. Cells on no open path cannot matter, so they count as taken by both
    /// sides.
    fn key(&self, attacker: Cells, defender: Cells, open: Cells) -> u64 {
        let closed = !open & ((1 << self.mirrors[0].len()) - 1);
        let pack = |[attacker, defender]: [Cells; 2]| u64::from(attacker) << MAX_CELLS | u64::from(defender);
        let position = [attacker | closed, defender | closed];
        let has_few_pieces = (attacker | defender).count_ones() <= MIRRORED_UP_TO;
        let mirrors = if has_few_pieces { &self.mirrors[..] } else { &[] };
        let images = mirrors.iter().map(|mirror| {
            position
                .map(|cells| each_cell(cells).map(|cell| 1 << mirror[cell.trailing_zeros() as usize]).sum())
        });
        // The extra bit keeps the empty board from matching an unused entry.
        images.map(pack).fold(pack(position), u64::min) | 1 << (2 * MAX_CELLS)
    }
}

impl Survey {
    /// Lists the moves worth trying, the most urgent first. If there are `threats` to block, only those cells are
    /// listed.
    fn moves(&self, threats: Cells, taken: Cells) -> impl Iterator<Item = Cells> {
        let mut left = if threats != 0 { threats } else { self.open & !taken };
        std::iter::from_fn(move || {
            each_cell(left)
                .max_by_key(|cell| self.urgency[cell.trailing_zeros() as usize])
                .inspect(|cell| left ^= cell)
        })
    }
}

/// Lists each cell of a set as a single bit, the lowest first.
fn each_cell(cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some(cells), |left| Some(left & left.wrapping_sub(1)))
        .take_while(|&left| left != 0)
        .map(|left| left & left.wrapping_neg())
}

/// Returns the cells of the side to move, and the cells of its opponent.
fn sides(board: &Board) -> (Cells, Cells) {
    let cells = |mark: Mark| {
        (0..board.symbols().len()).filter(|&at| board.mark_at(at) == Some(mark)).map(|at| 1 << at).sum()
    };
    (cells(board.to_move()), cells(board.to_move().other()))
}

impl Strategy<Rules> for Perfect {
    fn choose(&self, View { board, .. }: &View, _seed: u32) -> Option<Cell> {
        self.best_move(board)
    }
}
