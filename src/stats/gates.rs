//! Gates: pass-or-fail limits on a bot's results, such as `--max-mean 5`.

use std::fmt;

use serde::Serialize;

use super::{By, Standing, Standings};
use crate::util::text::count;

/// A limit on a bot's mean score or on its number of losses.
#[derive(Clone, Copy)]
pub enum Gate {
    MaxMean(f64),
    MinMean(f64),
    MaxLosses(u64),
}

/// The gates that each named bot must pass, and how they are applied.
pub struct GateOptions {
    pub gates: Vec<Gate>,
    /// Whether `--max-mean` and `--min-mean` test the mean or the skill.
    pub by: By,
    /// If false, a bot with any fault fails every gate.
    pub allows_faults: bool,
}

/// How one bot did at one gate.
#[derive(Serialize)]
pub struct GateResult {
    /// The long name of the gate's option, such as `max-mean`.
    pub gate: &'static str,
    pub limit: f64,
    pub bot: String,
    /// What the limit is on: `mean`, `skill` or `losses`.
    pub of: &'static str,
    pub value: f64,
    pub passed: bool,
    /// The number of the bot's faults, or 0 if faults are allowed.
    pub faults: u64,
    /// Whether the value is within the limit, regardless of faults.
    #[serde(skip)]
    is_within: bool,
}

impl Gate {
    /// Tests a bot against this gate. A gate on the mean gives `None` for a bot that played no games.
    fn judge(
        self,
        bot: &Standing,
        &GateOptions { by, allows_faults, .. }: &GateOptions,
    ) -> Option<GateResult> {
        let (gate, limit, of, value) = match self {
            Self::MaxMean(most) => ("max-mean", most, by.name(), bot.result(by)?.value),
            Self::MinMean(least) => ("min-mean", least, by.name(), bot.result(by)?.value),
            Self::MaxLosses(most) => ("max-losses", most as f64, "losses", bot.results.losses as f64),
        };
        let is_within = if matches!(self, Self::MinMean(_)) { value >= limit } else { value <= limit };
        let faults = if allows_faults { 0 } else { bot.fault_count() };
        Some(GateResult {
            gate,
            limit,
            bot: bot.name.clone(),
            of,
            value,
            passed: is_within && faults == 0,
            faults,
            is_within,
        })
    }
}

impl Standings {
    /// Tests each of the first `named` bots against every gate. The other bots are only opponents, and are not tested.
    pub fn check_gates(&self, demands: &GateOptions, named: usize) -> Vec<GateResult> {
        let bots = self.bots.iter().filter(|bot| bot.entry < named);
        bots.flat_map(|bot| demands.gates.iter().filter_map(|gate| gate.judge(bot, demands))).collect()
    }
}

impl GateResult {
    /// Returns the gate as it is typed on the command line, such as `--max-mean 5`.
    pub fn option(&self) -> String {
        format!("--{} {}", self.gate, self.limit)
    }
}

/// The text includes the bot's name unescaped, so it is not safe to print as it is.
impl fmt::Display for GateResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, of, value, .. } = self;
        let side = match (self.is_within, *value > self.limit) {
            (true, _) => "within",
            (false, true) => "above",
            (false, false) => "below",
        };
        let is = if *of == "losses" { "are" } else { "is" };
        write!(f, "the {of} of {bot} {is} {value}, {side} {}", self.option())?;
        if self.faults > 0 {
            let link = if self.is_within { "but" } else { "and" };
            write!(f, ", {link} it has {}, which only --allow-faults allows", count(self.faults, "fault"))?;
        }
        Ok(())
    }
}
