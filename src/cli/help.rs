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

/// Prefixes an option's help with the games that the option applies to: `Tic-tac-toe: your opponent`.
pub fn only_for(applies_to: impl Fn(&Profile) -> bool, help: &str) -> String {
    format!("{}: {help}", join(profiles().filter(applies_to).map(|game| game.title), ", "))
}

/// Returns the help text for `--against`, followed by each game's default opponent.
pub fn against(help: &str) -> String {
    let defaults: Vec<_> =
        profiles().filter_map(|game| Some((game.name, game.default_opponent()?))).collect();
    let default = match defaults[..] {
        [(_, builtin)] => format!("builtin:{builtin}"),
        _ => join(defaults.iter().map(|(game, builtin)| format!("builtin:{builtin} in {game}")), ", "),
    };
    only_for(|game| game.is_duel(), &format!("{help} [default: {default}]"))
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
