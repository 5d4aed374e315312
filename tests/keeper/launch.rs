//! Every kind of BOT argument.
#![cfg(unix)]

use serde_json::json;

use crate::desk::{Desk, Ran, column, needs, resaved};

const WRAPPER: &str = "#!/bin/sh\nexec keeper bot first\n";

#[test]
fn files_folders_manifests_and_commands_all_play() {
    let desk = Desk::new();
    desk.write("script.sh", WRAPPER);
    desk.write("program", WRAPPER);
    desk.write("runner/run", "#!/bin/sh\ntest -f run && exec keeper bot first\n");
    desk.write("listed/bot.toml", "run = ['keeper', 'bot', 'first']");
    desk.write("built/bot.toml", "build = ['cp', 'source', 'made.sh']\nrun = ['sh', 'made.sh']");
    desk.write("built/source", WRAPPER);
    desk.write("x=y/only.sh", WRAPPER);
    desk.sh("chmod +x program runner/run").exits(0);
    let bots = "script.sh program runner listed built/ x=y 'named=sh script.sh' builtin:first";
    let results = desk.json(&format!("run {bots} --seed 42 --games 10"));
    let names = ["script", "program", "runner", "listed", "built", "x=y", "named", "first"];
    assert_eq!(
        (column(&results["bots"], "name"), column(&results["bots"], "rank")),
        (json!(names), json!(vec![1; 8]))
    );
    assert!(!desk.path("built/made.sh").exists());
    for manifest in resaved("run = ['keeper', 'bot', 'first']\n") {
        desk.write("listed/bot.toml", manifest);
        desk.keeper("run listed --games 1").exits(0);
    }
}

#[test]
#[ignore = "slow: needs cc"]
fn broken_submissions_do_not_start_and_the_rest_play() {
    needs!("cc");
    let desk = Desk::new();
    desk.write("empty/notes.txt", "");
    desk.write("typo/bot.c", "int main(void) { return oops; }");
    desk.write("torn/bot.toml", "run = 'not a list");
    desk.write("two/a.c", "int main(void) {}");
    desk.write("two/b.c", "int main(void) {}");
    desk.write("essay.pdf", "");
    desk.write("half.json", "{\"type\":\"strategy\"");
    let ran =
        desk.keeper("run empty typo torn two essay.pdf half.json builtin:first --games 1 --out r").exits(1);
    ran.says("oops").says("bot.toml").prints("1/1");
    assert_eq!(desk.verdicts("r"), "no_start no_start no_start no_start no_start no_start -");
    assert!(!desk.read("r").contains("keeper test"), "a record holds no paths");
}

#[test]
#[ignore = "slow: needs cc"]
fn a_build_is_cached_until_a_source_changes() {
    needs!("cc");
    let desk = Desk::new();
    desk.write("bot/main.c", "#include \"name.h\"\nvoid become(char *);\nint main(void) { become(NAME); }");
    desk.write(
        "bot/help.c",
        "#include <unistd.h>\nvoid become(char *n) { execlp(\"keeper\", \"k\", \"bot\", n, NULL); }",
    );
    desk.write("bot/name.h", "#define NAME \"first\"");
    desk.keeper("run bot --seed 42").exits(0).says("Building bot").prints("6.620");
    assert_eq!(desk.keeper("run bot --seed 42").exits(0).err, "");
    desk.write("bot/name.h", "#define NAME \"parts\"");
    desk.keeper("run bot --seed 42 --max-mean 5").exits(0).says("Building bot");
}

#[test]
fn a_missing_compiler_is_named() {
    let desk = Desk::new();
    desk.write("Bot.java", "class Bot { public static void main(String[] a) {} }");
    let mut command = desk.command("run Bot.java builtin:first");
    command.env("PATH", "");
    Ran::of(command, "").exits(1).says("it needs `javac`, which is not installed").prints("100/100");
}

#[test]
fn a_bot_gets_the_keepers_environment_unchanged() {
    let desk = Desk::new();
    desk.write("bot.sh", "test \"$MINE/${PYTHONUNBUFFERED-unset}\" = 1/unset && exec keeper bot first");
    desk.sh("MINE=1 keeper run bot.sh --games 1").exits(0);
}
