//! The Mastermind strategies and the solver, beside other programs:
//! `cargo bench --bench solver -- [CASE[=PEER'S SHELL COMMAND]]...`. With no arguments it runs every case alone.

mod support;

use support::{Bench, keeper, on_one_core};

const BULLS_AND_COWS: &str = "solve --symbols 0123456789 --no-repeats";

/// The name, the keeper's arguments, the total that must come out, and how often to run it.
const CASES: [(&str, &str, u64, usize); 5] = [
    ("knuth-5x8", "run builtin:knuth:rrooy --all --pegs 5 --colors 8", 183_775, 15),
    ("solve-4x7", "solve", 11_228, 9),
    ("bulls-and-cows", BULLS_AND_COWS, 26_274, 5),
    ("solve-4x8", "solve --colors 8", 20_471, 5),
    ("knuth-6x9", "run builtin:knuth:rrooyg --all --pegs 6 --colors 9", 3_416_564, 1),
];

fn main() {
    let (bench, mut arguments) = (Bench::new(), support::arguments());
    if arguments.is_empty() {
        arguments = CASES.map(|(name, ..)| name.into()).into();
    }
    for argument in &arguments {
        let (name, peer) =
            argument.split_once('=').map_or((&**argument, None), |(name, peer)| (name, Some(peer)));
        let &(_, options, total, rounds) = CASES.iter().find(|case| case.0 == name).expect("a known case");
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
