//! The Mastermind strategies and the solver, beside other programs:
//! `cargo bench --bench solver -- [CASE[=PEER'S SHELL COMMAND]]...`. With no arguments it runs every case alone.

mod support;

use support::{Bench, keeper, on_one_core};

const BULLS_AND_COWS: &str = "solve --symbols 0123456789 --no-repeats";

/// One thing to time.
struct Case {
    name: &'static str,
    /// The keeper's arguments.
    options: &'static str,
    /// The total that must come out.
    total: u64,
    /// How often to run it.
    rounds: usize,
}

const CASES: [Case; 5] = [
    Case {
        name: "knuth-5x8",
        options: "run builtin:knuth:rrooy --all --pegs 5 --colors 8",
        total: 183_775,
        rounds: 15,
    },
    Case { name: "solve-4x7", options: "solve", total: 11_228, rounds: 9 },
    Case { name: "bulls-and-cows", options: BULLS_AND_COWS, total: 26_274, rounds: 5 },
    Case { name: "solve-4x8", options: "solve --colors 8", total: 20_471, rounds: 5 },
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
        let (name, peer) = match argument.split_once('=') {
            Some((name, peer)) => (name, Some(peer)),
            None => (argument.as_str(), None),
        };
        let &Case { options, total, rounds, .. } =
            CASES.iter().find(|case| case.name == name).expect("a known case");
        let own = keeper(&format!("{options} --json"));
        let time = |command: &str| {
            let measured = bench.measure(command);
            let result = measured.json();
            assert_eq!(*result.get("total").unwrap_or(&result["bots"][0]["total"]), total, "{name}");
            measured.seconds
        };
        let time_peer =
            |peer| bench.measure(&on_one_core(&format!("sh -c {}", shell_words::quote(peer)))).seconds;
        let rounds: Vec<[f64; 2]> =
            (0..rounds).map(|_| [time(&on_one_core(&own)), time(&format!("{own} --jobs 2"))]).collect();
        let [one, two] = [0, 1].map(|at| support::median(rounds.iter().map(|round| round[at]).collect()));
        let compare = |other: f64| format!("; peer {other:.2} s, ratio {:.1}", other / one);
        let comparison = peer.map(time_peer).map(compare).unwrap_or_default();
        println!("{name}: {one:.2} s on one core; --jobs 2 {two:.2} s, ratio {:.2}{comparison}", one / two);
    }
}
