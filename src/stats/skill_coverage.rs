//! Checks the intervals of skill with seeded simulations. Each bot's game against every secret is played in advance, so
//! its true mean is known.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{By, Standings, Tally};
use crate::game::luck::Luck;
use crate::game::{Game, Parts, Score, mastermind};
use crate::games::Playable;
use crate::record::{GameRecord, Header, Selection};
use crate::seed::Seed;

const TRIALS: u64 = 400;
const SIZES: [u32; 3] = [20, 100, 500];

/// A bot's game against each secret.
struct Bot {
    name: String,
    rules: mastermind::Rules,
    games: Vec<(GameRecord, Luck)>,
}

impl Bot {
    /// Makes a bot that plays like the built-in, except on `faults` of the secrets. On those it faults instead of
    /// guessing the last possible code. `count` is the size of the run, which decides how luck is estimated.
    fn new(rules: &mastermind::Rules, builtin: &str, faults: usize, count: u32) -> Self {
        let strategy = mastermind::Rules::BUILTINS.strategy(rules, builtin).unwrap();
        let play = |secret| {
            let mut state = rules.start(rules.nth_code(secret));
            while rules.due(&state).is_some() {
                let guess = strategy.choose(mastermind::Rules::view(&state), 0).unwrap();
                rules.play(&mut state, guess).unwrap();
            }
            (rules.score(&state, 0), mastermind::Rules::transcript(state))
        };
        let mut games: Vec<(Score, mastermind::Transcript)> =
            (0..rules.code_count() as u32).map(play).collect();
        let mut visits: HashMap<Vec<mastermind::Clue>, u32> = HashMap::new();
        for (_, game) in &games {
            (0..game.history.len())
                .for_each(|turn| *visits.entry(game.history[..turn].into()).or_default() += 1);
        }
        let ends_alone =
            games.iter_mut().filter(|(_, game)| visits[&game.history[..game.history.len() - 1]] == 1);
        for (score, game) in ends_alone.step_by(7).take(faults) {
            game.history.pop();
            *score = *rules.rules().score_range().end();
        }

        let mut meter = rules.rules().luck_meter(&rules.rules().default_deal(), count).unwrap();
        let record = |(score, game): (Score, mastermind::Transcript)| {
            let game = GameRecord {
                id: 1,
                bots: [].into(),
                transcript: game.into(),
                scores: vec![score],
                faults: Vec::new(),
            };
            let luck = meter(&game.transcript);
            (game, luck)
        };
        let name = format!("{builtin} with {faults} faults");
        Self { name, rules: rules.clone(), games: games.into_iter().map(record).collect() }
    }

    fn true_mean(&self) -> f64 {
        self.games.iter().map(|(game, _)| game.scores[0].value()).sum::<f64>() / self.games.len() as f64
    }
}

/// Good bots, bad bots, and bots that rarely fault. Faults on 5 to 120 of the 2,401 secrets are 0.2% to 5%.
static BOTS: LazyLock<Vec<Bot>> = LazyLock::new(|| {
    let sound = ["optimal", "entropy", "knuth", "first"].map(|builtin| (builtin, 0));
    let faulting = [5, 15, 24, 48, 120].map(|faults| ("entropy", faults));
    let all = sound.into_iter().chain(faulting).chain([("knuth", 15), ("first", 48)]);
    all.map(|(builtin, faults)| Bot::new(&mastermind::Rules::default(), builtin, faults, 500)).collect()
});

/// Simulates a run of `count` games, with the same random secrets for each bot.
fn run(bots: &[&Bot], count: u32, trial: u64) -> Standings {
    let names = bots.iter().map(|bot| bot.name.clone()).collect();
    let games = Selection::first(count, &bots[0].rules.rules());
    let header = Header { bots: names, ..Header::new(Seed::new("skill"), bots[0].rules.rules(), games) };
    let mut tally = Tally::new(&header, By::Skill);
    for (place, bot) in bots.iter().enumerate() {
        let mut secrets = header.seed.stream("trial", trial);
        for round in 0..count as usize {
            let (game, luck) = &bot.games[secrets.index(bot.games.len())];
            tally.count(place, 0, round, game, Some(*luck));
        }
    }
    tally.standings(None)
}

