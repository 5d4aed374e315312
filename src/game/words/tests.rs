//! Checks the marks, hard mode and the reading of lists against plain versions of the rules.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::list_file::{Length, parse};
use super::{Clue, Code, Marks, Rules, hard};
use crate::game::deduction::kernel::Role;
use crate::game::deduction::reference::{self, Lists};
use crate::game::deduction::space::Space;
use crate::game::deduction::{Deduction, Puzzle, lanes};
use crate::seed::Seed;

/// Marks a guess as a person would: by crossing off the exact letters, and then the others from the left.
fn plain_marks(secret: &str, guess: &str) -> String {
    let pairs = || guess.chars().zip(secret.chars());
    let mut unmatched: Vec<char> =
        pairs().filter(|(letter, hidden)| letter != hidden).map(|(_, hidden)| hidden).collect();
    let mark = |(letter, hidden)| match unmatched.iter().position(|&other| other == letter) {
        _ if letter == hidden => '2',
        Some(place) => {
            unmatched.remove(place);
            '1'
        }
        None => '0',
    };
    pairs().map(mark).collect()
}

/// Whether hard mode allows `guess` after one `earlier` guess, straight from the rule.
fn is_plainly_legal(earlier: &str, marks: &str, guess: &str) -> bool {
    let mut left: Vec<char> = guess.chars().collect();
    let marked = || earlier.chars().zip(marks.chars());
    marked().zip(guess.chars()).all(|((letter, mark), new)| mark != '2' || letter == new)
        && marked().filter(|(_, mark)| *mark != '0').all(|(letter, _)| {
            left.iter().position(|&new| new == letter).map(|place| left.remove(place)).is_some()
        })
}

fn word(text: &str) -> Code {
    text.parse().unwrap()
}

