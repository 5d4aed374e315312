//! Makes up moves for a game whose rules the keeper does not know.

use serde_json::{Map, Value, json};

use crate::game::wire::to_json;
use crate::games::refereed::Object;
use crate::seed::Stream;

/// Lists values that a careless bot could send for any key, and that referees tend to trip over.
fn awkward_values() -> Vec<Value> {
    let words =
        ["", " ", "0", "A", "ab", "é😀", "\"\\\n\0", "%s%n", r#"{"type":"deal"}"#, &"x".repeat(20_000)];
    let scalars = json!([null, true, false, 0, -1, 1, 1.0, 0.5, 1000, 4_294_967_296_u64, -1e30]);
    let nested = json!([[], [0], [[]], {}, {"a": 1}]);
    let others = [&scalars, &nested].into_iter().filter_map(Value::as_array).flatten().cloned();
    others.chain(words.map(Value::from)).collect()
}

/// Lists the moves that differ from `usual` by an awkward value for one key, or by the same such value for all keys.
pub fn awkward_moves(usual: &Object, keys: &[String]) -> Vec<Object> {
    let usual = usual.value().as_object().cloned().unwrap_or_default();
    let key_sets = keys.chunks(1).chain((keys.len() > 1).then_some(keys));
    let mut moves = Vec::new();
    for changed in key_sets {
        for value in awkward_values() {
            let mut choice = usual.clone();
            choice.extend(changed.iter().map(|key| (key.clone(), value.clone())));
            moves.extend(Object::of_keys(&to_json(&choice), keys));
        }
    }
    moves
}

/// Returns a move of the commonest kind: a small number or a letter for each key.
pub fn likely_move(keys: &[String], stream: &mut Stream) -> Option<Object> {
    let mut value = || match stream.below(4) {
        0 => Value::from(char::from(b'a' + stream.below(26) as u8).to_string()),
        _ => Value::from(stream.below(10)),
    };
    let choice: Map<String, Value> = keys.iter().map(|key| (key.clone(), value())).collect();
    Object::of_keys(&to_json(&choice), keys)
}
