//! Shows a recorded game of tic-tac-toe to people.

use serde_json::{Value, json};

use super::{Mark, Rules, Transcript};
use crate::game::show::{Painter, Show, ShownSetup};

/// Shows a recorded game in words, and in the HTML viewer.
pub struct TicTacToeShow;

impl Show<Rules> for TicTacToeShow {
    fn painter(&self) -> Painter {
        Painter { name: "tictactoe", script: include_str!("painter.js"), style: include_str!("painter.css") }
    }

    fn painted_rules(&self, rules: &Rules) -> Value {
        json!(rules)
    }

    fn setup(&self, _transcript: &Transcript) -> Option<ShownSetup> {
        None
    }

    fn moves_in_words(&self, transcript: &Transcript) -> Vec<String> {
        let marks = [Mark::X, Mark::O].into_iter().cycle();
        transcript.cells().zip(marks).map(|(cell, mark)| format!("{mark} {cell}")).collect()
    }

    fn painted_moves(&self, transcript: &Transcript) -> Vec<Value> {
        transcript.moves.iter().map(|cell| json!(cell)).collect()
    }
}
