//! `keeper replay` for a whole run, for its worst game, and for a debugger.

use serde_json::json;

use crate::desk::{Desk, lines, needs};

#[test]
fn over_all_secrets_what_is_given_away_is_the_distance_to_the_optimum() {
    let desk = Desk::new();
    let run = desk.json("run builtin:first builtin:optimal --pegs 3 --colors 5 --all --out record");
    let [first, optimal] = &lines(&desk.keeper("replay record --json").exits(0).out)[..] else { panic!() };
    let given_away: f64 =
        first["given_away_by_turn"].as_array().unwrap().iter().map(|turn| turn.as_f64().unwrap()).sum();
    let distance = run["bots"][1]["mean"].as_f64().unwrap() - run["optimum"]["mean"].as_f64().unwrap();
    assert!((given_away - distance).abs() < 1e-9, "{given_away} {distance}");
    assert_eq!(
        [&first["games"], &first["contradictions"], &first["estimated_turns"]],
        [&json!(125), &json!(0), &json!([])]
    );
    assert_eq!(optimal["costliest"], json!([]));
    assert!(optimal["contradictions"].as_u64() > Some(0));
}

#[test]
fn the_costliest_position_comes_first_and_the_default_games_first_turn_is_exact() {
    let desk = Desk::new();
    desk.record("record", "builtin:first:vvvv builtin:knuth --games 10 --seed 1");
    let review = desk.json("replay record --bot first");
    let opening = f64::from(12603 - 11228) / 2401.0;
    let expected = json!({"history": [], "guess": "vvvv", "best": "rroy", "games": 10, "given_away": opening, "id": 1, "is_exact": true});
    assert_eq!(review["costliest"][0], expected);
    desk.keeper("replay record --bot first").exits(0).prints("0.573  vvvv   rroy");
}

#[test]
fn in_tic_tac_toe_only_a_bots_own_moves_are_held_against_it() {
    let desk = Desk::new();
    desk.record("record", "builtin:random builtin:perfect --game tictactoe --size 3 --seed 1");
    let [random, perfect] = &lines(&desk.keeper("replay record --json").exits(0).out)[..] else { panic!() };
    assert!(
        random["draws_thrown_away"].as_u64() > Some(20) && random["costliest"].as_array().unwrap().len() == 5
    );
    assert_eq!(perfect["costliest"], json!([]));
    desk.keeper("replay record").exits(0).prints("keeps the");
}

#[test]
fn an_edited_record_is_not_reviewed() {
    let desk = Desk::new();
    let record = desk.record("record", "builtin:first --games 2 --seed 1");
    desk.write("record", record.replacen("rrrr", "zzzz", 1));
    desk.keeper("replay record").refuses("keeper verify");
}

#[test]
fn the_worst_game_is_the_one_that_the_table_names() {
    let desk = Desk::new();
    let run = desk.json("run builtin:first builtin:knuth --games 20 --seed 1 --out record");
    assert_eq!(
        desk.json("replay record --id worst --bot first")["game"]["id"],
        run["bots"][1]["worst"]["id"]
    );
    desk.keeper("replay record --id best").refuses("the word worst");
}

