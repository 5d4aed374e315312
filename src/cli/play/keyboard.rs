//! Asks a person for a move.

use std::io::{self, BufRead, IsTerminal, Read};

use crate::cli::console;
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::text::{self, printable};

const MAX_LINE: u64 = 64 << 10;

/// Asks until `read` accepts a line. Where stdin is no terminal, stdout shows one prompt and the move that was
/// accepted, as if it had been typed right at once.
pub fn ask<T>(
    prompt: &str,
    read: impl Fn(&str) -> Result<T, String>,
    echo: impl Fn(&T) -> String,
) -> Result<T> {
    let is_typed = io::stdin().is_terminal();
    console::print(|out| write!(out, "{prompt}"))?;
    loop {
        let Some(line) = next_line()? else {
            console::print(|out| writeln!(out))?;
            return Err(Error::PlayerLeft);
        };
        match read(line.trim()) {
            Ok(choice) if is_typed => return Ok(choice),
            Ok(choice) => return console::print(|out| writeln!(out, "{}", echo(&choice))).map(|()| choice),
            Err(problem) => console::say(format!("  {}. Try again.", printable(&problem))),
        }
        if is_typed {
            console::print(|out| write!(out, "{prompt}"))?;
        }
    }
}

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
