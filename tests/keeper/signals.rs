//! No process outlives a run, however it ends, and no finished game is lost.
#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::desk::{Desk, Ran, needs, wait_until};

/// Counts the processes in the file `pids` that are still running. Zombies do not count.
fn survivors(desk: &Desk) -> usize {
    let is_running = |pid: &&str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    desk.read("pids").lines().filter(is_running).count()
}

/// Starts a run, and waits until its record has this many lines.
fn start(desk: &Desk, arguments: &str, lines: usize) -> Child {
    let mut command = desk.command(&format!("run {arguments} --seed 42 --move-time 0 --out r"));
    let mut keeper = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let count = || std::fs::read(desk.path("r")).map_or(0, |bytes| bytes.split(|&b| b == b'\n').count() - 1);
    wait_until("finished games reach the disk", || count() >= lines || keeper.try_wait().unwrap().is_some());
    assert!(count() >= lines, "it ended before line {lines}: {:?}", keeper.wait_with_output());
    keeper
}

#[test]
fn children_and_bots_that_ignore_signals_end_with_the_run() {
    needs!("python3");
    let desk = Desk::with_unruly();
    // The bot is started three times, and starts two children each time.
    desk.keeper("run 'python3 unruly.py pid children immortal throw' --games 5").exits(1);
    assert_eq!((desk.read("pids").lines().count(), survivors(&desk)), (9, 0));
}

#[test]
fn an_interrupt_keeps_finished_games_and_blames_nobody() {
    needs!("python3");
    for signal in [Signal::INT, Signal::TERM] {
        let desk = Desk::with_unruly();
        let keeper = start(&desk, "'python3 unruly.py pid children immortal stall'", 3);
        desk.keeper("run builtin:first --out r").refuses("another keeper is writing r");
        kill_process(Pid::from_child(&keeper), signal).unwrap();
        let output = keeper.wait_with_output().unwrap();
        assert_eq!((output.status.code(), survivors(&desk), &*desk.verdicts("r")), (Some(130), 0, "- -"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("add --resume"));
    }
}

#[test]
fn games_that_wait_for_a_slow_one_survive_an_interrupt() {
    needs!("python3");
    let desk = Desk::with_unruly();
    desk.write("bot.sh", r#"[ -z "$IS_CALM" ] || exec keeper bot first; exec python3 unruly.py "$@""#);
    let bots = "'unruly=bot.sh stall' 'next=bot.sh pid hang'";
    let keeper = start(&desk, &format!("{bots} --games 6 --jobs 2"), 3);
    // The second bot starts only when the first has no games left to hand out.
    wait_until("the second bot starts", || desk.path("pids").exists());
    kill_process(Pid::from_child(&keeper), Signal::INT).unwrap();
    assert_eq!(keeper.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(desk.games("r").iter().map(|game| &game["id"]).collect::<Vec<_>>(), [1, 2, 4, 5, 6]);

    desk.sh(&format!("IS_CALM=1 keeper run {bots} --out r --resume")).exits(0).says("after 5 of 12 games");
    let whole = "unruly=builtin:first next=builtin:first --games 6 --seed 42 --move-time 0";
    assert_eq!(desk.read("r"), desk.record("whole", whole));
}

#[test]
fn a_killed_keeper_takes_its_bots_along() {
    needs!("python3");
    let desk = Desk::with_unruly();
    let mut keeper = start(&desk, "'python3 unruly.py pid children immortal stall'", 3);
    assert_eq!(survivors(&desk), 3);
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    wait_until("the bots are gone", || survivors(&desk) == 0);
}

#[test]
#[ignore = "slow: plays 12,000 games twice"]
fn a_run_that_is_killed_again_and_again_resumes_to_the_same_bytes() {
    let desk = Desk::new();
    let run = "'keeper bot first' builtin:first --games 6000 --jobs 2";
    for lines in [1, 500, 4000, 7000] {
        let mut keeper = start(&desk, &format!("{run} --resume"), lines);
        keeper.kill().unwrap();
        keeper.wait().unwrap();
    }
    let whole = desk.record("whole", &format!("{run} --seed 42 --move-time 0"));
    assert!(desk.record("r", &format!("{run} --resume")) == whole);
}

#[test]
fn a_record_that_nobody_reads_does_not_put_off_a_signal() {
    needs!("python3", "mkfifo");
    let desk = Desk::with_unruly();
    desk.sh("mkfifo unread").exits(0);
    let arguments = "run 'python3 unruly.py pid stubborn' --games 1000000 --window 64 --out unread";
    let mut keeper = desk.command(arguments).stderr(Stdio::null()).spawn().unwrap();
    let fifo = std::fs::File::open(desk.path("unread")).unwrap();
    wait_until("the pipe is full", || rustix::io::ioctl_fionread(&fifo).unwrap() > 50_000);
    kill_process(Pid::from_child(&keeper), Signal::TERM).unwrap();
    wait_until("the keeper exits", || keeper.try_wait().unwrap().is_some());
    assert_eq!(keeper.wait().unwrap().code(), Some(130));
    wait_until("the bot is gone", || survivors(&desk) == 0);
}

/// Starts a search that would take minutes, interrupts it, and returns its output.
fn interrupt_solve(desk: &Desk, options: &str) -> Ran {
    let mut command = desk.command(&format!("solve --colors 10 --json --out best.json {options}"));
    let keeper = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("it has begun to search", || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", keeper.id())).unwrap();
        let ticks_in_user_mode: u32 = stat.split(' ').nth(13).unwrap().parse().unwrap();
        ticks_in_user_mode >= 5
    });
    kill_process(Pid::from_child(&keeper), Signal::INT).unwrap();
    Ran::ended(keeper.wait_with_output().unwrap()).exits(130)
}

#[test]
#[ignore = "slow: interrupts four long searches"]
fn an_interrupt_keeps_the_best_strategy_of_a_narrow_search_and_nothing_of_a_proof() {
    let desk = Desk::new();
    assert_eq!(interrupt_solve(&desk, "").out, "");
    assert!(!desk.path("best.json").exists());

    let solved = interrupt_solve(&desk, "--breadth 5000 --first rrrr").json();
    assert_eq!(solved["proven"], false);
    assert_eq!(desk.json("run best.json --colors 10 --all")["bots"][0]["total"], solved["total"]);

    interrupt_solve(&desk, "--breadth 5000").says("Saved as");
    let better = desk.read("best.json");
    interrupt_solve(&desk, "--breadth 5000 --first rrrr").says("its strategy is better");
    assert_eq!(desk.read("best.json"), better);
}
