//! The JSON Schemas, held to real output.

use serde_json::{Value, json};

use crate::desk::{Desk, lines};

#[track_caller]
fn assert_describes(desk: &Desk, subject: &str, real: &[Value], wrong: &[Value]) {
    let schema =
        jsonschema::validator_for(&desk.keeper(&format!("schema {subject}")).exits(0).json()).unwrap();
    assert!(!real.is_empty());
    real.iter().for_each(|line| assert!(schema.is_valid(line), "{subject}: {line}"));
    wrong.iter().for_each(|line| assert!(!schema.is_valid(line), "{subject}: {line}"));
}

#[test]
fn messages_and_replies() {
    let desk = Desk::new();
    for game in ["mastermind", "tictactoe"] {
        let trace =
            desk.keeper(&format!("run 'keeper bot random' --game {game} --games 4 --seed 1 --trace")).err;
        let going = |arrow| {
            trace
                .lines()
                .filter_map(|line| line.split_once(arrow))
                .flat_map(|(_, line)| lines(line))
                .collect::<Vec<_>>()
        };
        let faulted = lines(&desk.typing(&format!("serve --game {game} --games 2"), "{\"ready\":true}").out);
        let wrong = [json!({"type": "turn", "id": 1, "turn": 1, "seed": 1}), json!({"type": "hello"})];
        assert_describes(&desk, "messages", &[going(" <- "), faulted].concat(), &wrong);
        assert_describes(
            &desk,
            "replies",
            &going(" -> "),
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
        let moveless = json!({"type": "game", "id": 1, "bots": ["a"], "scores": [1]});
        assert_describes(&desk, "record", &lines(&record), &[moveless, json!({"type": "run"})]);
    }
    desk.keeper("solve --pegs 3 --out best.json").exits(0);
    assert_describes(&desk, "strategy", &lines(&desk.read("best.json")), &[json!({"type": "strategy"})]);
}
