//! Keeper referees Mastermind, word guessing and tic-tac-toe for bots that speak JSON lines.
//!
//! The arena itself is the `keeper` command. This library lets other programs read [records](record), and work out
//! Mastermind's secrets and feedback:
//!
//! ```
//! use keeper::game::mastermind::Rules;
//! use keeper::seed::Seed;
//!
//! let rules = Rules::default();
//! let secret = rules.secret(&Seed::new("42"), 3);
//! assert_eq!(secret.as_str(), "bivo");
//!
//! let feedback = secret.feedback(&rules.code("ivvo")?);
//! assert_eq!((feedback.exact, feedback.misplaced), (2, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// These macros panic on a closed pipe or a full disk.
#![deny(clippy::print_stdout, clippy::print_stderr)]

// A module uses only those listed after it.
#[doc(hidden)]
pub mod cli;

mod grade;

mod report;

mod stats;

mod arena;

pub mod record;

mod player;

mod submission;

mod process;

mod plan;

mod protocol;

mod games;

pub mod game;

pub mod seed;

mod util;
