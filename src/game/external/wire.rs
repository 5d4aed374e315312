//! Passes a referee's views on to bots, and picks the move out of a bot's reply.

use serde_json::{Map, Value};

use super::object::Object;
use super::rules::Rules;
use super::state::{State, View};
use crate::game::Illegal;
use crate::game::wire::{Wire, to_json};

impl Wire for Rules {
    type Reveal = Object;

    fn move_keys(&self) -> &[impl AsRef<str>] {
        &self.terms().move_keys
    }

    /// Returns a move that the referee listed. If it lists none, every key of the example is null.
    fn example_move(&self) -> Object {
        let keys = &self.terms().move_keys;
        let nulls = || Object::of_keys(&Value::from_iter(keys.iter().map(|key| (key, ()))).to_string(), keys);
        self.listed_move.clone().or_else(nulls).unwrap_or_default()
    }

    fn reveal(state: &State) -> Object {
        state.played.end.clone()
    }

    fn write_view(view: &View, line: &mut Vec<u8>) {
        view.keys.write_keys(line);
    }

    fn write_reveal(state: &State, line: &mut Vec<u8>) {
        state.played.end.write_keys(line);
    }

    fn read_move(&self, reply: &Map<String, Value>) -> Result<Object, Illegal> {
        self.read_move_in_line(&to_json(reply), reply)
    }

    fn read_compact_move(&self, keys: &[u8]) -> Option<Object> {
        Object::of_compact_keys(str::from_utf8(keys).ok()?, &self.terms().move_keys)
    }

    fn read_move_in_line(&self, line: &str, _reply: &Map<String, Value>) -> Result<Object, Illegal> {
        Ok(Object::of_keys(line, &self.terms().move_keys).expect("the reply has the move's keys"))
    }
}
