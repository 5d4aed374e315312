//! `--resume` never mixes the games of two versions of a bot, and never reveals a secret seed.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::desk::Desk;

/// Cuts a record down to its first `count` lines, as if its run had been interrupted.
fn keep_lines(desk: &Desk, record: &str, count: usize) {
    desk.write(record, desk.read(record).split_inclusive('\n').take(count).collect::<String>());
}

/// Returns a desk with four bots, each of which takes its strategy from a different kind of file.
fn class() -> Desk {
    let desk = Desk::new();
    desk.write("a.sh", "echo started >> a.log; exec keeper bot first");
    desk.write("b.sh", ". ./helper.sh; exec keeper bot $strategy");
    desk.write("helper.sh", "strategy=first");
    desk.write("c/bot.sh", "exec keeper bot $(cat strategy.txt || echo first)");
    desk.write("c/bot.toml", "entry = 'bot.sh'");
    desk.write("d.sh", "exec keeper bot $(cat data/choice.txt)");
    desk.write("data/choice.txt", "first");
    desk
}

const RUN: &str = "run a.sh b.sh c d.sh builtin:first --games 4 --seed 1";

#[test]
fn only_a_changed_bots_games_are_played_again() {
    let changes = [
        ("a", "a.sh", "exec keeper bot knuth"),
        ("b", "helper.sh", "strategy=knuth"),
        ("c", "c/strategy.txt", "knuth"),
        ("d", "data/choice.txt", "knuth"),
    ];
    for (bot, file, contents) in changes {
        let desk = class();
        desk.keeper(&format!("{RUN} --out record")).exits(0);
        keep_lines(&desk, "record", 19);
        desk.write(file, contents);
        desk.keeper(&format!("{RUN} --out record --resume"))
            .exits(0)
            .says(&format!("of {bot} have changed"))
            .says("Resuming after 14 of 20");
        desk.keeper(&format!("{RUN} --out whole")).exits(0);
        assert_eq!(desk.read("record"), desk.read("whole"), "{bot}");
    }
}

#[test]
fn data_that_a_bot_finds_by_listing_or_that_came_after_a_kill_is_a_change() {
    let desk = Desk::new();
    // If `$KEEPER` holds the keeper's process id, the bot stops replying after a few games, and kills the keeper as
    // soon as the record has a game.
    let kill = r#"(until [ "$(wc -l < record)" -gt 1 ]; do sleep 0.05; done; kill -9 "$KEEPER") &"#;
    let play = "keeper bot $(cat books/*.dat || echo first)";
    desk.write(
        "bot.sh",
        format!("echo >> own.txt; [ -n \"$KEEPER\" ] || exec {play}; {kill} {play} | sed -un 1,12p"),
    );
    let run = "keeper run bot.sh --games 9 --seed 1 --move-time 0 --out record";
    let killed_then = |change: &str| {
        desk.sh(&format!(
            "rm -f own.txt; sh -c 'KEEPER=$$ exec {run}' || true; sleep 0.05; {change}; {run} --resume"
        ))
        .exits(0)
    };
    assert!(!killed_then("true").err.contains("have changed"));
    killed_then("mkdir books; echo knuth > books/a.dat").says("have changed");
}

#[test]
fn data_whose_name_the_bot_works_out_is_a_change() {
    let ways = [
        ("exec keeper bot $(cat deep/*/$((1+1)).txt)", "own/deep/er/2.txt"),
        ("n=2; exec keeper bot $(cat book_$n.txt)", "own/book_2.txt"),
        ("exec keeper bot $(cat */*)", "own/books/2.txt"),
        ("exec keeper bot $(cat ../shared/$((1+1)).txt)", "shared/2.txt"),
    ];
    for (bot, data) in ways {
        let desk = Desk::new();
        desk.write("own/bot.sh", bot);
        desk.write(data, "first");
        let run = "run own/bot.sh --games 4 --seed 1 --out record --resume";
        desk.keeper(run).exits(0);
        keep_lines(&desk, "record", 3);
        desk.keeper(run).exits(0).says("after 2 of 4");
        desk.write(data, "knuth");
        desk.keeper(run).exits(0).says("have changed");
    }
}

