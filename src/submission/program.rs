//! The result of preparing a submission.

use std::sync::Arc;

use super::bot_files::BotFiles;
use super::toolchain::Toolchain;
use crate::process::Launch;
use crate::util::problem::Problem;

/// A command that plays a bot.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// The bot's language, if known. Used to give advice in that language.
    pub language: Option<&'static Toolchain>,
    /// The bot's files. Used to explain a failure, such as a file that was not found.
    pub files: Arc<BotFiles>,
    /// The label of the entry point. `None` for a bot that was given as a command.
    pub entry: Option<String>,
    /// Why a crash may not be the author's mistake, such as a notebook line that the keeper skipped.
    pub excuse: Option<Arc<Problem>>,
}

impl Program {
    pub fn new(launch: Launch, language: Option<&'static Toolchain>) -> Self {
        Self { launch, language, files: Arc::default(), entry: None, excuse: None }
    }
}
