//! The file that `keeper solve --out` writes.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Puzzle;
use super::plan::Plan;
use super::puzzle::Job;
use super::tree::Tree;
use crate::util::files;
use crate::util::text::excerpt;

const FORMAT: u32 = 1;
const MAX_FILE: u64 = 64 << 20;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Strategy,
}

/// What `keeper solve --out` writes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StrategyFile")]
pub struct StrategyFile<Rules> {
    r#type: Kind,
    format: u32,
    game: String,
    rules: Rules,
    /// The sum of the guesses over all secrets.
    #[serde(default)]
    total: u64,
    /// The most guesses that any secret takes.
    #[serde(default)]
    worst: u32,
    /// The first guess, and all that follows.
    pub tree: Tree,
}

/// Why a file cannot be played.
pub enum Unplayable {
    /// The file is no whole strategy. The text says what is wrong with it.
    Damaged(String),
    /// The file is for another game, or other codes. The text describes them.
    OtherRules(String),
}

/// Returns the file for a plan.
pub fn contents(plan: &Plan) -> impl Serialize {
    StrategyFile {
        r#type: Kind::Strategy,
        format: FORMAT,
        game: plan.puzzle.terms().name.into(),
        rules: plan.puzzle.to_json(),
        total: plan.total(),
        worst: plan.worst(),
        tree: plan.tree.clone(),
    }
}

/// Reads and checks a strategy file, whose rules may differ from `puzzle` only in the turn limit. The file's `total`
/// and `worst` are ignored.
pub fn read(path: &Path, puzzle: &dyn Puzzle) -> Result<Plan, Unplayable> {
    let json = files::read_text(path, MAX_FILE).map_err(|error| Unplayable::Damaged(error.to_string()))?;
    let StrategyFile { game, rules, tree, .. } = parse(&json).map_err(Unplayable::Damaged)?;
    if game != puzzle.terms().name {
        return Err(Unplayable::OtherRules(format!("--game {}", excerpt(game))));
    }
    let made_for = puzzle.read_rules(rules).map_err(|error| Unplayable::Damaged(not_a_strategy(&error)))?;
    made_for
        .check_size(Job::List, "a strategy file")
        .map_err(|error| Unplayable::Damaged(error.to_string()))?;
    let plan = Plan::new(made_for, tree).map_err(Unplayable::Damaged)?;
    if without_turn_limit(&*plan.puzzle) != without_turn_limit(puzzle) {
        return Err(Unplayable::OtherRules(plan.puzzle.to_string()));
    }
    Ok(plan)
}

/// Parses a strategy file, but does not check its rules or its tree.
pub fn parse(json: &str) -> Result<StrategyFile<Value>, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    if let Ok(Version { format }) = serde_json::from_str(json)
        && format > FORMAT
    {
        return Err(format!(
            "it has format {format}, and this keeper reads format {FORMAT}; upgrade the keeper"
        ));
    }
    serde_json::from_str(json).map_err(|error| not_a_strategy(&error))
}

fn not_a_strategy(error: &serde_json::Error) -> String {
    format!("{error}; `keeper solve --out FILE` writes one")
}

fn without_turn_limit(puzzle: &dyn Puzzle) -> Value {
    let mut rules = json!(puzzle.to_json());
    rules["max_turns"].take();
    rules
}
