//! The game's part of the protocol's lines. For speed, the common lines are written and parsed without serde.

use serde_json::{Map, Value};

use super::{Rules, State, View};
use crate::game::Illegal;
use crate::game::deduction::Guess;
use crate::game::deduction::puzzle::not_allowed;
use crate::game::deduction::wire::{Reveal, not_a_string};
use crate::game::wire::Wire;

impl Wire for Rules {
    type Reveal = Reveal;

    fn move_keys(&self) -> &[impl AsRef<str>] {
        &["guess"]
    }

    fn reveal(state: &State) -> Reveal {
        Reveal { secret: state.secret }
    }

    fn write_view(view: &View, line: &mut Vec<u8>) {
        line.extend_from_slice(br#","history":["#);
        for clue in &view.history {
            line.extend_from_slice(br#"{"guess":""#);
            clue.guess.append_to(line);
            line.extend_from_slice(br#"","marks":""#);
            line.extend_from_slice(clue.marks.as_bytes());
            line.extend_from_slice(br#""},"#);
        }
        line.pop_if(|last| *last == b',');
        line.push(b']');
    }

    fn write_reveal(state: &State, line: &mut Vec<u8>) {
        Self::reveal(state).write(line);
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Guess, Illegal> {
        let text =
            reply["guess"].as_str().ok_or_else(|| not_a_string(&reply["guess"], self.example_move()))?;
        Ok(Guess { guess: self.word(text).map_err(|rule| not_allowed(text, &rule))? })
    }

    #[inline]
    fn read_compact_move(&self, keys: &[u8]) -> Option<Guess> {
        Guess::read_compact(keys)
    }

    fn example_move(&self) -> Guess {
        Guess { guess: self.answers()[0] }
    }
}
