//! Computes every stored total again, and plays its strategy against all secrets: `cargo bench --bench totals`. An
//! argument such as `'pegs 5'` selects the lines of the files `totals.txt` that contain it.
//!
//! A line may name lists of words that do not come with the keeper. Such a line runs only if the variable `WORD_LISTS`
//! is a folder that has those files.

mod support;

use std::path::PathBuf;

use support::{Bench, keeper};

const TOTALS: &str = concat!(
    include_str!("../src/game/mastermind/strategy/totals.txt"),
    include_str!("../src/game/words/totals.txt")
);

fn main() {
    let wanted = support::arguments();
    let bench = Bench::new();
    for line in TOTALS.lines().filter(|line| wanted.iter().all(|words| line.contains(words))) {
        if !copy_lists(&bench, line) {
            println!("{line}: skipped, since WORD_LISTS lacks its lists");
            continue;
        }
        let (results, options) = line.split_once(" keeper solve ").unwrap();
        let results: Vec<&str> = results.split(' ').collect();
        let figures = results[..2].join(" ");
        let (rules, breadth) = options.split_once(" --breadth ").unwrap_or((options, ""));
        let measured = bench.measure(&keeper(&format!("solve {options} --jobs 2 --json --out best.json")));
        let solved = measured.json();
        let played = bench.measure(&keeper(&format!("run best.json {rules} --all --json"))).json();
        let bot = &played["bots"][0];

        assert_eq!(format!("{} {}", solved["total"], solved["worst"]), figures, "{options}");
        assert_eq!(format!("{} {}", bot["total"], bot["worst"]["score"]), figures, "{options}");
        assert!(results.get(2).is_none_or(|first| solved["first"] == *first), "{options}");
        assert_eq!(solved["proven"], breadth.is_empty(), "{options}");
        println!("{line}: {:.1} s, {:.0} MB", measured.seconds, measured.megabytes);
    }
}

/// Copies the lists that a line names into the benchmark's folder. Returns false if one is missing.
fn copy_lists(bench: &Bench, line: &str) -> bool {
    let folder = PathBuf::from(std::env::var_os("WORD_LISTS").unwrap_or_default());
    let mut names = line.split(' ').filter(|word| word.ends_with(".answers") || word.ends_with(".guesses"));
    names.all(|name| std::fs::copy(folder.join(name), bench.path(name)).is_ok())
}
