//! An optional part of a game: how a recorded game looks to people.

use serde_json::{Value, json};

use super::Game;
use crate::util::text::{join, unquoted};

/// What was dealt before a game's first turn, in words.
pub struct ShownSetup {
    /// A label, such as `Secret`.
    pub title: &'static str,
    pub text: String,
}

/// The files that draw a game in the HTML viewer.
#[derive(Clone, Copy, PartialEq)]
pub struct Painter {
    /// The name that the script gives to `addPainter`.
    pub name: &'static str,
    /// A script that calls `addPainter`, which `src/report/html/viewer.js` defines and explains.
    pub script: &'static str,
    /// The style sheet for what the script draws.
    pub style: &'static str,
}

/// Shows a game in a table and on a web page. The default of each method works from the transcript's JSON.
pub trait Show<G: Game> {
    /// Returns the game's painter. The default painter lists the setup and the moves as text.
    fn painter(&self) -> Painter {
        Painter { name: "plain", script: include_str!("painter.js"), style: "" }
    }

    /// Returns the rules in the form that the painter reads. The default painter reads none.
    fn painted_rules(&self, _rules: &G) -> Value {
        Value::Null
    }

    /// Describes what was dealt, unless the moves show it. The default is every key of the transcript but `moves`.
    fn setup(&self, transcript: &G::Transcript) -> Option<ShownSetup> {
        let mut keys = json!(transcript);
        keys.as_object_mut()?.remove("moves");
        let text = keys_in_words(&keys);
        (!text.is_empty()).then_some(ShownSetup { title: "Deal", text })
    }

    /// Describes what the players were told at the end, in a game whose transcript has that in place of the deal.
    fn ending(&self, _transcript: &G::Transcript) -> Option<String> {
        None
    }

    /// Describes each move in a few words, such as `heap 1, take 3`.
    fn moves_in_words(&self, transcript: &G::Transcript) -> Vec<String> {
        let moves = (1..).map_while(|turn| G::recorded_move(transcript, turn));
        moves.map(|choice| keys_in_words(&json!(choice))).collect()
    }

    /// Returns each move in the form that the painter reads. The default painter reads words.
    fn painted_moves(&self, transcript: &G::Transcript) -> Vec<Value> {
        self.moves_in_words(transcript).into_iter().map(Value::String).collect()
    }
}

/// The default way to show a game.
pub struct PlainShow;

impl<G: Game> Show<G> for PlainShow {}

/// Writes `{"heap":1,"take":3}` as `heap 1, take 3`.
pub fn keys_in_words(object: &Value) -> String {
    let in_words = |(key, value): (&String, &Value)| format!("{key} {}", unquoted(value));
    join(object.as_object().into_iter().flatten().map(in_words), ", ")
}
