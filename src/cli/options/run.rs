//! The options that `run`, `compare` and `test` share, and the [`Run`] that they describe.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{
    Clocks, EntryOption, GameChoice, PaceOptions, Restrictions, RuleOptions, SeedOptions,
    refuse_against_in_solo_game,
};
use crate::arena::Run;
use crate::games::Rules;
use crate::record::Header;
use crate::submission::spec::{self, Bot};
use crate::util::error::{Error, Result};
use crate::util::interrupt;

/// The options that say which games are played, and how.
#[derive(clap::Args)]
pub struct RunOptions {
    /// In a game for two: each BOT plays this one, and not the other BOTs; may be repeated
    #[arg(long, value_name = "BOT", value_hint = clap::ValueHint::AnyPath, action = clap::ArgAction::Append)]
    pub against: Vec<OsString>,
    #[command(flatten)]
    entry: EntryOption,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub seed: SeedOptions,
    #[command(flatten)]
    pub games: GameChoice,
    #[command(flatten)]
    pace: PaceOptions,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
    /// Start a new process for each game, so that a bot remembers nothing
    #[arg(long, help_heading = "Limits")]
    fresh: bool,
    /// Ask a bot about each position once, and play that answer whenever the position comes again
    #[arg(long, help_heading = "Speed")]
    ask_once: bool,
    #[command(flatten)]
    pub diagnostics: Diagnostics,
}

/// The options for seeing what bots say.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Diagnostics {
    /// Keep each bot's stderr in DIR/NAME.log, marked by game
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    /// Show on stderr every line to and from the bots
    #[arg(long)]
    pub trace: bool,
}

impl RunOptions {
    /// Returns the `named` bots, followed by those of `--against`.
    pub fn bots(&self, named: &[OsString]) -> Result<Vec<Bot>> {
        let typed = spec::parse_all(&[named, &self.against].concat())?;
        Ok(typed.into_iter().map(|bot| self.entry.applied_to(bot)).collect())
    }

    /// Returns the rules. Those of the `recorded` header, if any, are the starting point.
    pub fn rules(&self, bots: &[Bot], recorded: Option<&Header>) -> Result<Rules> {
        let rules = match recorded {
            Some(header) => self.rules.rules(Some(&header.rules))?,
            None => self.rules.rules_for(bots)?,
        };
        refuse_against_in_solo_game(!self.against.is_empty(), &rules).map(|()| rules)
    }

    /// Builds a run that writes no record. The first `named` of the `bots` were named, and the rest are opponents. A
    /// lone bot in a game for two gets the default opponent. The `base` header supplies the options that were left out.
    pub fn build_run(
        &self,
        mut bots: Vec<Bot>,
        named: usize,
        rules: Rules,
        base: Option<&Header>,
    ) -> Result<Run> {
        if let [lone] = &bots[..] {
            bots.extend(spec::opponents(&rules.profile(), None, &lone.name)?);
        }
        let seed = self.seed.for_games(&self.games, base.map(|header| &header.seed))?;
        let games = self.games.selection(&rules, base.map(|header| &header.games))?;
        let limits = self.clocks.limits(base.map(|header| header.limits).unwrap_or_default());
        let (named, opponents) = bots.split_at(named);
        let header = Header {
            fresh: self.fresh || base.is_some_and(|header| header.fresh),
            ask_once: self.ask_once || base.is_some_and(|header| header.ask_once),
            limits: self.restrictions.limits(limits)?,
            ..Header::new(seed, rules, games).with_bots(named.iter().map(|bot| &*bot.name), opponents)
        };
        header.check().map_err(Error::Invalid)?;
        Ok(Run {
            pace: self.pace.pace(),
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: self.seed.seed_file.iter().cloned().chain(self.games.file(&header.rules)?).collect(),
            logs: self.diagnostics.logs.clone(),
            cancel: interrupt::cancel(),
            ..Run::new(header, bots)
        })
    }

    /// Lists the warnings about the options, to be printed when the run starts.
    pub fn warnings(&self, header: &Header) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.pace.too_many_jobs_warning(&header.limits));
        if header.limits.sandbox && self.seed.seed.is_some() {
            warnings.push(
                "other processes can see a --seed on the command line; use --seed-file for a contest".into(),
            );
        }
        warnings
    }
}
