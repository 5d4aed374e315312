//! No command overwrites a record that is being written, and the next run cleans up after a killed run.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use crate::desk::{Desk, has_sandbox, needs, wait_until};

#[test]
fn a_record_that_a_run_is_writing_is_not_replaced() {
    needs!("python3");
    let desk = Desk::with_greedy();
    desk.record("other", "builtin:first --games 2");
    let mut command = desk.command("run 'greedy.py pauses' --secret rrrr --move-time 0 --out record");
    let mut keeper = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("it plays", || desk.path("pid").exists());
    let attempts = ["merge other --out record", "report other --format csv --out record"];
    let attempts = attempts.map(|attempt| desk.keeper(attempt));
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    for attempt in attempts {
        attempt.refuses("another keeper is writing record");
    }
    desk.keeper("merge other --out record").exits(0);
}

#[test]
fn a_file_of_another_kind_is_not_replaced() {
    let desk = Desk::new();
    let record = desk.record("record", "builtin:first --games 2");
    desk.write("notes.py", "x = 1");
    desk.write("data.jsonl", "{\"type\":\"game\"}\n");
    desk.write("other", &record);
    for command in ["run builtin:first", "run builtin:first --resume", "serve", "merge record"] {
        for file in ["notes.py", "data.jsonl"] {
            desk.keeper(&format!("{command} --out {file}")).refuses("not a record");
        }
    }
    std::os::unix::fs::symlink("notes.py", desk.path("link")).unwrap();
    let code = ["run", "Makefile", "bot.kt", "week3.zip"];
    code.iter().for_each(|name| desk.write(name, "x"));
    for command in ["report record --out", "solve --pegs 1 --out", "run builtin:first --usage"] {
        for file in ["notes.py", "other", "link"].iter().chain(&code) {
            desk.keeper(&format!("{command} {file}")).refuses("not replaced");
        }
    }
    assert_eq!([desk.read("notes.py"), desk.read("other")], ["x = 1", &record]);
    for old in
        ["", &record[..9], &record.replace(r#""format":1"#, r#""format":9"#), &record.replace("pegs", "?")]
    {
        desk.write("old", old);
        desk.record("old", "builtin:first --games 2");
    }
}

#[test]
fn resuming_needs_no_second_copy() {
    let desk = Desk::new();
    let run = "builtin:first --games 50 --seed 1";
    let whole = desk.record("record", run);
    desk.write("record", &whole[..whole.len() / 2]);
    let file_number = || desk.path("record").metadata().unwrap().ino();
    let before = file_number();
    assert_eq!(desk.record("record", &format!("{run} --resume")), whole);
    assert_eq!(file_number(), before);
}

#[test]
fn the_next_run_removes_a_killed_runs_scratch_folder_but_not_a_living_ones() {
    needs!("python3");
    if !has_sandbox() {
        return;
    }
    let desk = Desk::with_greedy();
    fs::create_dir(desk.path("tmp")).unwrap();
    let folders = || fs::read_dir(desk.path("tmp")).unwrap().count();
    let mut command = desk.command("run 'greedy.py spins' --sandbox --move-time 0 --trace");
    command.env("TMPDIR", desk.path("tmp")).stderr(fs::File::create(desk.path("trace")).unwrap());
    let mut keeper = command.spawn().unwrap();
    wait_until("it plays", || desk.read("trace").contains(r#""turn""#));
    let other_run = || desk.sh("TMPDIR=$PWD/tmp keeper run greedy.py --secret rrrr --sandbox").exits(0);
    other_run();
    let while_it_lives = folders();
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    assert_eq!(while_it_lives, 1);
    wait_until("the folder is gone", || other_run().status == 0 && folders() == 0);
}
