//! How a recorded game looks to people.

use serde_json::Value;

use super::{Game, Score};

/// Shows a game in a table and on a web page.
pub trait Show: Game {
    /// The script that draws the game in the report's viewer. It calls `startViewer` of `viewer.js`.
    const PAINTER: &str;
    /// The style sheet for what the painter draws.
    const STYLE: &str;
    /// Tells the readers of a public page what `painted_moves` has hidden from them, if anything.
    const PUBLIC_NOTE: &str;

    /// What was hidden from the players, if anything.
    fn secret(transcript: &Self::Transcript) -> Option<String>;

    /// Each move in a few words.
    fn moves_in_words(transcript: &Self::Transcript) -> Vec<String>;

    /// Each move as the painter reads it. On a public page they must not give the secret away.
    fn painted_moves(transcript: &Self::Transcript, is_public: bool) -> Vec<Value>;

    /// Higher for a game that went worse. A page that cannot hold all games keeps the worst.
    fn badness(transcript: &Self::Transcript, scores: &[Score]) -> i64;
}
