//! Describes Mastermind to the code that plays any guessing game.

use std::sync::Arc;

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::strategy::kernel::MastermindKernel;
use super::strategy::relabel::{Relabelling, lowest_like};
use super::strategy::{fitting, size, stored};
use super::{Clue, Code, Feedback, Rules, Transcript, View};
use crate::game::deduction::puzzle::{Job, Relabel, StoredTotal, Terms};
use crate::game::deduction::tree::Tree;
use crate::game::deduction::{self, Class, Deduction, Kernel, Puzzle};
use crate::game::{RuleError, broken};
use crate::seed::Stream;
use crate::util::error::Result;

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
        Self { guess: clue.guess, class: clue.feedback().class() }
    }
}

fn own_clues(history: &[deduction::Clue]) -> Vec<Clue> {
    history.iter().map(|clue| Clue::new(clue.guess, Feedback::of_class(clue.class))).collect()
}

impl Puzzle for Rules {
    fn terms(&self) -> &'static Terms {
        &Terms {
            name: "mastermind",
            code: "code",
            turn_form: "GUESS=EXACT,MISPLACED",
            feedback_form: "exact,misplaced",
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
        self.code_count()
    }

    fn secret_count_in_words(&self) -> String {
        self.code_count_in_words()
    }

    fn nth_secret(&self, index: u32) -> Code {
        self.nth_code(index)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> Code {
        self.draw(stream)
    }

    fn is_secret(&self, code: &Code) -> bool {
        self.allows(code)
    }

    fn allows(&self, code: &Code) -> bool {
        self.allows(code)
    }

    fn read_guess(&self, text: &str) -> Result<Code, RuleError> {
        self.code(text)
    }

    fn parse_guess(&self, text: &str) -> Result<Code, RuleError> {
        self.parse_typed_code(text)
    }

    fn class(&self, secret: &Code, guess: &Code) -> Class {
        secret.feedback(guess).class()
    }

    fn feedback_text(&self, class: Class) -> String {
        Feedback::of_class(class).to_string()
    }

    fn feedback_keys(&self, class: Class) -> Value {
        json!(Feedback::of_class(class))
    }

    fn parse_feedback(&self, text: &str) -> Result<Class, RuleError> {
        let feedback: Feedback = text.parse()?;
        if usize::from(feedback.exact) + usize::from(feedback.misplaced) > self.pegs() {
            broken!("no secret fits it, as the two numbers add up to at most {}", self.pegs());
        }
        Ok(feedback.class())
    }

    fn count_fitting(&self, history: &[deduction::Clue]) -> usize {
        fitting::count(self, &own_clues(history))
    }

    fn nth_fitting(&self, history: &[deduction::Clue], index: usize) -> Option<Code> {
        fitting::nth(self, &own_clues(history), index)
    }

    fn check_size(&self, job: Job, what: &str) -> Result<()> {
        let most_codes = match job {
            Job::FindFirst => 1 << 32,
            Job::Count => 1 << 24,
            Job::List => 1 << 20,
            // The solver's table of the feedback between all pairs of codes takes 1 GiB at this size.
            Job::Solve => 1 << 15,
        };
        size::check_size(self, what, most_codes)
    }

    fn kernel(&self) -> Box<dyn Kernel> {
        Box::new(MastermindKernel::new(self))
    }

    fn relabelling(&self, opening: &Code) -> Option<Relabel> {
        let relabelling = Relabelling::for_opening(self, opening)?;
        Some(Box::new(move |code| relabelling.apply(code)))
    }

    fn stored_tree(&self) -> Option<Tree> {
        stored::tree(self)
    }

    fn stored_total(&self, turns: u32) -> Option<StoredTotal> {
        stored::total(self, turns)
    }

    fn best_opening(&self) -> Option<(Code, u32)> {
        stored::openings(self).next()
    }

    fn opening_cost(&self, opening: &Code) -> Option<u32> {
        let kind = lowest_like(self, opening);
        stored::openings(self).find(|(known, _)| *known == kind).map(|(_, cost)| cost)
    }
}
