//! Measures what skill and `--ask-once` gain, and how long skill takes to compute: `cargo bench --bench skill`.

mod support;

use serde_json::Value;
use support::{Bench, keeper, on_one_core};

const SEEDS: u32 = 5;

fn main() {
    assert!(support::arguments().is_empty(), "this benchmark takes no arguments");
    let bench = Bench::new();
    for bot in ["optimal", "entropy", "knuth", "random", "first"] {
        let [few, many] = [1000, 10_000].map(|games| variance_cut(&bench, bot, games));
        bench.measure(&keeper(&format!("run builtin:{bot} --seed 1 --out {bot}")));
        let [seconds] = bench.race(5, [&on_one_core(&keeper(&format!("report {bot} --format json")))]);
        println!(
            "{bot}: variance cut {few:.0} at 1,000 games, {many:.0} at 10,000; a report of 100 games {seconds:.3} s"
        );
    }
    ask_once(&bench);
}

/// Returns how many times more games the plain mean would need to be as precise as skill.
fn variance_cut(bench: &Bench, bot: &str, games: u32) -> f64 {
    let squared_width = |ends: &Value| (ends[1].as_f64().unwrap() - ends[0].as_f64().unwrap()).powi(2);
    let [mut of_mean, mut of_skill] = [0.0; 2];
    for seed in 1..=SEEDS {
        let run =
            bench.measure(&keeper(&format!("run builtin:{bot} --games {games} --seed {seed} --json"))).json();
        of_mean += squared_width(&run["bots"][0]["interval"]);
        of_skill += squared_width(&run["bots"][0]["skill"]["interval"]);
    }
    of_mean / of_skill
}

fn ask_once(bench: &Bench) {
    std::fs::write(bench.path("knuth.py"), include_str!("knuth.py")).unwrap();
    let run = |options: &str| {
        bench.measure(&keeper(&format!("run knuth.py --seed 1 --move-time 0 --json {options}")))
    };
    let per_game = run("--games 3").seconds / 3.0;
    let once = run("--all --ask-once");
    assert_eq!(once.json()["bots"][0]["total"], 11613);
    println!(
        "Knuth in Python: {per_game:.1} s a game; all 2,401 under --ask-once in {:.0} s, {:.0} times sooner",
        once.seconds,
        per_game * 2401.0 / once.seconds
    );
}
