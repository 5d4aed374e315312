//! Chooses the secrets that a run plays: drawn from the seed, every secret once, or a list from the user.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Command};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, Deduction, Puzzle};
use crate::game::deal::{Deal, DealFacts, Dealer, Wanted};
use crate::game::options::GivenOptions;
use crate::seed::Seed;
use crate::util::error::{Error, Result, invalid};
use crate::util::files::read_text;
use crate::util::text::{excerpt, numbered_lines, shell_option, thousands};

/// The most secrets that `--all` will play.
const MAX_ALL: u128 = 1 << 24;
/// The most secrets that a user may choose for one run.
const MAX_SECRETS: usize = 1_000_000;
/// The size limit of a `--secrets` file, in bytes.
const MAX_SECRETS_FILE: u64 = 64 << 20;

/// The most secrets that the command to replay one game lists. With more, the command gives only that game's secret.
const MAX_LISTED_SECRETS: usize = 20;

/// Which secrets a run plays. By default the seed draws them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the secrets are every possible one once, shuffled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// Secrets that the user chose, by id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Arc<[Code]>>,
}

/// The options that choose secrets other than the seed's.
#[derive(Default, Args)]
#[group(skip)]
pub struct DealOptions {
    /// Mastermind and words: play every secret once, so that the deal leaves nothing to luck
    #[arg(long, group = "which")]
    all: bool,
    /// Mastermind and words: play this secret; may be repeated
    #[arg(long, value_name = "CODE", group = "which")]
    secret: Vec<String>,
    /// Mastermind and words: play the secrets in a file, one on each line
    #[arg(long, value_name = "FILE", group = "which")]
    secrets: Option<PathBuf>,
}

impl<D: Deduction> Deal for D {
    type Settings = Settings;

    fn add_deal_options(command: Command) -> Command {
        DealOptions::augment_args(command)
    }

    fn apply_deal_options(
        &self,
        settings: Settings,
        given: &GivenOptions,
        only: Option<u32>,
    ) -> Result<Settings> {
        apply_options(self, settings, given.read()?, only)
    }

    fn deal_file(given: &GivenOptions) -> Result<Option<PathBuf>> {
        Ok(given.read::<DealOptions>()?.secrets)
    }

    fn game_count(&self, settings: &Settings) -> Option<u32> {
        match &settings.secrets {
            Some(secrets) => Some(secrets.len() as u32),
            None => settings.all.then(|| self.secret_count().try_into().unwrap_or(u32::MAX)),
        }
    }

    fn facts(settings: &Settings) -> DealFacts {
        DealFacts { has_every_setup: settings.all, is_chosen: settings.secrets.is_some(), dealt_moves: None }
    }

    fn options_to_deal_again(settings: &Settings, wanted: Wanted, file: Option<&Path>) -> Vec<String> {
        options_to_deal_again(settings, wanted, file)
    }

    fn check_settings(&self, settings: &Settings, count: u32) -> Result<(), String> {
        check_settings(self, settings, count)
    }

    fn dealer(&self, seed: &Seed, settings: &Settings) -> Dealer<Self> {
        let rules = self.clone();
        if let Some(secrets) = settings.secrets.clone() {
            return Box::new(move |id| secrets[id as usize - 1]);
        }
        if settings.all {
            // Shuffle all the secrets (Fisher-Yates).
            let mut order: Vec<u32> = (0..self.secret_count() as u32).collect();
            let mut stream = seed.stream("order", 0);
            for last in (1..order.len()).rev() {
                order.swap(last, stream.index(last + 1));
            }
            return Box::new(move |id| rules.nth_secret(order[id as usize - 1]));
        }
        let streams = seed.streams("secret");
        Box::new(move |id| rules.draw(&mut streams.nth(id.into())))
    }
}

