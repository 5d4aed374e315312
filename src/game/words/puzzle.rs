//! Describes the game of words to the code that plays any guessing game.

use std::sync::Arc;

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::kernel::WordsKernel;
use super::vocabulary::check_spelling;
use super::{Clue, Code, Marks, Rules, Transcript, View, hard, stored};
use crate::game::deduction::puzzle::{Job, StoredTotal, Terms};
use crate::game::deduction::{self, Class, Deduction, Kernel, Puzzle};
use crate::game::{RuleError, broken};
use crate::seed::Stream;
use crate::util::error::{Result, invalid};
use crate::util::text::{count, thousands};

/// The largest table that the solver may need, in bytes. The table has the marks for each answer with each guess.
const MAX_TABLE: usize = 1 << 30;

impl Deduction for Rules {
    type Turn = Clue;

    fn history(view: &View) -> &[Clue] {
        &view.history
    }

    fn played(transcript: &Transcript) -> (Code, &[Clue]) {
        (transcript.secret, &transcript.history)
    }
}

impl From<Clue> for deduction::Clue {
    #[inline]
    fn from(clue: Clue) -> Self {
        Self { guess: clue.guess, class: clue.marks.class() }
    }
}

impl Rules {
    /// Lists the answers that fit a history.
    fn fitting(&self, history: &[deduction::Clue]) -> impl Iterator<Item = Code> {
        let clues: Vec<Clue> =
            history.iter().map(|clue| Clue { guess: clue.guess, marks: self.marks(clue.class) }).collect();
        self.answers().iter().copied().filter(move |answer| clues.iter().all(|clue| clue.admits(answer)))
    }

    fn marks(&self, class: Class) -> Marks {
        Marks::of_class(class, self.length())
    }
}

impl Puzzle for Rules {
    fn terms(&self) -> &'static Terms {
        &Terms {
            name: "words",
            code: "word",
            turn_form: "GUESS=MARKS",
            feedback_form: "2 for exact, 1 for misplaced, 0 for absent",
        }
    }

    fn max_turns(&self) -> u32 {
        self.max_turns()
    }

    fn to_json(&self) -> Box<RawValue> {
        to_raw_value(self).expect("the keys of the rules are strings")
    }

    fn read_rules(&self, json: Value) -> serde_json::Result<Arc<dyn Puzzle>> {
        Ok(Arc::new(serde_json::from_value::<Self>(json)?))
    }

    fn secret_count(&self) -> u128 {
        self.answers().len() as u128
    }

    fn nth_secret(&self, index: u32) -> Code {
        self.answers()[index as usize]
    }

    fn draw(&self, stream: &mut Stream) -> Code {
        self.draw(stream)
    }

    fn is_secret(&self, word: &Code) -> bool {
        self.answers().binary_search(word).is_ok()
    }

    fn allows(&self, word: &Code) -> bool {
        self.allows(word)
    }

    fn read_guess(&self, text: &str) -> Result<Code, RuleError> {
        self.word(text)
    }

    fn parse_guess(&self, text: &str) -> Result<Code, RuleError> {
        self.word(&tidied(text))
    }

    fn parse_secret(&self, text: &str) -> Result<Code, RuleError> {
        let text = tidied(text);
        check_spelling(&text, self.length())?;
        let word = text.parse()?;
        if !self.is_secret(&word) {
            broken!("it is not in the list of answers");
        }
        Ok(word)
    }

    fn check_after(&self, history: &[deduction::Clue], guess: &Code) -> Result<(), RuleError> {
        match history.last() {
            Some(last) if self.is_hard() => hard::check(&last.guess, &self.marks(last.class), guess),
            _ => Ok(()),
        }
    }

    fn class(&self, secret: &Code, guess: &Code) -> Class {
        Marks::new(secret, guess).class()
    }

    fn feedback_text(&self, class: Class) -> String {
        self.marks(class).to_string()
    }

    fn feedback_keys(&self, class: Class) -> Value {
        json!({"marks": self.marks(class)})
    }

    fn parse_feedback(&self, text: &str) -> Result<Class, RuleError> {
        let marks: Marks = text.trim().parse()?;
        if marks.as_bytes().len() != self.length() {
            broken!("write {}, one for each letter", count(self.length() as u64, "mark"));
        }
        Ok(marks.class())
    }

    fn count_fitting(&self, history: &[deduction::Clue]) -> usize {
        self.fitting(history).count()
    }

    fn nth_fitting(&self, history: &[deduction::Clue], index: usize) -> Option<Code> {
        self.fitting(history).nth(index)
    }

    fn check_size(&self, job: Job, what: &str) -> Result<()> {
        let [answers, guesses] = [self.answers().len(), self.guesses().len()];
        // The marks of more than five letters take two bytes.
        let most_pairs = MAX_TABLE / self.length().div_ceil(5);
        if matches!(job, Job::Solve) && answers * guesses > most_pairs {
            let [most, answers, guesses] =
                [most_pairs, answers, guesses].map(|number| thousands(number as u64));
            invalid!(
                "{what} handles at most {most} pairs of an answer and a guess, and these lists have {answers} answers \
                 and {guesses} guesses; shorten a list"
            );
        }
        Ok(())
    }

    fn kernel(&self) -> Box<dyn Kernel> {
        Box::new(WordsKernel::new(self))
    }

    fn stored_total(&self, turns: u32) -> Option<StoredTotal> {
        stored::total(self, turns)
    }

    fn best_opening(&self) -> Option<(Code, u32)> {
        stored::best_opening(self)
    }
}

/// Returns a typed word in lower case, without the spaces or a spreadsheet's commas around it.
fn tidied(text: &str) -> String {
    text.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == '\u{feff}').to_ascii_lowercase()
}
