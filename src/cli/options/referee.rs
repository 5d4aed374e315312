//! The `--referee` option, which names the program that holds a game's rules.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use crate::arena::referee_program::{RefereeProgram, connect};
use crate::cli::console;
use crate::games::Rules;
use crate::player::{Notice, Observer};
use crate::record::Reader;
use crate::util::error::{Result, invalid};
use crate::util::interrupt;

/// Says when a referee is being compiled. A bot's warnings do not apply: it is usual for a bot to lie beside a referee.
struct BuildNotice;

impl Observer for BuildNotice {
    fn notice(&self, _name: &str, notice: Notice) {
        if let Notice::Building = notice {
            console::say("Building the referee");
        }
    }

    fn is_tracing(&self) -> bool {
        false
    }
}

/// Builds the referee that `argument` names.
pub fn build_referee(argument: &OsStr) -> Result<RefereeProgram> {
    RefereeProgram::build(argument, Arc::new(BuildNotice), interrupt::cancel())
}

/// Builds and greets the referee that `argument` names, and returns the rules of its game.
pub fn rules_of_referee(argument: &OsStr) -> Result<Rules> {
    connect(build_referee(argument)?)
}

/// The option of the commands that read a record, which may be of a referee's game.
#[derive(clap::Args)]
pub struct RecordsReferee {
    /// The referee that made the record, if its game has one
    #[arg(long, value_name = "PROGRAM", value_hint = clap::ValueHint::AnyPath, help_heading = None)]
    referee: Option<OsString>,
}

impl RecordsReferee {
    /// Opens a record. With `--referee`, the record's rules are linked to that referee, which must be the record's own.
    pub fn open(&self, path: &Path) -> Result<Reader> {
        let record = Reader::open(path)?;
        let Some(argument) = &self.referee else { return Ok(record) };
        if record.header().rules.as_refereed().is_none() {
            invalid!("{} is of a built-in game, which needs no referee; drop --referee", path.display());
        }
        record.with_referee(&rules_of_referee(argument)?)
    }
}

/// Fails if `rules` come from the record of a referee's game, and `--referee` was not given.
pub fn require_referee(rules: &Rules) -> Result<()> {
    rules.as_refereed().map_or(Ok(()), |rules| rules.link().map(drop))
}
