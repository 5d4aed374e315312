//! The three kinds of line in a record.

use schemars::JsonSchema;
use serde::Serialize;

use super::{GameRecord, Header, Summary};

/// Any line of a record.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[schemars(rename = "RecordLine")]
pub enum Line<'a> {
    Run(&'a Header),
    Game(&'a GameRecord),
    Summary(&'a Summary),
}
