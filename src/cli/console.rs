//! Writes to the terminal: results go to stdout, and everything else to stderr. Unlike `println!`, these functions do
//! not panic when a write fails.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use terminal_size::{Height, Width, terminal_size_of};

use super::wrap::wrap;
use crate::util::error::{IoContext, Result};
use crate::util::text::printable;
use crate::util::{files, lock};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();

/// The current progress bar. The bar is global because any thread that prints a message must first hide the bar.
static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Returns the width of the terminal on stdout. A pipe or a file has no limit, so that scripts see whole lines.
pub fn width() -> usize {
    columns(terminal_size_of(io::stdout()))
}

pub fn stderr_width() -> usize {
    columns(terminal_size_of(io::stderr()))
}

fn columns(size: Option<(Width, Height)>) -> usize {
    size.map_or(usize::MAX, |(Width(width), _)| width.into())
}

/// Prints styled text to stdout, and wraps it for a terminal. The styles are removed if stdout is not a terminal, or if
/// `NO_COLOR` is set.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let text = written(Box::new(write));
    print_to(&mut anstream::stdout().lock(), Box::new(|out| out.write_all(wrap(&text?, width()).as_bytes())))
}

fn written(write: WriteOutput) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map(|()| String::from_utf8_lossy(&bytes).into())
}

/// Prints data to stdout byte for byte, without removing escape sequences.
pub fn print_data(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    print_to(&mut io::stdout().lock(), Box::new(write))
}

/// Prints `value` to stdout as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_data(|out| files::write_json_line(value, out))
}

type WriteOutput<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

fn print_to(stdout: &mut dyn Write, write: WriteOutput) -> Result<()> {
    let mut out = BufWriter::new(stdout);
    ignore_broken_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// Converts the result of a write to stdout. A broken pipe counts as success, because a reader such as `head` may stop
/// early.
pub fn ignore_broken_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.trying_to(|| "write to stdout".into()),
    }
}

/// Prints a line to stderr without escaping, so the caller must make `text` safe to print. A failed write is ignored,
/// as there is nowhere left to report the failure.
pub fn say(text: impl Display) {
    let line = wrap(&format!("{text}\n"), stderr_width());
    let write = || drop(anstream::stderr().write_all(line.as_bytes()));
    match &*lock(&PROGRESS) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Prints tables to stderr. `write` gets the width to fit them to.
pub fn say_written(write: impl FnOnce(usize, &mut dyn Write) -> io::Result<()>) {
    say(written(Box::new(|out| write(stderr_width(), out))).unwrap_or_default().trim_end());
}

/// Prints `label: headline` to stderr, with the `details` indented below. Unprintable characters in the headline and
/// the details are escaped.
pub fn say_labelled(style: Style, label: &str, headline: impl Display, details: &[String]) {
    let details: String = details.iter().map(|line| format!("\n    {}", printable(line))).collect();
    say(format!("{style}{label}:{style:#} {}{details}", printable(&headline.to_string())));
}

pub fn error(message: impl Display) {
    say_labelled(BAD, "error", message, &[]);
}

/// Prints the reason why a command that ran to its end exits with 1.
pub fn fail(message: impl Display) {
    say_labelled(BAD, "failed", message, &[]);
}

pub fn warn(message: impl Display) {
    say_labelled(WARNING, "warning", message, &[]);
}

/// Starts a progress bar, which is drawn only if stderr is a terminal.
pub fn start_progress(length: u64, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("the templates are tested").progress_chars("█░");
    lock(&PROGRESS).insert(ProgressBar::new(length).with_style(style)).clone()
}

/// Removes the progress bar from the screen, if there is a bar.
pub fn end_progress() {
    if let Some(bar) = lock(&PROGRESS).take() {
        bar.finish_and_clear();
    }
}
