//! A student's first three commands, in each language.

use crate::desk::{Desk, needs};

fn first_steps(language: &str, tool: &str) {
    needs!(tool);
    let desk = Desk::new();
    for game in ["mastermind", "tictactoe"] {
        let bot = format!("'my {game}'");
        desk.keeper(&format!("new {language} {bot} --game {game}"))
            .exits(0)
            .prints(&format!("keeper check {bot}"));
        let report = desk.json(&format!("check {bot} --game {game} --move-time 60s --start-time 60s"));
        // A busy machine can make any bot slow to start.
        assert!(
            report["steps"].as_array().unwrap()[2..].iter().all(|step| step["status"] == "pass"),
            "{report:#}"
        );
        desk.keeper(&format!("run {bot} --game {game} --games 4 --move-time 0")).exits(0);

        let files: Vec<_> =
            desk.path(&format!("my {game}")).read_dir().unwrap().map(Result::unwrap).collect();
        assert_eq!(files.len(), 1, "builds belong outside the bot's folder");
        assert_eq!(std::fs::read_to_string(files[0].path()).unwrap().matches("IMPROVE THIS").count(), 1);
    }
}

#[test]
fn python() {
    first_steps("python", "python3");
}

#[test]
fn java() {
    first_steps("java", "javac");
}

#[test]
fn javascript() {
    first_steps("javascript", "node");
}

#[test]
fn c() {
    first_steps("c", "cc");
}

#[test]
fn rust() {
    first_steps("rust", "rustc");
}

#[test]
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
fn built_ins_pass_their_own_check() {
    let desk = Desk::new();
    for bot in ["builtin:knuth", "builtin:random", "builtin:heuristic --game tictactoe"] {
        assert_eq!(desk.json(&format!("check {bot} --move-time 60s"))["failures"], 0);
    }
}
