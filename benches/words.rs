//! Times the game of words: `cargo bench --bench words -- [ANSWERS GUESSES PEER]`.
//!
//! With no arguments it times the built-in lists. Otherwise ANSWERS and GUESSES are the original lists of 2,315 and
//! 12,972 words, and PEER is a build of alex1770/wordle, which solves each case in turn with the keeper.

mod support;

use std::path::absolute;

use serde_json::Value;
use support::{Bench, keeper, on_one_core};

const ROUNDS: usize = 5;

/// The keeper's options, the peer's, and the total that both must find.
const CASES: [(&str, &str, Option<u64>); 8] = [
    ("--first salet", "-w salet", Some(7920)),
    ("--first crate", "-w crate", Some(7926)),
    ("--first raise", "-w raise", Some(8014)),
    ("--first adieu", "-w adieu", Some(8370)),
    ("--hard --first salet", "-H -w salet", Some(8122)),
    ("--hard --first crane", "-H -w crane", Some(8155)),
    ("--hard --first slate", "-H -w slate", None),
    ("--breadth 8", "-n10", Some(7920)),
];

fn main() {
    let bench = Bench::new();
    let quoted = |path: &String| shell_words::quote(&absolute(path).unwrap().to_string_lossy()).into_owned();
    match &Vec::from_iter(support::arguments().iter().map(quoted))[..] {
        [] => built_in_lists(&bench),
        [answers, guesses, peer] => {
            let lists = format!("--game words --answers {answers} --guesses {guesses}");
            for case in CASES {
                race(&bench, &lists, &format!("{peer} -h {answers} -a {guesses}"), case);
            }
        }
        _ => panic!("give no arguments, or ANSWERS GUESSES PEER"),
    }
}

fn built_in_lists(bench: &Bench) {
    // `builtin:random` meets no position twice, so skill has the most to work out. Chosen secrets have no skill.
    bench.measure(&keeper("run builtin:random --game words --seed 1 --out random.jsonl"));
    bench.measure(r#"grep -o '"secret":"[a-z]*' random.jsonl | cut -d '"' -f 4 > secrets"#);
    for arguments in [
        "run builtin:entropy --all",
        "run builtin:optimal --all",
        "run builtin:random --seed 1",
        "run builtin:random --seed 1 --secrets secrets",
    ] {
        let command = on_one_core(&keeper(&format!("{arguments} --game words")));
        println!("{arguments}: {:.3?} s", [(); ROUNDS].map(|()| bench.measure(&command).seconds));
    }
    for bot in ["optimal", "entropy", "random", "first"] {
        println!(
            "{bot}: variance cut {:.1} at 1,000 games",
            bench.variance_cut(&format!("builtin:{bot} --game words"), 1000)
        );
    }
}

/// Times both solvers on one core, checks their totals, and plays the keeper's strategy against every secret.
fn race(bench: &Bench, lists: &str, peer: &str, (options, peers_options, total): (&str, &str, Option<u64>)) {
    // The keeper exits with 1 if there is no strategy.
    let own = on_one_core(&keeper(&format!("solve {lists} {options} --json --out best.json || test $? = 1")));
    let (mut own_times, mut peers_times) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let solved = bench.measure(&own);
        assert_eq!(solved.json()["total"], Value::from(total), "{options}");
        own_times.push(solved.seconds);

        let solved = bench.measure(&on_one_core(&format!("{peer} {peers_options}")));
        let result = format!("score = {}\n", total.unwrap_or(1_000_000_000));
        assert!(solved.stdout.contains(&result), "{peers_options}: {}", solved.stdout);
        peers_times.push(solved.seconds);
    }
    if let Some(total) = total {
        let mode = if options.contains("--hard") { "--hard" } else { "" };
        let played =
            bench.measure(&keeper(&format!("run best.json {lists} {mode} --all --max-losses 0 --json")));
        assert_eq!(played.json()["bots"][0]["total"], total, "{options}");
    }
    println!("{options}: {own_times:.2?} s, the peer {peers_times:.2?} s");
}
