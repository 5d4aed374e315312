//! Shows a referee's game as its moves in words. The viewer also shows the referee's pictures, if it has them.

use super::rules::Rules;
use super::state::Transcript;
use crate::game::show::{Painter, Show, ShownSetup};
use crate::util::text::{excerpt, printable};

/// Shows the moves and the `end` of a referee's game.
pub struct InWords;

impl Transcript {
    /// Tells the game in lines that are safe to print. `names` are the players' names in seat order. `pictures` has an
    /// item for each position, or is empty.
    pub(crate) fn story(&self, names: &[String], pictures: &[Option<String>]) -> String {
        let picture = |moves_made: usize| {
            let lines = pictures.get(moves_made).into_iter().flatten().flat_map(|picture| picture.lines());
            lines.map(|line| format!("    {line}"))
        };
        let seats = names.iter().enumerate().filter(|_| names.len() > 1);
        let mut lines: Vec<String> =
            seats.map(|(seat, name)| format!("Seat {seat}: {}", printable(name))).collect();
        lines.extend(picture(0));
        for (words, turn) in InWords.moves_in_words(self).iter().zip(1..) {
            lines.push(format!("Turn {turn}: {words}"));
            lines.extend(picture(turn));
        }
        lines.extend(InWords.ending(self).map(|end| format!("End: {end}")));
        lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

impl Show<Rules> for InWords {
    fn setup(&self, _transcript: &Transcript) -> Option<ShownSetup> {
        None
    }

    fn ending(&self, transcript: &Transcript) -> Option<String> {
        Some(excerpt(transcript.end.in_words())).filter(|words| !words.is_empty())
    }

    fn moves_in_words(&self, transcript: &Transcript) -> Vec<String> {
        let mut seats = transcript.seats.iter();
        let in_words = |words: String| match seats.next() {
            Some(seat) => format!("seat {seat}: {words}"),
            None => words,
        };
        transcript.moves.iter().map(|choice| excerpt(choice.in_words())).map(in_words).collect()
    }

    fn painter(&self) -> Painter {
        Painter { name: "referee", script: include_str!("painter.js"), style: include_str!("painter.css") }
    }
}
