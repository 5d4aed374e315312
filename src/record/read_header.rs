//! Reads the first line of a record.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::source::{Cause, ReadError, Source};
use super::{FORMAT, Header, Limits, Selection, Shard};
use crate::game::deal::Deal;
use crate::games::{Playable, Rules, with_game};
use crate::seed::Seed;

/// The most bytes in a header, which leaves room for a million chosen secrets.
const MAX_HEADER: u64 = 40 << 20;

/// The keys that identify a line's type and the record's format.
#[derive(Deserialize)]
pub struct Label {
    pub r#type: String,
    format: Option<u64>,
}

/// The keys of a header that can be read before its game is known.
#[derive(Deserialize)]
struct CommonKeys {
    format: u32,
    seed: Seed,
    /// Present if the game is a referee's.
    referee: Option<IgnoredAny>,
    games: CommonSelection,
    fresh: bool,
    limits: Limits,
    bots: Vec<String>,
    #[serde(default)]
    ask_once: bool,
    #[serde(default)]
    opponents: usize,
}

#[derive(Deserialize)]
struct CommonSelection {
    count: u32,
    only: Option<u32>,
    shard: Option<Shard>,
}

/// The game's own keys in a header's `games`.
#[derive(Deserialize)]
struct GameKeys<Settings> {
    games: Settings,
}

/// Whether a file is a record. An unfinished, damaged or newer record counts, and so does an empty file.
pub fn is_record(path: &Path) -> bool {
    Source::open(path)
        .is_ok_and(|mut source| !read_header(&mut source).is_err_and(|error| error.cause == Cause::NoRecord))
}

pub fn read_header(source: &mut Source) -> Result<Header, ReadError> {
    if !source.advance(MAX_HEADER).map_err(|error| error.with_cause(Cause::NoRecord))? {
        return Err(source.unfinished("it is empty"));
    }
    match source.parse::<Label>() {
        Ok(Label { r#type, format: Some(format) })
            if r#type == "run" && !(1..=FORMAT.into()).contains(&format) =>
        {
            let problem = format!(
                "the record has format {format}, and this keeper reads formats 1 to {FORMAT}; use a newer keeper"
            );
            return Err(source.error(Cause::Unreadable, problem));
        }
        Ok(Label { r#type, .. }) if r#type == "run" => {}
        Err(error) if source.could_start_with(r#"{"type":"run","#) => return Err(error),
        _ => {
            let problem = "this is not a record, which starts with a line of \"type\":\"run\"; `keeper \
                run --out FILE` writes one";
            return Err(source.error(Cause::NoRecord, problem));
        }
    }
    let header = parse_header(source)?;
    header.check().map_err(|problem| source.damaged(problem))?;
    Ok(header)
}

/// Parses the line in steps, since the game decides which keys its rules and its deal have.
fn parse_header(source: &Source) -> Result<Header, ReadError> {
    let CommonKeys { format, seed, referee, games, fresh, limits, bots, ask_once, opponents } =
        source.parse()?;
    let rules = if referee.is_some() { Rules::External(source.parse()?) } else { source.parse()? };
    let deal = with_game!(&rules, _: G => G::wrap_settings(source.parse::<GameKeys<<G as Deal>::Settings>>()?.games));
    let games = Selection { count: games.count, deal, only: games.only, shard: games.shard };
    Ok(Header { format, seed, rules, games, fresh, limits, bots, ask_once, opponents })
}
