//! Implements [`Coach`] for Mastermind: parses typed positions, and passes positions and recorded games to the analysis
//! in `strategy`.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::strategy::coach::{Review, clash, review};
use super::strategy::run_review::RunReviewer;
use super::strategy::{luck, optimal};
use super::{Clue, Feedback, MAX_TURNS, Rules, Settings, Transcript, commentary};
use crate::game::RuleError;
use crate::game::coach::{Coach, Commentary, Explanation, Optimum, Remarks, Reviewer};
use crate::game::luck::{Decision, LuckMeter};
use crate::game::options::GivenOptions;
use crate::util::error::{Error, Result, invalid};
use crate::util::text::{excerpt, few};

/// Analyses Mastermind positions, games and whole runs.
pub struct MastermindCoach;

impl Coach<Rules> for MastermindCoach {
    fn position_help(&self) -> Option<&'static str> {
        Some("GUESS=EXACT,MISPLACED for each turn")
    }

    fn explain(&self, given: &GivenOptions, position: &[String]) -> Result<Explanation> {
        let rules = Rules::default().with_options(&given.read()?)?;
        let history = read_history(&rules, position)?;
        let clashing = clash(&rules, &history);
        if !clashing.is_empty() {
            let clues = clashing.iter().map(|turn| history[turn - 1]);
            invalid!(
                "no secret fits {} ({}); check the feedback, which is exact first and then misplaced",
                commentary::turn_list(&clashing),
                few(clues.map(|clue| format!("{}={}", clue.guess, clue.feedback())))
            );
        }
        let is_open = !history.iter().any(Clue::is_win);
        Ok(Explanation::of(&Analysis { review: review(&rules, &history, is_open), rules }))
    }

    fn comment(
        &self,
        rules: &Rules,
        _deal: &Settings,
        transcript: &Transcript,
        _names: &[String],
    ) -> Commentary {
        let review = review(rules, &transcript.history, false);
        Commentary {
            text: format!("The secret is {}.\n\n{}", transcript.secret, commentary::turns(&review)),
            json: json!(review.turns),
        }
    }

    fn optimum(&self, rules: &Rules) -> Option<Optimum> {
        optimal::best_known(rules)
    }

    fn reviewer(&self, rules: &Rules, _deal: &Settings) -> Option<Box<dyn Reviewer<Transcript>>> {
        Some(Box::new(RunReviewer::new(rules)))
    }

    fn luck_meter(&self, rules: &Rules, deal: &Settings, count: u32) -> Option<LuckMeter<Transcript>> {
        // Luck is defined for secrets that are drawn at random, so it cannot be measured for chosen secrets.
        if deal.secrets.is_some() { None } else { luck::meter(rules, count) }
    }

    fn decisions(&self, transcript: &Transcript) -> Option<Vec<Decision>> {
        Some(luck::decisions(&transcript.history))
    }
}

impl Reviewer<Transcript> for RunReviewer {
    fn add(&mut self, id: u32, transcript: &Transcript, _seat: usize) {
        self.add_game(id, &transcript.history);
    }

    fn finish(self: Box<Self>, shares: usize) -> (Commentary, Remarks<Transcript>) {
        let (review, weights) = self.review(shares);
        let remarks = move |game: &Transcript, _seat| commentary::remarks(&weights, &game.history);
        (Commentary { text: commentary::run(&review), json: json!(review) }, Box::new(remarks))
    }
}

/// The output of `keeper explain`, which can be printed as text or as JSON.
#[derive(Serialize)]
struct Analysis {
    #[serde(skip)]
    rules: Rules,
    #[serde(flatten)]
    review: Review,
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.rules)?;
        if !self.review.turns.is_empty() {
            writeln!(f, "{}", commentary::turns(&self.review))?;
        }
        f.write_str(&commentary::position(&self.review))
    }
}

/// Parses the arguments of `keeper explain`, such as `rroo=1,0 ygbb=0,2`, into one clue for each turn.
fn read_history(rules: &Rules, position: &[String]) -> Result<Vec<Clue>> {
    // One quoted argument may hold several turns.
    let turns = position.iter().flat_map(|text| match text.matches('=').count() {
        0 | 1 => vec![&**text],
        _ => text.split_whitespace().collect(),
    });
    let history =
        turns.zip(1..).map(|(text, turn)| read_clue(rules, text, turn)).collect::<Result<Vec<_>>>()?;
    if history.len() > MAX_TURNS as usize {
        invalid!("a game has at most {MAX_TURNS} turns, not {}; leave some out", history.len());
    }
    Ok(history)
}

/// Parses one turn, such as `rroo=1,0`. The number `turn` is only for error messages.
fn read_clue(rules: &Rules, text: &str, turn: usize) -> Result<Clue> {
    let refuse = |problem: String| Error::Invalid(format!("turn {turn}, \"{}\": {problem}", excerpt(text)));
    let Some((guess, feedback)) = text.split_once('=') else {
        let example = rules.nth_code(1);
        return Err(refuse(format!(
            "write GUESS=EXACT,MISPLACED, such as {example}=1,0; for a board, add --game tictactoe"
        )));
    };
    let guess = rules.parse_typed_code(guess).map_err(|rule| refuse(rule.to_string()))?;
    let feedback: Feedback = feedback.parse().map_err(|rule: RuleError| refuse(rule.to_string()))?;
    if usize::from(feedback.exact) + usize::from(feedback.misplaced) > rules.pegs() {
        return Err(refuse(format!(
            "no secret fits it, as the two numbers add up to at most {}",
            rules.pegs()
        )));
    }
    Ok(Clue::new(guess, feedback))
}
