//! Adds every game's own options to a command, and hands the parsed values to the game that is played.

use std::marker::PhantomData;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::cli::help;
use crate::game::Profile;
use crate::game::options::GivenOptions;
use crate::games::{GameName, OptionKind, Rules};
use crate::util::error::{Error, Result};
use crate::util::text::join;

/// An [`OptionKind`] in the form of a type. A value would not do, because clap gets options from a type.
pub trait Kind {
    const KIND: OptionKind;
    /// The heading under which the help text lists these options.
    const HEADING: Option<&str>;
}

/// Selects the options that change a game's rules.
pub struct ForRules;

impl Kind for ForRules {
    const KIND: OptionKind = OptionKind::Rules;
    const HEADING: Option<&str> = Some("Rules");
}

/// Selects the options that choose which games a run plays.
pub struct ForDeal;

impl Kind for ForDeal {
    const KIND: OptionKind = OptionKind::Deal;
    const HEADING: Option<&str> = Some("Which games");
}

/// Selects the options of `keeper play`, in which a person plays.
pub struct ForPlay;

impl Kind for ForPlay {
    const KIND: OptionKind = OptionKind::Play;
    const HEADING: Option<&str> = None;
}

/// All games' options of the kind `K`. A command includes these with `#[command(flatten)]`.
pub struct PerGame<K> {
    given: GivenOptions,
    kind: PhantomData<K>,
}

impl<K: Kind> PerGame<K> {
    /// Returns the parsed options for `game` to read. Fails if the user gave an option that only other games have.
    pub fn of(&self, game: GameName) -> Result<&GivenOptions> {
        refuse_other_games_options(&self.given, K::KIND, game).map(|()| &self.given)
    }
}

