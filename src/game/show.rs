//! How a recorded game looks to people.

use serde_json::Value;

use super::Game;

/// What a game started from, in words.
pub struct ShownSetup {
    /// Such as `Secret`.
    pub title: &'static str,
    pub text: String,
}

/// Shows a game in a table and on a web page.
pub trait Show: Game {
    /// The script that draws the game in the report's viewer. It calls `addPainter`, which
    /// `src/report/html/viewer.js` defines and explains.
    const PAINTER: &str;
    /// The style sheet for what the painter draws.
    const STYLE: &str;

    /// What was dealt, unless the moves show it.
    fn setup(transcript: &Self::Transcript) -> Option<ShownSetup>;
    /// Each move in a few words.
    fn moves_in_words(transcript: &Self::Transcript) -> Vec<String>;
    /// Each move as the painter reads it.
    fn painted_moves(transcript: &Self::Transcript) -> Vec<Value>;
}
