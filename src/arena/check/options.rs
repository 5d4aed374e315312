//! The conditions under which a program is checked.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::session::ExchangeLog;
use crate::games::refereed::RefereeFiles;
use crate::player::{BotContext, Limits, RunSettings};
use crate::submission::Surroundings;
use crate::submission::spec::Bot;
use crate::util::cancel::Cancel;

/// The command-line options that affect a check.
pub struct CheckOptions {
    pub limits: Limits,
    pub build_time: Option<Duration>,
    /// The paths of `--allow-read`.
    pub readable: Vec<PathBuf>,
    pub cancel: Cancel,
}

impl CheckOptions {
    /// Returns the context in which to run the bot, and the log that observes that context.
    pub(super) fn for_bot(&self, bot: &Bot, referee: &RefereeFiles) -> (BotContext, Arc<ExchangeLog>) {
        let log = Arc::new(ExchangeLog::default());
        let surroundings = Surroundings::new(
            std::slice::from_ref(bot),
            Vec::new(),
            referee,
            &self.readable,
            self.limits.sandbox,
        );
        let settings = RunSettings {
            ask_once: None,
            limits: self.limits,
            fresh: false,
            build_time: self.build_time,
            may_spin: false,
            surroundings: Arc::new(surroundings),
            observer: log.clone(),
            cancel: self.cancel.clone(),
        };
        (BotContext::new(&bot.name, &settings), log)
    }
}
