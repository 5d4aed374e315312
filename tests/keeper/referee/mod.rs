//! `--referee`: a game whose rules are in a program. Most tests use `odd.py`, a referee that can misbehave.

mod check;
mod examples;
mod failures;
mod grade;
mod play;
mod records;
mod secrets;

use crate::desk::Desk;

const BOT: &str = include_str!("../../bots/digits.py");

/// Returns a desk that holds the referee `game/odd.py`, and `bots/digits.py`, which plays its game.
pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("game/odd.py", include_str!("../../referees/odd.py"));
    desk.write("bots/digits.py", BOT);
    desk
}

/// Returns the option that names `odd.py`, with `modes` as its arguments.
pub fn odd(modes: &str) -> String {
    format!("--referee 'game/odd.py {modes}'")
}
