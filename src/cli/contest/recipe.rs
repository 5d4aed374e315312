//! The command that plays one of a run's games again.

use std::path::Path;
use std::time::Duration;

use crate::cli::options::{DEFAULT_OPENING, RuleOptions};
use crate::player::Limits;
use crate::record::Header;
use crate::util::text::{self, shell_option};

/// With more chosen secrets than this, a command names only the one that matters.
const MAX_SPELLED_SECRETS: usize = 20;

pub struct Recipe<'a> {
    pub header: &'a Header,
    /// `run` or `serve`.
    pub command: &'static str,
    /// For each of the header's bots, the words that enter it.
    pub entries: Vec<String>,
    pub seed_file: Option<&'a Path>,
    pub secrets_file: Option<&'a Path>,
}

impl Recipe<'_> {
    pub fn seed_option(&self) -> String {
        match self.seed_file {
            Some(path) => shell_option("--seed-file", &path.to_string_lossy()),
            None => shell_option("--seed", self.header.seed.as_str()),
        }
    }

    /// `bots` are the game's, in any order.
    pub fn replay(&self, id: u32, bots: &[String]) -> String {
        let entries = self.header.bots.iter().zip(&self.entries).filter(|(name, _)| bots.contains(name));
        let mut words = vec!["keeper".into(), self.command.into()];
        words.extend(entries.map(|(_, entry)| entry.clone()).filter(|entry| !entry.is_empty()));
        words.extend(RuleOptions::spell(&self.header.rules));
        words.extend(self.limits());
        words.extend([self.seed_option(), self.game(id), "--trace".into()]);
        words.join(" ")
    }

    fn game(&self, id: u32) -> String {
        let games = &self.header.games;
        let dealt = match (&games.secrets, self.secrets_file, games.opening) {
            (Some(_), Some(path), _) => shell_option("--secrets", &path.to_string_lossy()) + " ",
            (Some(secrets), None, _) if secrets.len() > MAX_SPELLED_SECRETS => {
                return format!("--secret {}", secrets[id as usize - 1]);
            }
            (Some(secrets), None, _) => secrets.iter().map(|secret| format!("--secret {secret} ")).collect(),
            (None, _, Some(moves)) if moves != DEFAULT_OPENING => format!("--opening {moves} "),
            _ if games.all => "--all ".into(),
            _ => String::new(),
        };
        format!("{dealt}--only {id}")
    }

    fn limits(&self) -> impl Iterator<Item = String> {
        let (limits, usual) = (self.header.limits, Limits::default());
        let time = |name, own, usual| {
            (own != usual).then(|| shell_option(name, &text::limit(Duration::from_millis(own))))
        };
        let options = [
            time("--move-time", limits.move_time_ms, usual.move_time_ms),
            time("--start-time", limits.start_time_ms, usual.start_time_ms),
            limits.memory.map(|bytes| shell_option("--memory", &text::size(bytes))),
            limits.sandbox.then(|| "--sandbox".into()),
        ];
        options.into_iter().flatten()
    }
}
