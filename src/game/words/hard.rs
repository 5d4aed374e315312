//! Hard mode: what a guess's marks demand of later guesses.
//!
//! A legal guess keeps every exact letter and uses every marked one, so those letters are all marked again. The latest
//! guess therefore demands all that the earlier ones did.

use super::marks::{ABSENT, EXACT, MAX_LENGTH, MISPLACED, Marks};
use crate::game::deduction::Code;
use crate::game::deduction::kernel::Demands;
use crate::game::{RuleError, broken};

/// Fails if `guess` may not follow the `earlier` guess, which got these `marks`.
pub fn check(earlier: &Code, marks: &Marks, guess: &Code) -> Result<(), RuleError> {
    let marked = || earlier.as_bytes().iter().copied().zip(marks.as_bytes().iter().copied());
    for (((letter, mark), &new), place) in marked().zip(guess.as_bytes()).zip(1..) {
        if mark == EXACT && new != letter {
            let letter = char::from(letter);
            broken!("in hard mode letter {place} must stay '{letter}', since {earlier} got {marks}");
        }
    }
    for (letter, _) in marked() {
        let needed = marked().filter(|&(other, mark)| other == letter && mark != ABSENT).count();
        if guess.as_bytes().iter().filter(|&&new| new == letter).count() < needed {
            let times = if needed == 1 { String::new() } else { format!(" {needed} times") };
            let letter = char::from(letter);
            broken!("in hard mode a guess must have '{letter}'{times}, since {earlier} got {marks}");
        }
    }
    Ok(())
}

/// The bits that one place takes in [`Demands`]: five for a letter, and `IS_EXACT`.
const PLACE_BITS: usize = 6;
const IS_EXACT: u8 = 1 << 5;

/// Encodes the demands of a guess. Each exact letter has its own place. The misplaced letters fill the other places in
/// sorted order, so that guesses which demand the same get the same number.
pub fn encode(guess: &Code, marks: &Marks) -> Demands {
    let marked = || guess.as_bytes().iter().map(|letter| letter - b'a' + 1).zip(marks.as_bytes());
    let mut misplaced = [0; MAX_LENGTH];
    for (slot, (letter, &mark)) in misplaced.iter_mut().zip(marked()) {
        *slot = if mark == MISPLACED { letter } else { 0 };
    }
    misplaced.sort_unstable();
    let mut misplaced = misplaced.into_iter().rev();
    marked().enumerate().fold(0, |demands, (place, (letter, &mark))| {
        let entry = if mark == EXACT { IS_EXACT | letter } else { misplaced.next().unwrap_or(0) };
        demands | Demands::from(entry) << (PLACE_BITS * place)
    })
}

/// Lists each letter that is demanded, as often as it is demanded, and with its place if it is exact.
pub fn decode(demands: Demands) -> impl Iterator<Item = (u8, Option<usize>)> {
    (0..MAX_LENGTH).filter_map(move |place| {
        let entry = (demands >> (PLACE_BITS * place)) as u8 % (1 << PLACE_BITS);
        (entry != 0).then(|| (b'a' + entry % IS_EXACT - 1, (entry >= IS_EXACT).then_some(place)))
    })
}