fn apply_options(
    puzzle: &dyn Puzzle,
    settings: Settings,
    options: DealOptions,
    only: Option<u32>,
) -> Result<Settings> {
    if options.all {
        return Ok(Settings { all: true, secrets: None });
    }
    let secrets = match &options.secrets {
        Some(path) => read_secrets(puzzle, path)?,
        None if options.secret.is_empty() => return Ok(settings),
        None => options.secret.iter().map(|text| parse_secret(puzzle, text)).collect::<Result<_>>()?,
    };
    // A single --secret with --only ID is the secret of game ID. The game must keep its id, which decides the
    // turns' seeds, so repeat the secret to fill the list up to that id.
    let secrets = match (&secrets[..], only) {
        (&[secret], Some(id)) if options.secrets.is_none() && (1..=MAX_SECRETS).contains(&(id as usize)) => {
            vec![secret; id as usize].into()
        }
        _ => secrets,
    };
    Ok(Settings { all: false, secrets: Some(secrets) })
}

fn options_to_deal_again(settings: &Settings, wanted: Wanted, file: Option<&Path>) -> Vec<String> {
    let as_options = |secrets: &[Code]| secrets.iter().map(|secret| format!("--secret {secret}")).collect();
    // A pipe cannot be read again.
    let file = file.filter(|path| path.is_file() && !path.starts_with("/dev"));
    let mut options = match (&settings.secrets, file, wanted) {
        (Some(_), Some(path), _) => vec![shell_option("--secrets", &path.to_string_lossy())],
        (Some(secrets), _, Wanted::UpTo(id)) => as_options(&secrets[..id as usize]),
        (Some(secrets), _, Wanted::Only(id)) if secrets.len() > MAX_LISTED_SECRETS => {
            as_options(&[secrets[id as usize - 1]])
        }
        (Some(secrets), ..) => as_options(secrets),
        (None, ..) if settings.all => vec!["--all".into()],
        (None, ..) => Vec::new(),
    };
    // --all, --secret and --secrets set the number of games themselves, so they need no --games.
    if options.is_empty() || matches!(wanted, Wanted::Only(_)) {
        options.push(wanted.option());
    }
    options
}

fn check_settings(puzzle: &dyn Puzzle, settings: &Settings, count: u32) -> Result<(), String> {
    if settings.all && puzzle.secret_count() > MAX_ALL {
        let limit = thousands(MAX_ALL as u64);
        let codes = puzzle.secret_count_in_words();
        return Err(format!(
            "--all plays at most {limit} codes, and these rules have {codes}; use --games N"
        ));
    }
    let is_consistent = match &settings.secrets {
        Some(secrets) => {
            !settings.all
                && secrets.len() == count as usize
                && secrets.iter().all(|secret| puzzle.is_secret(secret))
        }
        None => !settings.all || puzzle.secret_count() == count.into(),
    };
    if is_consistent { Ok(()) } else { Err("the secrets do not fit the rules or the number of games".into()) }
}

/// Parses a secret that a person typed. The error quotes the text and names the broken rule.
pub fn parse_secret(puzzle: &dyn Puzzle, text: &str) -> Result<Code> {
    let refuse = |rule| Error::Invalid(format!("the secret \"{}\" is not allowed: {rule}", excerpt(text)));
    puzzle.parse_secret(text).map_err(refuse)
}

/// Reads a file with one secret on each line. Blank lines are skipped.
fn read_secrets(puzzle: &dyn Puzzle, path: &Path) -> Result<Arc<[Code]>> {
    let text = read_text(path, MAX_SECRETS_FILE)?;
    let mut secrets = Vec::new();
    for (line, number) in numbered_lines(&text) {
        let place = || format!("{}, line {number}", path.display());
        if secrets.len() == MAX_SECRETS {
            invalid!(
                "{}: a run takes at most {} secrets; split the file",
                place(),
                thousands(MAX_SECRETS as u64)
            );
        }
        secrets.push(
            parse_secret(puzzle, line).map_err(|error| Error::Invalid(format!("{}: {error}", place())))?,
        );
    }
    if secrets.is_empty() {
        invalid!(
            "{} has no secrets; write one on each line, such as {}",
            path.display(),
            puzzle.nth_secret(0)
        );
    }
    Ok(secrets.into())
}
