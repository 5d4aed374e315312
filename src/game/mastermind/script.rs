//! The text of a game played at the keyboard. `keeper play` prints this text, and a student's secret-keeper is checked
//! against it.

use std::fmt::Display;

use super::{MAX_PEGS, Rules};
use crate::util::text::count;

const NUMBERS: [&str; MAX_PEGS] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
    "twenty-one",
    "twenty-two",
    "twenty-three",
    "twenty-four",
    "twenty-five",
    "twenty-six",
    "twenty-seven",
    "twenty-eight",
    "twenty-nine",
    "thirty",
    "thirty-one",
    "thirty-two",
];

pub const EXACT: &str = "Exact matches:";
pub const MISPLACED: &str = "Misplaced matches:";
pub const WIN: &str = "  You win!\n";

pub fn welcome(rules: &Rules) -> String {
    let length = count(rules.pegs() as u64, "color");
    format!("Welcome to Mastermind!\nI have chosen a secret sequence of {length}. Try to guess it.\n")
}

pub fn heading(turn: usize) -> String {
    format!("\nTurn #{turn}:\n")
}

pub fn prompt(rules: &Rules) -> String {
    let pegs = rules.pegs();
    format!("Enter {} color{}: ", NUMBERS[pegs - 1], if pegs == 1 { "" } else { "s" })
}

pub fn feedback(exact: impl Display, misplaced: impl Display) -> String {
    format!("  {EXACT}     {exact}\n  {MISPLACED} {misplaced}\n")
}
