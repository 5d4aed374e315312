use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::options::{GameName, RuleOptions};
use super::{Verdict, coach, console};
use crate::game::mastermind::strategy::coach::{clash, review};
use crate::game::mastermind::{self, Clue, Feedback, MAX_TURNS};
use crate::game::tictactoe::strategy::heuristic::Heuristic;
use crate::game::tictactoe::strategy::perfect::Perfect;
use crate::game::tictactoe::{self, Board, Cell, Mark};
use crate::game::{Outcome, RuleError, Rules};
use crate::util::error::{Error, Result, invalid};
use crate::util::text::{excerpt, few};

/// Analyse a position: what is still possible, and what to play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keeper explain rroo=1,0 ygbb=0,2
  keeper explain --game tictactoe '*XOX/*O**/*X**/***O'")]
pub struct Args {
    /// Mastermind: GUESS=EXACT,MISPLACED for each turn. Tic-tac-toe: the rows, with / between them
    position: Vec<String>,
    /// Print the analysis as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Verdict> {
        let refuse = |rule: RuleError| Error::Invalid(format!("this board is impossible: {rule}"));
        let has_board = self.rules.game == Some(GameName::Tictactoe) && !self.position.is_empty();
        let board =
            has_board.then(|| self.position.join(" ").parse::<Board>()).transpose().map_err(refuse)?;
        self.rules.size = self.rules.size.or(board.as_ref().map(Board::size));
        match self.rules.rules(None)? {
            Rules::Mastermind(rules) => self.explain_history(&rules)?,
            Rules::TicTacToe(rules) => {
                let board = board.unwrap_or_else(|| rules.empty_board());
                rules.check(&board).map_err(refuse)?;
                let analysis = Analysis::of(&rules, board);
                if self.json {
                    console::print_json(&analysis)
                } else {
                    console::print(|out| analysis.write(&rules, out))
                }?;
            }
        }
        Ok(Verdict::Passed)
    }

    fn explain_history(&self, rules: &mastermind::Rules) -> Result<()> {
        // Several turns may come in one pair of quotes.
        let turns = self.position.iter().flat_map(|text| match text.matches('=').count() {
            0 | 1 => vec![&**text],
            _ => text.split_whitespace().collect(),
        });
        let history =
            turns.zip(1..).map(|(text, turn)| read_clue(rules, text, turn)).collect::<Result<Vec<_>>>()?;
        if history.len() > MAX_TURNS as usize {
            invalid!("a game has at most {MAX_TURNS} turns, not {}; leave some out", history.len());
        }
        let clashing = clash(rules, &history);
        if !clashing.is_empty() {
            let clues = clashing.iter().map(|turn| history[turn - 1]);
            invalid!(
                "no secret fits {} ({}); check the feedback, which is exact first and then misplaced",
                coach::mastermind::turn_list(&clashing),
                few(clues.map(|clue| format!("{}={}", clue.guess, clue.feedback())))
            );
        }
        let review = review(rules, &history, !history.iter().any(Clue::is_win));
        if self.json {
            return console::print_json(&review);
        }
        let (turns, gap) = (coach::mastermind::turns(&review), if history.is_empty() { "" } else { "\n" });
        console::print(|out| write!(out, "{rules}\n\n{turns}{gap}{}", coach::mastermind::position(&review)))
    }
}

fn read_clue(rules: &mastermind::Rules, text: &str, turn: usize) -> Result<Clue> {
    let refuse = |problem: String| Error::Invalid(format!("turn {turn}, \"{}\": {problem}", excerpt(text)));
    let Some((guess, feedback)) = text.split_once('=') else {
        let example = rules.nth_code(1);
        return Err(refuse(format!(
            "write GUESS=EXACT,MISPLACED, such as {example}=1,0; for a board, add --game tictactoe"
        )));
    };
    let guess = rules.typed_code(guess).map_err(|rule| refuse(rule.to_string()))?;
    let feedback: Feedback = feedback.parse().map_err(|rule: RuleError| refuse(rule.to_string()))?;
    if usize::from(feedback.exact) + usize::from(feedback.misplaced) > rules.pegs() {
        return Err(refuse(format!(
            "no secret fits it, as the two numbers add up to at most {}",
            rules.pegs()
        )));
    }
    Ok(Clue::new(guess, feedback))
}

/// A tic-tac-toe position as the side to move sees it.
#[derive(Serialize)]
struct Analysis {
    board: Board,
    to_move: Mark,
    winner: Option<Mark>,
    defensive: Vec<Vec<u32>>,
    offensive: Vec<Vec<u32>>,
    sum: Vec<Vec<u32>>,
    #[serde(serialize_with = "row_and_column")]
    r#move: Option<Cell>,
    value: Option<Outcome>,
    #[serde(serialize_with = "row_and_column")]
    perfect_move: Option<Cell>,
    #[serde(skip)]
    is_over: bool,
}

/// As a record writes a move.
fn row_and_column<S: Serializer>(cell: &Option<Cell>, serializer: S) -> Result<S::Ok, S::Error> {
    cell.map(|cell| [cell.row, cell.col]).serialize(serializer)
}

impl Analysis {
    fn of(rules: &tictactoe::Rules, board: Board) -> Self {
        let (arrays, winner) = (Heuristic::new(rules).arrays(&board), rules.winner(&board));
        let is_over = winner.is_some() || board.empty_cells().next().is_none();
        let perfect = if is_over { None } else { Perfect::new(rules) };
        let result = is_over.then_some(if winner.is_some() { Outcome::Loss } else { Outcome::Draw });
        let rows = |values: &[u32]| values.chunks(rules.size()).map(<[u32]>::to_vec).collect();
        Self {
            to_move: board.to_move(),
            winner,
            defensive: rows(&arrays.defensive),
            offensive: rows(&arrays.offensive),
            sum: rows(&arrays.sums().collect::<Vec<_>>()),
            r#move: arrays.best_move(&board).filter(|_| !is_over),
            value: perfect.as_ref().map(|perfect| perfect.value(&board)).or(result),
            perfect_move: perfect.and_then(|perfect| perfect.best_move(&board)),
            is_over,
            board,
        }
    }

    fn write(&self, rules: &tictactoe::Rules, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{rules}\n\n{}\n", coach::tictactoe::board(&self.board))?;
        match self.winner {
            Some(winner) => return writeln!(out, "The game is over: {winner} has won."),
            None if self.is_over => return writeln!(out, "The game is over: it is a draw."),
            None => writeln!(out, "{} is to move.\n", self.to_move)?,
        }
        for (title, rows) in
            [("Defensive", &self.defensive), ("Offensive", &self.offensive), ("Sum", &self.sum)]
        {
            writeln!(out, "{title}\n{}\n", coach::tictactoe::square(rules.size(), &rows.concat()))?;
        }
        match self.r#move {
            Some(cell) => writeln!(out, "The heuristic plays {cell}.")?,
            None => writeln!(
                out,
                "The heuristic has no best move: both arrays are zero. It takes the first empty cell."
            )?,
        }
        match self.value.zip(self.perfect_move) {
            Some((value, cell)) => {
                writeln!(
                    out,
                    "Under perfect play it is a {} for {}, who plays {cell}.",
                    value.as_str(),
                    self.to_move
                )
            }
            None => writeln!(out, "The value under perfect play is not known for a board of this size."),
        }
    }
}
