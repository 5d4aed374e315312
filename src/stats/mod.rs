//! What a run's scores say, and how sure that is. All intervals are at 95%.

pub mod diff;
mod elo;
mod interval;
mod standings;
mod tally;

pub use interval::{Estimate, Paired};
pub use standings::{Meeting, Standing, Standings};
pub use tally::{Results, Tally, Worst};

#[cfg(test)]
mod coverage;
