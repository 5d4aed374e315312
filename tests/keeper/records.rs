//! The record's format: its samples, its readers, and damage to it.

use keeper::record::Reader;
use proptest::prelude::*;
use serde_json::Value;

use crate::desk::{Desk, lines, resaved};
use crate::rules::seeded;

/// Sample records of each format, which every later release must be able to read. Each comes with the arguments of the
/// run that writes it, or with `None` if the keeper no longer writes that format for that game.
const SAMPLES: [(&str, Option<&str>); 3] = [
    (
        include_str!("../samples/mastermind-1.jsonl"),
        Some("builtin:random builtin:knuth absent --seed 42 --games 6"),
    ),
    (include_str!("../samples/tictactoe-1.jsonl"), None),
    (
        include_str!("../samples/tictactoe-2.jsonl"),
        Some(
            "--game tictactoe builtin:random builtin:perfect --against builtin:heuristic --against absent \
             --seed 42 --games 4",
        ),
    ),
];

/// Commands that read the record `r`.
const READERS: [&str; 5] =
    ["verify r", "report r", "diff r r", "merge r --out m", "replay r --id 6 --bot absent"];

#[test]
fn the_same_runs_still_write_the_golden_bytes() {
    let desk = Desk::new();
    desk.write("absent/notes", "");
    for (sample, run) in SAMPLES {
        assert!(run.is_none_or(|run| desk.record("r", run) == sample), "{}", desk.read("r"));
    }
}

#[test]
fn a_record_reads_the_same_however_it_was_saved() {
    let desk = Desk::new();
    for (sample, _) in SAMPLES {
        let sorted: String =
            lines(sample).iter().map(|line| format!("{line}\n").replace(",\"", ", \"")).collect();
        let with_news = sample.replace("}\n", ",\"news\":[{}]}\n");
        assert!(!sorted.starts_with(r#"{"type""#));
        for bytes in resaved(sample).into_iter().chain([sorted.into(), with_news.into()]) {
            desk.write("r", bytes);
            desk.keeper("verify r").exits(0);
            desk.keeper("merge r --out plain").exits(0);
            assert_eq!(desk.read("plain"), sample);
        }
    }
}

#[test]
fn every_reader_names_the_line_of_damage() {
    let desk = Desk::new();
    let sample = SAMPLES[0].0;
    let line = |number: usize| sample.split_inclusive('\n').nth(number - 1).unwrap();
    for (text, problem) in [
        (String::new(), "line 1: the record is unfinished"),
        (sample.split_inclusive('\n').take(4).collect(), "line 4: the record is unfinished"),
        (sample[..sample.find(line(5)).unwrap() + 30].into(), "line 5: the record is unfinished"),
        (sample.replace("\"format\":1", "\"format\":3"), "line 1: the record has format 3"),
        (sample.replacen("]}", "],\"opponents\":1}", 1), "line 1: opponents need"),
        (sample.replace(line(3), "{oops\n"), "line 3: "),
        (sample.replace(line(3), ""), "line 3: game 2 of random is missing"),
        (sample.replace(line(3), &line(3).repeat(2)), "line 4: game 2 of random is there twice"),
        (sample.replace(line(3), &format!("{{\"scores\":{}\n", "[".repeat(9999))), "line 3: "),
        (sample.replace(line(3), &"x".repeat(3 << 20)), "line 3: the line is over the limit of 2M"),
        (sample.repeat(2), "line 21: more follows the summary"),
    ] {
        desk.write("r", text);
        for reader in READERS {
            desk.keeper(reader).refuses(&format!("r, {problem}"));
        }
    }
    assert!(!desk.path("m").exists());
}

#[test]
fn a_record_that_is_cut_at_any_byte_is_unfinished_and_not_damaged() {
    for (sample, _) in SAMPLES {
        let bytes = sample.replace("absent", "l'été \\u001b").into_bytes();
        for cut in 0..bytes.len() - 1 {
            let record = Reader::new("r", std::io::Cursor::new(bytes[..cut].to_vec()));
            let error = record.and_then(Iterator::collect::<Result<Vec<_>, _>>).unwrap_err();
            assert!(error.is_unfinished(), "cut at {cut}: {error}");
        }
    }
}

#[test]
fn verify_catches_a_forged_record() {
    let desk = Desk::new();
    for (sample, from, to, finding) in [
        (0, r#""secret":"vvyv""#, r#""secret":"vvyy""#, "line 2: game 1 of random differs"),
        (0, r#""exact":4"#, r#""exact":3"#, "first difference"),
        (0, r#""seed":"42""#, r#""seed":"43""#, "Secret"),
        (0, r#""scores":[11]"#, r#""scores":[1]"#, "game 1 of absent differs"),
        (1, "[[1,2],[2,0]", "[[1,2],[1,2]", "game 1 of random against heuristic differs"),
    ] {
        desk.write("r", SAMPLES[sample].0.replacen(from, to, 1));
        desk.keeper("verify r").exits(1).prints(finding);
    }
    desk.write("r", SAMPLES[0].0.replace(r#""total":66"#, r#""total":6"#));
    desk.keeper("verify r").exits(1).says("the summary disagrees");
}

/// Replaces one part of `value`, at any depth, with `new`. The number `path` decides which part.
fn graft(value: &mut Value, path: usize, new: Value) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) if !items.is_empty() => items.iter_mut().collect(),
        Value::Object(keys) if !keys.is_empty() => keys.values_mut().collect(),
        _ => return *value = new,
    };
    let count = children.len();
    match path % 5 {
        0 => *children[path / 5 % count] = new,
        _ => graft(children[path / 5 % count], path / 5 / count, new),
    }
}

/// Generates JSON values that are likely to be out of range or of the wrong type.
fn odd_value() -> impl Strategy<Value = Value> {
    let texts = [
        "0",
        "1",
        "2",
        "-1",
        "0.5",
        "16",
        "255",
        "4294967295",
        "1e300",
        "null",
        "true",
        "[]",
        "{}",
        "[[9,9]]",
    ];
    let words = ["", "r", "rrrrrrrr", "zzzz", "random", "tictactoe", "given_up", "\u{1b}é"];
    let values = texts.map(|text| text.parse().unwrap()).into_iter().chain(words.map(Value::from));
    prop::sample::select(values.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn changed_bytes_give_games_or_a_line_number(
        sample in 0..2usize,
        edits in prop::collection::vec(any::<(usize, u8)>(), 1..4),
    ) {
        let mut bytes = SAMPLES[sample].0.as_bytes().to_vec();
        for (place, byte) in edits {
            let place = place % bytes.len();
            bytes[place] = if byte < 128 { b'0' + byte % 10 } else { byte.wrapping_mul(37) };
        }
        let games = Reader::new("r", std::io::Cursor::new(bytes)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        if let Err(error) = games {
            prop_assert!(error.to_string().starts_with("r, line "), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    #[ignore = "slow: runs 1,200 commands"]
    fn changed_values_panic_no_command(sample in 0..2usize, line in 0..8usize, path: usize, new in odd_value()) {
        let desk = Desk::new();
        let mut values = lines(SAMPLES[sample].0);
        graft(&mut values[line.saturating_sub(2)], path, new);
        desk.write("r", values.iter().map(|line| format!("{line}\n")).collect::<String>());
        desk.write("whole", SAMPLES[sample].0);
        for command in ["verify r", "report r --format html", "diff whole r", "replay r --id 1 --bot absent"] {
            prop_assert!((0..=2).contains(&desk.keeper(command).status));
        }
    }
}
