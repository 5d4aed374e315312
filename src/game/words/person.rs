//! The text and the prompts for a person who plays words with `keeper play`.

use clap::{Args, Command};

use super::marks::{EXACT, MISPLACED};
use super::{Clue, Code, Rules, Settings, View};
use crate::game::Outcome;
use crate::game::deduction::person::{PlayOptions, review_for_person};
use crate::game::deduction::{Deduction, Guess, Puzzle, clues};
use crate::game::options::GivenOptions;
use crate::game::person::{Converse, Dialogue};
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::text::{count, excerpt, join};

/// Creates the dialogue for a game of words with a person.
pub struct WordsConverse;

impl Converse<Rules> for WordsConverse {
    fn add_options(&self, command: Command) -> Command {
        PlayOptions::augment_args(command)
    }

    fn dialogue(&self, rules: &Rules, given: &GivenOptions, seed: &Seed) -> Result<Box<dyn Dialogue<Rules>>> {
        let secret = given.read::<PlayOptions>()?.secret(rules, seed)?;
        Ok(Box::new(WordsDialogue { rules: rules.clone(), secret, history: Vec::new() }))
    }
}

/// The dialogue with a person during one game.
struct WordsDialogue {
    rules: Rules,
    secret: Code,
    history: Vec<Clue>,
}

impl WordsDialogue {
    /// Returns a line that shows the latest guess with its marks, or an empty string before the first guess.
    fn last_marks(&self) -> String {
        let Some(Clue { guess, marks }) = self.history.last() else { return String::new() };
        let letters = guess.as_str().chars().zip(marks.as_bytes()).map(|(letter, &mark)| match mark {
            EXACT => format!("[{letter}]"),
            MISPLACED => format!("({letter})"),
            _ => format!(" {letter} "),
        });
        format!("  {}  {marks}\n", join(letters, " "))
    }

    /// Returns a line with the letters that no guess has had, or an empty string before the first guess.
    fn untried_letters(&self) -> String {
        let is_untried =
            |letter: &char| self.history.iter().all(|clue| !clue.guess.as_str().contains(*letter));
        let untried = join(('a'..='z').filter(is_untried), " ");
        if self.history.is_empty() || untried.is_empty() {
            String::new()
        } else {
            format!("  Not tried: {untried}\n")
        }
    }
}

impl Dialogue<Rules> for WordsDialogue {
    fn deal_settings(&self) -> Settings {
        Settings { all: false, secrets: Some([self.secret].into()) }
    }

    fn help(&self) -> String {
        let turns = count(self.rules.max_turns().into(), "turn");
        let hard = "Hard mode: keep each [letter] in its place, and use each (letter) again.\n";
        format!(
            "Type a word. You have {turns}, and Ctrl-D gives up.\n\
             [a] is a letter in its right place. (a) is in the word, but in another place.\n{}",
            if self.rules.is_hard() { hard } else { "" }
        )
    }

    fn welcome(&self, _opponents: &[String]) -> String {
        format!("I have chosen a word of {}. Try to guess it.\n", count(self.rules.length() as u64, "letter"))
    }

    fn see(&mut self, view: &View) {
        self.history.clone_from(&view.history);
    }

    fn position(&self) -> String {
        format!("{}{}\n", self.last_marks(), self.untried_letters())
    }

    fn prompt(&self) -> String {
        format!("Guess {} of {}: ", self.history.len() + 1, self.rules.max_turns())
    }

    fn read_move(&self, text: &str) -> Result<Guess, String> {
        let refuse = |rule| format!("\"{}\": {rule}", excerpt(text));
        let guess = self.rules.parse_guess(text).map_err(refuse)?;
        self.rules.check_guess(&self.history, &guess).map_err(refuse)?;
        Ok(Guess { guess })
    }

    fn echo(&self, Guess { guess }: &Guess) -> String {
        guess.to_string()
    }

    fn ending(&self, outcome: Outcome) -> String {
        let verdict = match outcome {
            Outcome::Win => format!("You win, in {}!", count(self.history.len() as u64, "guess")),
            _ => format!("You lost: no turns are left. The word was {}.", self.secret),
        };
        format!("{}\n{verdict}\n", self.last_marks())
    }

    fn farewell(&self) -> String {
        format!("Goodbye! The word was {}.\n", self.secret)
    }

    fn review(&self) -> Option<String> {
        review_for_person(&self.rules.puzzle(), &clues(&self.history))
    }
}
