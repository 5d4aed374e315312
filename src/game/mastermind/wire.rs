//! Mastermind's part of the protocol's lines. For speed, the common lines are written and parsed without serde.

use serde_json::{Map, Value};

use super::{Guess, Rules, State, View};
use crate::game::Illegal;
use crate::game::deduction::wire::{Reveal, not_a_string};
use crate::game::wire::{Wire, write_number};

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
            write_number(br#"","exact":"#, clue.exact.into(), line);
            write_number(br#","misplaced":"#, clue.misplaced.into(), line);
            line.extend_from_slice(b"},");
        }
        line.pop_if(|last| *last == b',');
        line.push(b']');
    }

    fn write_reveal(state: &State, line: &mut Vec<u8>) {
        Self::reveal(state).write(line);
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Guess, Illegal> {
        let Value::String(text) = &reply["guess"] else {
            let message = not_a_string(&reply["guess"], self.example_move());
            return Err(self.illegal(message, &reply["guess"].to_string()));
        };
        self.legal_guess(text).map_err(|message| self.illegal(message, text))
    }

    #[inline]
    fn read_compact_move(&self, keys: &[u8]) -> Option<Guess> {
        Guess::read_compact(keys)
    }

    fn example_move(&self) -> Guess {
        Guess { guess: self.nth_code(0) }
    }
}
