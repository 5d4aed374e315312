//! The coach's findings in words. Each text ends with a newline.

use super::Clue;
use super::strategy::coach::{BestGuess, Remark, Review};
use super::strategy::run_review::{MAX_WEIGHED_TURNS, RunReview, Slip, Weight, Weights};
use crate::util::grid::Grid;
use crate::util::text::{count, few, join, or_dash, thousands};

/// Such as `turn 2`, or `turns 1, 3`.
pub fn turn_list(turns: &[usize]) -> String {
    format!("turn{} {}", if turns.len() == 1 { "" } else { "s" }, few(turns))
}

/// A table of the guesses with what each one cost, and how to read it.
pub fn turns(Review { turns, .. }: &Review) -> String {
    if turns.is_empty() {
        return String::new();
    }
    let best = |advice: BestGuess| format!("{}{}", advice.guess, if advice.is_exact { "" } else { " ?" });
    let note = |turn: &Remark| match &turn.contradicts[..] {
        [] => String::new(),
        earlier => format!("contradicts {}", turn_list(earlier)),
    };
    let mut grid = Grid::default();
    grid.numbers("Turn", 1..=turns.len())
        .words("Guess", turns.iter().map(|turn| turn.clue.guess))
        .words("Feedback", turns.iter().map(|turn| turn.clue.feedback()))
        .numbers("Before", turns.iter().map(|turn| or_dash(turn.before)))
        .numbers("After", turns.iter().map(|turn| or_dash(turn.after)))
        .words("Best", turns.iter().map(|turn| or_dash(turn.best.map(best))))
        .numbers(
            "Gave away",
            turns.iter().map(|turn| or_dash(turn.given_away.map(|cost| format!("{cost:.3}")))),
        )
        .words("", turns.iter().map(note));
    format!("{grid}\n\n{}\n", legend(turns).join("\n"))
}

fn legend(turns: &[Remark]) -> Vec<String> {
    let mut lines = vec![
        "Feedback is exact,misplaced. Before and After count the codes that are still possible.".into(),
        "Gave away: the guesses that a move cost on average, against optimal play.".into(),
    ];
    if turns.iter().any(|turn| !turn.contradicts.is_empty()) {
        lines.push(
            "A guess that contradicts a turn cannot win, though it may still be the best question.".into(),
        );
    }
    if turns.iter().any(|turn| turn.best.is_some_and(|best| !best.is_exact)) {
        lines.push("? marks a heuristic's guess: exact values would take too long there.".into());
    } else if turns.iter().any(|turn| turn.given_away.is_none()) {
        lines.push("- marks what would take too long to work out exactly.".into());
    }
    for (turn, number) in turns.iter().zip(1..).filter(|(turn, _)| turn.given_away.is_none()) {
        if let Some((best, left)) = turn.best.zip(turn.expected_left) {
            lines.push(format!(
                "By a heuristic, turn {number} leaves {left:.1} codes on average, and {} leaves {:.1}.",
                best.guess, best.expected_left
            ));
        }
    }
    let costs = turns.iter().zip(1..).filter_map(|(turn, number)| Some((turn.given_away?, number)));
    if let Some((cost, number)) = costs.filter(|(cost, _)| *cost > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) {
        lines.push(format!("The costliest guess was in turn {number}: it gave away {cost:.3}."));
    }
    lines
}

/// A few words to stand beside each of a game's guesses.
pub fn remarks(weights: &Weights, history: &[Clue]) -> Vec<String> {
    let remark = |(turn, clue): (usize, &Clue)| {
        let before = &history[..turn];
        let weighed = weights.get(&(before.to_vec(), clue.guess)).map(weight);
        let ruled_out = before.iter().position(|earlier| !earlier.admits(&clue.guess));
        join(
            weighed.into_iter().chain(ruled_out.map(|turn| format!("Turn {} had ruled it out.", turn + 1))),
            " ",
        )
    };
    history.iter().enumerate().take(MAX_WEIGHED_TURNS).map(remark).collect()
}

