//! Mastermind's feedback, and the secrets and openings that a seed yields. The expected values must never change.

use keeper::game::mastermind::{Code, Rules};
use keeper::seed::Seed;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::desk::{Desk, column};

/// Returns a proptest configuration that tries the same `cases` inputs in every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(42), failure_persistence: None, ..Default::default() }
}

/// Scores a guess as a person would: strikes out the exact matches, and then one peg of the secret for each misplaced
/// match. Returns the two counts.
fn naive(secret: &Code, guess: &Code) -> (u8, u8) {
    let pairs = secret.as_bytes().iter().zip(guess.as_bytes());
    let (mut hidden, tried): (Vec<u8>, Vec<u8>) = pairs.filter(|(a, b)| a != b).unzip();
    let mut misplaced = 0;
    for peg in &tried {
        if let Some(place) = hidden.iter().position(|other| other == peg) {
            hidden.remove(place);
            misplaced += 1;
        }
    }
    ((secret.as_bytes().len() - tried.len()) as u8, misplaced)
}

fn scored(secret: &Code, guess: &Code) -> (u8, u8) {
    let feedback = secret.feedback(guess);
    (feedback.exact, feedback.misplaced)
}

#[test]
fn feedback_is_the_naive_one_for_all_pairs() {
    let spell = |number: usize| [343, 49, 7, 1].map(|place| &"roygbiv"[number / place % 7..][..1]).concat();
    let codes: Vec<Code> = (0..2401).map(|number| Rules::default().code(&spell(number)).unwrap()).collect();
    for secret in &codes {
        for guess in &codes {
            assert_eq!(scored(secret, guess), naive(secret, guess), "{secret} {guess}");
        }
    }
    assert_eq!(scored(&"bovb".parse().unwrap(), &"ivvo".parse().unwrap()), (1, 1));
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn feedback_holds_at_any_size(pegs in 1..=16usize, colors in 2..=16usize, repeats: bool, seed: u64) {
        let repeats = repeats || pegs > colors;
        let rules = Rules::new(pegs, &"0123456789aBcDeF"[..colors], repeats, 10).unwrap();
        let [secret, guess] = [1, 2].map(|id| rules.secret(&Seed::new(seed.to_string()), id));
        prop_assert_eq!(rules.code(secret.as_str()), Ok(secret));
        prop_assert_eq!(scored(&secret, &guess), naive(&secret, &guess));
        prop_assert_eq!(scored(&secret, &guess), scored(&guess, &secret));
        prop_assert_eq!(scored(&secret, &secret), (pegs as u8, 0));
    }
}

#[test]
fn seeds_give_their_secrets() {
    let desk = Desk::new();
    for (options, expected) in [
        ("--seed 42", "vvyv oyiy bivo rgir rrby bbii rrbv vvir"),
        ("--seed 'week 3'", "ivrv orgv rogo gvvi"),
        ("--seed 42 --pegs 5 --colors 8", "rrrww vbiio grrbg rvior"),
        ("--seed 42 --symbols 0123456789 --no-repeats", "4209 2673 3204 8061"),
        ("--seed 42 --all", "byoo rogo irir yvbv yrbg ybii ryyo bvor"),
    ] {
        desk.record("r", &format!("builtin:first {options}"));
        let expected: Vec<&str> = expected.split(' ').collect();
        assert_eq!(column(&json!(desk.games("r")[..expected.len()]), "secret"), json!(expected), "{options}");
    }
}

#[test]
fn seeds_give_their_turn_seeds_and_openings() {
    let desk = Desk::new();
    let mut traced = desk.keeper("run builtin:first --seed 42 --only 1 --trace");
    for (turn, seed) in [(1, 359227149), (2, 1113743906), (3, 134981811)] {
        traced = traced.says(&format!(r#""turn":{turn},"seed":{seed},"#));
    }
    desk.record("r", "--game tictactoe builtin:random --seed 42 --games 6");
    let openings: Value =
        desk.games("r").iter().map(|game| json!([game["moves"][0], game["moves"][1]])).collect();
    let [one, two, three] = [[[1, 2], [2, 0]], [[2, 2], [2, 3]], [[0, 3], [2, 3]]];
    assert_eq!(openings, json!([one, one, two, two, three, three]));
}
