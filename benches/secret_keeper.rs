//! Measures how reliably `keeper check --secret-keeper` tells correct programs from buggy ones: `cargo bench --bench
//! secret_keeper [-- CHECKS]`. Every program draws its secrets at random, and every check plays the default number of
//! games.

mod support;

use std::fs;
use std::io::{BufRead, Write};

use keeper::game::mastermind::{Code, Rules};
use keeper::seed::Seed;
use support::{Bench, keeper, myself};

/// The bugs to detect. Each has a name, the step of the check that must fail, and words that the step must report.
const BUGS: [(&str, &str, &str); 6] = [
    ("twice", "feedback", "a peg is counted twice"),
    ("once", "feedback", "a color is counted only once"),
    ("again", "feedback", "counted again as misplaced"),
    ("swapped", "feedback", "the two numbers are swapped"),
    ("more", "turns", "went on after"),
    ("fewer", "turns", "answered only 9"),
];

fn main() {
    let checks = match &support::arguments()[..] {
        [role, bug] if role == "keeper" => return keep_secret(bug),
        [checks] => checks.parse().expect("the argument is the number of checks"),
        _ => 200,
    };
    let bench = Bench::new();
    fs::write(bench.path("Mastermind.java"), include_str!("../bots/keepers/Mastermind.java")).unwrap();
    fs::write(bench.path("keeper.py"), include_str!("../tests/bots/secret_keeper.py")).unwrap();
    fs::write(bench.path("keeper.c"), include_str!("../tests/bots/secret_keeper.c")).unwrap();
    let check = |program: &str| {
        let line = keeper(&format!("check --json --secret-keeper {}", shell_words::quote(program)));
        serde_json::from_slice::<serde_json::Value>(&bench.command(&line).output().unwrap().stdout).unwrap()
    };

    for (bug, step, words) in BUGS {
        let is_caught = |result: &serde_json::Value| {
            let mut steps = result["steps"].as_array().unwrap().iter();
            steps.any(|it| {
                it["name"] == step && it["status"] == "fail" && it["details"].to_string().contains(words)
            })
        };
        let caught = (0..checks).map(|_| check(&myself(&format!("keeper {bug}")))).filter(is_caught).count();
        println!("{bug:<16} caught and named in {caught} of {checks}");
    }
    for (name, program) in [
        ("keeper play", &*keeper("play")),
        ("C", "keeper.c"),
        ("Python", "keeper.py"),
        ("Java", "Mastermind.java"),
    ] {
        let results: Vec<_> = (0..checks).map(|_| check(program)).collect();
        let [failed, warned] =
            ["failures", "warnings"].map(|key| results.iter().filter(|result| result[key] != 0).count());
        println!("{name:<16} failed in {failed} and warned in {warned} of {checks}");
    }
}

/// Returns the exact and misplaced matches as a program with this bug would count them.
fn answer(bug: &str, secret: &Code, guess: &Code) -> (usize, usize) {
    let right = secret.feedback(guess);
    let (exact, misplaced) = (right.exact.into(), right.misplaced.into());
    let others = || secret.as_bytes().iter().zip(guess.as_bytes()).filter(|(hidden, tried)| hidden != tried);
    match bug {
        "twice" => (exact, others().filter(|(_, tried)| secret.as_bytes().contains(tried)).count()),
        "once" => {
            let is_shared = |color: &&u8| {
                others().any(|(hidden, _)| hidden == *color) && others().any(|(_, tried)| tried == *color)
            };
            (exact, b"roygbiv".iter().filter(is_shared).count())
        }
        "again" => (exact, exact + misplaced),
        "swapped" => (misplaced, exact),
        _ => (exact, misplaced),
    }
}

/// Plays one game as a secret-keeper that has this bug. It is written in Rust because Python starts far more slowly.
fn keep_secret(bug: &str) {
    let secret = Rules::default().secret(&Seed::random(), 1);
    let mut guesses = std::io::stdin().lock().lines().map_while(Result::ok);
    let mut out = std::io::stdout();
    let _ = writeln!(
        out,
        "Welcome to Mastermind!\nI have chosen a secret sequence of 4 colors. Try to guess it."
    );
    for turn in 1..=10 + u32::from(bug == "more") - u32::from(bug == "fewer") {
        let _ = write!(out, "\nTurn #{turn}:\nEnter four colors: ");
        let Some(Ok(guess)) = guesses.next().map(|line| line.parse()) else { return };
        let (exact, misplaced) = answer(bug, &secret, &guess);
        let _ = writeln!(out, "  Exact matches: {exact}\n  Misplaced matches: {misplaced}");
        if guess == secret {
            let _ = writeln!(out, "  You win!");
            return;
        }
    }
}
