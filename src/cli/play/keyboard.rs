//! Asks a person for a move.

use std::io::{self, BufRead, IsTerminal, Read};

use crate::cli::console;
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::text::{self, printable};

const MAX_LINE: u64 = 64 << 10;

/// Prompts for a line until `parse` accepts the line. If stdin is not a terminal, stdout shows a single prompt and the
/// `echo` of the accepted move, as if the first try had been right.
pub fn ask<T>(
    prompt: &str,
    parse: impl Fn(&str) -> Result<T, String>,
    echo: impl Fn(&T) -> String,
) -> Result<T> {
    let is_terminal = io::stdin().is_terminal();
    console::print(|out| write!(out, "{prompt}"))?;
    loop {
        let Some(line) = next_line()? else {
            console::print(|out| writeln!(out))?;
            return Err(Error::PlayerLeft);
        };
        match parse(line.trim()) {
            Ok(choice) if is_terminal => return Ok(choice),
            Ok(choice) => return console::print(|out| writeln!(out, "{}", echo(&choice))).map(|()| choice),
            Err(problem) => console::say(format!("  {}. Try again.", printable(&problem))),
        }
        if is_terminal {
            console::print(|out| write!(out, "{prompt}"))?;
        }
    }
}

/// Reads a line from stdin, or returns `None` at the end of the input.
fn next_line() -> Result<Option<String>> {
    let mut line = Vec::new();
    match io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut line).trying_to(|| "read stdin".into())?
        as u64
    {
        0 => Ok(None),
        MAX_LINE => invalid!("a line on stdin is over {}; give one move on each line", text::size(MAX_LINE)),
        _ => Ok(Some(String::from_utf8_lossy(&line).into())),
    }
}
