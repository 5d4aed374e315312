//! The conditions under which a program is checked.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::session::Wiretap;
use crate::player::{BotContext, Limits, RunSettings};
use crate::submission::Surroundings;
use crate::submission::spec::Bot;
use crate::util::cancel::Cancel;

/// What a check takes from its options.
pub struct Setting {
    pub limits: Limits,
    pub build_time: Option<Duration>,
    /// `--allow-read`.
    pub readable: Vec<PathBuf>,
    pub cancel: Cancel,
}

impl Setting {
    pub(super) fn for_bot(&self, bot: &Bot) -> (BotContext, Arc<Wiretap>) {
        let wiretap = Arc::new(Wiretap::default());
        let surroundings =
            Surroundings::new(std::slice::from_ref(bot), Vec::new(), &self.readable, self.limits.sandbox);
        let settings = RunSettings {
            ask_once: None,
            limits: self.limits,
            fresh: false,
            build_time: self.build_time,
            may_spin: false,
            surroundings: Arc::new(surroundings),
            observer: wiretap.clone(),
            cancel: self.cancel.clone(),
        };
        (BotContext::new(&bot.name, &settings), wiretap)
    }
}
