//! `keeper check --referee`: looks for the mistakes in a referee that would stop a run, or make a grading unfair.

mod checklist;
mod fairness;
mod moves;
mod steps;

pub use checklist::check_referee;
