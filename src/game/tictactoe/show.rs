use serde_json::{Value, json};

use super::{Mark, Rules, Transcript};
use crate::game::show::{Show, ShownSetup};

impl Show for Rules {
    const PAINTER: &str = include_str!("painter.js");
    const STYLE: &str = include_str!("painter.css");

    fn setup(_transcript: &Transcript) -> Option<ShownSetup> {
        None
    }

    fn moves_in_words(transcript: &Transcript) -> Vec<String> {
        let marks = [Mark::X, Mark::O].into_iter().cycle();
        transcript.cells().zip(marks).map(|(cell, mark)| format!("{mark} {cell}")).collect()
    }

    fn painted_moves(transcript: &Transcript) -> Vec<Value> {
        transcript.moves.iter().map(|cell| json!(cell)).collect()
    }
}
