//! Notices secrets that are not drawn from all the codes.

use std::collections::HashSet;

use crate::game::mastermind::{Code, Rules};
use crate::util::text::{count, join};

/// A fair program draws a warning less often than this.
const CHANCE: f64 = 1e-4;

pub fn are_all_the_same(rules: &Rules, secrets: &[Code]) -> bool {
    let chance = (rules.code_count() as f64).powi(1 - secrets.len() as i32);
    chance < CHANCE && secrets.iter().all(|secret| *secret == secrets[0])
}

/// What is odd about the secrets that became known.
pub fn oddities(rules: &Rules, secrets: &[Code]) -> Vec<String> {
    if are_all_the_same(rules, secrets) {
        return vec![
            format!(
                "its secret never changes: it was {} in all {}",
                secrets[0],
                count(secrets.len() as u64, "game")
            ),
            "fix: draw it at random, from a generator that is seeded anew at each start".into(),
        ];
    }
    // A program that seeds by the clock has one secret for all the games of a second.
    let secrets: HashSet<&Code> = secrets.iter().collect();
    let games = secrets.len() as i32;
    let colors = rules.colors().len() as f64;
    let mut lines = Vec::new();

    let is_missing = |color: &char| secrets.iter().all(|secret| !secret.as_str().contains(*color));
    let missing: Vec<char> = rules.colors().chars().filter(is_missing).collect();
    if !missing.is_empty() && colors * (1.0 - 1.0 / colors).powi(games * rules.pegs() as i32) < CHANCE {
        lines.push(format!("{} never came up in {games} secrets", join(missing, ", ")));
        lines.push("fix: check the range of the random numbers, which may be one short".into());
    }
    let has_repeat = |secret: &&Code| HashSet::<&u8>::from_iter(secret.as_bytes()).len() < rules.pegs();
    let chance_of_no_repeat: f64 = (0..rules.pegs()).map(|peg| 1.0 - peg as f64 / colors).product();
    if rules.repeats() && !secrets.iter().any(has_repeat) && chance_of_no_repeat.powi(games) < CHANCE {
        lines.push(format!("no color was repeated in {games} secrets"));
        lines.push("fix: draw each peg on its own, or check with --no-repeats".into());
    }
    lines
}
