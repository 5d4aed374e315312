//! Perfect play on small boards, from one question: can the attacker force a line within so many moves?

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::Outcome;
use crate::game::builtins::Strategy;
use crate::game::tictactoe::{Board, Cell, Mark, Rules, View};

/// The most rows of a board that can be solved.
pub const MAX_SIZE: usize = 5;
const MAX_CELLS: usize = MAX_SIZE * MAX_SIZE;

/// As a number of moves: more than any side can make.
const UNLIMITED: u32 = 14;

/// A position with up to this many pieces shares its table entry with its mirror images. With more, the
/// search seldom meets those.
const MIRRORED_UP_TO: u32 = 8;

/// The side that tries to force a line, and the other, as places in [`Survey::wins`].
const ATTACKER: usize = 0;
const DEFENDER: usize = 1;

/// A bit for each cell, in row-major order.
type Cells = u32;

/// A bot that searches the game to its end, and so never gives away a win or a draw.
pub struct Perfect {
    line: u32,
    /// Every run of cells that would make a winning line.
    paths: Vec<Cells>,
    /// Where each rotation and reflection takes each cell.
    mirrors: Vec<Vec<usize>>,
    /// What is known about positions. An entry is a position's key, then four bits for a number of moves that
    /// is enough to win it, then four for a number that is too few.
    table: Vec<AtomicU64>,
    /// The positions that have been searched, if those are counted. Threads that shared the count would slow each other.
    work: Option<AtomicU64>,
}

/// What the paths that are still open say about a position.
#[derive(Default)]
struct Survey {
    /// Cells that complete a line at once: at [`ATTACKER`] for one side, at [`DEFENDER`] for the other.
    wins: [Cells; 2],
    /// The sum of 2^pieces over the paths that the attacker can still complete in time.
    potential: u32,
    /// All cells of paths that either side can still complete.
    open: Cells,
    /// By cell, how much it matters to those paths. The search tries urgent cells first.
    urgency: [u16; MAX_CELLS],
}

impl Perfect {
    /// `None` if the board is larger than [`MAX_SIZE`].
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

    /// Makes it count its work.
    pub fn counting(self) -> Self {
        Self { work: Some(AtomicU64::new(0)), ..self }
    }

    pub fn work(&self) -> u64 {
        self.work.as_ref().map_or(0, |work| work.load(Relaxed))
    }

    /// The result for the side to move, if both play perfectly. The game must not be over.
    pub fn value(&self, board: &Board) -> Outcome {
        let (mine, theirs) = sides(board);
        if self.wins_moving(mine, theirs, UNLIMITED) {
            Outcome::Win
        } else if self.wins_waiting(theirs, mine, UNLIMITED) {
            Outcome::Loss
        } else {
            Outcome::Draw
        }
    }

    /// The quickest win, or else the draw that leaves the opponent most ways to lose, or else the slowest loss.
    pub fn best_move(&self, board: &Board) -> Option<Cell> {
        let (mine, theirs) = sides(board);
        let empty = !(mine | theirs) & ((1 << board.symbols().len()) - 1);
        let loses_within = |cell: Cells, moves| self.wins_moving(theirs, mine | cell, moves);
        let best = match self.value(board) {
            Outcome::Win => self.quickest_win(mine, theirs, empty),
            Outcome::Draw => self.trickiest_draw(mine, theirs, empty),
            Outcome::Loss => each(empty)
                .min_by_key(|&cell| Reverse((1..UNLIMITED).find(|&moves| loses_within(cell, moves)))),
        };
        best.map(|cell| board.cell(cell.trailing_zeros() as usize))
    }

    fn quickest_win(&self, mine: Cells, theirs: Cells, empty: Cells) -> Option<Cells> {
        let immediate_wins = self.survey(mine, theirs, 1).wins[ATTACKER];
        if immediate_wins != 0 {
            return each(immediate_wins).next();
        }
        (1..UNLIMITED)
            .find_map(|moves| each(empty).find(|cell| self.wins_waiting(mine | cell, theirs, moves)))
    }

