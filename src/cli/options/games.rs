//! The seed, and which games to play.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::refuse_foreign;
use crate::game::Rules;
use crate::game::mastermind::{self, Code};
use crate::plan::{MAX_GAMES, MAX_SECRETS, Selection, Shard};
use crate::seed::Seed;
use crate::util::error::{Error, Result, invalid};
use crate::util::files::read_text;
use crate::util::text::{excerpt, thousands};

const DEFAULT_GAMES: u32 = 100;
pub const DEFAULT_OPENING: usize = 2;
const MAX_SEED_FILE: u64 = 64 << 10;
const MAX_SECRETS_FILE: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Which games")]
pub struct SeedOptions {
    /// Any text; the same seed gives the same games [default: random]
    #[arg(long, value_name = "TEXT", conflicts_with = "seed_file", allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// Read the seed from a file, where other processes cannot see it
    #[arg(long, value_name = "PATH")]
    pub seed_file: Option<PathBuf>,
}

impl SeedOptions {
    pub fn for_games(&self, games: &GameChoice, recorded: Option<&Seed>) -> Result<Seed> {
        match self.given()?.or(recorded.cloned()) {
            None if games.shard.is_some() => {
                invalid!("--shard needs --seed or --seed-file, so that all shards belong to the same run")
            }
            seed => Ok(seed.unwrap_or_else(Seed::random)),
        }
    }

    /// `None` if the user left the seed to the keeper.
    pub fn given(&self) -> Result<Option<Seed>> {
        match (&self.seed, &self.seed_file) {
            (Some(text), _) if text.is_empty() => {
                invalid!("--seed is empty; give it some text, or leave it out for a random seed")
            }
            (Some(text), _) => Ok(Some(Seed::new(text))),
            (None, Some(path)) => match read_text(path, MAX_SEED_FILE)?.trim() {
                "" => invalid!("the seed file {} is empty; write some text in it", path.display()),
                text => Ok(Some(Seed::new(text))),
            },
            (None, None) => Ok(None),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which games")]
pub struct GameChoice {
    /// Games for each bot or pairing [default: 100]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Mastermind: play every code once, which makes the mean exact
    #[arg(long, group = "which")]
    all: bool,
    /// Mastermind: play this secret; may be repeated
    #[arg(long, value_name = "CODE", group = "which")]
    secret: Vec<String>,
    /// Mastermind: play the secrets in a file, one on each line
    #[arg(long, value_name = "FILE", group = "which")]
    pub secrets: Option<PathBuf>,
    /// Tic-tac-toe: random moves that start each game [default: 2]
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
    /// Play only the game with this id
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    only: Option<u32>,
    /// Play every Nth game or round, from the Kth; needs a seed
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

impl GameChoice {
    pub fn selection(&self, rules: &Rules, recorded: Option<&Selection>) -> Result<Selection> {
        let mut games = recorded.cloned().unwrap_or_else(|| {
            // A game does not depend on how many there are, so --only may name any.
            let up_to_only = self.only.unwrap_or(0).min(MAX_GAMES).next_multiple_of(2);
            Selection { count: DEFAULT_GAMES.max(up_to_only), ..Selection::default() }
        });
        (games.only, games.shard) = (self.only.or(games.only), self.shard.or(games.shard));
        if let Some(count) = self.games {
            games = Selection { count, all: false, secrets: None, ..games };
        }
        match rules {
            Rules::Mastermind(mastermind) => {
                refuse_foreign(rules, &[("--opening", self.opening.is_some())])?;
                if self.all {
                    let count = mastermind.code_count().try_into().unwrap_or(u32::MAX);
                    games = Selection { count, all: true, secrets: None, ..games };
                } else if let Some(secrets) = self.chosen_secrets(mastermind)? {
                    games = Selection {
                        count: secrets.len() as u32,
                        all: false,
                        secrets: Some(secrets),
                        ..games
                    };
                }
            }
            Rules::TicTacToe(_) => {
                let (one, file) = (!self.secret.is_empty(), self.secrets.is_some());
                refuse_foreign(rules, &[("--all", self.all), ("--secret", one), ("--secrets", file)])?;
                games.opening = self.opening.or(games.opening).or(Some(DEFAULT_OPENING));
            }
        }
        if let Some(count) = self.games.filter(|&count| count != games.count) {
            invalid!(
                "--games {count} cannot be used with --all or chosen secrets, which set the number; drop one"
            );
        }
        Ok(games)
    }

    fn chosen_secrets(&self, rules: &mastermind::Rules) -> Result<Option<Arc<[Code]>>> {
        match &self.secrets {
            Some(path) => read_secrets(rules, path).map(Some),
            None if self.secret.is_empty() => Ok(None),
            None => self.secret.iter().map(|text| typed_secret(rules, text)).collect::<Result<_>>().map(Some),
        }
    }
}

pub fn typed_secret(rules: &mastermind::Rules, text: &str) -> Result<Code> {
    let refuse = |rule| Error::Invalid(format!("the secret \"{}\" is not allowed: {rule}", excerpt(text)));
    rules.typed_code(text).map_err(refuse)
}

fn read_secrets(rules: &mastermind::Rules, path: &Path) -> Result<Arc<[Code]>> {
    let (text, mut secrets) = (read_text(path, MAX_SECRETS_FILE)?, Vec::new());
    // Old Macs, and some spreadsheets still, end lines with a lone carriage return.
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (line, number) in text.split(line_end).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()) {
        let place = || format!("{}, line {number}", path.display());
        if secrets.len() == MAX_SECRETS {
            invalid!(
                "{}: a run takes at most {} secrets; split the file",
                place(),
                thousands(MAX_SECRETS as u64)
            );
        }
        secrets.push(
            typed_secret(rules, line).map_err(|error| Error::Invalid(format!("{}: {error}", place())))?,
        );
    }
    if secrets.is_empty() {
        invalid!("{} has no secrets; write one on each line, such as {}", path.display(), rules.nth_code(0));
    }
    Ok(secrets.into())
}
