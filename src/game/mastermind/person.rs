//! The text and the prompts for a person who plays Mastermind with `keeper play`.

use clap::{Args, Command};

use super::{Clue, Code, Guess, PALETTE, Rules, Settings, View, script};
use crate::game::Outcome;
use crate::game::deduction::person::{PlayOptions, review_for_person};
use crate::game::deduction::{Deduction, clues};
use crate::game::options::GivenOptions;
use crate::game::person::{Converse, Dialogue};
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::text::{count, excerpt, join};

/// The name of each colour in [`PALETTE`], in the same order.
const COLOR_NAMES: [&str; PALETTE.len()] = [
    "red", "orange", "yellow", "green", "blue", "indigo", "violet", "white", "black", "pink", "cyan",
    "magenta", "teal", "silver", "amber", "lime", "denim", "emerald", "fuchsia", "hazel", "jade", "navy",
    "quartz", "umber", "xanthic", "zaffre",
];

/// Creates the dialogue for a game of Mastermind with a person.
pub struct MastermindConverse;

impl Converse<Rules> for MastermindConverse {
    fn add_options(&self, command: Command) -> Command {
        PlayOptions::augment_args(command)
    }

    fn dialogue(&self, rules: &Rules, given: &GivenOptions, seed: &Seed) -> Result<Box<dyn Dialogue<Rules>>> {
        let secret = given.read::<PlayOptions>()?.secret(rules, seed)?;
        Ok(Box::new(MastermindDialogue { rules: rules.clone(), secret, history: Vec::new() }))
    }
}

/// The dialogue with a person during one game.
struct MastermindDialogue {
    rules: Rules,
    secret: Code,
    history: Vec<Clue>,
}

impl MastermindDialogue {
    /// Returns the text of the feedback on the latest guess, or an empty string before the first guess.
    fn last_feedback(&self) -> String {
        let Some(Clue { exact, misplaced, .. }) = self.history.last() else { return String::new() };
        script::feedback(exact, misplaced)
    }
}

impl Dialogue<Rules> for MastermindDialogue {
    fn deal_settings(&self) -> Settings {
        Settings { all: false, secrets: Some([self.secret].into()) }
    }

    fn help(&self) -> String {
        let symbols = self.rules.colors().chars();
        let colors = if PALETTE.starts_with(self.rules.colors()) {
            join(symbols.zip(COLOR_NAMES).map(|(symbol, name)| format!("{symbol} {name}")), ", ")
        } else {
            join(symbols, " ")
        };
        let example = self.rules.secret(&Seed::new("example"), 1);
        let may = if self.rules.repeats() { "may" } else { "may not" };
        let turns = count(self.rules.max_turns().into(), "turn");
        format!(
            "Colors: {colors}.\n\
             Type a guess such as {example}; colors {may} repeat. You have {turns}, and Ctrl-D gives up.\n\
             An exact match is the right color in the right place, and a misplaced one is in the wrong place.\n"
        )
    }

    fn welcome(&self, _opponents: &[String]) -> String {
        script::welcome(&self.rules)
    }

    fn see(&mut self, view: &View) {
        self.history.clone_from(&view.history);
    }

    fn position(&self) -> String {
        self.last_feedback() + &script::heading(self.history.len() + 1)
    }

    fn prompt(&self) -> String {
        script::prompt(&self.rules)
    }

    fn read_move(&self, text: &str) -> Result<Guess, String> {
        match self.rules.parse_typed_code(text) {
            Ok(guess) => Ok(Guess { guess }),
            Err(rule) => Err(format!("\"{}\" is not a guess: {rule}", excerpt(text))),
        }
    }

    fn echo(&self, Guess { guess }: &Guess) -> String {
        guess.to_string()
    }

    fn aside(&self, &Guess { guess }: &Guess) -> Option<String> {
        let before = self.history.iter().filter(|clue| clue.guess == guess).count() as u64;
        if before == 0 {
            return None;
        }
        Some(format!("  You have now tried {guess} {} times ({} before).", before + 1, count(before, "time")))
    }

    fn ending(&self, outcome: Outcome) -> String {
        let feedback = self.last_feedback();
        match outcome {
            Outcome::Win => feedback + script::WIN,
            _ => format!("{feedback}  You lost: no turns are left. The secret was {}.\n", self.secret),
        }
    }

    fn farewell(&self) -> String {
        format!("Goodbye! The secret was {}.\n", self.secret)
    }

    fn review(&self) -> Option<String> {
        review_for_person(&self.rules.puzzle(), &clues(&self.history))
    }
}
