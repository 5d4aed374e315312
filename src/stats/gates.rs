//! The limits that a bot's results can be held to.

use std::fmt;

use serde::Serialize;

use super::{By, Standing, Standings};

/// One limit.
#[derive(Clone, Copy)]
pub enum Gate {
    MaxMean(f64),
    MinMean(f64),
    MaxLosses(u64),
}

/// How one bot did at one gate.
#[derive(Serialize)]
pub struct GateResult {
    /// The option's long name.
    pub gate: &'static str,
    pub limit: f64,
    pub bot: String,
    /// What the limit is on: `mean`, `skill` or `losses`.
    pub of: &'static str,
    pub value: f64,
    pub passed: bool,
}

impl Gate {
    /// `None` for a bot that had no games, and so has no mean.
    fn judge(self, bot: &Standing, by: By) -> Option<GateResult> {
        let (gate, limit, of, value) = match self {
            Self::MaxMean(most) => ("max-mean", most, by.name(), bot.result(by)?.value),
            Self::MinMean(least) => ("min-mean", least, by.name(), bot.result(by)?.value),
            Self::MaxLosses(most) => ("max-losses", most as f64, "losses", bot.results.losses as f64),
        };
        let passed = if matches!(self, Self::MinMean(_)) { value >= limit } else { value <= limit };
        Some(GateResult { gate, limit, bot: bot.name.clone(), of, value, passed })
    }
}

impl Standings {
    /// Only the first `named` bots are held to the gates. The others are opponents that the keeper supplied.
    pub fn at_gates(&self, gates: &[Gate], named: usize) -> Vec<GateResult> {
        let bots = self.bots.iter().filter(|bot| bot.entry < named);
        bots.flat_map(|bot| gates.iter().filter_map(|gate| gate.judge(bot, self.by))).collect()
    }
}

impl GateResult {
    /// As it is typed: `--max-mean 5`.
    pub fn option(&self) -> String {
        format!("--{} {}", self.gate, self.limit)
    }
}

/// The bot's name in it is not safe to print.
impl fmt::Display for GateResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, of, value, .. } = self;
        let side = match (self.passed, *value > self.limit) {
            (true, _) => "within",
            (false, true) => "above",
            (false, false) => "below",
        };
        let is = if *of == "losses" { "are" } else { "is" };
        write!(f, "the {of} of {bot} {is} {value}, {side} {}", self.option())
    }
}
