//! Prints the messages at the start of a run, and shows the progress bar.

use std::ops::ControlFlow;

use indicatif::ProgressBar;

use crate::arena::{Listener, Played};
use crate::cli::console;
use crate::record::Header;
use crate::util::error::Result;
use crate::util::text::{count, thousands};

/// A [`Listener`] that shows how far a run has come, and ignores the games' results.
pub struct Progress {
    games: u64,
    /// Warnings to print when the run starts. They wait until then, so that a refused run prints only its error.
    warnings: Vec<String>,
    wants_bar: bool,
    bar: ProgressBar,
}

impl Progress {
    pub fn new(header: &Header, wants_bar: bool, warnings: impl IntoIterator<Item = String>) -> Self {
        Self {
            games: header.schedule().len(),
            warnings: Vec::from_iter(warnings),
            wants_bar,
            bar: ProgressBar::hidden(),
        }
    }

    /// Formats the number of `finished` games against the total, such as `5 of 12 games`.
    pub fn finished_of_total(&self, finished: u64) -> String {
        format!("{} of {}", thousands(finished), count(self.games, "game"))
    }
}

impl Listener for Progress {
    fn game(&mut self, _played: &Played) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }

    fn started(&mut self, kept: Option<u64>) {
        if let Some(kept) = kept {
            console::say(format!("Resuming after {}.", self.finished_of_total(kept)));
        }
        self.warnings.drain(..).for_each(console::warn);
        if self.wants_bar {
            self.bar =
                console::start_progress(self.games, "{bar:30} {human_pos}/{human_len} games, {eta} left");
        }
    }

    fn warning(&mut self, text: &str) {
        console::warn(text);
    }

    fn progress(&mut self, finished: u64) {
        self.bar.set_position(finished);
    }
}
