//! Prints the messages at the start of a run, and shows the progress bar.

use std::ops::ControlFlow;

use indicatif::ProgressBar;

use crate::arena::{Listener, Played};
use crate::cli::console;
use crate::cli::options::RunOptions;
use crate::record::Header;
use crate::stats::SoFar;
use crate::util::error::Result;
use crate::util::text::{count, printable, thousands};

/// How much of the progress line the bar and the count of games take, in a run of up to 100,000 games.
const COUNTER_WIDTH: usize = 44;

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
            template: wants_bar.then_some("{bar:10} {human_pos}/{human_len} games, {eta} left  {wide_msg}"),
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

    /// Shows as many of the bots' `results` as fit beside the bar.
    pub fn show_results<'a>(&self, results: impl FnOnce() -> Vec<SoFar<'a>>) {
        if self.bar.is_hidden() {
            return;
        }
        let room = console::stderr_width().saturating_sub(COUNTER_WIDTH);
        let mut shown = String::new();
        for SoFar { name, result, faults } in results() {
            let faults = if faults > 0 { format!(" ({})", count(faults, "fault")) } else { String::new() };
            let item = format!("{} {result:.2}{faults}", printable(name));
            match shown.chars().count() {
                0 => shown = item,
                used if used + 2 + item.chars().count() <= room => shown += &format!(", {item}"),
                _ => break,
            }
        }
        self.bar.set_message(shown);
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
