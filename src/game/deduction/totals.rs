//! Reads a game's file of stored totals.
//!
//! Each line holds a total, the most guesses that its strategy needs, optionally the strategy's first guess, and the
//! command that finds it: `5626 5 keeper solve --pegs 4 --colors 6 --max-turns 5`.

use super::puzzle::StoredTotal;

/// Returns the total whose command has these `options` before `--max-turns`. A total applies if `turns` is at least its
/// strategy's worst game, and at most the `--max-turns` of its command.
pub fn look_up(file: &str, options: &str, turns: u32) -> Option<StoredTotal> {
    let command = format!(" keeper solve {options} --max-turns ");
    file.lines().find_map(|line| {
        let (results, rest) = line.split_once(&command)?;
        let mut results = results.split(' ');
        let total = results.next()?.parse().ok()?;
        let worst = results.next()?.parse().ok()?;
        let opening = results.next().and_then(|guess| guess.parse().ok());
        let max_turns = rest.split(' ').next()?.parse().ok()?;
        (worst..=max_turns).contains(&turns).then(|| StoredTotal {
            total,
            is_proven: !rest.contains("--breadth"),
            opening,
        })
    })
}
