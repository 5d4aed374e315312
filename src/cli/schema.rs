//! `keeper schema`: prints the JSON Schema of the protocol's lines, a record or a strategy file.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema, schema_for};

use super::{Verdict, console};
use crate::game::Game;
use crate::game::deduction::strategy_file::StrategyFile;
use crate::games::refereed::RefereeLine;
use crate::games::{GameName, with_game};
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
    /// A line from the keeper to a bot, in a built-in game
    Messages,
    /// A line from a bot to the keeper, in a built-in game
    Replies,
    /// A line between the keeper and a referee, in either direction
    Referee,
    /// A line of a record
    Record,
    /// A file from `keeper solve --out`
    Strategy,
}

/// Provides the schema for any line that the keeper sends to a bot, in any built-in game.
struct KeeperLine;

impl JsonSchema for KeeperLine {
    fn schema_name() -> Cow<'static, str> {
        "KeeperLine".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut lines = Vec::new();
        for game in GameName::ALL {
            lines.push(with_game!(game.default_rules(), _: G => generator.subschema_for::<Message<<G as Game>::View>>()));
        }
        lines.push(generator.subschema_for::<LastLine>());
        json_schema!({"description": "A line from the keeper to a bot.", "anyOf": lines})
    }
}

/// Provides the schema for the rules of any game that has a solver.
struct SolvableRules;

impl JsonSchema for SolvableRules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let solvable =
            GameName::ALL.iter().map(|game| game.default_rules()).filter(|rules| rules.puzzle().is_some());
        let rules: Vec<Schema> =
            solvable.map(|rules| with_game!(rules, _: G => generator.subschema_for::<G>())).collect();
        json_schema!({"anyOf": rules})
    }
}

/// The last line of `keeper serve`.
#[derive(JsonSchema)]
#[schemars(tag = "type", rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
enum LastLine {
    Summary(Summary),
}

/// Provides the schema for any line that a bot sends to the keeper, in any built-in game.
struct BotLine;

impl JsonSchema for BotLine {
    fn schema_name() -> Cow<'static, str> {
        "BotLine".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut lines = vec![generator.subschema_for::<Ready>()];
        for game in GameName::ALL {
            lines.push(with_game!(game.default_rules(), _: G => generator.subschema_for::<Reply<<G as Game>::Move>>()));
        }
        json_schema!({"description": "A line from a bot to the keeper.", "anyOf": lines})
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let schema = match self.subject {
            Subject::Messages => schema_for!(KeeperLine),
            Subject::Replies => schema_for!(BotLine),
            Subject::Referee => schema_for!(RefereeLine),
            Subject::Record => schema_for!(Line),
            Subject::Strategy => schema_for!(StrategyFile<SolvableRules>),
        };
        console::print_data(|out| {
            serde_json::to_writer_pretty(&mut *out, &schema).map_err(Into::into).and_then(|()| writeln!(out))
        })?;
        Ok(Verdict::Passed)
    }
}
