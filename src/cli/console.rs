//! Results go to stdout and all else to stderr. Neither can panic.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::util::error::{IoContext, Result};
use crate::util::text::printable;
use crate::util::{files, lock};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();

/// Messages from any thread must take the bar off the screen first.
static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// For text with styles, which are dropped off a terminal and under `NO_COLOR`.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    print_to(anstream::stdout().lock(), write)
}

/// For output that must arrive byte for byte.
pub fn print_data(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    print_to(io::stdout().lock(), write)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_data(|out| files::write_json_line(value, out))
}

fn print_to(stdout: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(stdout);
    unless_reader_left(write(&mut out).and_then(|()| out.flush()))
}

/// A reader such as `head` that has seen enough is no failure.
pub fn unless_reader_left(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.trying_to(|| "write to stdout".into()),
    }
}

/// The text must be safe to print. If stderr fails, there is nowhere left to say so.
pub fn say(text: impl Display) {
    let line = format!("{text}\n");
    let write = || drop(anstream::stderr().write_all(line.as_bytes()));
    match &*lock(&PROGRESS) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A labelled line, with more lines indented below it.
pub fn tell(style: Style, label: &str, headline: impl Display, details: &[String]) {
    let details: String = details.iter().map(|line| format!("\n    {}", printable(line))).collect();
    say(format!("{style}{label}:{style:#} {}{details}", printable(&headline.to_string())));
}

pub fn error(message: impl Display) {
    tell(BAD, "error", message, &[]);
}

/// Why a command that ran to its end exits with 1.
pub fn fail(message: impl Display) {
    tell(BAD, "failed", message, &[]);
}

pub fn warn(message: impl Display) {
    tell(DOUBTFUL, "warning", message, &[]);
}

/// The bar is drawn only on a terminal.
pub fn start_progress(length: u64, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("the templates are tested").progress_chars("█░");
    lock(&PROGRESS).insert(ProgressBar::new(length).with_style(style)).clone()
}

pub fn end_progress() {
    if let Some(bar) = lock(&PROGRESS).take() {
        bar.finish_and_clear();
    }
}