#[test]
#[ignore = "slow: makes 30 runs"]
fn data_that_is_hidden_above_the_bot_or_named_by_its_settings_is_a_change() {
    let ways = [
        ("cat .env", "own/.env"),
        ("cat ../shared/book.txt", "shared/book.txt"),
        (r#"cat "$(dirname "$PWD")/book.txt""#, "book.txt"),
        ("cat $(cat near.txt)", "own/opening.dat"),
        ("cat $(cat far.txt)", "shared/opening.dat"),
    ];
    for bot in ["own", "own/bot.sh"] {
        for (reading, data) in ways {
            let desk = Desk::new();
            desk.write("own/bot.sh", format!("exec keeper bot $({reading})"));
            desk.write("own/near.txt", "opening.dat");
            desk.write("own/far.txt", "../shared/opening.dat");
            desk.write(data, "first");
            let run = format!("run {bot} --games 4 --seed 1 --out record --resume");
            desk.keeper(&run).exits(0);
            keep_lines(&desk, "record", 3);
            desk.keeper(&run).exits(0).says("after 2 of 4");
            desk.write(data, "knuth");
            desk.keeper(&run).exits(0).says("have changed");
        }
    }
}

#[test]
fn a_file_that_the_bot_made_is_a_change_once_it_is_edited() {
    let desk = Desk::new();
    desk.write("bot.sh", "[ -f made.txt ] || echo first > made.txt; exec keeper bot $(cat made.txt)");
    let run = "run bot.sh --games 4 --seed 1 --out record --resume";
    desk.keeper(run).exits(0);
    desk.write("made.txt", "knuth");
    desk.keeper(run).exits(0).says("have changed");
}

#[test]
fn data_that_was_rewritten_during_the_run_is_a_change_and_what_only_grew_is_none() {
    for (redirection, is_change) in [(">", true), (">>", false)] {
        let desk = Desk::new();
        desk.write("bot.sh", format!("echo rewritten {redirection} data.txt; exec keeper bot first"));
        desk.write("data.txt", "old");
        let run = "run bot.sh --games 4 --seed 1 --out record --resume";
        desk.keeper(run).exits(0);
        assert_eq!(desk.keeper(run).exits(0).err.contains("have changed"), is_change);
    }
}

#[test]
fn new_dates_other_files_and_a_bots_own_log_are_no_change() {
    let desk = class();
    desk.keeper(&format!("{RUN} --out record")).exits(0);
    desk.write("b.sh", desk.read("b.sh"));
    desk.write("notes.txt", "buy milk");
    desk.write("a.log", "rewritten");
    desk.write("c/empty", "");
    desk.write("moved", desk.read("record"));
    for record in ["moved", "record"] {
        keep_lines(&desk, record, 19);
        let ran =
            desk.keeper(&format!("{RUN} --out {record} --resume")).exits(0).says("Resuming after 18 of 20");
        assert!(!ran.err.contains("warning"), "{}", ran.err);
    }
}

#[test]
fn another_built_in_under_the_same_name_is_a_change_also_in_a_finished_duel() {
    let desk = Desk::new();
    let run =
        |first: &str| format!("a=builtin:{first} builtin:random builtin:heuristic --game tictactoe --seed 1");
    desk.record("record", &run("random"));
    let resumed = desk.record("record", &format!("{} --resume", run("perfect")));
    assert_eq!(resumed, desk.record("whole", &run("perfect")));
}

#[test]
fn without_the_cache_only_the_games_of_built_ins_are_kept() {
    let desk = class();
    desk.keeper(&format!("{RUN} --out record")).exits(0);
    let whole = desk.read("record");
    keep_lines(&desk, "record", 19);
    std::fs::remove_dir_all(desk.path(".cache")).unwrap();
    desk.keeper(&format!("{RUN} --out record --resume")).exits(0).says("does not know").says("after 2 of 20");
    assert_eq!(desk.read("record"), whole);
}

#[test]
fn a_seed_from_a_file_stays_off_the_screen_and_in_private_files() {
    let desk = Desk::new();
    let is_private = |file: &str| desk.path(file).metadata().unwrap().permissions().mode() & 0o077 == 0;
    desk.write("seed", "TOPSECRET");
    desk.write("bot.sh", r#"echo '{"ready":true}'; read -r hello; read -r turn; exit 1"#);
    desk.write("record", "");
    desk.record("record", "bot.sh --seed-file seed --games 2");
    desk.keeper("merge record --out merged").exits(0);
    desk.keeper("report record --format html --out page.html").exits(0);
    desk.keeper("report record --bot bot --format html --out own.html").exits(0);
    assert!(["record", "merged", "page.html", "own.html"].into_iter().all(is_private));

    desk.keeper("report record --out seed").refuses("holds a seed");

    keep_lines(&desk, "record", 2);
    let refused = desk.keeper("run bot.sh --out record --resume --seed other").refuses("the seed");
    let resumed = desk.keeper("run bot.sh --out record --resume").exits(1).says("--seed-file record");
    let resumed = resumed.says("earlier games matter");
    let verified = desk.keeper("verify record bot=builtin:first").exits(1).prints("--seed-file record");
    assert!([refused, resumed, verified].iter().all(|ran| !format!("{ran:?}").contains("TOPSECRET")));
    assert_eq!(desk.json("run builtin:first --seed-file record --games 1")["seed"], "TOPSECRET");
    desk.write("damaged", desk.read("record").replace("pegs", "?"));
    desk.keeper("run builtin:first --seed-file damaged").refuses("damaged");
}
