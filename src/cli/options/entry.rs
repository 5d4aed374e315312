//! The `--entry` option, which names the default entry point for bots that are folders.

use crate::submission::spec::Bot;

/// The option that names the usual entry point.
#[derive(clap::Args)]
pub struct EntryOption {
    /// The file or :FUNCTION that plays, in each folder that has it and does not say what to run
    #[arg(long, value_name = "FILE", help_heading = None)]
    entry: Option<String>,
}

impl EntryOption {
    /// Returns the path that was given, with `/` as its separator on every system.
    pub fn path(&self) -> Option<String> {
        self.entry.as_ref().map(|path| path.replace('\\', "/"))
    }

    /// Returns `bot` with the path from `--entry` as its default entry point.
    pub fn applied_to(&self, mut bot: Bot) -> Bot {
        bot.choice.default_entry = self.path();
        bot
    }
}
