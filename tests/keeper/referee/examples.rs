//! The referees in `referees/`, and the one that `keeper new referee` writes.

use crate::desk::{Desk, column, needs, resaved};
use crate::examples::TOOLS;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.import("bots");
    desk.import("referees");
    desk
}

#[test]
fn the_starter_referee_plays_with_its_bot_by_file_or_by_folder() {
    let desk = Desk::new();
    desk.keeper("new referee mygame").exits(0).prints("keeper run mygame/bot.py --referee mygame/referee.py");
    let [by_file, by_folder] = ["mygame/referee.py", "mygame"]
        .map(|referee| desk.record("r", &format!("mygame/bot.py --referee {referee} --seed 1 --games 20")));
    assert!(by_file == by_folder && !by_file.contains(r#""kind""#), "{by_file}");
    // The folder is a bot too: its referee is passed over at once, with no warning.
    let whole_folder = desk.keeper("run mygame --referee mygame --games 1 --start-time 0").exits(0);
    assert_eq!(whole_folder.err, "");
    desk.keeper("run mygame/referee.py --referee mygame --games 1")
        .exits(1)
        .says("it is a referee, and not a bot");
    desk.keeper("new referee mygame").refuses("already exists");
    desk.keeper("new referee other --game tictactoe").refuses("drop --game");
}

#[test]
fn hangman_takes_its_words_from_the_current_folder_however_they_were_saved() {
    let desk = desk();
    let run = "bots/hangman/common_letters.py --referee 'referees/hangman.py list.txt' --seed 1 --games 9";
    desk.write("list.txt", "tea\nzoo\n");
    let clean = desk.record("r", run);
    let games = desk.games("r");
    assert!(
        games.iter().all(|game| game["scores"][0] == if game["end"]["word"] == "tea" { 2 } else { 7 }),
        "{clean}"
    );
    for saved in resaved("Zoo\nTEA\n") {
        desk.write("list.txt", saved);
        assert_eq!(desk.record("r", run), clean);
    }
    desk.write("list.txt", "tea\nice cream\n");
    desk.keeper(&format!("run {run}")).refuses("line 2: 'ice cream' is not one word");
    desk.write("referees/list.txt", "other");
    desk.keeper(&format!("run {run}")).refuses("write its full path");
}

#[test]
fn the_cheating_keeper_leaves_the_most_codes() {
    let desk = desk();
    desk.record("r", "'keeper bot first' --referee referees/mastermind.py --games 1");
    let game = &desk.games("r")[0];
    // 6^4 codes have no r, which is more than any other answer to rrrr leaves.
    assert_eq!((&game["moves"][0]["guess"], &game["moves"][1]["guess"]), (&"rrrr".into(), &"oooo".into()));
    // Its answers were honest: the secret that it shows at the end takes the same guesses in the built-in game.
    desk.record("honest", &format!("builtin:first --secret {}", game["end"]["secret"].as_str().unwrap()));
    assert_eq!(column(&desk.games("honest")[0]["history"], "guess"), column(&game["moves"], "guess"));
}

#[test]
#[ignore = "slow: needs every compiler"]
fn every_mastermind_bot_plays_the_cheating_keeper() {
    if TOOLS.iter().all(|(_, tool)| crate::desk::has(tool)) {
        let run = "keeper run bots/mastermind/* 'keeper bot knuth' --referee referees/mastermind.py --games 2 --json";
        let report = desk().sh(run).exits(0).json();
        assert_eq!(column(&report["bots"], "faults"), serde_json::json!(vec![0; 8]));
    }
}

#[test]
#[ignore = "slow: needs a compiler"]
fn each_example_passes_its_check_and_so_does_its_bot() {
    needs!("cc");
    let desk = desk();
    desk.keeper("new referee mygame").exits(0);
    for (referee, bot) in [
        ("referees/hangman.py", "bots/hangman/common_letters.py"),
        ("referees/mastermind.py", "bots/mastermind/first_fit.py"),
        ("referees/connect_four.c", "bots/connect_four/win_or_block.py"),
        ("mygame/referee.py", "mygame/bot.py"),
    ] {
        let steps = &desk.json(&format!("check --referee {referee}"))["steps"];
        assert_eq!(column(steps, "status"), serde_json::json!(vec!["pass"; 9]), "{steps}");
        desk.keeper(&format!("check {bot} --referee {referee}")).exits(0);
    }
    let duel = desk.json("run bots/connect_four/win_or_block.py --referee referees/connect_four.c --seed 1");
    assert!(
        duel["bots"][0]["name"] == "win_or_block" && duel["bots"][0]["wins"].as_u64() > Some(80),
        "{duel}"
    );
}
