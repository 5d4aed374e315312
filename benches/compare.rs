//! Measures how often `keeper compare` is right, and how many games it needs: `cargo bench --bench compare`.
//!
//! Each case is run under the seeds 1 to 200. The truth is each bot's exact mean over all secrets.

mod support;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use support::{Bench, KEEPER, keeper, median, myself};

const SEEDS: u32 = 200;
const MARGIN: f64 = 0.02;
/// The score of a game that a bot forfeits.
const FAULT: f64 = 11.0;
/// How far the bot with a rare fault is behind. Just over the margin, both `worse` and `same` are wrong and tempting.
const FLAKY_GAP: f64 = 0.025;

fn main() {
    if let [role, chance] = &support::arguments()[..] {
        assert_eq!(role, "flaky");
        return play_flakily(chance.parse().unwrap());
    }
    let bench = Bench::new();
    pair(&bench, "entropy against knuth; better is right", "builtin:entropy builtin:knuth");
    // The two openings differ only in their colours, so the bots are equally good, but play other games.
    pair(&bench, "equal random bots; same is right", "builtin:random:rroo builtin:random:vvii");

    // From a file, the strategy need not be solved again each time that the bot starts.
    bench.measure(&keeper("solve --out optimal.json"));
    let [entropy, optimal] = ["builtin:entropy", "optimal.json"].map(|bot| exact_mean(&bench, bot));
    let chance = (entropy + FLAKY_GAP - optimal) / (FAULT - optimal);
    let flaky = shell_words::quote(&myself(&format!("flaky {chance}"))).into_owned();
    let title =
        format!("entropy against optimal with a fault in {:.2}% of games; better is right", 100.0 * chance);
    pair(&bench, &title, &format!("builtin:entropy {flaky} --window 64"));
    sweep(&bench);
}

fn exact_mean(bench: &Bench, bot: &str) -> f64 {
    bench.measure(&keeper(&format!("run {bot} --all --json"))).json()["bots"][0]["mean"].as_f64().unwrap()
}

/// Returns the JSON of a comparison under each seed.
fn compare(bench: &Bench, bots: &str) -> Vec<Value> {
    let run =
        |seed| bench.measure(&keeper(&format!("compare {bots} --seed {seed} --json || [ $? = 1 ]"))).json();
    (1..=SEEDS).map(run).collect()
}

fn games_of(run: &Value) -> impl Iterator<Item = f64> {
    run["bots"].as_array().unwrap().iter().map(|bot| bot["games"].as_f64().unwrap())
}

fn longest(run: &Value) -> f64 {
    games_of(run).fold(0.0, f64::max)
}

fn pair(bench: &Bench, title: &str, bots: &str) {
    let runs = compare(bench, bots);
    let mut verdicts = BTreeMap::new();
    runs.iter().for_each(|run| *verdicts.entry(run["verdict"].as_str().unwrap()).or_insert(0) += 1);
    let most = runs.iter().map(longest).fold(0.0, f64::max);
    println!(
        "{title}: {verdicts:?}; median {} games each, at most {most}",
        median(runs.iter().map(longest).collect())
    );
}

/// Races four ways to score a guess, each with four openings.
fn sweep(bench: &Bench) {
    let with_openings =
        |measure| ["rrro", "rroo", "rroy", "royg"].map(|opening| format!("{measure}:{opening}"));
    let names = ["knuth", "expected", "entropy", "parts"].map(with_openings).concat();
    let truth: BTreeMap<&str, f64> =
        names.iter().map(|name| (&**name, exact_mean(bench, &format!("builtin:{name}")))).collect();
    let best = truth.values().copied().fold(f64::INFINITY, f64::min);
    let runs = compare(bench, &format!("builtin:{}", names.join(" builtin:")));
    let is_right = |run: &&Value| truth[run["bots"][0]["name"].as_str().unwrap()] <= best + MARGIN;
    let played: f64 = runs.iter().flat_map(games_of).sum();
    let to_the_same_end = names.len() as f64 * runs.iter().map(longest).sum::<f64>();
    println!("16 settings, whose exact means are {truth:.3?}");
    println!(
        "the winner is within the margin of the best in {} of {SEEDS} runs, in {:.3} of the games; median {} in all",
        runs.iter().filter(is_right).count(),
        played / to_the_same_end,
        median(runs.iter().map(|run| games_of(run).sum()).collect())
    );
}

/// Plays the optimal strategy, but opens with an illegal guess with this `chance`.
fn play_flakily(chance: f64) {
    let mut optimal = Command::new(KEEPER);
    let mut optimal =
        optimal.args(["bot", "optimal.json"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut questions = optimal.stdin.take().unwrap();
    let mut answers = BufReader::new(optimal.stdout.take().unwrap()).lines();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let message: Value = serde_json::from_str(&line).unwrap();
        if message["turn"] == 1 && message["seed"].as_f64().unwrap() < chance * 2f64.powi(31) {
            println!("{}", json!({"id": message["id"], "turn": 1, "guess": "?"}));
        } else if message["type"] != "end" {
            questions.write_all(format!("{line}\n").as_bytes()).unwrap();
            println!("{}", answers.next().unwrap().unwrap());
        }
    }
    drop(questions);
    optimal.wait().unwrap();
}
