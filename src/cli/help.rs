//! Builds the parts of the help text that clap cannot: the groups of commands, and the names of games and built-in bots.

use crate::game::Profile;
use crate::games::GameName;
use crate::util::text::join;

/// The commands, grouped by who needs them.
pub const GROUPS: [(&str, &[&str]); 4] = [
    ("To write your first bot", &["new", "check", "run", "play"]),
    ("To improve a bot", &["compare", "test", "replay", "explain", "solve"]),
    ("For teachers and tournaments", &["grade", "report", "merge", "verify", "diff"]),
    ("For scripts and tools", &["serve", "bot", "schema", "completions", "man"]),
];

/// Replaces the help's one list of commands with the [`GROUPS`], which clap has no setting for.
pub fn with_groups(keeper: clap::Command) -> clap::Command {
    let (heading, literal) = (keeper.get_styles().get_header(), keeper.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| keeper.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            template += &format!("  {literal}{:<11}{literal:#}  {about}\n", command.get_name());
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    keeper.help_template(template)
}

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
