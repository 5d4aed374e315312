//! Measures what skill and `--ask-once` gain, and how long skill takes to compute: `cargo bench --bench skill`.

mod support;

use support::{Bench, keeper, on_one_core};

fn main() {
    assert!(support::arguments().is_empty(), "this benchmark takes no arguments");
    let bench = Bench::new();
    for bot in ["optimal", "entropy", "knuth", "random", "first"] {
        let [few, many] = [1000, 10_000].map(|games| bench.variance_cut(&format!("builtin:{bot}"), games));
        bench.measure(&keeper(&format!("run builtin:{bot} --seed 1 --out {bot}")));
        let [seconds] = bench.race(5, [&on_one_core(&keeper(&format!("report {bot} --format json")))]);
        println!(
            "{bot}: variance cut {few:.0} at 1,000 games, {many:.0} at 10,000; a report of 100 games {seconds:.3} s"
        );
    }
    ask_once(&bench);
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
