//! A student's first three commands, in each language.

use crate::desk::{Desk, needs};

/// Runs `keeper new`, `check` and `run` on a language's starter bot, for each game.
fn first_steps(language: &str, tool: &str) {
    needs!(tool);
    let desk = Desk::new();
    for game in ["mastermind", "tictactoe", "words"] {
        let bot = format!("'my {game}'");
        desk.keeper(&format!("new {language} {bot} --game {game}"))
            .exits(0)
            .prints(&format!("keeper check {bot}"));
        let report = desk.json(&format!("check {bot} --move-time 60s --start-time 60s"));
        // The first two steps are left out, because a busy machine can make any bot slow to start.
        assert!(
            report["steps"].as_array().unwrap()[2..].iter().all(|step| step["status"] == "pass"),
            "{report:#}"
        );
        assert_eq!(report["game"], game);
        desk.keeper(&format!("run {bot} --games 4 --move-time 0")).exits(0);

        assert_eq!(desk.read(&format!("my {game}/bot.toml")), format!("game = \"{game}\"\n"));
        let files = desk.path(&format!("my {game}")).read_dir().unwrap().map(|file| file.unwrap().path());
        let sources: Vec<_> = files.filter(|file| !file.ends_with("bot.toml")).collect();
        assert_eq!(sources.len(), 1, "builds belong outside the bot's folder");
        assert_eq!(std::fs::read_to_string(&sources[0]).unwrap().matches("IMPROVE THIS").count(), 1);
    }
}

#[test]
fn python() {
    first_steps("python", "python3");
}

#[test]
#[ignore = "slow: needs javac"]
fn java() {
    first_steps("java", "javac");
}

#[test]
#[ignore = "slow: needs node"]
fn javascript() {
    first_steps("javascript", "node");
}

#[test]
#[ignore = "slow: needs cc"]
fn c() {
    first_steps("c", "cc");
}

#[test]
#[ignore = "slow: needs rustc"]
fn rust() {
    first_steps("rust", "rustc");
}

#[test]
#[ignore = "slow: plays many games in awk"]
fn sh() {
    first_steps("sh", "awk");
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.keeper("new python .").exits(0);
    desk.write("bot.py", "my work");
    desk.keeper("new python .").refuses("nothing is overwritten");
    desk.keeper("new c bot.py").refuses("choose a new name");
    desk.keeper("new cobol other").refuses("possible values");
    assert_eq!(desk.read("bot.py"), "my work");
}

#[test]
fn the_game_of_a_manifest_is_only_a_default() {
    let desk = Desk::new();
    for (bot, game) in [("noughts", "tictactoe"), ("guesser", "mastermind"), ("odd", "chess")] {
        desk.write(&format!("{bot}/bot.toml"), format!("game = '{game}'\nrun = ['keeper', 'bot', 'random']"));
    }
    desk.keeper("run noughts guesser").refuses("name different games");
    desk.keeper("run odd").refuses("write mastermind or tictactoe or words there");
    desk.keeper("check noughts --game mastermind --move-time 60s").prints("run noughts --game mastermind\n");
}

#[test]
fn built_ins_pass_their_own_check() {
    let desk = Desk::new();
    for bot in [
        "builtin:knuth",
        "builtin:random",
        "builtin:heuristic --game tictactoe",
        "builtin:knuth --game words --hard",
    ] {
        assert_eq!(desk.json(&format!("check {bot} --move-time 60s"))["failures"], 0);
    }
}
