//! Tests the check against fake secret-keepers, both correct and faulty.

use super::*;
use crate::game::mastermind::script;
use crate::game::mastermind::secret_keeper::mistakes::{Answer, MISTAKES, right_answer};

/// A secret-keeper in memory, which prints one character at a time.
struct FakeKeeper<'a> {
    rules: &'a Rules,
    answer: &'a dyn Fn(&Code, &Code) -> Answer,
    secret: Code,
    turns_left: usize,
    turn: usize,
    text: String,
    printed: usize,
}

impl Screen for FakeKeeper<'_> {
    fn type_line(&mut self, line: &str) {
        if self.turns_left == 0 {
            return;
        }
        self.turns_left -= 1;
        self.turn += 1;
        let guess = line.parse().unwrap();
        let (exact, misplaced) = (self.answer)(&self.secret, &guess);
        self.text +=
            &(script::heading(self.turn) + &script::prompt(self.rules) + &script::feedback(exact, misplaced));
        if guess == self.secret {
            self.text += script::WIN;
            self.turns_left = 0;
        }
    }

    fn end_input(&mut self) {}

    fn text(&self) -> &str {
        &self.text[..self.printed]
    }

    fn wait_for_more(&mut self) -> Result<bool> {
        let has_more = self.printed < self.text.len();
        self.printed += usize::from(has_more);
        Ok(has_more)
    }

    fn settle(&mut self) -> Result<()> {
        self.printed = self.text.len();
        Ok(())
    }

    fn evidence(&mut self) -> Vec<String> {
        Vec::new()
    }
}

fn examine(
    rules: &Rules,
    secrets_of: &Rules,
    turns: usize,
    answer: &dyn Fn(&Code, &Code) -> Answer,
) -> Findings {
    let mut examination = Examination::new(rules).unwrap();
    for id in 1..=30 {
        let secret = secrets_of.secret(&Seed::new("pretend"), id);
        let text = script::welcome(rules);
        examination
            .play(&mut FakeKeeper { rules, answer, secret, turns_left: turns, turn: 0, text, printed: 0 })
            .unwrap();
    }
    examination.findings()
}

/// Returns the first line of each problem.
fn problems(Findings { start, transcript, feedback, win, turns, secrets, .. }: Findings) -> Vec<String> {
    [start, transcript, feedback, win, turns, secrets]
        .into_iter()
        .flatten()
        .map(|it| it.details[0].clone())
        .collect()
}

#[test]
fn every_mistake_is_caught_and_named() {
    let rules = Rules::default();
    for mistake in MISTAKES {
        let findings = examine(&rules, &rules, 10, &|secret, guess| mistake.answer(secret, guess));
        let details = &findings.feedback.as_ref().unwrap().details;
        assert!(details.iter().any(|line| line.ends_with(mistake.name)), "{}: {details:?}", mistake.name);
        assert_eq!(problems(findings).len(), 1);
    }
}

#[test]
fn the_rarest_mistake_is_caught_in_a_third_of_the_default_games() {
    let rules = &Rules::default();
    let mistake = MISTAKES.iter().find(|mistake| mistake.name.ends_with("only once")).unwrap();
    let answer = &|secret: &Code, guess: &Code| mistake.answer(secret, guess);
    let is_caught = |check: &u32| {
        let mut examination = Examination::new(rules).unwrap();
        for id in 1..=10 {
            let secret = rules.secret(&Seed::new("pretend"), 10 * check + id);
            let text = script::welcome(rules);
            examination
                .play(&mut FakeKeeper { rules, answer, secret, turns_left: 10, turn: 0, text, printed: 0 })
                .unwrap();
        }
        examination.findings().feedback.is_some()
    };
    assert!((0..50).filter(is_caught).count() >= 48);
}

#[test]
fn a_right_keeper_passes_under_any_rules() {
    for (pegs, colors, repeats, turns) in
        [(4, "roygbiv", true, 10), (1, "Eb", true, 1), (4, "012345", false, 3), (3, "ab", true, 40)]
    {
        let rules = Rules::new(pegs, colors, repeats, turns).unwrap();
        assert_eq!(problems(examine(&rules, &rules, turns as usize, &right_answer)), [""; 0], "{rules}");
    }
}

#[test]
fn wrong_turns_and_narrow_secrets_are_found() {
    let rules = Rules::default();
    for (colors, repeats, turns, problem) in [
        ("roygbiv", true, 9, "it answered only 9 of the 10 turns"),
        ("roygbiv", true, 11, "it went on after the 10 turns"),
        ("roygbi", true, 10, "v never came up"),
        ("roygbiv", false, 10, "no color was repeated"),
    ] {
        let found =
            problems(examine(&rules, &Rules::new(4, colors, repeats, 10).unwrap(), turns, &right_answer));
        assert!(found.len() == 1 && found[0].starts_with(problem), "{found:?}");
    }
}

#[test]
fn the_smallest_contradiction_is_found() {
    let codes = Examination::new(&Rules::default()).unwrap().codes;
    let turn = |guess: &str, answer| Turn { guess: guess.parse().unwrap(), answer };
    let turns = [turn("rrrr", (0, 0)), turn("ygbi", (1, 0)), turn("vvvv", (1, 0)), turn("rroo", (3, 0))];
    assert_eq!(smallest_contradiction(&codes, &turns), [0, 3]);
    assert_eq!(smallest_contradiction(&codes, &[turns[1], turn("rroo", (3, 1))]), [1]);
}
