//! Mastermind's part of the protocol's lines. For speed, the common lines are written and parsed without serde.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Code, Guess, Rules, State, View};
use crate::game::Illegal;
use crate::game::wire::{Wire, write_number};
use crate::util::text::excerpt;

/// What the guesser is told when a game is over.
#[derive(Serialize, JsonSchema)]
pub struct Reveal {
    /// In Mastermind, the secret.
    secret: Code,
}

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
        line.extend_from_slice(br#","secret":""#);
        state.secret.append_to(line);
        line.push(b'"');
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Guess, Illegal> {
        let Value::String(text) = &reply["guess"] else {
            let json = reply["guess"].to_string();
            let example = self.example_move().guess;
            let message = format!("the guess {} must be a string, such as \"{example}\"", excerpt(&json));
            return Err(self.illegal(message, &json));
        };
        self.legal_guess(text).map_err(|message| self.illegal(message, text))
    }

    #[inline]
    fn read_compact_move(&self, keys: &[u8]) -> Option<Guess> {
        let symbols = keys.strip_prefix(br#","guess":""#)?.strip_suffix(b"\"}")?;
        Some(Guess { guess: Code::from_bytes(symbols)? })
    }

    fn example_move(&self) -> Guess {
        Guess { guess: self.nth_code(0) }
    }
}
