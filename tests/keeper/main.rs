//! Integration tests, which use the `keeper` command and the library as their users do.
//!
//! The tests come in two tiers:
//!
//! - `cargo test` runs the quick tier, which needs only Python and standard Unix tools.
//! - `cargo test --release -- --ignored` runs the slow tier. A test belongs there if it needs a compiler, another
//!   runtime or the browser, runs the manual's commands, waits for a deadline, or takes seconds of processor time.
//!   Mark such a test with `#[ignore = "slow: REASON"]`.

mod ask_once;
mod browser;
mod budgets;
mod coach;
mod compare;
mod desk;
mod docs;
mod examples;
mod fairness;
mod false_results;
mod functions;
mod gates;
mod gauntlet;
mod golden;
mod grade;
mod gradescope;
mod host;
mod large_boards;
mod launch;
mod layout;
mod library;
mod lost_work;
mod machines;
mod partial;
mod play;
mod records;
mod referee;
mod reports;
mod resume;
mod review;
mod revisions;
mod rules;
mod run;
mod runtimes;
mod sandbox;
mod sandbox_comfort;
mod schema;
mod secret_keeper;
mod serve;
mod signals;
mod skill;
mod starters;
mod strategies;
mod submissions;
#[cfg(target_os = "linux")]
mod terminal;
mod tictactoe;
mod tournaments;
mod unruly;
mod usage;
mod window;
mod words;
