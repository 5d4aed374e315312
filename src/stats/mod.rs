//! Statistics on a run's scores: means, skill, ratings and comparisons. All confidence intervals are at 95%.

mod betting;
pub mod diff;
mod elo;
mod exactness;
mod gates;
mod interval;
pub mod race;
mod skill;
mod standings;
mod tally;

pub use gates::{Gate, GateOptions, GateResult};
pub use interval::{Estimate, Paired};
pub use skill::By;
pub use standings::{HeadToHead, Standing, Standings};
pub use tally::{Results, SoFar, Tally};

#[cfg(test)]
mod coverage;
#[cfg(test)]
mod skill_coverage;
