//! The example bots in `bots/`. Students copy them, so each must play correctly.

use serde_json::json;

use crate::desk::{Desk, column, has, has_sandbox};

/// Each file extension of the examples, with the program that its bots need.
pub const TOOLS: [(&str, &str); 6] =
    [("py", "python3"), ("java", "javac"), ("js", "node"), ("c", "cc"), ("rs", "rustc"), ("sh", "awk")];

/// Whether this machine has the tool that an example needs. If not, the skip is reported.
fn can_run(bot: &str) -> bool {
    let tool = TOOLS.iter().find(|(extension, _)| bot.ends_with(&format!(".{extension}")));
    let (_, tool) = tool.unwrap_or_else(|| panic!("no tool is listed for {bot}"));
    has(tool)
}

/// Returns a desk with a copy of `bots/`, and the paths of the examples for `game` that this machine can run.
fn examples(game: &str) -> (Desk, Vec<String>) {
    let desk = Desk::new();
    desk.import("bots");
    let names = desk.path("bots").join(game).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut bots: Vec<String> = names.map(|name| format!("bots/{game}/{}", name.display())).collect();
    assert!(!bots.is_empty(), "bots/{game} has no examples");
    bots.retain(|bot| can_run(bot));
    (desk, bots)
}

/// Returns a desk with a copy of `bots/`, or `None` if the tool that `bot` needs is missing. The test fails if `bot`
/// does not exist.
fn desk_with(bot: &str) -> Option<Desk> {
    let desk = Desk::new();
    desk.import("bots");
    assert!(desk.path(bot).is_file(), "there is no example {bot}");
    can_run(bot).then_some(desk)
}

#[test]
#[ignore = "slow: builds the examples in every language"]
fn mastermind_examples_differ_and_win_under_any_rules_that_they_can_list() {
    let (desk, mut bots) = examples("mastermind");
    // `peg_by_peg.py` is meant for large boards, and needs more turns.
    bots.retain(|bot| !bot.ends_with("peg_by_peg.py"));
    for rules in ["", "--pegs 5 --colors 4", "--symbols 0123456789 --no-repeats --pegs 3 --max-turns 12"] {
        let results =
            desk.json(&format!("run {} --seed 42 --games 12 --move-time 0 --out r {rules}", bots.join(" ")));
        assert_eq!(column(&results["bots"], "wins"), json!(vec![12; bots.len()]), "{rules}: {results}");
        let styles = desk
            .games("r")
            .chunks(12)
            .map(|games| games.iter().map(|game| game["history"].to_string()).collect())
            .collect::<std::collections::HashSet<String>>();
        if rules.is_empty() {
            assert_eq!(styles.len(), bots.len(), "two examples play the same games");
        }
    }

    let large = "--pegs 20 --colors 25 --max-turns 100 --games 1 --start-time 0 --logs logs";
    desk.record("r", &format!("{} {large}", bots.join(" ")));
    let logs: Vec<_> = desk
        .path("logs")
        .read_dir()
        .unwrap()
        .map(|log| std::fs::read_to_string(log.unwrap().path()).unwrap())
        .collect();
    assert!(
        logs.len() == bots.len()
            && logs.iter().all(|log| log.contains("no_start") && log.contains("too large")),
        "{logs:?}"
    );
}

#[test]
#[ignore = "slow: builds the examples in every language"]
fn word_examples_play_a_hundred_games_within_the_default_limits_and_keep_to_hard_mode() {
    let (desk, bots) = examples("words");
    for rules in ["", "--hard --games 20"] {
        let results = desk.json(&format!("run --game words {} --seed 42 {rules}", bots.join(" ")));
        assert!(
            results["bots"].as_array().unwrap().iter().all(|bot| bot["mean"].as_f64() < Some(5.0)),
            "{results}"
        );
    }
}

#[test]
fn the_example_for_large_boards_wins_on_them() {
    let bot = "bots/mastermind/peg_by_peg.py";
    let Some(desk) = desk_with(bot) else { return };
    for rules in ["--pegs 20 --colors 25", "--pegs 20 --colors 4", "--pegs 1 --colors 2"] {
        desk.keeper(&format!(
            "run {bot} {rules} --max-turns 100 --games 8 --seed 1 --move-time 0 --max-losses 0"
        ))
        .exits(0);
    }
}

#[test]
#[ignore = "slow: builds the examples in every language"]
fn every_example_builds_and_plays_in_the_sandbox_with_little_memory() {
    if !has_sandbox() {
        return;
    }
    for game in ["mastermind", "tictactoe", "words"] {
        let (desk, bots) = examples(game);
        let limits = "--sandbox --memory 256M --move-time 0 --start-time 0";
        desk.keeper(&format!("run --game {game} {} --games 2 {limits}", bots.join(" "))).exits(0);
    }
}

#[test]
#[ignore = "slow: needs javac"]
fn the_java_heuristic_is_the_built_in_one_move_for_move() {
    let java = "bots/tictactoe/Heuristic.java";
    let Some(desk) = desk_with(java) else { return };
    // On the largest board, the bot's cache of positions also fills up.
    for rules in ["--size 3", "--size 4", "--size 4 --line 3", "--size 5 --line 4", "--size 15 --line 12"] {
        desk.record(
            "r",
            &format!("--game tictactoe h=builtin:heuristic builtin:random --seed 7 --games 200 {rules}"),
        );
        desk.keeper(&format!("verify r h={java} builtin:random --move-time 0 --window 8")).exits(0);
    }
}

#[test]
#[ignore = "slow: needs node"]
fn the_searching_example_holds_the_perfect_player_to_a_draw() {
    let bot = "bots/tictactoe/search.js";
    let Some(desk) = desk_with(bot) else { return };
    let results = desk.json(&format!(
        "run --game tictactoe {bot} builtin:perfect --size 3 --games 20 --seed 1 --move-time 0"
    ));
    assert_eq!(results["bots"][1]["mean"], 0.5);
}

#[test]
fn the_blocking_example_blocks() {
    let bot = "bots/tictactoe/win_or_block.py";
    let Some(desk) = desk_with(bot) else { return };
    let ran = desk.typing(&format!("play --game tictactoe --size 3 --seed 1 --against {bot}"), "1 1\n0 0\n");
    ran.exits(0).prints("O plays row 2, column 2");
}