impl<K: Kind> Args for PerGame<K> {
    fn augment_args(command: Command) -> Command {
        let options = merge_shared(GameName::ALL.iter().flat_map(|game| game.options(K::KIND)).collect());
        // Each option was defined on a separate command, so reset its heading and its order in the help text.
        command.args(options.into_iter().map(|option| option.help_heading(K::HEADING).display_order(None)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<K> FromArgMatches for PerGame<K> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { given: GivenOptions { layers: vec![matches.clone()] }, kind: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.given.layers.push(matches.clone());
        Ok(())
    }
}

/// Merges the options that several games share, such as `--max-turns`. A merged option has the help texts of all those
/// games.
fn merge_shared(options: Vec<Arg>) -> Vec<Arg> {
    let help = |option: &Arg| option.get_help().map(ToString::to_string).unwrap_or_default();
    let mut merged: Vec<Arg> = Vec::new();
    for option in options {
        let Some(first) = merged.iter_mut().find(|first| first.get_id() == option.get_id()) else {
            merged.push(option);
            continue;
        };
        assert!(
            first.get_value_parser().type_id() == option.get_value_parser().type_id(),
            "games that share the option {} must give it the same type",
            option.get_id()
        );
        if help(first) != help(&option) {
            *first = first.clone().help(format!("{}. {}", help(first), help(&option)));
        }
    }
    merged
}

/// Fails if the command line has an option that belongs to another game, and not to the game that is `played`.
fn refuse_other_games_options(given: &GivenOptions, kind: OptionKind, played: GameName) -> Result<()> {
    let own = played.options(kind);
    let is_foreign = |option: &Arg| own.iter().all(|own| own.get_id() != option.get_id());
    let is_given = |option: &Arg| {
        let id = option.get_id().as_str();
        given.layers.iter().any(|layer| layer.value_source(id) == Some(ValueSource::CommandLine))
    };
    for &other in GameName::ALL.iter().filter(|&&other| other != played) {
        let theirs = other.options(kind);
        if let Some(name) = theirs.iter().find(|arg| is_foreign(arg) && is_given(arg)).and_then(Arg::get_long)
        {
            let has_it = |game: &GameName| game.options(kind).iter().any(|arg| arg.get_long() == Some(name));
            let owners = Vec::from_iter(GameName::ALL.iter().copied().filter(has_it));
            return Err(wrong_game_error(&format!("--{name}"), &owners, played, GameSource::Chosen));
        }
    }
    Ok(())
}

/// Where the choice of game came from. An error suggests `--game` only if the user is free to change the game.
#[derive(Clone, Copy, PartialEq)]
pub enum GameSource {
    /// The command line, a bot's manifest or the default chose the game.
    Chosen,
    /// A record fixes the game.
    Recorded,
}

/// Fails if `option`, which the user gave, does not apply to the game of `rules`. The function `applies_to` says which
/// games the option is for.
pub fn refuse_if_inapplicable(
    option: &str,
    rules: &Rules,
    game_source: GameSource,
    applies_to: impl Fn(&Profile) -> bool,
) -> Result<()> {
    let owners = Vec::from_iter(GameName::ALL.iter().copied().filter(|game| applies_to(&game.profile())));
    let profile = rules.profile();
    if applies_to(&profile) {
        Ok(())
    } else if rules.as_refereed().is_some() {
        let seats = if profile.is_duel() { "two seats" } else { "one seat" };
        let better = if profile.lower_is_better() { "lower" } else { "higher" };
        let message = format!(
            "{option} does not fit {}, which has {seats}, and where {better} is better; drop it",
            profile.title
        );
        Err(Error::Invalid(message).caused_by_options(&[option.trim_start_matches('-')]))
    } else {
        Err(wrong_game_error(option, &owners, rules.game(), game_source))
    }
}

/// Refuses `--against` in a game that has no opponent.
pub fn refuse_against_in_solo_game(is_given: bool, rules: &Rules) -> Result<()> {
    if is_given {
        refuse_if_inapplicable("--against", rules, GameSource::Chosen, |game| game.is_duel())
    } else {
        Ok(())
    }
}

/// Builds the error for an `option` that belongs to the games `owners`, when another game is `played`.
fn wrong_game_error(option: &str, owners: &[GameName], played: GameName, game_source: GameSource) -> Error {
    let owner = help::join_with_and(owners.iter().map(|game| game.profile().in_sentence).collect());
    let name = join(owners.iter().map(|game| game.profile().name), " or ");
    Error::Invalid(if played == GameName::DEFAULT && game_source == GameSource::Chosen {
        format!("{option} is for {owner}; add --game {name}, or drop it")
    } else {
        format!("{option} is for {owner}, not for {}; drop it", played.profile().in_sentence)
    })
    .caused_by_options(&[option.trim_start_matches('-')])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn max_turns(help: &'static str) -> Arg {
        Arg::new("max_turns").long("max-turns").value_parser(clap::value_parser!(u32)).help(help)
    }

    #[test]
    fn games_share_an_option_of_one_name() {
        let options =
            merge_shared(vec![max_turns("A: guesses"), Arg::new("size").long("size"), max_turns("B: tries")]);
        assert_eq!(options.len(), 2);
        assert_eq!(options[0].get_help().unwrap().to_string(), "A: guesses. B: tries");
        let matches = Command::new("").args(options).get_matches_from(["", "--max-turns", "6"]);
        assert_eq!(matches.get_one::<u32>("max_turns"), Some(&6));
    }

    #[test]
    fn an_error_names_every_game_that_has_the_option() {
        let error =
            wrong_game_error("--x", &GameName::ALL[..2], GameName::DEFAULT, GameSource::Chosen).to_string();
        assert_eq!(
            error,
            "--x is for Mastermind and tic-tac-toe; add --game mastermind or tictactoe, or drop it"
        );
    }

    #[test]
    #[should_panic(expected = "the same type")]
    fn a_shared_option_has_one_type() {
        merge_shared(vec![max_turns("A"), max_turns("B").value_parser(clap::value_parser!(u8))]);
    }
}
