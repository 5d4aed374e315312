//! The command that plays one of a run's games again.

use std::path::Path;

use crate::arena::Run;
use crate::cli::options::RuleOptions;
use crate::games::{Playable, with_game};
use crate::player::Limits;
use crate::util::text::{shell_option, shell_word};

/// The commands that play a whole run.
#[derive(Clone, Copy, PartialEq)]
pub enum Subcommand {
    Run,
    Serve,
}

/// Writes the command that plays one of a run's games again.
pub struct ReplayCommand<'a> {
    pub run: &'a Run,
    pub subcommand: Subcommand,
    pub seed_file: Option<&'a Path>,
    /// The file that the games were read from.
    pub deal_file: Option<&'a Path>,
}

impl ReplayCommand<'_> {
    pub fn seed_option(&self) -> String {
        match self.seed_file {
            Some(path) => shell_option("--seed-file", &path.to_string_lossy()),
            None => shell_option("--seed", self.run.header.seed.as_str()),
        }
    }

    /// `names` are those of the game's bots, in any order.
    pub fn for_game(&self, id: u32, names: &[String]) -> String {
        let (command, before_bot) = match self.subcommand {
            Subcommand::Run => ("keeper run", ""),
            Subcommand::Serve => ("keeper serve", "--against "),
        };
        let rules = &self.run.header.rules;
        let bots = Vec::from_iter(self.run.bots.iter().filter(|bot| names.contains(&bot.name)).cloned());
        let mut words = vec![command.to_owned()];
        words.extend(bots.iter().map(|bot| format!("{before_bot}{}", shell_word(&bot.argument))));
        words.extend(RuleOptions::spell(&bots, rules));
        words.extend(self.limits());
        words.extend(self.run.header.ask_once.then(|| "--ask-once".into()));
        words.push(self.seed_option());
        words.extend(with_game!(rules, game => self.deal(game, id)));
        words.push("--trace".into());
        words.join(" ")
    }

    fn deal<G: Playable>(&self, _game: &G, id: u32) -> Vec<String> {
        G::options_to_deal_again(&self.run.header.games, id, self.deal_file)
    }

    /// Those that differ from the default, and can matter to one game.
    fn limits(&self) -> Vec<String> {
        let Run { header, readable, .. } = self.run;
        let changed = header.limits.as_options().into_iter().zip(Limits::default().as_options());
        let changed = changed.filter(|(own, usual)| own != usual && own.0 != "--give-up");
        let mut options: Vec<String> =
            changed.map(|((option, value), _)| shell_option(option, &value)).collect();
        if header.limits.sandbox {
            options.push("--sandbox".into());
            options.extend(readable.iter().map(|path| shell_option("--allow-read", &path.to_string_lossy())));
        }
        options
    }
}
