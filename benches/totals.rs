//! Computes every stored total again, and plays its strategy against all secrets: `cargo bench --bench totals`. An
//! argument such as `'pegs 5'` selects the lines of `totals.txt` that contain it.

mod support;

use support::{Bench, keeper};

const TOTALS: &str = include_str!("../src/game/mastermind/strategy/totals.txt");

fn main() {
    let wanted = support::arguments();
    let bench = Bench::new();
    for line in TOTALS.lines().filter(|line| wanted.iter().all(|words| line.contains(words))) {
        let (figures, options) = line.split_once(" keeper solve ").unwrap();
        let (rules, breadth) = options.split_once(" --breadth ").unwrap_or((options, ""));
        let measured = bench.measure(&keeper(&format!("solve {options} --jobs 2 --json --out best.json")));
        let solved = measured.json();
        let played = bench.measure(&keeper(&format!("run best.json {rules} --all --json"))).json();
        let bot = &played["bots"][0];

        assert_eq!(format!("{} {}", solved["total"], solved["worst"]), figures, "{options}");
        assert_eq!(format!("{} {}", bot["total"], bot["worst"]["score"]), figures, "{options}");
        assert_eq!(solved["proven"], breadth.is_empty(), "{options}");
        println!("{line}: {:.1} s, {:.0} MB", measured.seconds, measured.megabytes);
    }
}