#[test]
fn input_is_what_the_bot_was_sent() {
    for options in ["", "--ask-once", "--game tictactoe"] {
        let desk = Desk::new();
        let ran = desk
            .keeper(&format!("run 'bot=keeper bot random' --seed 1 --only 2 {options} --trace --out record"));
        let sent: String =
            ran.err.split_inclusive('\n').filter_map(|line| line.strip_prefix("bot <- ")).collect();
        assert_eq!(desk.keeper("replay record --id 2 --input").exits(0).out, sent);
    }
    let desk = Desk::new();
    desk.record("record", "builtin:first --game-time 7s --games 1");
    desk.keeper("replay record --id 1 --input").prints(r#""history":[],"time_left_ms":7000}"#);
}

#[test]
#[ignore = "slow: waits for a deadline"]
fn a_bot_at_a_debuggers_prompt_is_told_so() {
    needs!("python3");
    let desk = Desk::new();
    desk.keeper("new python bot").exits(0);
    desk.write(
        "bot/bot.py",
        desk.read("bot/bot.py").replace("    possible = (", "    breakpoint()\n    possible = ("),
    );
    let ran = desk.keeper("run bot --games 1 --move-time 3s").exits(1).says("stopped at a debugger's prompt");
    assert!(!ran.err.contains("newline"), "{}", ran.err);
}

#[test]
fn stderr_that_was_not_shown_gets_one_line() {
    let desk = Desk::new();
    desk.write("bot.sh", "echo thinking >&2; exec keeper bot first");
    let hint = "hint: bot wrote to stderr; --trace shows that, and --logs DIR keeps it\n";
    assert_eq!(desk.keeper("run bot.sh --games 2").exits(0).err, hint);
    assert_eq!(desk.keeper("run bot.sh --games 2 --logs logs").exits(0).err, "");
}

#[test]
fn faults_come_first_and_a_pairing_can_be_named() {
    let desk = Desk::new();
    desk.write("broken.sh", "exit 1");
    desk.record("record", "broken.sh builtin:random builtin:heuristic --game tictactoe --games 4");
    desk.keeper("replay record --bot broken").exits(0).prints("mend its faults: they cost it 8 games");
    let pairing = lines(&desk.keeper("replay record --bot broken --bot random --json").out);
    assert!(pairing.len() == 2 && pairing.iter().all(|bot| bot["games"] == 4));
}

#[test]
#[ignore = "slow: reviews games with 32,768 codes"]
fn what_is_not_proved_gets_no_verdict_and_no_total() {
    let desk = Desk::new();
    desk.record("record", "builtin:knuth:rrooy --pegs 5 --colors 8 --games 2 --seed 1");
    let review = desk.json("replay record");
    assert_eq!([&review["given_away"], &review["given_away_by_turn"][0]], [&json!(null); 2]);
    assert_eq!(review["possible_by_turn"][0], 32768.0);
    assert!(review["costliest"].as_array().unwrap().iter().all(|slip| slip["guess"] != "rrooy"));
    let opening = &desk.json("replay record --id 1")["remarks"][0];
    assert_eq!([&opening["best"], &opening["given_away"]], [&json!(null); 2]);
}

#[test]
fn games_that_were_never_played_are_left_out_of_the_average() {
    let desk = Desk::new();
    let first_turn = r#"sed -n 's/.*\("id":[0-9]*,"turn":1\).*/{\1,"guess":"rrrr"}/p'"#;
    desk.write(
        "bot.sh",
        format!(r#"echo '{{"ready":true}}'; read -r hello; read -r turn; echo "$turn" | {first_turn}"#),
    );
    desk.record("record", "bot.sh --seed 1");
    let review = desk.json("replay record");
    assert_eq!([&review["faults"], &review["weighed_games"]], [100, 5]);
    assert!((review["given_away"].as_f64().unwrap() - 0.573).abs() < 0.001, "{review}");
}

#[test]
fn a_runs_review_finds_what_its_games_do_and_blames_nobody_for_the_opening() {
    let desk = Desk::new();
    desk.record("record", "builtin:random --game tictactoe --size 5 --line 4 --games 6 --seed 1");
    let mut wins = 0;
    for game in desk.games("record") {
        let remarks = desk.json(&format!("replay record --id {}", game["id"]))["remarks"].clone();
        let (opening, played) = remarks.as_array().unwrap().split_at(2);
        assert!(opening.iter().all(|remark| remark["dealt"] == true && remark["gave_away"].is_null()));
        let own = played.iter().filter(|remark| game["bots"][usize::from(remark["mark"] == "O")] == "random");
        wins += own.filter(|remark| remark["gave_away"] == "win").count();
    }
    assert!(wins > 0 && desk.json("replay record --bot random")["wins_thrown_away"] == wins);

    desk.record("large", "builtin:random --game tictactoe --size 6 --line 4 --games 6 --seed 1");
    let review = desk.json("replay large --bot random");
    assert!(review["draws_thrown_away"].is_null() && review["missed_blocks"].as_u64() > Some(0), "{review}");
    let page = desk.keeper("report large --format html").exits(0).prints("did not block the threat").out;
    assert!(!page.contains("keeps it") && !page.contains("keeps the"));
}