fn any_lists() -> impl Strategy<Value = Lists> {
    (1..=10_usize, prop::sample::select(&[2, 3, 5, 26][..]))
        .prop_map(|(length, alphabet)| Lists::new(length, alphabet, 50, 30))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_vector_path_gives_the_plain_marks(lists in any_lists(), seed: u64) {
        let rules = lists.rules(seed, false, 6);
        let mut space = Space::new(rules.puzzle());
        for (number, one) in (0..).zip(rules.guesses()).step_by(5) {
            for (role, level) in lanes::levels().into_iter().flat_map(|level| [(Role::Secret, level), (Role::Guess, level)]) {
                space.level = level;
                let row = space.row(role, number, &space.columns);
                for (index, other) in (0..).zip(rules.guesses()) {
                    let (secret, guess) = if role == Role::Secret { (one, other) } else { (other, one) };
                    let expected = plain_marks(secret.as_str(), guess.as_str());
                    prop_assert_eq!(&rules.feedback_text(space.class_at(&row, index)), &expected);
                    prop_assert_eq!(Marks::new(secret, guess).to_string(), expected);
                }
            }
        }
    }

    #[test]
    fn the_latest_guess_demands_all_that_hard_mode_does(lists in any_lists(), seed: u64) {
        let rules = lists.rules(seed, true, 6);
        let mut space = Space::new(rules.puzzle());
        let history = reference::random_history(&rules, 4, &mut Seed::new("hard").stream("test", seed));
        for turns in 1..=history.len() {
            let history = &history[..turns];
            for level in lanes::levels() {
                space.level = level;
                let legal = space.kernel.meeting(level, space.demands_after(history), &space.columns);
                for (index, guess) in rules.guesses().iter().enumerate() {
                    let expected = history.iter().all(|clue| {
                        is_plainly_legal(clue.guess.as_str(), &rules.feedback_text(clue.class), guess.as_str())
                    });
                    prop_assert_eq!(lanes::has_bit(&legal, index), expected);
                    prop_assert_eq!(rules.check_after(history, guess).is_ok(), expected);
                }
            }
        }
    }

    #[test]
    fn a_guess_is_left_out_only_for_one_that_is_as_good(lists in any_lists(), hard: bool, size in 2..12_usize, seed: u64) {
        let space = Space::new(Lists { further_guesses: 700, ..lists }.rules(seed, hard, 6).puzzle());
        let all = Vec::from_iter(0..space.shape.codes as u32);
        let candidates = &space.shape.secrets[..size.min(space.shape.secrets.len())];
        let kept = [candidates, &space.kernel.worthwhile(&all, candidates)].concat();
        prop_assert_eq!(BTreeSet::from_iter(&kept).len(), kept.len());
        let outcome = |guess| -> Vec<_> {
            space.split(candidates, guess).into_iter().map(|(class, part)| (part, space.demands(guess, class))).collect()
        };
        let kept: Vec<_> = kept.into_iter().map(outcome).collect();
        for parts in all.into_iter().map(outcome) {
            let is_within = |(small, demands): &(Vec<u32>, u64)| {
                parts.iter().any(|part| part.1 == *demands && small.iter().all(|code| part.0.contains(code)))
            };
            prop_assert!(kept.iter().any(|other| other.iter().all(is_within)));
        }
    }

    #[test]
    fn a_list_reads_the_same_however_it_is_laid_out(
        words in prop::collection::vec("[a-cA-C]{4}", 1..20),
        separator in prop::sample::select(&["\n", "\r\n", "\r", ",", ", ", ",\r\n", "\n\n", " \n\t", "\",\""][..]),
    ) {
        let expected = BTreeSet::from_iter(words.iter().map(|text| word(&text.to_lowercase())));
        let read = parse(&words.join(separator), Path::new("list"), Length::LikeTheFirst).unwrap();
        prop_assert_eq!(read, Vec::from_iter(expected));
    }

    #[test]
    fn any_text_gives_words_or_a_line_number(text in "([a-zA-Zé' ,\"0]{0,12}(\n|\r\n)){0,6}", length in 1..=10_usize) {
        match parse(&text, Path::new("list"), Length::LikeTheFirst) {
            Ok(words) => prop_assert!(words.is_empty() || Rules::new(words, Vec::new(), false, 6).is_ok()),
            Err(error) => prop_assert!(error.to_string().starts_with("list, line ")),
        }
        let chosen = parse(&text, Path::new("list"), Length::Only(length)).unwrap();
        prop_assert!(chosen.is_empty() || Rules::new(chosen, Vec::new(), false, 6).unwrap().length() == length);
    }
}

#[test]
fn exact_letters_are_matched_first_and_the_rest_from_the_left() {
    for (secret, guess, marks) in
        [("abide", "speed", "00101"), ("erase", "speed", "10110"), ("those", "geese", "00022")]
    {
        let clue = Clue { guess: word(guess), marks: marks.parse().unwrap() };
        assert_eq!(Marks::new(&word(secret), &clue.guess), clue.marks);
        assert!(clue.admits(&word(secret)) && !clue.admits(&clue.guess));
    }
}

#[test]
fn hard_mode_names_the_rule_that_a_guess_breaks() {
    let refusal = |earlier, marks: &str, guess| {
        hard::check(&word(earlier), &marks.parse().unwrap(), &word(guess)).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("crane", "00102", "about"),
        "in hard mode letter 5 must stay 'e', since crane got 00102"
    );
    assert_eq!(
        refusal("crane", "00102", "slide"),
        "in hard mode a guess must have 'a', since crane got 00102"
    );
    assert_eq!(
        refusal("speed", "10110", "stale"),
        "in hard mode a guess must have 'e' 2 times, since speed got 10110"
    );
}

#[test]
fn the_built_in_answers_leave_out_names_numerals_and_plurals() {
    let rules = Rules::default();
    assert!(["about", "abide", "crane", "speed", "focus"].iter().all(|text| rules.is_secret(&word(text))));
    assert!(["paris", "xxiii", "cakes", "boxes", "flies"].iter().all(|text| !rules.is_secret(&word(text))));
    assert!(rules.allows(&word("cakes")));
}
