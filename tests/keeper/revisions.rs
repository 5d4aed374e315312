//! Bots of the form `PATH@REVISION`.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::json;

use crate::desk::{Desk, column, has_sandbox, needs};

const BOT: &str = "import helper\ndef choose():\n    return helper.GUESS + open('end.txt').read().strip()\n";
const GAME: &str = "--secret rrrr --max-turns 1";

/// Returns a desk with the repository `work`. Its committed bot wins, and the bot in its working tree loses.
fn with_repository() -> Desk {
    let desk = Desk::new();
    desk.write("work/my bot/bot.py", BOT);
    desk.write("work/my bot/bot.toml", "entry = ':choose'");
    desk.write("work/my bot/helper.py", "GUESS = 'rr'");
    desk.write("work/shared.txt", "rr");
    desk.write("work/.gitattributes", "helper.py export-ignore");
    desk.sh(
        "cd work; ln -s ../shared.txt 'my bot/end.txt'; git init -qb main; git add .; git commit -qm one",
    )
    .exits(0);
    desk.write("work/my bot/helper.py", "GUESS = 'oo'");
    desk.write("work/shared.txt", "oo");
    desk
}

fn snapshot(desk: &Desk) -> BTreeMap<PathBuf, SystemTime> {
    let entries = walkdir::WalkDir::new(desk.path("work")).into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), entry.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
fn a_revision_plays_with_its_own_helpers_and_changes_nothing() {
    needs!("git", "python3", "sh");
    let desk = with_repository();
    desk.sh("cd work; git config core.splitIndex true; git branch feature/x").exits(0);
    let before = snapshot(&desk);
    let bots =
        ["my bot@HEAD", "my bot@feature/x", "my bot/bot.py@HEAD@{0}:choose", "my bot/bot.py:choose@main"];
    let bots = bots.map(|bot| format!("'work/{bot}'")).join(" ");
    let result = desk.json(&format!("run {bots} {GAME}"));
    let names = json!(["my bot@HEAD", "my bot@feature/x", "bot@HEAD@{0}:choose", "bot@main:choose"]);
    assert_eq!(
        (column(&result["bots"], "name"), column(&result["bots"], "wins")),
        (names, json!([1, 1, 1, 1]))
    );
    if has_sandbox() {
        assert_eq!(desk.json(&format!("run work@HEAD:choose --sandbox {GAME}"))["bots"][0]["wins"], 1);
    }
    assert_eq!(snapshot(&desk), before);
    assert_eq!(desk.json(&format!("run 'work/my bot' {GAME}"))["bots"][0]["wins"], 0);
}

#[test]
fn a_new_commit_is_seen_and_a_deleted_bot_still_plays() {
    needs!("git", "python3", "sh");
    let desk = with_repository();
    let wins = |bot: &str| desk.json(&format!("run {bot} {GAME}"))["bots"][0]["wins"].clone();
    desk.sh("cd work; git mv 'my bot' old; git commit -qm two").exits(0);
    assert_eq!(wins("work/old@HEAD"), 1);
    desk.keeper(&format!("test work/old@HEAD --update {GAME}")).exits(0).prints("to old.golden.jsonl");
    desk.keeper("test work/old").exits(1).prints("game 1 of old differs");
    desk.sh("cd work; git commit -qam three; rm -r old").exits(0);
    assert_eq!([wins("work/old@HEAD"), wins("work/old@HEAD~1")], [0, 1]);
}

#[test]
fn a_submodule_is_as_it_was_at_the_revision() {
    needs!("git", "python3", "sh");
    let desk = Desk::new();
    desk.write("lib/words.py", "GUESS = 'rrrr'");
    desk.write("work/bot.py", "from lib import words\ndef choose():\n    return words.GUESS");
    let commit = "git add .; git commit -qm one";
    let add = "git -c protocol.file.allow=always submodule -q add ../lib";
    desk.sh(&format!("cd lib; git init -q; {commit}; cd ../work; git init -q; {add}; {commit}")).exits(0);
    desk.sh(&format!("cd work/lib; echo \"GUESS = 'oooo'\" > words.py; {commit}")).exits(0);
    assert_eq!(desk.json(&format!("run work@HEAD:choose {GAME}"))["bots"][0]["wins"], 1);
}

#[test]
fn what_git_does_not_have_is_bad_usage() {
    needs!("git", "sh");
    let desk = with_repository();
    desk.write("work/new.py", "");
    desk.write("outside.py", "");
    desk.keeper("run work/new.py@HEAD").refuses("is not in the revision HEAD; `git add`");
    desk.keeper("run work/new.py@nope").refuses("no revision \"nope\"");
    desk.keeper("run work/new.py@--output=x").refuses("no revision");
    desk.keeper("run outside.py@HEAD").refuses("run `git init`");
    desk.sh("cd work; git rm -q --cached 'my bot/helper.py'; git commit -qm two").exits(0);
    desk.keeper("run 'work/my bot@HEAD'").exits(1).says("a revision has only the files that were committed");
    desk.keeper("check 'work/my bot@HEAD'")
        .exits(1)
        .prints("a revision has only the files that were committed");
    desk.keeper("run gone@HEAD").refuses("no file, folder or program");
}
