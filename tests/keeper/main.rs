//! The `keeper` command and the library, tried from outside as their users meet them.

mod browser;
mod coach;
mod desk;
mod docs;
mod examples;
mod launch;
mod layout;
mod play;
mod public_api;
mod records;
mod reports;
mod rules;
mod run;
mod sandbox;
mod schema;
mod serve;
mod signals;
mod starters;
mod strategies;
mod submissions;
mod tictactoe;
mod tournaments;
mod unruly;
mod usage;
mod window;
