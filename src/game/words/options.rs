//! The command-line options that choose the lists and the mode of a game of words.

use std::path::{Path, PathBuf};

use clap::{Args, Command};

use super::list_file::{self, HOW_TO_WRITE, Length};
use super::marks::MAX_LENGTH;
use super::rules::Sources;
use super::{Code, Rules};
use crate::game::options::{Configure, GivenOptions};
use crate::util::error::{Error, Result};
use crate::util::text::{count, shell_option};

/// The options that change the rules of a game of words.
#[derive(Default, Args)]
#[group(skip)]
struct RuleOptions {
    /// Words: the words that can be the secret [default: built in]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Words: further words that may be guessed [default: built in, or none with --answers]
    #[arg(long, value_name = "FILE")]
    guesses: Option<PathBuf>,
    /// Words: take from those files only the words of N letters, 1 to 10
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// Words: a guess must keep each exact letter in its place, and use each marked letter
    #[arg(long)]
    hard: bool,
    /// Words: the same [default: 6]
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

/// Adds [`RuleOptions`] to a command, and converts between those options and [`Rules`].
pub struct WordsOptions;

impl Configure<Rules> for WordsOptions {
    fn add_options(&self, command: Command) -> Command {
        RuleOptions::augment_args(command)
    }

    fn apply(&self, rules: &Rules, given: &GivenOptions) -> Result<Rules> {
        let RuleOptions { answers, guesses, length, hard, max_turns } = given.read()?;
        with_lists(rules, Sources { answers, guesses, length })?
            .with_mode(hard || rules.is_hard(), max_turns.unwrap_or(rules.max_turns()))
            .map_err(|rule| {
                Error::Invalid(format!("{rule} (see --max-turns)")).caused_by_options(rule.options)
            })
    }

    fn as_options(&self, rules: &Rules) -> Vec<String> {
        let Sources { answers, guesses, length } = &rules.sources;
        let mut options = Vec::new();
        for (option, file) in [("--answers", answers), ("--guesses", guesses)] {
            options.extend(file.as_ref().map(|file| shell_option(option, &file.to_string_lossy())));
        }
        if options.is_empty() && !rules.is_built_in() {
            // Rules from a record do not say which files they came from.
            options.push("--answers ANSWERS".into());
            options.extend((rules.guesses() != rules.answers()).then(|| "--guesses GUESSES".into()));
        }
        options.extend(length.map(|length| format!("--length {length}")));
        options.extend(rules.is_hard().then(|| "--hard".into()));
        if rules.max_turns() != Rules::default().max_turns() {
            options.push(format!("--max-turns {}", rules.max_turns()));
        }
        options
    }

    fn files(&self, rules: &Rules) -> Vec<PathBuf> {
        [&rules.sources.answers, &rules.sources.guesses].into_iter().flatten().cloned().collect()
    }

    fn without_folders(&self, rules: &Rules) -> Rules {
        let mut rules = rules.clone();
        for file in [&mut rules.sources.answers, &mut rules.sources.guesses] {
            *file = file.as_deref().and_then(Path::file_name).map(PathBuf::from);
        }
        rules
    }
}

/// Returns rules with the lists that the options name. The mode and the turn limit may be reset.
fn with_lists(rules: &Rules, sources: Sources) -> Result<Rules> {
    let refuse = |option, problem| Error::Invalid(problem).caused_by_options(&[option]);
    let chosen = sources.length;
    if let Some(length) = chosen.filter(|length| !(1..=MAX_LENGTH).contains(length)) {
        return Err(refuse("length", format!("--length must be 1 to {MAX_LENGTH}, not {length}")));
    }
    let answers = match &sources.answers {
        Some(path) => read_answers(path, chosen).map_err(|error| error.caused_by_options(&["answers"]))?,
        None if chosen.is_some_and(|length| length != rules.length()) => {
            let letters = count(rules.length() as u64, "letter");
            let fix = "for another --length, give a list or a dictionary with --answers FILE";
            return Err(refuse("length", format!("the answers have {letters}; {fix}")));
        }
        None if sources.guesses.is_none() => return Ok(rules.clone()),
        None => rules.answers().into(),
    };
    let length = chosen.map_or(Length::Each(answers[0].as_bytes().len()), Length::Only);
    let guesses = match &sources.guesses {
        Some(path) => list_file::read(path, length).map_err(|error| error.caused_by_options(&["guesses"]))?,
        None => Vec::new(),
    };
    let mut listed = Rules::new(answers, guesses, false, 1)
        .map_err(|rule| refuse("guesses", format!("{rule}; shorten --answers or --guesses")))?;
    listed.sources = sources;
    Ok(listed)
}

fn read_answers(path: &Path, length: Option<usize>) -> Result<Vec<Code>> {
    let answers = list_file::read(path, length.map_or(Length::LikeTheFirst, Length::Only))?;
    if answers.is_empty() {
        let kind =
            length.map(|length| format!(" of {} a to z", count(length as u64, "letter"))).unwrap_or_default();
        return Err(Error::Invalid(format!("{} has no word{kind}; {HOW_TO_WRITE}", path.display())));
    }
    Ok(answers)
}
