//! Implements [`Game`] for tic-tac-toe: the state of one game, its moves and its score.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Board, Cell, Mark, Rules};
use crate::game::{Due, Game, MoveError, Profile, Score, Scoring, Seating};

/// What the player to move sees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TicTacToeView")]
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
    /// Returns the cell of each move, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.moves.iter().map(|&[row, col]| Cell { row, col })
    }
}

/// A game in progress.
#[derive(Clone)]
pub struct State {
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

    #[inline]
    fn profile(&self) -> Profile<'_> {
        Profile {
            name: "tictactoe",
            aliases: &["tic-tac-toe"],
            title: "Tic-tac-toe",
            in_sentence: "tic-tac-toe",
            seating: Seating::Duel { sides: ["X", "O"], default_opponent: "heuristic" },
            scoring: Scoring::Points,
            has_secrets: false,
        }
    }

    fn describe(&self) -> String {
        format!("{0}x{0}, {1} in a row", self.size(), self.line())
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

    fn play(&self, state: &mut State, cell: Cell) -> Result<(), MoveError> {
        let View { you, board } = &mut state.view;
        board.place(cell, *you).map_err(|rule| format!("the move to {cell} is not allowed: {rule}"))?;
        state.winner = self.is_in_line(board, cell).then_some(*you);
        state.moves.push([cell.row, cell.col]);
        *you = you.other();
        Ok(())
    }

    fn score(&self, state: &State, seat: usize) -> Score {
        state.winner.map_or(Score::HALF, |winner| Score::whole((winner.seat() == seat).into()))
    }

    fn transcript(state: State) -> Transcript {
        Transcript { moves: state.moves }
    }

    fn recorded_move(transcript: &Transcript, turn: u32) -> Option<Cell> {
        transcript.cells().nth(turn as usize - 1)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.profile().title, self.describe())
    }
}
