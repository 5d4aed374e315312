//! Detects a program that does not draw its secrets at random from all the codes.

use std::collections::HashSet;

use crate::game::mastermind::{Code, Rules};
use crate::util::text::{count, join};

/// Each warning is given only if a fair program would trigger it with less than this probability.
const FALSE_ALARM_RATE: f64 = 1e-4;

/// Whether all the secrets are the same, and there are too many of them for that to be chance.
pub fn are_all_the_same(rules: &Rules, secrets: &[Code]) -> bool {
    let chance = (rules.code_count() as f64).powi(1 - secrets.len() as i32);
    chance < FALSE_ALARM_RATE && secrets.iter().all(|secret| *secret == secrets[0])
}

/// Describes each way in which the known secrets do not look random. Each warning is followed by a line with its fix.
pub fn warnings(rules: &Rules, secrets: &[Code]) -> Vec<String> {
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
    // A program that seeds from the clock keeps one secret for a whole second, so a run of equal secrets is one draw.
    let draws = secrets.chunk_by(Code::eq).count() as i32;
    let secrets: HashSet<&Code> = secrets.iter().collect();
    let games = secrets.len() as i32;
    let colors = rules.colors().len() as f64;
    let mut lines = Vec::new();

    // An upper bound on the chance that this many draws repeat an earlier secret.
    let chance_of_so_few =
        (f64::from(draws) * f64::from(games) / rules.code_count() as f64).powi(draws - games);
    if chance_of_so_few < FALSE_ALARM_RATE {
        lines.push(format!("only {games} different secrets came up in {draws} draws"));
        lines
            .push("fix: draw each peg on its own, from a generator that is seeded anew at each start".into());
    }
    let is_missing = |color: &char| secrets.iter().all(|secret| !secret.as_str().contains(*color));
    let missing: Vec<char> = rules.colors().chars().filter(is_missing).collect();
    if !missing.is_empty()
        && colors * (1.0 - 1.0 / colors).powi(games * rules.pegs() as i32) < FALSE_ALARM_RATE
    {
        lines.push(format!("{} never came up in {games} secrets", join(missing, ", ")));
        lines.push("fix: check the range of the random numbers, which may be one short".into());
    }
    let has_repeat = |secret: &&Code| HashSet::<&u8>::from_iter(secret.as_bytes()).len() < rules.pegs();
    let chance_of_no_repeat: f64 = (0..rules.pegs()).map(|peg| 1.0 - peg as f64 / colors).product();
    if rules.repeats()
        && !secrets.iter().any(has_repeat)
        && chance_of_no_repeat.powi(games) < FALSE_ALARM_RATE
    {
        lines.push(format!("no color was repeated in {games} secrets"));
        lines.push("fix: draw each peg on its own, or check with --no-repeats".into());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handful_of_secrets_is_odd_unless_they_come_from_the_clock() {
        let handful: Vec<Code> =
            "roygbiv".chars().map(|color| color.to_string().repeat(4).parse().unwrap()).collect();
        assert_eq!(
            warnings(&Rules::default(), &handful.repeat(4))[0],
            "only 7 different secrets came up in 28 draws"
        );
        let by_the_clock: Vec<Code> = handful.iter().flat_map(|&secret| [secret; 4]).collect();
        assert!(warnings(&Rules::default(), &by_the_clock).is_empty());
    }
}
