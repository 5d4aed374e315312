//! Explains games whose answers no secret fits.

use super::guesser::Turn;
use super::slips::{SLIPS, right_answer};
use crate::game::mastermind::Code;

/// Every set of so many turns is tried.
const MAX_TURNS_TRIED: usize = 14;

/// The places of the fewest turns that no secret fits. The game as a whole must be such.
pub fn fewest_clashing(codes: &[Code], turns: &[Turn]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..turns.len()).collect();
    if places.len() > MAX_TURNS_TRIED {
        // A turn that rules out nothing new is not needed for the clash.
        let mut possible = codes.to_vec();
        places.retain(|&place| {
            let before = possible.len();
            possible.retain(|secret| turns[place].admits(secret));
            possible.len() < before
        });
    }
    if places.len() > MAX_TURNS_TRIED {
        return places;
    }
    // A set of turns is a number with a bit for each.
    let mut has_a_secret = vec![false; 1 << places.len()];
    for secret in codes {
        let fitting = places.iter().enumerate().filter(|(_, place)| turns[**place].admits(secret));
        has_a_secret[fitting.map(|(bit, _)| 1 << bit).sum::<usize>()] = true;
    }
    for set in (0..has_a_secret.len()).rev() {
        has_a_secret[set] |= (0..places.len()).any(|bit| has_a_secret[set | 1 << bit]);
    }
    let clashing = (0..has_a_secret.len()).filter(|&set| !has_a_secret[set]);
    let fewest = clashing.min_by_key(|set| set.count_ones()).unwrap_or(usize::MAX);
    places.into_iter().enumerate().filter(|(bit, _)| fewest >> bit & 1 == 1).map(|(_, place)| place).collect()
}

/// If one slip explains every answer in all the `games`: its name, a case from the `clashing` game, and the fix.
pub fn likely_slip(codes: &[Code], games: &[Vec<Turn>], clashing: &[Turn]) -> Option<Vec<String>> {
    SLIPS.iter().find_map(|slip| {
        let secret_of = |turns: &[Turn]| codes.iter().find(|secret| turns.iter().all(|turn| slip.answer(secret, &turn.guess) == turn.answer));
        let secret = secret_of(clashing).filter(|_| games.iter().all(|game| secret_of(game).is_some()))?;
        let Turn { guess, answer: (exact, misplaced) } = clashing.iter().find(|turn| !turn.admits(secret))?;
        let right = right_answer(secret, guess);
        Some(vec![
            format!("one slip explains all its answers: {}", slip.name),
            format!(
                "try by hand: with the secret {secret}, the guess {guess} has {} exact and {} misplaced, and it says {exact} and {misplaced}",
                right.0, right.1
            ),
            format!("fix: {}", slip.fix),
        ])
    })
}