/// Returns the share of the trials for which a condition is true.
fn share(condition: impl Fn(&u64) -> bool) -> f64 {
    (0..TRIALS).filter(condition).count() as f64 / TRIALS as f64
}

/// Returns the share of simulated runs whose interval contains the bot's true mean.
fn coverage(bot: &Bot, count: u32, by: By) -> f64 {
    let truth = bot.true_mean();
    share(|&trial| {
        let [low, high] = run(&[bot], count, trial).bots[0].result(by).unwrap().interval.unwrap();
        assert!(low < high);
        (low..=high).contains(&truth)
    })
}

#[test]
#[expect(clippy::print_stdout, reason = "the manual quotes these shares")]
fn the_interval_holds_the_true_mean() {
    for bot in &*BOTS {
        let [of_skill, of_mean] = [By::Skill, By::Mean].map(|by| SIZES.map(|count| coverage(bot, count, by)));
        println!("{}: skill {of_skill:?}, mean {of_mean:?}", bot.name);
        assert!(of_skill.iter().all(|&share| share >= 0.9), "{}: {of_skill:?}", bot.name);
    }
}

#[test]
#[expect(clippy::print_stdout, reason = "the manual quotes this share")]
fn a_worse_bot_is_seldom_clear_of_a_better_one() {
    let mut most: f64 = 0.0;
    for (worse, better) in BOTS.iter().flat_map(|one| BOTS.iter().map(move |other| (one, other))) {
        if (1e-9..0.25).contains(&(worse.true_mean() - better.true_mean())) {
            for count in SIZES {
                let wrong = share(|&trial| {
                    let first = &run(&[worse, better], count, trial).bots[0];
                    first.entry == 0 && first.lead.unwrap().significant
                });
                assert!(wrong <= 0.05, "{} of {} in {count} games: {wrong}", worse.name, better.name);
                most = most.max(wrong);
            }
        }
    }
    println!("worse bot clear: at most {most}");
}

#[test]
fn at_a_thousand_games_the_interval_is_at_most_half_as_wide_as_the_means() {
    let knuth = Bot::new(&mastermind::Rules::default(), "knuth", 0, 1000);
    for trial in 0..20 {
        let bot = &run(&[&knuth], 1000, trial).bots[0];
        let [of_skill, of_mean] = [By::Skill, By::Mean].map(|by| {
            let [low, high] = bot.result(by).unwrap().interval.unwrap();
            high - low
        });
        assert!(of_skill <= of_mean / 2.0, "{of_skill} {of_mean}");
    }
}

#[test]
fn under_any_turn_limit_skill_varies_less_than_the_score_and_is_covered() {
    let variance = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    for turns in 2..=5 {
        let rules = mastermind::Rules::new(4, "roygb", true, turns).unwrap();
        // Runs of 100 and of 5,000 games estimate luck in different ways.
        for (builtin, count) in [("first", 100), ("knuth", 100), ("first", 5000), ("knuth", 5000)] {
            let bot = Bot::new(&rules, builtin, 0, count);
            let scores = bot.games.iter().map(|(game, _)| game.scores[0].value());
            let luck = bot.games.iter().map(|(_, luck)| luck.gain as f64 / f64::from(1 << 20));
            let skills = scores.clone().zip(luck).map(|(score, luck)| score + luck);
            let cut = variance(scores.collect()) / variance(skills.collect());
            assert!(cut > 1.0, "{builtin} in {turns} turns of {count} games: {cut}");
            assert!(coverage(&bot, 100, By::Skill) >= 0.9, "{builtin} in {turns} turns");
        }
    }
}
