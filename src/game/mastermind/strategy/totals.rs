//! Stored totals of the best known strategies, for rules that take too long to solve after a run.

use crate::game::coach::Optimum;
use crate::game::mastermind::Rules;

/// Each line holds a total, the most guesses that its strategy needs, and the command that finds it.
const TOTALS: &str = include_str!("totals.txt");

/// Returns the stored total for these rules. A total applies if the turn limit is at least its strategy's worst game,
/// and at most the `--max-turns` of its command.
pub fn look_up(rules: &Rules) -> Option<Optimum> {
    let repeats = if rules.repeats() { "" } else { " --no-repeats" };
    let command = format!(
        " keeper solve --pegs {} --colors {}{repeats} --max-turns ",
        rules.pegs(),
        rules.colors().len()
    );
    TOTALS.lines().find_map(|line| {
        let (figures, options) = line.split_once(&command)?;
        let (total, worst) = figures.split_once(' ')?;
        let max_turns = options.split(' ').next()?;
        let holds = (worst.parse().ok()?..=max_turns.parse().ok()?).contains(&rules.max_turns());
        holds.then_some(optimum(rules, total.parse().ok()?, !options.contains("--breadth")))
    })
}

pub fn optimum(rules: &Rules, total: u64, is_proven: bool) -> Optimum {
    Optimum { total, mean: total as f64 / rules.code_count() as f64, is_proven }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mastermind::PALETTE;

    fn stored(pegs: usize, colors: &str, repeats: bool, turns: u32) -> Option<(u64, bool)> {
        look_up(&Rules::new(pegs, colors, repeats, turns).unwrap()).map(|best| (best.total, best.is_proven))
    }

    #[test]
    fn a_total_holds_only_where_its_strategy_wins_in_time() {
        assert_eq!(
            [7, 8, 1000].map(|turns| stored(4, "123456789", true, turns)),
            [None, Some((34666, true)), Some((34666, true))]
        );
        assert_eq!([4, 5, 6].map(|turns| stored(4, "roygbi", true, turns)), [None, Some((5626, true)), None]);
    }

    #[test]
    fn every_line_is_found_by_its_rules() {
        for line in TOTALS.lines() {
            let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
            let [total, worst, pegs, colors, ..] = numbers[..] else { panic!("{line}") };
            let found = stored(pegs, &PALETTE[..colors], !line.contains("--no-repeats"), worst as u32);
            assert_eq!(found, Some((total as u64, !line.contains("--breadth"))), "{line}");
        }
    }
}
