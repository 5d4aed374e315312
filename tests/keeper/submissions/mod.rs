//! Bots as students hand them in. In these tests, the code that should play guesses the secret, `rrrr`, at once. Code
//! that should not play guesses `oooo`.
#![cfg(unix)]

mod advice;
mod bad_archives;
pub mod bots;
mod class;
mod confinement;
mod dependencies;
mod download;
mod letter_case;
mod manifests;
mod not_bots;
mod notebooks;
mod own_modules;
pub mod pack;
mod packing;
mod projects;
mod saving;
mod toolchains;
mod wrong_code;
