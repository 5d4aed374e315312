//! Times the heuristic with and without its memory of positions, and the perfect player's slowest game: `cargo bench
//! --bench tictactoe`.

mod support;

use support::{Bench, keeper, on_one_core};

fn main() {
    assert!(support::arguments().is_empty(), "this benchmark takes no arguments");
    let bench = Bench::new();
    let run = |bots: &str, options: &str| {
        on_one_core(&keeper(&format!("run --game tictactoe --seed 42 {bots} {options}")))
    };
    for (case, opponent, options) in [
        ("4x4, against itself", "SAME", "--games 200000"),
        ("4x4, against random", "builtin:random", "--games 200000"),
        ("15x15, line 5, against random", "builtin:random", "--size 15 --line 5 --games 10000"),
    ] {
        let [with, without] = ["builtin:heuristic", "builtin:heuristic:no-memory"]
            .map(|bot| run(&format!("h={bot} o={}", opponent.replace("SAME", bot)), options));
        let table = bench.measure(&with).stdout;
        let memory = table.lines().find_map(|line| line.strip_prefix("Memory of h: ")).unwrap();
        let [with, without] = bench.race(5, [&with, &without]);
        println!(
            "{case}: {with:.2} s with memory, {without:.2} s without, speed-up {:.2}; {memory}",
            without / with
        );
    }
    // Each game gets a new process, so that it cannot profit from positions that an earlier game has searched.
    for rules in ["--size 4", "--size 4 --line 3", "--size 5 --line 4", "--size 5"] {
        let games = (0..=2)
            .flat_map(|opening| (1..=20).map(move |id| format!("{rules} --opening {opening} --only {id}")));
        let slowest = games
            .map(|game| bench.measure(&run("builtin:perfect builtin:random", &game)).seconds)
            .fold(0.0, f64::max);
        println!("builtin:perfect, {rules}: the slowest of 60 whole games took {slowest:.2} s");
    }
}