    /// The first of the drawing moves that leave the opponent the fewest safe replies. Proving a reply safe
    /// is the slow part, so likely moves go first, and counting stops as soon as a move cannot be the best.
    fn trickiest_draw(&self, mine: Cells, theirs: Cells, empty: Cells) -> Option<Cells> {
        let by_urgency = |mine, cells: Cells| {
            let survey = self.survey(mine, theirs, UNLIMITED);
            let mut cells = Vec::from_iter(each(cells));
            cells.sort_by_key(|cell| Reverse(survey.urgency[cell.trailing_zeros() as usize]));
            cells.into_iter()
        };
        let mut best: Option<(usize, Cells)> = None;
        for cell in by_urgency(mine, empty) {
            let too_many = best.map_or(usize::MAX, |(fewest, other)| fewest + usize::from(cell < other));
            let is_safe = |reply: &Cells| !self.wins_moving(mine | cell, theirs | reply, UNLIMITED);
            let safe = by_urgency(mine | cell, empty ^ cell).filter(is_safe).take(too_many).count();
            if safe < too_many && !self.wins_moving(theirs, mine | cell, UNLIMITED) {
                best = Some((safe, cell));
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// Whether the attacker, who is to move, can force a line within `moves` moves of its own.
    fn wins_moving(&self, attacker: Cells, defender: Cells, moves: u32) -> bool {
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
            .any(|cell| self.wins_waiting(attacker | cell, defender, left));
        if wins {
            enough = moves;
        } else {
            too_few = moves;
        }
        slot.store(key << 8 | u64::from(enough << 4 | too_few), Relaxed);
        wins
    }

    /// The same, with the defender to move.
    fn wins_waiting(&self, attacker: Cells, defender: Cells, moves: u32) -> bool {
        let survey = self.survey(attacker, defender, moves);
        survey.wins[DEFENDER] == 0
            && survey.potential >= 1 << self.line
            && survey
                .moves(survey.wins[ATTACKER], attacker | defender)
                .all(|cell| self.wins_moving(attacker, defender | cell, moves))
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
            for cell in each(empty) {
                survey.urgency[cell.trailing_zeros() as usize] +=
                    if is_in_reach { 4 * weight } else { weight } as u16;
            }
        }
        survey
    }

    /// The position's key in the table. Cells that are in no open path cannot matter, and count as taken by
    /// both sides.
    fn key(&self, attacker: Cells, defender: Cells, open: Cells) -> u64 {
        let closed = !open & ((1 << self.mirrors[0].len()) - 1);
        let pack = |[attacker, defender]: [Cells; 2]| u64::from(attacker) << MAX_CELLS | u64::from(defender);
        let position = [attacker | closed, defender | closed];
        let has_few_pieces = (attacker | defender).count_ones() <= MIRRORED_UP_TO;
        let mirrors = if has_few_pieces { &self.mirrors[..] } else { &[] };
        let images = mirrors.iter().map(|mirror| {
            position.map(|cells| each(cells).map(|cell| 1 << mirror[cell.trailing_zeros() as usize]).sum())
        });
        // The extra bit keeps the empty board from matching an unused entry.
        images.map(pack).fold(pack(position), u64::min) | 1 << (2 * MAX_CELLS)
    }
}

impl Survey {
    /// The moves worth trying, the most urgent first. A threat leaves no choice.
    fn moves(&self, threats: Cells, taken: Cells) -> impl Iterator<Item = Cells> {
        let mut left = if threats != 0 { threats } else { self.open & !taken };
        std::iter::from_fn(move || {
            each(left)
                .max_by_key(|cell| self.urgency[cell.trailing_zeros() as usize])
                .inspect(|cell| left ^= cell)
        })
    }
}

/// Each of the cells as a single bit, the lowest first.
fn each(cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some(cells), |left| Some(left & left.wrapping_sub(1)))
        .take_while(|&left| left != 0)
        .map(|left| left & left.wrapping_neg())
}

/// The cells of the side to move, and those of the other.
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
