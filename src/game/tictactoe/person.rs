//! The text and the prompts for a person who plays tic-tac-toe with `keeper play`.

use clap::{Args, Command};

use super::strategy::coach::review;
use super::{Board, Cell, Mark, Rules, View, commentary};
use crate::game::options::GivenOptions;
use crate::game::person::{Converse, Dialogue};
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::sort::Arrange;
use crate::util::text::{excerpt, printable};

/// The options of `keeper play` that are tic-tac-toe's own.
#[derive(Default, Args)]
#[group(skip)]
pub struct PlayOptions {
    /// Tic-tac-toe: your side, X or O; X moves first [default: X]
    #[arg(long = "as", alias = "side", value_name = "SIDE", value_parser = parse_side)]
    side: Option<Mark>,
}

fn parse_side(text: &str) -> Result<Mark, &'static str> {
    match text {
        "X" | "x" => Ok(Mark::X),
        "O" | "o" => Ok(Mark::O),
        _ => Err("write the letter X or O"),
    }
}

/// Creates the dialogue for a game of tic-tac-toe with a person.
pub struct TicTacToeConverse;

impl Converse<Rules> for TicTacToeConverse {
    fn add_options(&self, command: Command) -> Command {
        PlayOptions::augment_args(command)
    }

    fn dialogue(
        &self,
        rules: &Rules,
        given: &GivenOptions,
        _seed: &Seed,
    ) -> Result<Box<dyn Dialogue<Rules>>> {
        let options: PlayOptions = given.read()?;
        let side = options.side.unwrap_or(Mark::X);
        Ok(Box::new(TicTacToeDialogue {
            rules: rules.clone(),
            side,
            board: rules.empty_board(),
            moves: Vec::new(),
        }))
    }
}

/// The dialogue with a person during one game.
struct TicTacToeDialogue {
    rules: Rules,
    side: Mark,
    board: Board,
    /// The moves of both sides in order, up to the last board that the person saw.
    moves: Vec<Cell>,
}

impl Dialogue<Rules> for TicTacToeDialogue {
    fn seat(&self) -> usize {
        self.side.seat()
    }

    fn help(&self) -> String {
        "Type a row and a column, such as 0 2. They count from 0, and Ctrl-D gives up.\n".into()
    }

    fn welcome(&self, opponents: &[String]) -> String {
        format!("{}. You are {}, against {}.\n", self.rules, self.side, printable(&opponents[0]))
    }

    fn see(&mut self, View { board, .. }: &View) {
        let taken = self.board.empty_cells().filter(|&cell| board.get(cell).is_some());
        let mut new_moves: Vec<Cell> = taken.collect();
        // A view has only the board, so recover the order of the new moves: the side that was to move went first.
        new_moves.arrange_by_key(|&cell| board.get(cell) != Some(self.board.to_move()));
        self.moves.extend(new_moves);
        self.board.clone_from(board);
    }

    fn position(&self) -> String {
        let board = commentary::board(&self.board);
        match self.moves.last() {
            Some(&cell) if self.board.get(cell) != Some(self.side) => {
                format!("{} plays {cell}.\n\n{board}\n\n", self.side.other())
            }
            _ => format!("\n{board}\n\n"),
        }
    }

    fn prompt(&self) -> String {
        format!("Your move, {} (row column): ", self.side)
    }

    fn read_move(&self, text: &str) -> Result<Cell, String> {
        let mut numbers: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || ",;()\u{feff}".contains(c)).collect();
        numbers.retain(|number| !number.is_empty());
        // On a small board, two digits need no space between them.
        if let [both] = numbers[..]
            && both.len() == 2
            && self.board.size() <= 10
            && let Some((row, col)) = both.split_at_checked(1)
        {
            numbers = vec![row, col];
        }
        let [Ok(row), Ok(col)] = numbers.iter().map(|number| number.parse()).collect::<Vec<_>>()[..] else {
            return Err(format!("\"{}\" is not a move: type a row and a column, such as 0 2", excerpt(text)));
        };
        let cell = Cell { row, col };
        self.board.after(cell).map(|_| cell).map_err(|rule| format!("You cannot play {cell}: {rule}"))
    }

    fn echo(&self, cell: &Cell) -> String {
        cell.to_string()
    }

    fn review(&self) -> Option<String> {
        if self.moves.is_empty() {
            return None;
        }
        Some(commentary::game(&self.rules, &review(&self.rules, 0, self.moves.iter().copied())))
    }
}
