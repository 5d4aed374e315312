use schemars::{JsonSchema, schema_for};

use super::{Verdict, console};
use crate::game::mastermind::strategy::tree::StrategyFile;
use crate::game::{mastermind, tictactoe};
use crate::protocol::{Message, Ready, Reply};
use crate::record::{Line, Summary};
use crate::util::error::Result;

/// Print the JSON Schema of the protocol's lines, or of a file
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper schema record > record.schema.json")]
pub struct Args {
    /// What the schema describes
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// A line from the keeper to a bot
    Messages,
    /// A line from a bot to the keeper
    Replies,
    /// A line of a record
    Record,
    /// A file from `keeper solve --out`
    Strategy,
}

/// A line from the keeper to a bot.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum KeeperLine {
    Mastermind(Message<mastermind::View>),
    TicTacToe(Message<tictactoe::View>),
    Served(LastLine),
}

/// The last line of `keeper serve`.
#[derive(JsonSchema)]
#[schemars(tag = "type", rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
enum LastLine {
    Summary(Summary),
}

/// A line from a bot to the keeper.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum BotLine {
    Ready(Ready),
    Mastermind(Reply<mastermind::Guess>),
    TicTacToe(Reply<tictactoe::Cell>),
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let schema = match self.subject {
            Subject::Messages => schema_for!(KeeperLine),
            Subject::Replies => schema_for!(BotLine),
            Subject::Record => schema_for!(Line),
            Subject::Strategy => schema_for!(StrategyFile),
        };
        console::print_data(|out| {
            serde_json::to_writer_pretty(&mut *out, &schema).map_err(Into::into).and_then(|()| writeln!(out))
        })?;
        Ok(Verdict::Passed)
    }
}
