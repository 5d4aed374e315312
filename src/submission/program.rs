use std::sync::Arc;

use super::bot_files::BotFiles;
use super::toolchain::Toolchain;
use crate::process::Launch;
use crate::util::problem::Problem;

/// A command that plays a bot.
#[derive(Clone)]
pub struct Program {
    pub launch: Launch,
    /// For advice in the bot's own language.
    pub language: Option<&'static Toolchain>,
    /// For advice about its own files.
    pub files: Arc<BotFiles>,
    /// The label of its entry point, unless it was given as a command.
    pub entry: Option<String>,
    /// Why an error that ends it may not be its author's mistake.
    pub excuse: Option<Arc<Problem>>,
}

impl Program {
    pub fn new(launch: Launch, language: Option<&'static Toolchain>) -> Self {
        Self { launch, language, files: Arc::default(), entry: None, excuse: None }
    }
}
