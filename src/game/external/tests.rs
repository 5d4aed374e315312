//! Property tests of reading a referee's lines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::position::Position;
use super::{Answer, Object, Terms};

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-3..9).prop_map(Value::from),
        Just(json!(0.5)),
        r#"[a "\\\n\x7fé😀]{0,6}"#.prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map(r#"id|turn|[a "\\é]{0,3}"#, inner, 0..4).prop_map(|map| json!(map)),
        ]
    })
}

const KEYS: &str = "game|rules|move|seats|best|worst|state|view|seat|scores|end|illegal|picture|moves";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn an_object_is_compact_ascii_and_means_what_it_did(inner in any_json()) {
        let value = json!({"key": inner});
        let object = Object::compact(&format!("{value:#}")).unwrap();
        let mut expected = Vec::new();
        crate::game::wire::write_ascii(&value.to_string(), &mut expected);
        prop_assert_eq!(object.as_str().as_bytes(), expected);
        prop_assert_eq!(&object.value(), &value);
        prop_assert_eq!(json!(object), value);
    }

    #[test]
    fn the_shortcut_never_disagrees_with_the_json_parser(
        text in r#","a":( ?-?[01]{1,2}(e999)?|"[é,"\\]{0,2}"|nullx?|\[\]),"[bc]":(true|0\.?5?)\}{1,2}"#,
    ) {
        let keys = ["a", "b"].map(String::from);
        if let Some(quick) = Object::of_compact_keys(&text, &keys) {
            let line = format!(r#"{{"id":1{text}"#);
            prop_assert!(serde_json::from_str::<Value>(&line).is_ok());
            let slow = Object::of_keys(&line, &keys).unwrap();
            prop_assert_eq!(slow.as_str(), quick.as_str());
        }
    }

    #[test]
    fn any_answer_gives_a_sound_position_or_a_mistake(keys in prop::collection::btree_map(KEYS, any_json(), 0..6)) {
        let line = json!(keys).to_string();
        if let Ok(hello) = Answer::to_hello(line.as_bytes()).map(|answer| Terms::read(&answer)) {
            prop_assert!(hello.map_or(true, |hello| hello.terms.check().is_ok()));
        }
        let Ok(mut answer) = Answer::to_deal_or_move(line.as_bytes()) else { return Ok(()) };
        let terms = Terms { move_keys: vec!["a".into()], seats: 1, best: Some(5), worst: Some(1) };
        match Position::read(&mut answer.keys, &terms) {
            Ok((Position::Turn { seat, .. }, view)) => {
                prop_assert!(seat == 0 && view.value().get("id").is_none() && view.value() == keys["view"]);
            }
            Ok((Position::Ending { scores }, _)) => {
                prop_assert!(scores.len() == 1 && (1.0..=5.0).contains(&scores[0].value()));
            }
            Err(mistake) => prop_assert!(!mistake.fixes.is_empty()),
        }
    }

    #[test]
    fn any_bytes_are_an_answer_or_chatter(bytes in prop::collection::vec(any::<u8>(), 0..700)) {
        let line = [br#"{"view":"#, &bytes[..]].concat();
        let is_json = serde_json::from_slice::<Value>(&line).is_ok();
        prop_assert_eq!(Answer::to_deal_or_move(&line).is_ok(), is_json);
        prop_assert!(!Answer::quote("referee", &String::from_utf8_lossy(&line)).contains(char::is_control));
    }
}

#[test]
fn an_object_keeps_its_order_and_its_digits() {
    let text = r#"{"z":340282366920938463463374607431768211455,"a":{"y":1.10,"b":2}}"#;
    let object: Object = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&object).unwrap(), text);
    assert_eq!(Object::of_compact_keys(r#","z":1.10}"#, &["z".into()]).unwrap().as_str(), r#"{"z":1.10}"#);
    assert_eq!(Object::compact(r#"{"\u0069d":1}"#).unwrap().find_key(&["id"]), Some("id"));
}

#[test]
fn a_record_takes_no_object_that_cannot_be_read_back() {
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(200), "]".repeat(200));
    for text in [r#"{"a":1e999}"#, r#"{"a":"\ud800"}"#, &deep, "[]"] {
        assert_eq!(Object::for_record(text), None, "{text}");
    }
}
