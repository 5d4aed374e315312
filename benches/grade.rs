//! Times `keeper grade`: `cargo bench --bench grade`. Add `class`, `growth` or `roster` to run only that part.

mod support;

use std::fs;

use support::{Bench, Measured, keeper};

const MARKS: &str = r#"marks = { "builtin:first" = 30, "builtin:random" = 45, "4.75" = 60 }"#;
const ROSTER_LIMIT: usize = 32 << 20;

fn main() {
    let chosen = support::arguments();
    for (name, part) in [("class", class as fn()), ("growth", growth), ("roster", roster)] {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part();
        }
    }
}

fn hand_in(bench: &Bench, number: usize, strategy: &str) {
    let source = format!("exec {}", keeper(&format!("bot {strategy}")));
    fs::create_dir_all(bench.path("download")).unwrap();
    fs::write(bench.path(format!("download/student{number}_{number}_1_bot.sh")), source).unwrap();
}

fn grade(bench: &Bench, options: &str) -> Measured {
    let measured =
        bench.measure(&keeper(&format!("grade download --out results --contest contest.toml {options}")));
    assert!(measured.stdout.contains("points; 0 had faults"), "{}", measured.stdout);
    measured
}

/// Times the grading of a large class, and then three more gradings, each after one resubmission.
fn class() {
    const STUDENTS: usize = 300;
    let bench = Bench::new();
    fs::write(bench.path("contest.toml"), MARKS).unwrap();
    // Fast bots keep the first grading short, which is the hardest case for the ratio below.
    let strategies = ["first", "random", "knuth", "expected", "entropy", "parts"].iter().cycle();
    (0..STUDENTS).zip(strategies).for_each(|(number, strategy)| hand_in(&bench, number, strategy));

    let first = grade(&bench, "");
    println!("{STUDENTS} students x 500 games: {:.1} s, {:.0} MB", first.seconds, first.megabytes);
    for (number, strategy) in [(0, "random"), (1, "knuth"), (2, "first")] {
        hand_in(&bench, number, strategy);
        let seconds = grade(&bench, "").seconds;
        println!("after one resubmission: {seconds:.1} s, {:.3} of that", seconds / first.seconds);
    }
}

/// Compares the processor time for 100 and for 1,000 students. The games are tiny, so that playing them does not hide
/// any cost that grows with the class.
fn growth() {
    for stages in [1, 10] {
        let stage = |number| format!("[[stage]]\nname = 'stage {number}'\nmax-turns = {}\n", 10 + number);
        let contest = format!(
            "pegs = 2\ncolors = 3\ngames = 10\n{MARKS}\n{}",
            String::from_iter((0..stages).map(stage))
        );
        let [small, large] = [100, 1000].map(|students| {
            let bench = Bench::new();
            fs::write(bench.path("contest.toml"), contest.replace("4.75", "1")).unwrap();
            (0..students).for_each(|number| hand_in(&bench, number, "first"));
            [(); 2].map(|()| grade(&bench, "").processor_seconds)
        });
        for (case, (small, large)) in ["first grading", "nothing changed"].iter().zip(small.iter().zip(large))
        {
            println!("{stages:2} stages, {case}: {small:.2} s and {large:.2} s, {:.1} times", large / small);
        }
    }
}

/// Measures the peak memory with a roster at the size limit, once with very short rows and once with very wide rows.
fn roster() {
    for (shape, cells) in [("short rows", 0), ("wide rows", 100_000)] {
        let bench = Bench::new();
        fs::write(bench.path("contest.toml"), MARKS).unwrap();
        hand_in(&bench, 1, "first");
        let padding = ",".repeat(cells);
        let mut roster = format!("Student,ID{padding}\n");
        let rows = (1..).map(|id| format!("a,{id}{padding}\n"));
        let mut size = roster.len();
        roster.extend(rows.take_while(|row| {
            size += row.len();
            size <= ROSTER_LIMIT
        }));
        fs::write(bench.path("roster.csv"), roster).unwrap();
        let measured = grade(&bench, "--games 10 --roster roster.csv");
        println!("a roster of 32 MiB in {shape}: {:.1} s, {:.0} MB", measured.seconds, measured.megabytes);
    }
}
