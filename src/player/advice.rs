//! Advice for beginners on how a bot should read stdin and write stdout.

use crate::submission::toolchain::{Idioms, Toolchain};

/// A fix for a common mistake with stdin or stdout.
#[derive(Clone, Copy)]
pub enum Advice {
    Flush,
    EndLine,
    LogToStderr,
    ExitAtEnd,
    ReadByLine,
}

impl Advice {
    /// Returns the advice, followed by a line of code if the bot's `language` is known.
    pub fn text(self, language: Option<&Toolchain>) -> String {
        let general = match self {
            Self::Flush => "flush stdout after every reply, or it stays in the bot's own buffer",
            Self::EndLine => "end every reply with a newline, then flush",
            Self::LogToStderr => "print debug text to stderr, which --trace and --logs show",
            Self::ExitAtEnd => "leave the read loop and exit when stdin ends",
            Self::ReadByLine => "read stdin one line at a time, and answer each line before reading the next",
        };
        match language {
            Some(language) => format!("{general}: {}", self.code(&language.idioms)),
            None => general.into(),
        }
    }

    fn code(self, Idioms { reply, log, read }: &Idioms) -> &'static str {
        match self {
            Self::Flush | Self::EndLine => reply,
            Self::LogToStderr => log,
            Self::ExitAtEnd | Self::ReadByLine => read,
        }
    }
}
