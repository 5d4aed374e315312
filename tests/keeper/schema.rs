//! Checks the output of `keeper schema` against real messages, records and strategy files.

use serde_json::{Value, json};

use crate::desk::{Desk, lines};

/// Asserts that the schema for `subject` accepts every `valid` value, and rejects every `invalid` value.
#[track_caller]
fn assert_schema_matches(desk: &Desk, subject: &str, valid: &[Value], invalid: &[Value]) {
    let schema =
        jsonschema::validator_for(&desk.keeper(&format!("schema {subject}")).exits(0).json()).unwrap();
    assert!(!valid.is_empty());
    valid.iter().for_each(|line| assert!(schema.is_valid(line), "{subject}: {line}"));
    invalid.iter().for_each(|line| assert!(!schema.is_valid(line), "{subject}: {line}"));
}

#[test]
fn messages_and_replies() {
    let desk = Desk::new();
    for game in ["mastermind", "tictactoe"] {
        let trace =
            desk.keeper(&format!("run 'keeper bot random' --game {game} --games 4 --seed 1 --trace")).err;
        let traced_lines = |arrow| {
            trace
                .lines()
                .filter_map(|line| line.split_once(arrow))
                .flat_map(|(_, line)| lines(line))
                .collect::<Vec<_>>()
        };
        let faulted = lines(&desk.typing(&format!("serve --game {game} --games 2"), "{\"ready\":true}").out);
        let invalid = [json!({"type": "turn", "id": 1, "turn": 1, "seed": 1}), json!({"type": "hello"})];
        assert_schema_matches(&desk, "messages", &[traced_lines(" <- "), faulted].concat(), &invalid);
        assert_schema_matches(
            &desk,
            "replies",
            &traced_lines(" -> "),
            &[json!({"guess": "rrrr"}), json!({"ready": false})],
        );
    }
}

#[test]
fn records_and_strategies() {
    let desk = Desk::new();
    desk.write("absent/notes", "");
    for options in ["--secret rrrr", "--all --pegs 2 --shard 1/2", "--game tictactoe --only 3"] {
        let record = desk.record("r", &format!("builtin:random absent --seed 1 {options}"));
        let game_without_moves = json!({"type": "game", "id": 1, "bots": ["a"], "scores": [1]});
        assert_schema_matches(
            &desk,
            "record",
            &lines(&record),
            &[game_without_moves, json!({"type": "run"})],
        );
    }
    desk.keeper("solve --pegs 3 --out best.json").exits(0);
    assert_schema_matches(&desk, "strategy", &lines(&desk.read("best.json")), &[json!({"type": "strategy"})]);
}
