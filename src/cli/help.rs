//! Builds the parts of the help text that name games or built-in bots, from the list of games.

use crate::game::Profile;
use crate::games::GameName;
use crate::util::text::join;

fn profiles() -> impl Iterator<Item = Profile<'static>> {
    GameName::ALL.iter().map(|game| game.profile())
}

/// Joins names as in `a, b and c`.
pub fn join_with_and(names: Vec<&str>) -> String {
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Names the games that pass `filter`, for use inside a sentence: `Mastermind and tic-tac-toe`.
pub fn games(filter: impl Fn(&Profile) -> bool) -> String {
    join_with_and(profiles().filter(filter).map(|game| game.in_sentence).collect())
}

/// Returns the help text for `--against`, followed by each game's default opponent.
pub fn against(help: &str) -> String {
    let default_of =
        |game: Profile| Some(format!("builtin:{} in {}", game.default_opponent()?, game.in_sentence));
    let games = profiles().chain([GameName::External.profile()]);
    format!("In a game for two: {help} [default: {}]", join(games.filter_map(default_of), ", "))
}

/// Lists each game that has built-in bots, with the bots' names in one string: `first, random, knuth`.
pub fn builtins() -> impl Iterator<Item = (Profile<'static>, String)> {
    let with_names =
        GameName::ALL.iter().map(|game| (game.profile(), game.default_rules().builtin_names().join(", ")));
    with_names.filter(|(_, names)| !names.is_empty())
}

/// Returns help on how to type a position, for each game whose coach can analyse positions.
pub fn positions() -> String {
    let help_of = |game: &GameName| Some(format!("{}: {}", game.profile().title, game.position_help()?));
    join(GameName::ALL.iter().filter_map(help_of), ". ")
}
