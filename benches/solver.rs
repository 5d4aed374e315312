//! Times the Mastermind strategies and the solver, and optionally other programs for comparison: `cargo bench --bench
//! solver -- [CASE[=PEER'S SHELL COMMAND]]...`. With no arguments, every case runs without a peer. To time other builds
//! of the keeper in turn with this build, list them in `KEEPERS`, separated as in `PATH`.

mod support;

use std::env;

use support::{Bench, keeper, on_one_core};

const BULLS_AND_COWS: &str = "solve --symbols 0123456789 --no-repeats";

/// A command to time.
struct Case {
    name: &'static str,
    /// The keeper's arguments.
    options: &'static str,
    /// The total number of guesses that the command must report.
    total: u64,
    /// How many times to run the command.
    rounds: usize,
}

const CASES: [Case; 7] = [
    Case {
        name: "knuth-5x8",
        options: "run builtin:knuth:rrooy --all --pegs 5 --colors 8",
        total: 183_775,
        rounds: 5,
    },
    Case { name: "solve-4x7", options: "solve", total: 11_228, rounds: 5 },
    Case { name: "bulls-and-cows", options: BULLS_AND_COWS, total: 26_274, rounds: 5 },
    Case { name: "solve-4x8", options: "solve --colors 8", total: 20_471, rounds: 5 },
    Case { name: "solve-4x9", options: "solve --colors 9", total: 34_666, rounds: 2 },
    Case { name: "solve-5x6", options: "solve --pegs 5 --colors 6", total: 36_721, rounds: 2 },
    Case {
        name: "knuth-6x9",
        options: "run builtin:knuth:rrooyg --all --pegs 6 --colors 9",
        total: 3_416_564,
        rounds: 1,
    },
];

fn main() {
    let bench = Bench::new();
    let mut arguments = support::arguments();
    if arguments.is_empty() {
        arguments = CASES.map(|case| case.name.into()).into();
    }
    for argument in &arguments {
        let (name, peer) = argument.split_once('=').unwrap_or((argument, ""));
        let case = CASES.iter().find(|case| case.name == name).expect("a known case");
        race(&bench, case);
        if !peer.is_empty() {
            let seconds = bench.measure(&on_one_core(&format!("sh -c {}", shell_words::quote(peer)))).seconds;
            println!("{name}, the peer: {seconds:.2} s");
        }
    }
}

/// Times a case on one core, on two, and with each build in `KEEPERS`. Prints the time of every run.
fn race(bench: &Bench, &Case { name, options, total, rounds }: &Case) {
    let own = keeper(&format!("{options} --json"));
    let mut runners =
        vec![("one core".to_owned(), on_one_core(&own)), ("--jobs 2".into(), format!("{own} --jobs 2"))];
    for other in env::var_os("KEEPERS").iter().flat_map(env::split_paths) {
        let other = other.display().to_string();
        let command = on_one_core(&format!("{} {options} --json", shell_words::quote(&other)));
        runners.push((other, command));
    }
    let mut times = vec![Vec::new(); runners.len()];
    for _ in 0..rounds {
        for ((_, command), times) in runners.iter().zip(&mut times) {
            let measured = bench.measure(command);
            let result = measured.json();
            assert_eq!(*result.get("total").unwrap_or(&result["bots"][0]["total"]), total, "{command}");
            times.push(measured.seconds);
        }
    }
    for ((runner, _), times) in runners.iter().zip(times) {
        println!("{name}, {runner}: {times:.2?} s");
    }
}
