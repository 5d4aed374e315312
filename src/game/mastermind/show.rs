use serde_json::{Value, json};

use super::{Clue, Rules, Transcript};
use crate::game::Score;
use crate::game::show::{Show, ShownSetup};

impl Show for Rules {
    const PAINTER: &str = include_str!("painter.js");
    const STYLE: &str = include_str!("painter.css");
    const PUBLIC_NOTE: &str = "Guesses are hidden, since they would give the secrets away.";

    fn setup(transcript: &Transcript) -> Option<ShownSetup> {
        Some(ShownSetup { title: "Secret", text: transcript.secret.to_string(), is_secret: true })
    }

    fn moves_in_words(transcript: &Transcript) -> Vec<String> {
        transcript.history.iter().map(|clue| format!("{} {}", clue.guess, clue.feedback())).collect()
    }

    /// A public page has no guesses: the last one is the secret, and the others give it away.
    fn painted_moves(transcript: &Transcript, is_public: bool) -> Vec<Value> {
        let painted = |clue: &Clue| {
            let guess = if is_public { None } else { Some(clue.guess) };
            json!([guess, clue.exact, clue.misplaced])
        };
        transcript.history.iter().map(painted).collect()
    }

    fn badness(_transcript: &Transcript, scores: &[Score]) -> i64 {
        scores[0].halves_as()
    }
}
