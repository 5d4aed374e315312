use serde_json::{Value, json};

use super::{Rules, Transcript};
use crate::game::show::{Show, ShownSetup};

impl Show for Rules {
    const PAINTER: &str = include_str!("painter.js");
    const STYLE: &str = include_str!("painter.css");

    fn setup(transcript: &Transcript) -> Option<ShownSetup> {
        Some(ShownSetup { title: "Secret", text: transcript.secret.to_string() })
    }

    fn moves_in_words(transcript: &Transcript) -> Vec<String> {
        transcript.history.iter().map(|clue| format!("{} {}", clue.guess, clue.feedback())).collect()
    }

    fn painted_moves(transcript: &Transcript) -> Vec<Value> {
        transcript.history.iter().map(|clue| json!([clue.guess, clue.exact, clue.misplaced])).collect()
    }
}
