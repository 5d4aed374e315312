//! Tic-tac-toe on any square board: get a line before your opponent does.

mod board;
mod rules;
pub(crate) mod strategy;

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use board::{Board, Cell, Mark};
pub use rules::Rules;

use super::{Due, Game, Outcome, Score};

const SIZES: RangeInclusive<usize> = 3..=15;

/// What the player to move sees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TicTacToeView")]
#[non_exhaustive]
pub struct View {
    /// The player's own mark.
    pub you: Mark,
    /// The position.
    pub board: Board,
}

/// A game as a record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TicTacToeTranscript")]
#[non_exhaustive]
pub struct Transcript {
    /// Row and column of each legal move, from X's first, the opening included.
    pub moves: Vec<[u8; 2]>,
}

impl Transcript {
    /// The moves as cells.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.moves.iter().map(|&[row, col]| Cell { row, col })
    }
}

impl From<Transcript> for super::Transcript {
    fn from(transcript: Transcript) -> Self {
        Self::TicTacToe(transcript)
    }
}

#[derive(Clone)]
pub(crate) struct State {
    view: View,
    moves: Vec<[u8; 2]>,
    winner: Option<Mark>,
}

impl Game for Rules {
    type Setup = Vec<Cell>;
    type State = State;
    type View = View;
    type Move = Cell;
    type Transcript = Transcript;

    const NAME: &str = "tictactoe";
    const SEATS: usize = 2;
    const LOWER_IS_BETTER: bool = false;

    fn rules(&self) -> super::Rules {
        super::Rules::TicTacToe(self.clone())
    }

    fn start(&self, opening: Vec<Cell>) -> State {
        let view = View { you: Mark::X, board: self.empty_board() };
        let mut state = State { view, moves: Vec::with_capacity(self.size() * self.size()), winner: None };
        for cell in opening {
            self.play(&mut state, cell).expect("an opening takes only empty cells");
        }
        state
    }

    fn due(&self, state: &State) -> Option<Due> {
        let is_open = state.winner.is_none() && state.moves.len() < self.size() * self.size();
        is_open.then(|| Due { seat: state.view.you.seat(), turn: state.moves.len() as u32 + 1 })
    }

    fn view(state: &State) -> &View {
        &state.view
    }

    fn check_view(&self, View { you, board }: &View) -> Result<(), String> {
        self.check(board).map_err(|rule| rule.to_string())?;
        if self.winner(board).is_some() || board.empty_cells().next().is_none() {
            return Err("the game on this board is over".into());
        }
        if *you == board.to_move() { Ok(()) } else { Err(format!("it is not {you}'s turn on this board")) }
    }

    fn play(&self, state: &mut State, cell: Cell) -> Result<(), String> {
        let View { you, board } = &mut state.view;
        board.place(cell, *you).map_err(|rule| format!("the move to {cell} is not allowed: {rule}"))?;
        state.winner = self.is_in_line(board, cell).then_some(*you);
        state.moves.push([cell.row, cell.col]);
        *you = you.other();
        Ok(())
    }

    fn score(&self, state: &State, seat: usize, faulted: &[usize]) -> Score {
        match state.winner {
            _ if !faulted.is_empty() => Score::whole((!faulted.contains(&seat)).into()),
            Some(winner) => Score::whole((winner.seat() == seat).into()),
            None => Score::HALF,
        }
    }

    fn outcome(&self, score: Score) -> Outcome {
        match score.halves() {
            0 => Outcome::Loss,
            1 => Outcome::Draw,
            _ => Outcome::Win,
        }
    }

    fn score_range(&self) -> RangeInclusive<Score> {
        Score::whole(0)..=Score::whole(1)
    }

    fn transcript(state: State) -> super::Transcript {
        Transcript { moves: state.moves }.into()
    }

    fn recorded_move(transcript: &super::Transcript, turn: u32) -> Option<Cell> {
        let super::Transcript::TicTacToe(transcript) = transcript else { return None };
        transcript.cells().nth(turn as usize - 1)
    }
}
