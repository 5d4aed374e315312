//! Playing a referee's game: the lines, the scores, the built-in bots and the commands.

use keeper::seed::Seed;
use serde_json::json;

use super::{desk, odd};
use crate::desk::{column, lines};

#[test]
fn a_bot_gets_compact_lines_in_the_referees_order_and_no_state() {
    let trace =
        desk().keeper(&format!("run bots/digits.py {} --seed 42 --games 1 --trace", odd(""))).exits(0).err;
    let sent: Vec<&str> = trace.lines().filter_map(|line| line.strip_prefix("digits <- ")).collect();
    assert_eq!(sent[0], r#"{"type":"hello","protocol":1,"game":"digit","rules":{"tries":5,"base":10}}"#);
    assert_eq!(
        sent[1],
        r#"{"type":"turn","id":1,"turn":1,"seed":359227149,"tried":[],"a_note":"caf\u00e9 ok"}"#
    );
    let end = &lines(sent.last().unwrap())[0];
    assert_eq!(Vec::from_iter(end.as_object().unwrap().keys()), ["id", "outcome", "score", "secret", "type"]);
    assert!(!trace.contains("HIDDEN"), "{trace}");
}

#[test]
fn both_games_of_a_round_get_the_seed_of_its_deal_stream() {
    let desk = desk();
    desk.keeper(&format!("run builtin:first {} --seed 42 --games 4", odd("duel log"))).exits(0);
    let seed_of = |round| {
        let mut stream = Seed::new("42").stream("deal", round);
        [(); 4].map(|()| format!("{:08x}\n", stream.word())).concat().replace('\n', "") + "\n"
    };
    assert!(desk.read("game/seeds").ends_with(&[1, 1, 2, 2].map(seed_of).concat()));
}

#[test]
fn the_builtins_play_from_the_listed_moves() {
    let desk = desk();
    desk.record(
        "r",
        &format!("builtin:first builtin:random bots/digits.py {} --seed 1 --games 20", odd("chatty")),
    );
    let games = desk.games("r");
    for game in &games[..20] {
        let turns = game["moves"].as_array().unwrap().len();
        assert_eq!(column(&game["moves"], "digit"), json!(Vec::from_iter(0..turns)));
    }
    // The test's bot also takes the turn's seed modulo the number of moves, and its key "extra" is not passed on.
    for (random, bot) in games[20..40].iter().zip(&games[40..]) {
        assert_eq!(random["moves"], bot["moves"]);
    }
    desk.keeper(&format!("run builtin:first {}", odd("unlisted"))).refuses("lists no usable \"moves\"");
    desk.keeper(&format!("run bots/digits.py {}", odd("duel unlisted"))).refuses("as an opponent");
    desk.keeper(&format!("run builtin:knuth {}", odd(""))).refuses("'keeper bot knuth'");
}

#[test]
fn ask_once_does_not_reuse_a_builtins_move_where_only_the_list_differs() {
    let desk = desk();
    let [plain, once] = ["", "--ask-once"].map(|option| {
        desk.record("r", &format!("builtin:first {} --seed 1 --games 10 {option}", odd("blind")));
        desk.games("r")
    });
    assert_eq!(plain, once);
}

#[test]
fn a_fault_gets_the_worst_score_in_either_direction() {
    let desk = desk();
    for (mode, worst, gate, other_gate) in
        [("", 6, "--max-mean", "--min-mean"), ("high", 0, "--min-mean", "--max-mean")]
    {
        let run = format!("run 'bots/digits.py [1]' {} --seed 1 --games 30", odd(mode));
        desk.keeper(&format!("{run} --out r"))
            .exits(1)
            .says(r#"the move {"digit":[1]} is refused: that is no number"#);
        let games = desk.games("r");
        assert_eq!((&games[1]["scores"], &games[1]["moves"]), (&json!([worst]), &json!([])));
        let losses = games.iter().filter(|game| game["scores"][0] == worst).count();
        assert_eq!(desk.keeper("report r --format json").exits(0).json()["bots"][0]["losses"], losses);
        desk.keeper("report r").exits(0).prints("Score  Games").prints(&format!("lost  {losses:5}"));
        desk.keeper(&format!("report r --allow-faults {gate} {worst}")).exits(0);
        desk.keeper(&format!("report r {other_gate} 1")).refuses("does not fit digit");
    }
}

#[test]
fn a_move_reaches_the_referee_with_its_digits() {
    let number = "123456789012345678901234567890";
    let ran = desk().keeper(&format!("run 'bots/digits.py {number}' {} --seed 1 --games 2", odd("")));
    ran.exits(1).says(&format!(r#"{{"digit":{number}}} is refused: choose a new digit"#));
}

#[test]
fn a_higher_score_ranks_first_if_the_referee_says_so() {
    let desk = desk();
    desk.write("bots/broken.py", "");
    let report =
        desk.json(&format!("run bots/broken.py builtin:first {} --seed 1 --allow-faults", odd("high")));
    assert_eq!(column(&report["bots"], "name"), json!(["first", "broken"]));
}

#[test]
fn two_seats_swap_within_a_round_and_need_not_take_turns() {
    let desk = desk();
    desk.record("r", &format!("bots/digits.py {} --seed 1 --games 20", odd("duel")));
    for round in desk.games("r").chunks(2) {
        assert_eq!(
            (&round[0]["bots"], &round[1]["bots"]),
            (&json!(["digits", "random"]), &json!(["random", "digits"]))
        );
        assert_eq!(round[0]["end"], round[1]["end"]);
        let turns = round[0]["moves"].as_array().unwrap().len();
        assert_eq!(round[0]["seats"], json!([0, 0, 1, 1, 0][..turns]));
    }
    desk.keeper(&format!("verify r bots/digits.py {}", odd("duel"))).exits(0).prints("The same");
}

#[test]
fn a_person_sees_the_pictures_and_may_retry_an_illegal_move() {
    let ran = desk().typing(&format!("play {} --seed 1", odd("unlisted")), "77\n0\n1\n2\n3\n4\n");
    ran.exits(0)
        .says("You cannot play 77 here: choose a new digit. Try again.")
        .prints("tried []\nof ten\nYour move (digit): 0")
        .prints("it was ");
}

#[test]
fn serve_speaks_a_referees_game() {
    let input = "{\"ready\":true}\n{\"id\":1,\"turn\":1,\"digit\":\"x\"}\n";
    let sent = lines(&desk().typing(&format!("serve {} --seed 1 --games 1", odd("")), input).exits(1).out);
    assert_eq!(column(&json!(sent), "type"), json!(["hello", "turn", "end", "summary"]));
    assert_eq!(sent[2]["fault"]["kind"], "illegal");
}

#[test]
fn a_referee_takes_no_option_of_another_game() {
    let desk = desk();
    desk.keeper(&format!("run builtin:first {} --pegs 3", odd(""))).refuses("--pegs is for Mastermind");
    desk.keeper(&format!("run builtin:first {} --all", odd(""))).refuses("--all is for Mastermind");
    desk.keeper(&format!("run builtin:first {} --game mastermind", odd(""))).refuses("cannot be used with");
    desk.keeper(&format!("run builtin:first {} --against builtin:first", odd(""))).refuses("has one seat");
    desk.keeper("run builtin:first --referee nowhere.py").refuses("the referee `nowhere.py` is no file");
    desk.keeper("run builtin:first --referee bots/digits.py").refuses("answers hello as a bot does");
    desk.keeper(&format!("run builtin:first {} --out game/odd.py", odd("")))
        .refuses("would replace the input");
}

#[test]
fn the_schema_describes_a_referees_lines() {
    let desk = desk();
    let schema = jsonschema::validator_for(&desk.keeper("schema referee").exits(0).json()).unwrap();
    desk.write("game/logged.sh", "tee sent | python3 odd.py | tee answered");
    desk.keeper("run 'bots/digits.py null' --referee game/logged.sh --seed 1 --games 3").exits(1);
    let exchanged = lines(&(desk.read("game/sent") + &desk.read("game/answered")));
    assert!(exchanged.iter().any(|line| line.get("illegal").is_some()));
    exchanged.iter().for_each(|line| assert!(schema.is_valid(line), "{line}"));
    for line in [json!({"type": "deal", "seed": "x"}), json!({"view": {}}), json!({"scores": ["1"]})] {
        assert!(!schema.is_valid(&line), "{line}");
    }
}
