//! Compares a referee's game with a built-in game: `cargo bench --bench referee`. It needs a C compiler.
//!
//! The same bot plays the same Mastermind in both, and the bot and the referee answer at once.

mod support;

use support::{Bench, keeper, on_one_core};

const ROUNDS: usize = 5;
const STEPPED_GAMES: u32 = 10_000;
const WINDOWED_GAMES: u32 = 50_000;
const REFEREE: &str = "--referee referee/instant.c";

fn main() {
    support::arguments();
    let bench = Bench::new();
    for (folder, source) in
        [("bot", include_str!("instant_bot.c")), ("referee", include_str!("instant_referee.c"))]
    {
        std::fs::create_dir(bench.path(folder)).unwrap();
        std::fs::write(bench.path(folder).join("instant.c"), source).unwrap();
    }
    turns_per_second(&bench);
    peak_memory(&bench);
}

fn run(games: u32, options: &str) -> String {
    keeper(&format!("run bot/instant.c --seed 42 --json --games {games} {options}"))
}

fn turns_per_second(bench: &Bench) {
    let windowed = format!("{REFEREE} --window 64");
    let cases = [run(STEPPED_GAMES, ""), run(STEPPED_GAMES, REFEREE), run(WINDOWED_GAMES, &windowed)];
    // This first run of each case also builds the programs.
    let turns = cases.each_ref().map(|case| {
        let bot = &bench.measure(case).json()["bots"][0];
        assert_eq!(bot["faults"], 0);
        // A lost game scores one more than its turns.
        bot["total"].as_f64().unwrap() - bot["losses"].as_f64().unwrap()
    });
    for (cores, cases) in [("one core", cases.each_ref().map(|case| on_one_core(case))), ("unpinned", cases)]
    {
        let seconds = bench.race(ROUNDS, cases.each_ref().map(String::as_str));
        let [built_in, stepped, windowed] = [0, 1, 2].map(|case| turns[case] / seconds[case]);
        println!("{cores}: built-in lock-step {built_in:.0} turns/s");
        println!(
            "{cores}: referee lock-step {stepped:.0} turns/s, {:.2} of the built-in",
            stepped / built_in
        );
        println!(
            "{cores}: referee --window 64 {windowed:.0} turns/s, {:.1} times lock-step",
            windowed / stepped
        );
    }
}

fn peak_memory(bench: &Bench) {
    let options = format!("{REFEREE} --window 64 --out r");
    let [small, large] = [50_000, 500_000].map(|games| bench.measure(&run(games, &options)).megabytes);
    println!(
        "peak memory with --out: 50,000 games {small:.1} MB, 500,000 {large:.1} MB, ratio {:.2}",
        large / small
    );
}
