//! How a recorded game looks to people.

use serde_json::Value;

use super::{Game, Score};

/// What a game started from, in words.
pub struct ShownSetup {
    /// Such as `Secret`.
    pub title: &'static str,
    pub text: String,
    /// Whether a public page must leave it out.
    pub is_secret: bool,
}

/// Shows a game in a table and on a web page.
pub trait Show: Game {
    /// The script that draws the game in the report's viewer. It calls `startViewer`, which
    /// `src/report/html/viewer.js` defines and explains.
    const PAINTER: &str;
    /// The style sheet for what the painter draws.
    const STYLE: &str;
    /// Tells the readers of a public page what `painted_moves` has hidden from them, if anything.
    const PUBLIC_NOTE: &str;

    /// What was dealt, unless the moves show it.
    fn setup(transcript: &Self::Transcript) -> Option<ShownSetup>;

    /// Each move in a few words.
    fn moves_in_words(transcript: &Self::Transcript) -> Vec<String>;

    /// Each move as the painter reads it. On a public page they must not give the secret away.
    fn painted_moves(transcript: &Self::Transcript, is_public: bool) -> Vec<Value>;

    /// Higher for a game that went worse. A page that cannot hold all games keeps the worst.
    fn badness(transcript: &Self::Transcript, scores: &[Score]) -> i64;
}
