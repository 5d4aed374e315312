//! Prints the messages at the start of a run, and shows the progress bar.

use std::ops::ControlFlow;

use indicatif::ProgressBar;

use crate::arena::{Listener, Played};
use crate::cli::console;
use crate::cli::options::RunOptions;
use crate::record::Header;
use crate::stats::SoFar;
use crate::util::error::Result;
use crate::util::text::{count, join, printable, thousands};

/// The most bots whose results the progress line shows.
const MAX_RESULTS: usize = 3;

/// A [`Listener`] that shows how far a run has come.
pub struct Progress {
    pub games: u64,
    /// Warnings to print when the run starts. They wait until then, so that a refused run prints only its error.
    warnings: Vec<String>,
    /// The bar's layout, or `None` if no bar is wanted.
    template: Option<&'static str>,
    bar: ProgressBar,
}

impl Progress {
    pub fn new(header: &Header, wants_bar: bool, warnings: impl IntoIterator<Item = String>) -> Self {
        Self {
            games: header.schedule().len(),
            warnings: Vec::from_iter(warnings),
            template: wants_bar.then_some("{bar:12} {human_pos}/{human_len} games, {eta} left  {wide_msg}"),
            bar: ProgressBar::hidden(),
        }
    }

    pub fn of(options: &RunOptions, header: &Header) -> Self {
        Self::new(header, !options.diagnostics.trace, options.warnings(header))
    }

    /// Shows a count in place of the bar, for a run that stops as soon as it knows enough.
    pub fn without_end(self) -> Self {
        Self { template: self.template.and(Some("{spinner} {human_pos} games so far  {wide_msg}")), ..self }
    }

    /// Shows the first few of the bots' `results` beside the bar.
    pub fn show_results<'a>(&self, results: impl FnOnce() -> Vec<SoFar<'a>>) {
        if self.bar.is_hidden() {
            return;
        }
        let shown =
            results().into_iter().take(MAX_RESULTS).map(|SoFar { name, result, faults }| match faults {
                0 => format!("{} {result:.2}", printable(name)),
                _ => format!("{} {result:.2} ({})", printable(name), count(faults, "fault")),
            });
        self.bar.set_message(join(shown, ", "));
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
        if let Some(template) = self.template {
            self.bar = console::start_progress(self.games, template);
        }
    }

    fn warning(&mut self, text: &str) {
        console::warn(text);
    }

    fn progress(&mut self, finished: u64) {
        self.bar.set_position(finished);
    }
}
