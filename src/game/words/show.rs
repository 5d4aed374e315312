//! Shows a recorded game of words to people.

use serde_json::{Value, json};

use super::{Rules, Transcript};
use crate::game::show::{Painter, Show, ShownSetup};

/// Shows a recorded game in text, and in the HTML viewer.
pub struct WordsShow;

impl Show<Rules> for WordsShow {
    fn painter(&self) -> Painter {
        Painter {
            name: "words",
            script: concat!(include_str!("../deduction/painter.js"), include_str!("painter.js")),
            style: concat!(include_str!("../deduction/painter.css"), include_str!("painter.css")),
        }
    }

    fn painted_rules(&self, rules: &Rules) -> Value {
        json!({"length": rules.length(), "max_turns": rules.max_turns()})
    }

    fn setup(&self, transcript: &Transcript) -> Option<ShownSetup> {
        Some(ShownSetup { title: "Secret", text: transcript.secret.to_string() })
    }

    fn moves_in_words(&self, transcript: &Transcript) -> Vec<String> {
        transcript.history.iter().map(|clue| format!("{} {}", clue.guess, clue.marks)).collect()
    }

    fn painted_moves(&self, transcript: &Transcript) -> Vec<Value> {
        transcript.history.iter().map(|clue| json!([clue.guess, clue.marks])).collect()
    }
}
