//! The bots in `bots/` are teaching code, so each must be beyond reproach.

use crate::desk::{Desk, has, has_sandbox};

pub const TOOLS: [(&str, &str); 6] =
    [("py", "python3"), ("java", "javac"), ("js", "node"), ("c", "cc"), ("rs", "rustc"), ("sh", "awk")];

/// A desk with the examples on it, and those of one game that this machine can run.
fn examples(game: &str) -> (Desk, Vec<String>) {
    let desk = Desk::new();
    desk.import("bots");
    let names = desk.path("bots").join(game).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut bots: Vec<String> = names.map(|name| format!("bots/{game}/{}", name.display())).collect();
    bots.retain(|bot| {
        has(TOOLS.iter().find(|(extension, _)| bot.ends_with(&format!(".{extension}"))).unwrap().1)
    });
    (desk, bots)
}

#[test]
fn mastermind_examples_differ_and_win_under_any_rules() {
    let (desk, bots) = examples("mastermind");
    for rules in ["", "--pegs 5 --colors 4", "--symbols 0123456789 --no-repeats --pegs 3 --max-turns 12"] {
        let results =
            desk.json(&format!("run {} --seed 42 --games 12 --move-time 0 --out r {rules}", bots.join(" ")));
        assert!(
            results["bots"].as_array().unwrap().iter().all(|bot| bot["wins"] == 12),
            "{rules}: {results}"
        );
        let styles = desk
            .games("r")
            .chunks(12)
            .map(|games| games.iter().map(|game| game["history"].to_string()).collect())
            .collect::<std::collections::HashSet<String>>();
        assert!(styles.len() == bots.len() || !rules.is_empty());
    }
}

#[test]
fn every_example_builds_and_plays_in_the_sandbox_with_little_memory() {
    for game in ["mastermind", "tictactoe"].into_iter().filter(|_| has_sandbox()) {
        let (desk, bots) = examples(game);
        let limits = "--sandbox --memory 256M --move-time 0 --start-time 0";
        desk.keeper(&format!("run --game {game} {} --games 2 {limits}", bots.join(" "))).exits(0);
    }
}

#[test]
fn the_java_heuristic_is_the_built_in_one_move_for_move() {
    let (desk, bots) = examples("tictactoe");
    for java in bots.iter().filter(|bot| bot.ends_with("Heuristic.java")) {
        // On the largest board, its memory overflows too.
        for rules in ["--size 3", "--size 4", "--size 4 --line 3", "--size 5 --line 4", "--size 15 --line 12"]
        {
            desk.record(
                "r",
                &format!("--game tictactoe h=builtin:heuristic builtin:random --seed 7 --games 200 {rules}"),
            );
            desk.keeper(&format!("verify r h={java} builtin:random --move-time 0 --window 8")).exits(0);
        }
    }
}

#[test]
fn the_searching_and_blocking_examples_do_what_they_say() {
    let (desk, bots) = examples("tictactoe");
    for bot in bots.iter().filter(|bot| bot.ends_with("search.js")) {
        let results = desk.json(&format!(
            "run --game tictactoe {bot} builtin:perfect --size 3 --games 20 --seed 1 --move-time 0"
        ));
        assert_eq!(results["bots"][1]["mean"], 0.5);
    }
    for bot in bots.iter().filter(|bot| bot.ends_with("win_or_block.py")) {
        let ran =
            desk.typing(&format!("play --game tictactoe --size 3 --seed 1 --against {bot}"), "1 1\n0 0\n");
        ran.exits(0).prints("O plays row 2, column 2");
    }
}
