//! Plays 20,000 games with bots that misbehave at random, from a fixed seed: `cargo bench --bench soak`. The benchmark
//! fails on a wrong verdict, on a leaked process, or if the keeper's file descriptors or memory grow.

mod support;

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio, exit};
use std::time::{Duration, Instant};
use std::{fs, thread};

use keeper::record::{FaultKind, Reader};
use keeper::seed::Seed;
use support::{Bench, keeper, myself};

const BOTS: [&str; 4] = ["a", "b", "c", "d"];
const GAMES: u32 = 5000;

/// What a bot does in a turn, good or bad.
#[derive(Clone, Copy)]
enum Action {
    Behave,
    Chatter,
    FillStderr,
    LeaveChild,
    GuessIllegally,
    Die,
    Hang,
    Flood,
    Drip,
    Think,
    HogProcessors,
    IdleThreads,
    DieAfterReply,
    ExceedMemory,
    ExceedProcesses,
}

/// Returns what a bot does in the first turn of a game. The bot and the benchmark's check both call this function.
fn action_of(bot: &str, id: u32) -> Action {
    match Seed::new(bot).stream("soak", id.into()).below(1000) {
        0..50 => Action::Chatter,
        50..70 => Action::FillStderr,
        70..80 => Action::LeaveChild,
        80..120 => Action::GuessIllegally,
        120..150 => Action::Die,
        150..154 => Action::Hang,
        154..157 => Action::Flood,
        157..160 => Action::Drip,
        160..163 => Action::Think,
        163..164 => Action::HogProcessors,
        164..167 => Action::IdleThreads,
        167..187 => Action::DieAfterReply,
        187..189 => Action::ExceedMemory,
        189..191 => Action::ExceedProcesses,
        _ => Action::Behave,
    }
}

/// Returns the fault that the keeper must record for an action, if any.
fn verdict(action: Action, is_won_at_once: bool) -> Option<FaultKind> {
    match action {
        Action::Behave | Action::Chatter | Action::FillStderr | Action::LeaveChild => None,
        Action::Think | Action::HogProcessors | Action::IdleThreads => None,
        Action::DieAfterReply if is_won_at_once => None,
        Action::GuessIllegally => Some(FaultKind::Illegal),
        Action::Die | Action::DieAfterReply | Action::ExceedMemory | Action::ExceedProcesses => {
            Some(FaultKind::Crash)
        }
        Action::Hang | Action::Flood | Action::Drip => Some(FaultKind::Timeout),
    }
}

/// Carries out an action, and returns the guess to send. Some actions never return.
fn act(action: Action, id: u32, out: &mut dyn Write) -> &'static str {
    let mut forever = |bytes: &[u8], pause| {
        while out.write_all(bytes).and_then(|()| out.flush()).is_ok() {
            thread::sleep(Duration::from_millis(pause));
        }
    };
    match action {
        Action::Behave => {}
        Action::Hang => forever(b"", 1000),
        Action::Flood => forever(&[b'x'; 4096], 0),
        Action::Drip => forever(b" ", 50),
        Action::Chatter => out.write_all(b"\xff debug\n{'id': 1}\n").unwrap(),
        Action::FillStderr => eprintln!("{}", "x".repeat(500_000)),
        Action::LeaveChild => drop(Command::new("setsid").args(["sleep", "600"]).spawn().unwrap()),
        Action::GuessIllegally => return "zzzz",
        Action::Die => exit(3),
        Action::Think => think(100_000_000),
        Action::HogProcessors => {
            let spin =
                || Command::new("setsid").args(["timeout", "1", "sh", "-c", "while :; do :; done"]).spawn();
            (0..16).for_each(|_| drop(spin().unwrap()));
        }
        Action::IdleThreads => start_threads(40, Duration::from_millis(20)),
        Action::DieAfterReply => {
            writeln!(out, r#"{{"id":{id},"turn":1,"guess":"rrrr"}}"#).and_then(|()| out.flush()).unwrap();
            exit(3)
        }
        Action::ExceedMemory => {
            let _kept = black_box(vec![1_u8; 100 << 20]);
            forever(b"", 1000);
        }
        Action::ExceedProcesses => {
            start_threads(400, Duration::MAX);
            forever(b"", 1000);
        }
    }
    "rrrr"
}

fn think(steps: u64) {
    (0..steps).for_each(|step| _ = black_box(step));
}

fn start_threads(count: usize, life: Duration) {
    (0..count).for_each(|_| drop(thread::spawn(move || thread::sleep(life))));
}

fn main() {
    match &support::arguments()[..] {
        [bot] => support::play(|id, turn, out| {
            act(if turn == 1 { action_of(bot, id) } else { Action::Behave }, id, out)
        }),
        _ => {
            let faulted = ["--window 1", "--window 8", "--window 64"].map(soak);
            assert!(faulted.iter().all(|games| *games == faulted[0]));
        }
    }
}

/// The keeper's open file descriptors and resident memory at one moment.
struct Usage {
    descriptors: usize,
    kibibytes: usize,
}

fn usage(pid: u32) -> Option<Usage> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let (_, from_memory_on) = status.split_once("VmRSS:")?;
    let kibibytes = from_memory_on.split_whitespace().next()?.parse().ok()?;
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.count();
    Some(Usage { descriptors, kibibytes })
}

/// Plays all games with these options and checks the outcome. Returns the bot and the id of each game with a fault.
fn soak(options: &str) -> Vec<(String, u32)> {
    let bench = Bench::new();
    let started = Instant::now();
    let bots = BOTS.map(|bot| shell_words::quote(&format!("{bot}={}", myself(bot))).into_owned()).join(" ");
    let limits = "--jobs 2 --move-time 500ms --total-memory 64M --processes 300 --give-up 0 --allow-faults";
    let mut command = bench.command(&format!(
        "exec {}",
        keeper(&format!("run {bots} --games {GAMES} --seed 42 {limits} {options} --out r"))
    ));
    let mut keeper = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut samples = Vec::new();
    while keeper.try_wait().unwrap().is_none() {
        samples.extend(usage(keeper.id()));
        thread::sleep(Duration::from_millis(20));
    }
    assert!(keeper.wait().unwrap().success());

    let mut games = 0;
    let mut faulted = Vec::new();
    for game in Reader::open(bench.path("r")).unwrap().map(Result::unwrap) {
        let found = game.fault_at(0).map(|fault| fault.kind);
        let is_won_at_once = serde_json::to_value(&game).unwrap()["secret"] == "rrrr";
        assert_eq!(found, verdict(action_of(&game.bots[0], game.id), is_won_at_once), "{game:?}");
        games += 1;
        faulted.extend(found.map(|_| (game.bots[0].clone(), game.id)));
    }
    // Every process of the run has its folder as the working directory.
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let leaked = processes
        .filter(|entry| fs::read_link(entry.path().join("cwd")).is_ok_and(|cwd| cwd == bench.path("")))
        .count();
    let (early, late) = samples.split_at(samples.len() / 2);
    let files = [early, late].map(|half| half.iter().map(|sample| sample.descriptors).max().unwrap());
    let memory = [early, late].map(|half| half.iter().map(|sample| sample.kibibytes).max().unwrap());
    let faults = faulted.len();
    println!(
        "{options}: {games} games, {faults} faults, every verdict right, {leaked} processes left, in {:.0} s; \
         peaks in each half: descriptors {files:?}, KiB {memory:?}",
        started.elapsed().as_secs_f64()
    );
    assert!(leaked == 0 && files[1] <= files[0] + 8 && memory[1] <= memory[0] * 5 / 4);
    faulted
}
