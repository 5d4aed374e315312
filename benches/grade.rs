//! A large class, graded and then graded again after one resubmission: `cargo bench --bench grade`.

mod support;

use std::fs;

use support::{Bench, keeper};

const STUDENTS: usize = 300;
const CONTEST: &str = r#"marks = { "builtin:first" = 30, "builtin:random" = 45, "4.75" = 60 }"#;

fn main() {
    assert!(support::arguments().is_empty(), "this benchmark takes no arguments");
    let bench = Bench::new();
    // Bots that cost little make the first run short, and so the ratio hard to reach.
    let hand_in = |number: usize, strategy: &str| {
        let source = format!("exec {}", keeper(&format!("bot {strategy}")));
        fs::write(bench.path(format!("download/student{number}_{number}_1_bot.sh")), source).unwrap();
    };
    fs::create_dir(bench.path("download")).unwrap();
    fs::write(bench.path("contest.toml"), CONTEST).unwrap();
    let strategies = ["first", "random", "knuth", "expected", "entropy", "parts"].iter().cycle();
    (0..STUDENTS).zip(strategies).for_each(|(number, strategy)| hand_in(number, strategy));

    let grade = || {
        let measured = bench.measure(&keeper("grade download --out results --contest contest.toml"));
        assert!(measured.stdout.contains("Graded 300 students, out of 60 points; 0 had faults"));
        measured
    };
    let first = grade();
    println!("{STUDENTS} students x 500 games: {:.1} s, {:.0} MB", first.seconds, first.megabytes);
    for (number, strategy) in [(0, "random"), (1, "knuth"), (2, "first")] {
        hand_in(number, strategy);
        let seconds = grade().seconds;
        println!("after one resubmission: {seconds:.1} s, {:.3} of that", seconds / first.seconds);
    }
}
