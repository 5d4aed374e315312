//! Compares the arena's speed with that of two processes on bare pipes: `cargo bench --bench arena`.

mod support;

use std::hint::black_box;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use support::{Bench, keeper, median, myself, on_one_core};

const ROUNDS: usize = 5;
/// With a guess that is nearly always wrong, a game has ten turns.
const GUESS: &str = "rrrr";

fn main() {
    match support::arguments().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bot"] => support::play(|_, _, _| GUESS),
        ["thinker"] => support::play(|_, _, _| think()),
        ["ask", trips] => ask(trips.parse().unwrap()),
        ["answer"] => answer(),
        _ => measure(&Bench::new()),
    }
}

/// Keeps the processor busy for a moment, and returns the guess.
fn think() -> &'static str {
    black_box((0..500_000u64).fold(1, |state: u64, step| black_box(state.wrapping_mul(31) ^ step)));
    GUESS
}

/// Makes round trips over bare pipes, each with a 150-byte message and a 34-byte answer. This is the baseline, or
/// "floor", that the arena is compared with.
fn ask(trips: u32) {
    let mut partner = Command::new(std::env::current_exe().unwrap());
    let mut partner =
        partner.args(["--bench", "answer"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = partner.stdin.take().unwrap();
    let mut output = partner.stdout.take().unwrap();
    for _ in 0..trips {
        input.write_all(&[b'\n'; 150]).unwrap();
        output.read_exact(&mut [0; 34]).unwrap();
    }
    drop(input);
    partner.wait().unwrap();
}

/// Answers each message from [`ask`].
fn answer() {
    let mut input = std::io::stdin().lock();
    let mut output = std::io::stdout().lock();
    while input.read_exact(&mut [0; 150]).is_ok() {
        output.write_all(&[b'\n'; 34]).unwrap();
    }
}

/// Returns the command line of a run in which this benchmark is the bot.
fn run(role: &str, games: u32, options: &str) -> String {
    keeper(&format!("run {} --seed 42 --json --games {games} {options}", shell_words::quote(&myself(role))))
}

fn measure(bench: &Bench) {
    turns_per_second(bench);
    gain_from_two_jobs(bench);
    peak_memory(bench);
    time_to_first_turn(bench);
}

fn turns_per_second(bench: &Bench) {
    let turns = |games| {
        let bot = &bench.measure(&run("bot", games, "--window 64")).json()["bots"][0];
        // A lost game scores one more than its turns.
        bot["total"].as_f64().unwrap() - bot["losses"].as_f64().unwrap()
    };
    let stepped_turns = turns(20_000);
    let windowed_turns = turns(200_000);
    let floor = myself("ask 200000");
    let stepped = run("bot", 20_000, "");
    let windowed = run("bot", 200_000, "--window 64");
    let pinned = [&floor, &stepped, &windowed].map(|command| on_one_core(command));
    let [pinned_floor, pinned_step, pinned_window, free_floor, free_step] =
        bench.race(ROUNDS, [&pinned[0], &pinned[1], &pinned[2], &myself("ask 50000"), &stepped]);
    let compare = |case: &str, rate: f64, floor: f64| {
        println!("{case}: {rate:.0} turns/s, floor {floor:.0}/s, ratio {:.2}", rate / floor);
    };
    compare("lock-step, one core", stepped_turns / pinned_step, 200_000.0 / pinned_floor);
    compare("--window 64, one core", windowed_turns / pinned_window, 200_000.0 / pinned_floor);
    compare("lock-step, unpinned", stepped_turns / free_step, 50_000.0 / free_floor);
}

fn gain_from_two_jobs(bench: &Bench) {
    let [one, two] = bench.race(ROUNDS, [&run("thinker", 200, "--jobs 1"), &run("thinker", 200, "--jobs 2")]);
    println!("a bot that thinks: --jobs 1 {one:.2} s, --jobs 2 {two:.2} s, ratio {:.2}", one / two);
}

fn peak_memory(bench: &Bench) {
    let [small, large] =
        [50_000, 500_000].map(|games| bench.measure(&run("bot", games, "--window 64 --out r")).megabytes);
    println!(
        "peak memory with --out: 50,000 games {small:.1} MB, 500,000 {large:.1} MB, ratio {:.2}",
        large / small
    );
}

fn time_to_first_turn(bench: &Bench) {
    let [short, long] =
        [100, 100_000_000].map(|games| median((0..41).map(|_| first_turn(bench, games)).collect()));
    println!(
        "to the first turn: 100 games {short:.1} ms, 100,000,000 {long:.1} ms, ratio {:.2}",
        long / short
    );
}

/// Returns the milliseconds from the keeper's start until it sends the first turn.
fn first_turn(bench: &Bench, games: u32) -> f64 {
    let started = Instant::now();
    let mut command = bench.command(&format!("exec {}", run("bot", games, "--trace")));
    let mut keeper = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut trace = BufReader::new(keeper.stderr.take().unwrap()).lines();
    assert!(trace.any(|line| line.unwrap().contains(r#""type":"turn""#)));
    let waited = started.elapsed();
    keeper.kill().unwrap();
    keeper.wait().unwrap();
    waited.as_secs_f64() * 1e3
}
