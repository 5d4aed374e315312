//! An optional part of a game: what `keeper play` says to a person, and how it reads their moves.

use serde_json::{Map, Value, json};

use super::Outcome;
use super::deal::Deal;
use super::options::GivenOptions;
use super::show::keys_in_words;
use super::wire::Wire;
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::text::{excerpt, join, printable, unquoted};

/// The words in which a person plays a game.
pub trait Converse<G: Deal> {
    /// Adds the game's own options for `keeper play`.
    fn add_options(&self, command: clap::Command) -> clap::Command {
        command
    }

    /// Starts the conversation about one game.
    fn dialogue(&self, rules: &G, given: &GivenOptions, seed: &Seed) -> Result<Box<dyn Dialogue<G>>>;
}

/// The keeper's side of one game with a person. Each text that consists of whole lines ends with a newline.
pub trait Dialogue<G: Deal> {
    /// Returns the person's seat, counted from 0.
    fn seat(&self) -> usize {
        0
    }

    /// Returns the settings for the deal. The person plays the first game that these deal.
    fn deal_settings(&self) -> G::Settings {
        G::Settings::default()
    }

    /// Explains how to type a move.
    fn help(&self) -> String;

    /// Returns the first lines of the game. `opponents` are the other players' names.
    fn welcome(&self, opponents: &[String]) -> String;

    /// Takes in the position, before each of the person's moves and at the end of the game.
    fn see(&mut self, view: &G::View);

    /// Returns the lines that show the position before a prompt.
    fn position(&self) -> String;

    /// Returns the text in front of the person's typing.
    fn prompt(&self) -> String;

    /// Reads a typed move, or says what is wrong with the text so that the person can try again.
    fn read_move(&self, text: &str) -> Result<G::Move, String>;

    /// Returns a move as it is shown after the prompt, when there is no terminal to show the typing.
    fn echo(&self, choice: &G::Move) -> String;

    /// Returns a remark on a move that is allowed, but may be a slip.
    fn aside(&self, _choice: &G::Move) -> Option<String> {
        None
    }

    /// Returns the last lines of a game that was played to its end.
    fn ending(&self, outcome: Outcome) -> String {
        let verdict = match outcome {
            Outcome::Win => "You win!",
            Outcome::Draw => "It is a draw.",
            Outcome::Loss => "You lost.",
        };
        format!("{}{verdict}\n", self.position())
    }

    /// Returns the last lines of a game that the person left.
    fn farewell(&self) -> String {
        "Goodbye!\n".into()
    }

    /// Returns the coach's remarks on the moves so far, if there are any.
    fn review(&self) -> Option<String> {
        None
    }
}

/// The default words: the person sees the game's picture or else the keys of each view, and types the values of a
/// move's keys.
pub struct PlainConverse;

impl<G: Deal + Wire> Converse<G> for PlainConverse {
    fn dialogue(&self, rules: &G, _given: &GivenOptions, _seed: &Seed) -> Result<Box<dyn Dialogue<G>>> {
        Ok(Box::new(PlainDialogue { rules: rules.clone(), view: None }))
    }
}

struct PlainDialogue<G: Wire> {
    rules: G,
    view: Option<G::View>,
}

impl<G: Wire> PlainDialogue<G> {
    fn keys(&self) -> Vec<&str> {
        self.rules.move_keys().iter().map(AsRef::as_ref).collect()
    }
}

impl<G: Deal + Wire> Dialogue<G> for PlainDialogue<G> {
    fn help(&self) -> String {
        let example = self.rules.example_move();
        let is_real = self.keys().iter().all(|key| !json!(example)[key].is_null());
        let such_as = if is_real { format!(", such as {}", self.echo(&example)) } else { String::new() };
        format!("Type your {}{such_as}. Ctrl-D gives up.\n", printable(&self.keys().join(" and ")))
    }

    fn welcome(&self, opponents: &[String]) -> String {
        let against: String = opponents.iter().map(|name| format!(", against {name}")).collect();
        format!(
            "{}\n",
            printable(&format!("{}: {}{against}.", self.rules.profile().title, self.rules.describe()))
        )
    }

    fn see(&mut self, view: &G::View) {
        self.view = Some(view.clone());
    }

    fn position(&self) -> String {
        let in_words = || {
            let view = serde_json::to_value(&self.view).unwrap_or_default();
            format!("{}\n", printable(&keys_in_words(&view)))
        };
        format!("\n{}", self.view.as_ref().and_then(G::picture).unwrap_or_else(in_words))
    }

    fn prompt(&self) -> String {
        format!("Your move ({}): ", printable(&self.keys().join(" ")))
    }

    fn read_move(&self, text: &str) -> Result<G::Move, String> {
        // The only value of a move may have spaces, as a list in JSON does. Otherwise spaces or commas part the values.
        let is_whole_line = self.keys().len() == 1 && !text.is_empty();
        let words = text.split_whitespace().flat_map(|word| match word.starts_with(['[', '{', '"']) {
            true => vec![word],
            false => word.split(',').filter(|part| !part.is_empty()).collect(),
        });
        let words: Vec<&str> = if is_whole_line { vec![text] } else { words.collect() };
        if words.len() != self.keys().len() {
            return Err(format!(
                "\"{}\" is not a move: type your {}",
                excerpt(text),
                self.keys().join(" and ")
            ));
        }
        // The example tells which keys are text, so that a typed 12 can be a number or a word.
        let example = json!(self.rules.example_move());
        let value_of = |key: &str, word: &str| match serde_json::from_str(word) {
            Ok(value) if !example[key].is_string() => value,
            _ => Value::from(word),
        };
        let reply: Map<String, Value> =
            self.keys().into_iter().zip(words).map(|(key, word)| (key.into(), value_of(key, word))).collect();
        let choice = self.rules.read_move(&reply).map_err(|illegal| illegal.0.message)?;
        match self.view.as_ref().and_then(|view| self.rules.why_illegal(view, &choice)) {
            Some(why) => {
                Err(format!("You cannot play {} here: {}", excerpt(text), why.trim_end_matches('.')))
            }
            _ => Ok(choice),
        }
    }

    fn echo(&self, choice: &G::Move) -> String {
        let choice = json!(choice);
        let word = |key: &str| unquoted(&choice[key]);
        printable(&join(self.keys().into_iter().map(word), " ")).into()
    }

    fn review(&self) -> Option<String> {
        Some(format!("{} has no coach.\n", printable(self.rules.profile().title)))
    }
}
