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

const MAX_LINE: u64 = 1 << 20;

/// Run a built-in bot as an ordinary process that speaks the protocol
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
            let offers = join(
                help::builtins().map(|(game, names)| format!("{} has {names}", game.in_sentence)),
                ", and ",
            );
            invalid!("there is no built-in bot {}; {offers}", excerpt(&self.name));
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

    fn builtin(&self) -> &str {
        self.name.strip_prefix("builtin:").unwrap_or(&self.name)
    }

    fn strategy<G: Playable>(&self, game: &G) -> Result<Box<dyn Strategy<G>>> {
        let path = Path::new(&self.name);
        if path.extension().is_some() && path.is_file() {
            let refuse = |damage| Error::Invalid(format!("{} is not a whole strategy: {damage}", self.name));
            return G::BUILTINS.load(game, path)?.map_err(refuse);
        }
        G::BUILTINS.strategy(game, self.builtin())
    }

    /// Plays until the input ends, or until another `hello` brings other rules.
    fn play<G: Playable>(&self, game: &G, pipes: &mut Pipes) -> Result<Option<Rules>> {
        let strategy = self.strategy(game)?;
        pipes.answer(&Ready { ready: true })?;
        while let Some(message) = pipes.next::<G::View>()? {
            match message {
                Message::Hello(hello) => return Ok(Some(hello.rules)),
                Message::Turn(turn) => {
                    game.check_view(&turn.view).map_err(|problem| pipes.refuse(problem))?;
                    let choice = strategy.choose(&turn.view, turn.seed);
                    pipes.answer(
                        &turn.reply(choice.ok_or_else(|| pipes.refuse("no secret fits this history"))?),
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

struct Pipes {
    input: BufReader<Stdin>,
    output: Stdout,
    line: Vec<u8>,
    number: u64,
}

impl Pipes {
    fn new() -> Self {
        let input = BufReader::with_capacity(1 << 16, io::stdin());
        Self { input, output: io::stdout(), line: Vec::new(), number: 0 }
    }

    fn first_hello(&mut self) -> Result<Option<Rules>> {
        while let Some(message) = self.next::<std::collections::HashMap<String, IgnoredAny>>()? {
            match message {
                Message::Hello(hello) => return Ok(Some(hello.rules)),
                Message::Turn(_) => return Err(self.refuse("a turn came before hello")),
                Message::End(_) | Message::Other => {}
            }
        }
        Ok(None)
    }

    fn next<V: DeserializeOwned>(&mut self) -> Result<Option<Message<V>>> {
        self.line.clear();
        while self.line.trim_ascii().is_empty() {
            self.line.clear();
            let read = self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut self.line);
            self.number += 1;
            match read.trying_to(|| "read stdin".into())? as u64 {
                0 => return Ok(None),
                MAX_LINE => {
                    return Err(self.refuse(format!("it is over the limit of {}", text::size(MAX_LINE))));
                }
                _ => {}
            }
        }
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        serde_json::from_slice(line).map(Some).map_err(|error| self.refuse(excerpt(error.to_string())))
    }

    /// Each reply is flushed, since the keeper's clock for it may already run.
    fn answer(&mut self, reply: &impl serde::Serialize) -> Result<()> {
        self.line.clear();
        write_json(reply, &mut self.line);
        self.line.push(b'\n');
        console::unless_reader_left(self.output.write_all(&self.line).and_then(|()| self.output.flush()))
    }

    fn refuse(&self, problem: impl std::fmt::Display) -> Error {
        Error::Invalid(format!(
            "stdin, line {}: {problem}; send the lines that protocol.md describes",
            self.number
        ))
    }
}
