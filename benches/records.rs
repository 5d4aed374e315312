//! Times a class-sized tournament, and the commands that read large records: `cargo bench --bench records`.

mod support;

use std::fs;

use support::{Bench, keeper};

/// Submissions that cannot play: the name of each file, and its text.
const BROKEN: [(&str, &str); 5] = [
    ("typo.c", "int main(void) { return oops; }"),
    ("exits.sh", "exit 1"),
    ("hangs.sh", "echo '{\"ready\":true}'; sleep 600"),
    ("crashes.sh", "echo '{\"ready\":true}'; read -r hello; read -r turn; exit 1"),
    ("essay.txt", "My bot"),
];

fn main() {
    assert!(support::arguments().is_empty(), "this benchmark takes no arguments");
    let bench = Bench::new();
    tournament(&bench);
    println!("{:<24}{:>16}{:>18}  ratio  peak", "", "100,000 games", "1,000,000 games");
    let [small, large] = [100_000, 1_000_000].map(|games| readers(&bench, games));
    for ((command, small, _), (_, large, megabytes)) in small.iter().zip(&large) {
        println!("{command:<24}{small:>14.2} s{large:>16.2} s  {:>5.1}  {megabytes:.0} MB", large / small);
    }
}

fn tournament(bench: &Bench) {
    fs::create_dir(bench.path("class")).unwrap();
    for (name, source) in BROKEN {
        fs::write(bench.path("class").join(name), source).unwrap();
    }
    let strategies = ["first", "random", "knuth", "expected", "entropy", "parts", "optimal"].iter().cycle();
    for (number, strategy) in (BROKEN.len()..60).zip(strategies) {
        let source = format!("exec {}", keeper(&format!("bot {strategy}")));
        fs::write(bench.path(format!("class/{strategy}-{number}.sh")), source).unwrap();
    }
    let options = "--games 1000 --seed 42 --jobs auto --move-time 1s --allow-faults --json --out class.jsonl";
    let measured = bench.measure(&keeper(&format!("run class/* {options}")));
    let results = measured.json();
    let (sound, broken) = results["bots"].as_array().unwrap().split_at(60 - BROKEN.len());
    assert!(sound.iter().all(|bot| bot["faults"] == 0 && bot["wins"] == 1000));
    assert!(broken.iter().all(|bot| bot["faults"] == 1000 && bot["rank"] == sound.len() + 1));
    let seconds = measured.seconds;
    let megabytes = measured.megabytes;
    println!(
        "60 bots x 1,000 games, {} of them broken and ranked last: {seconds:.1} s, {megabytes:.0} MB",
        broken.len()
    );
}

/// Runs each command that reads records on a record of so many games. Returns each command's name, its time in seconds,
/// and its peak memory in megabytes.
fn readers(bench: &Bench, games: u32) -> Vec<(&'static str, f64, f64)> {
    let run = |bots: &str, options: &str| {
        bench.measure(&keeper(&format!("run {bots} --seed 42 --games {} {options}", games / 2)));
    };
    run("a=builtin:first b=builtin:knuth", "--out old");
    run("a=builtin:parts b=builtin:entropy", "--shard 1/2 --out 1");
    run("a=builtin:parts b=builtin:entropy", "--shard 2/2 --out 2");
    let commands = [
        ("merge", "merge 1 2 --out new"),
        ("verify", "verify old"),
        ("diff", "diff old new --no-worse"),
        ("report --format table", "report old"),
        ("report --format junit", "report old --format junit --out junit.xml"),
        ("report --format html", "report old --format html --out page.html"),
    ];
    let measured = commands.map(|(name, command)| {
        let measured = bench.measure(&keeper(command));
        (name, measured.seconds, measured.megabytes)
    });
    assert!(bench.path("page.html").metadata().unwrap().len() < 5_000_000);
    measured.into()
}
