use serde_json::{Value, json};

use super::{Mark, Rules, Transcript};
use crate::game::Score;
use crate::game::show::{Show, ShownSetup};

impl Show for Rules {
    const PAINTER: &str = include_str!("painter.js");
    const STYLE: &str = include_str!("painter.css");
    const PUBLIC_NOTE: &str = "";

    fn setup(_transcript: &Transcript) -> Option<ShownSetup> {
        None
    }

    fn moves_in_words(transcript: &Transcript) -> Vec<String> {
        let marks = [Mark::X, Mark::O].into_iter().cycle();
        transcript.cells().zip(marks).map(|(cell, mark)| format!("{mark} {cell}")).collect()
    }

    fn painted_moves(transcript: &Transcript, _is_public: bool) -> Vec<Value> {
        transcript.moves.iter().map(|cell| json!(cell)).collect()
    }

    /// A quick defeat is the worst, and a draw the least telling.
    fn badness(transcript: &Transcript, scores: &[Score]) -> i64 {
        if scores[0] == scores[1] { i64::MIN } else { -(transcript.moves.len() as i64) }
    }
}
