//! Reviews all of a bot's games at once: the positions in which it threw most wins and draws away.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;

use super::strategy::coach::remark_on;
use super::strategy::heuristic::Heuristic;
use super::strategy::perfect::Perfect;
use super::{Board, Cell, Rules, Transcript, commentary};
use crate::game::Outcome;
use crate::game::coach::{Commentary, Remarks, Reviewer};
use crate::util::text::count;

/// Once a bot has been in this many positions, its later games are not weighed.
const MAX_POSITIONS: usize = 20_000;
/// For all bots together: the positions that are solved, and how empty they may be.
const MAX_SOLVED: usize = 40_000;
const MAX_EMPTY_CELLS: usize = 16;
const SHOWN_POSITIONS: usize = 5;

/// What one bot did, counted game by game.
pub struct Habits {
    rules: Rules,
    /// The moves that were dealt, and are not the bot's.
    opening: usize,
    /// How many games had each move on each board, and the first of them.
    choices: HashMap<(Board, Cell), (u64, u32)>,
    weighed_games: u64,
}

/// A position in which a move let a result go.
#[derive(Serialize)]
struct Slip {
    board: Board,
    r#move: Cell,
    best: Cell,
    games: u64,
    gave_away: Outcome,
    id: u32,
    is_exact: bool,
}

impl Habits {
    pub fn new(rules: &Rules, opening: usize) -> Self {
        Self { rules: rules.clone(), opening, choices: HashMap::new(), weighed_games: 0 }
    }
}

impl Reviewer<Transcript> for Habits {
    fn add(&mut self, id: u32, transcript: &Transcript, seat: usize) {
        if self.choices.len() >= MAX_POSITIONS {
            return;
        }
        self.weighed_games += 1;
        let mut board = self.rules.empty_board();
        for (number, cell) in transcript.cells().enumerate() {
            let Ok(after) = board.after(cell) else { return };
            if number >= self.opening && board.to_move().seat() == seat {
                self.choices.entry((board, cell)).or_insert((0, id)).0 += 1;
            }
            board = after;
        }
    }

    fn finish(self: Box<Self>, shares: usize) -> (Commentary, Remarks<Transcript>) {
        let Self { rules, opening, choices, weighed_games } = *self;
        let perfect = Perfect::new(&rules);
        let heuristic = Heuristic::new(&rules);
        let mut choices = Vec::from_iter(choices);
        choices.sort_by(|(a, (a_games, a_id)), (b, (b_games, b_id))| {
            (Reverse(a_games), a_id, a.0.symbols()).cmp(&(Reverse(b_games), b_id, b.0.symbols()))
        });
        let mut is_all_exact = true;
        let mut slips = Vec::new();
        for (place, ((board, cell), (games, id))) in choices.into_iter().enumerate() {
            let is_affordable = place < MAX_SOLVED / shares && board.empty_cells().count() <= MAX_EMPTY_CELLS;
            let perfect = perfect.as_ref().filter(|_| is_affordable);
            is_all_exact &= perfect.is_some();
            let remark = remark_on(&rules, perfect, &heuristic, &board, cell);
            if let Some((gave_away, best)) = remark.gave_away.zip(remark.better) {
                slips.push(Slip {
                    board,
                    r#move: cell,
                    best,
                    games,
                    gave_away,
                    id,
                    is_exact: perfect.is_some(),
                });
            }
        }
        let thrown =
            |result| slips.iter().filter(|slip| slip.gave_away == result).map(|slip| slip.games).sum::<u64>();
        let [wins, draws] = [Outcome::Win, Outcome::Draw].map(thrown);
        let remarks = remarks_on(&slips, rules.empty_board(), opening);
        slips.truncate(SHOWN_POSITIONS);

        let mut text = format!(
            "In the {} weighed, its moves threw away {}{} and {}.\n",
            count(weighed_games, "game"),
            if is_all_exact { "" } else { "at least " },
            count(wins, "win"),
            count(draws, "draw")
        );
        if !is_all_exact {
            text += "Some positions take too long to solve here, and there only a missed win or block counts; \
                     --id looks closer at one game.\n";
        }
        text.extend(slips.iter().map(describe));
        let json = json!({
            "wins_thrown_away": wins,
            "draws_thrown_away": draws,
            "costliest": slips,
            "weighed_games": weighed_games,
            "is_exact": is_all_exact,
        });
        (Commentary { text, json }, remarks)
    }
}

fn remarks_on(slips: &[Slip], empty: Board, opening: usize) -> Remarks<Transcript> {
    let in_words =
        |slip: &Slip| format!("It gave away a {}; {} keeps it.", slip.gave_away.as_str(), slip.best);
    let known: HashMap<(Board, Cell), String> =
        slips.iter().map(|slip| ((slip.board.clone(), slip.r#move), in_words(slip))).collect();
    Box::new(move |transcript, seat| {
        let mut board = empty.clone();
        let mut remarks = Vec::new();
        for (number, cell) in transcript.cells().enumerate() {
            let is_own = number >= opening && board.to_move().seat() == seat;
            remarks.push(known.get(&(board.clone(), cell)).filter(|_| is_own).cloned().unwrap_or_default());
            board = board.after(cell).unwrap_or(board);
        }
        remarks
    })
}

fn describe(Slip { board, r#move, best, games, gave_away, id, .. }: &Slip) -> String {
    format!(
        "\nAs {} it played {move} here in {}, as in game {id}; {best} keeps the {}.\n{}\n",
        board.to_move(),
        count(*games, "game"),
        gave_away.as_str(),
        commentary::board(board)
    )
}