fn weight(&Weight { possible, best, given_away, is_exact }: &Weight) -> String {
    let verdict = match (given_away > 0.0, is_exact) {
        (false, true) => "a best guess".into(),
        (false, false) => "a good guess".into(),
        (true, true) => format!("gave away {given_away:.3} against {best}"),
        (true, false) => format!("gave away about {given_away:.2} against {best}"),
    };
    format!("{} possible: {verdict}.", thousands(possible as u64))
}

/// What is left, and what to play next.
pub fn position(Review { possible, examples, best, .. }: &Review) -> String {
    let left = match *possible {
        None => "These rules have too many codes to count those that are possible.".into(),
        Some(codes) => {
            let more = if codes > examples.len() { " ..." } else { "" };
            format!("{} possible: {}{more}", count(codes as u64, "code"), join(examples, " "))
        }
    };
    let advice =
        best.map(|BestGuess { guess, expected_guesses, expected_left, .. }| match expected_guesses {
            Some(guesses) => format!(
                "A best guess is {guess}: with it, optimal play needs {guesses:.3} more guesses on average.\n"
            ),
            None => format!(
                "A good guess is {guess}, which leaves {expected_left:.1} codes on average. It comes from a \
             heuristic, as exact values would take too long.\n"
            ),
        });
    format!("{left}\n{}", advice.unwrap_or_default())
}

/// What a bot's games gave away, and where.
pub fn run(review: &RunReview) -> String {
    let RunReview { given_away_by_turn: by_turn, estimated_turns, costliest, .. } = review;
    if review.guesses == 0 {
        return "It made no guess.\n".into();
    }
    let mut parts = Vec::new();
    if by_turn.is_empty() {
        parts.push("These rules have too many codes to weigh its guesses.".into());
    } else {
        let mut grid = Grid::default();
        grid.numbers("Turn", 1..=by_turn.len())
            .numbers("Gave away", by_turn.iter().map(|cost| format!("{cost:.3}")))
            .words(
                "",
                (1..=by_turn.len()).map(|turn| if estimated_turns.contains(&turn) { "?" } else { "" }),
            );
        let sum: f64 = by_turn.iter().sum();
        let amount =
            if estimated_turns.is_empty() { format!("{sum:.3}") } else { format!("an estimated {sum:.2}") };
        parts.push(format!(
            "Against optimal play it gave away {amount} guesses a game, in the {} weighed:\n{grid}",
            count(review.weighed_games, "game")
        ));
    }
    if !costliest.is_empty() {
        parts.push(format!("The positions that cost most over all games:\n{}", slips(costliest)));
    }
    if !estimated_turns.is_empty() {
        parts.push(
            "? marks an estimate, where exact values would take too long. It may be far too low.".into(),
        );
    }
    parts.push(match review.contradictions {
        0 => "Each of its guesses could have been the secret.\n".into(),
        some => format!(
            "{} of its {} could not be the secret. Such a guess cannot win, though it may be the best question.\n",
            thousands(some),
            count(review.guesses, "guess")
        ),
    });
    parts.join("\n\n")
}

fn slips(slips: &[Slip]) -> Grid {
    let position = |slip: &Slip| match &slip.history[..] {
        [] => "the start".into(),
        clues => join(clues.iter().map(|clue| format!("{}={}", clue.guess, clue.feedback())), " "),
    };
    let mut grid = Grid::default();
    grid.numbers("Games", slips.iter().map(|slip| slip.games))
        .numbers("Gave away", slips.iter().map(|slip| format!("{:.3}", slip.given_away)))
        .words("Guess", slips.iter().map(|slip| slip.guess))
        .words(
            "Better",
            slips.iter().map(|slip| format!("{}{}", slip.best, if slip.is_exact { "" } else { " ?" })),
        )
        .numbers("See game", slips.iter().map(|slip| slip.id))
        .words("After", slips.iter().map(position));
    grid
}
