//! `keeper bot`: runs a built-in bot or a strategy file as a process that speaks the protocol on stdin and stdout.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Stdout, Write};
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Verdict, console, help};
use crate::game::builtins::Strategy;
use crate::games::{GameName, Playable, Rules, with_game};
use crate::protocol::wire::write_json;
use crate::protocol::{Message, Ready};
use crate::util::error::{Error, IoContext, Result, invalid};
use crate::util::text::{self, excerpt, join};

/// The limit on the length of a line on stdin, in bytes.
const MAX_LINE: u64 = 1 << 20;

/// Run a built-in bot as a process that speaks the protocol
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper run 'keeper bot knuth' --games 10")]
pub struct Args {
    #[arg(help = name_help())]
    name: String,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let family = self.builtin().split(':').next().unwrap_or_default();
        let is_builtin =
            GameName::ALL.iter().any(|game| game.default_rules().builtin_names().contains(&family));
        if !is_builtin && !Path::new(&self.name).is_file() {
            let available = join(
                help::builtins().map(|(game, names)| format!("{} has {names}", game.in_sentence)),
                ", and ",
            );
            invalid!("there is no built-in bot {}; {available}", excerpt(&self.name));
        }
        if io::stdin().is_terminal() {
            console::say(
                "Waiting for a keeper's hello on stdin; Ctrl-D ends it. To see it play, use `keeper run`.",
            );
        }
        let mut pipes = Pipes::new();
        let mut rules = pipes.first_hello()?;
        while let Some(current) = rules {
            rules = with_game!(&current, game => self.play(game, &mut pipes))?;
        }
        Ok(Verdict::Passed)
    }

    /// Returns the bot's name without any `builtin:` prefix.
    fn builtin(&self) -> &str {
        self.name.strip_prefix("builtin:").unwrap_or(&self.name)
    }

    /// Loads the strategy file that the argument names, or else creates the built-in bot of that name.
    fn strategy<G: Playable>(&self, game: &G) -> Result<Box<dyn Strategy<G>>> {
        let path = Path::new(&self.name);
        if path.extension().is_some() && path.is_file() {
            let refuse = |damage| Error::Invalid(format!("{} is not a whole strategy: {damage}", self.name));
            return G::BUILTINS.load(game, path)?.map_err(refuse);
        }
        G::BUILTINS.strategy(game, self.builtin())
    }

    /// Answers turns under one set of rules. Returns the new rules if another `hello` arrives, or `None` at the end of
    /// the input.
    fn play<G: Playable>(&self, game: &G, pipes: &mut Pipes) -> Result<Option<Rules>> {
        let strategy = self.strategy(game)?;
        pipes.answer(&Ready { ready: true })?;
        while let Some(message) = pipes.next::<G::View>()? {
            match message {
                Message::Hello(hello) => return Ok(Some(hello.rules)),
                Message::Turn(turn) => {
                    game.check_view(&turn.view).map_err(|problem| pipes.line_error(problem))?;
                    let choice = strategy.choose(&turn.view, turn.seed);
                    pipes.answer(
                        &turn.reply(choice.ok_or_else(|| pipes.line_error("no secret fits this history"))?),
                    )?;
                }
                Message::End(_) | Message::Other => {}
            }
        }
        Ok(None)
    }
}

fn name_help() -> String {
    let per_game = help::builtins().map(|(game, names)| format!("{}: {names}", game.title));
    format!("A strategy file, or a built-in bot. {}", join(per_game, ". "))
}

/// The connection to the keeper: messages arrive on stdin, and replies go to stdout.
struct Pipes {
    input: BufReader<Stdin>,
    output: Stdout,
    line: Vec<u8>,
    line_number: u64,
}

impl Pipes {
    fn new() -> Self {
        let input = BufReader::with_capacity(1 << 16, io::stdin());
        Self { input, output: io::stdout(), line: Vec::new(), line_number: 0 }
    }

    /// Reads up to the first `hello` and returns its rules, or `None` if the input ends first.
    fn first_hello(&mut self) -> Result<Option<Rules>> {
        while let Some(message) = self.next::<std::collections::HashMap<String, IgnoredAny>>()? {
            match message {
                Message::Hello(hello) => return Ok(Some(hello.rules)),
                Message::Turn(_) => return Err(self.line_error("a turn came before hello")),
                Message::End(_) | Message::Other => {}
            }
        }
        Ok(None)
    }

    /// Reads the next message, skipping blank lines. Returns `None` at the end of the input.
    fn next<V: DeserializeOwned>(&mut self) -> Result<Option<Message<V>>> {
        self.line.clear();
        while self.line.trim_ascii().is_empty() {
            self.line.clear();
            let read = self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut self.line);
            self.line_number += 1;
            match read.trying_to(|| "read stdin".into())? as u64 {
                0 => return Ok(None),
                MAX_LINE => {
                    return Err(self.line_error(format!("it is over the limit of {}", text::size(MAX_LINE))));
                }
                _ => {}
            }
        }
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        serde_json::from_slice(line).map(Some).map_err(|error| self.line_error(excerpt(error.to_string())))
    }

    /// Writes a reply and flushes stdout at once, because the keeper may already be timing the reply.
    fn answer(&mut self, reply: &impl serde::Serialize) -> Result<()> {
        self.line.clear();
        write_json(reply, &mut self.line);
        self.line.push(b'\n');
        console::ignore_broken_pipe(self.output.write_all(&self.line).and_then(|()| self.output.flush()))
    }

    /// Builds the error for a problem with the line that was read last.
    fn line_error(&self, problem: impl std::fmt::Display) -> Error {
        Error::Invalid(format!(
            "stdin, line {}: {problem}; send the lines that protocol.md describes",
            self.line_number
        ))
    }
}
