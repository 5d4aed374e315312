//! Puts every game's own options on a command, and reads those of the game that is played.

use std::marker::PhantomData;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::game::Profile;
use crate::game::options::GivenOptions;
use crate::games::{GameName, OptionKind, Rules};
use crate::util::error::{Error, Result};

/// Names a kind of option as a type, since clap asks a type for its options.
pub trait Kind {
    const KIND: OptionKind;
    /// The heading in the help text that these options stand under.
    const HEADING: Option<&str>;
}

/// The options that change a game's rules.
pub struct ForRules;

impl Kind for ForRules {
    const KIND: OptionKind = OptionKind::Rules;
    const HEADING: Option<&str> = Some("Rules");
}

/// The options that choose a run's games.
pub struct ForDeal;

impl Kind for ForDeal {
    const KIND: OptionKind = OptionKind::Deal;
    const HEADING: Option<&str> = Some("Which games");
}

/// The options for a game with a person.
pub struct ForPlay;

impl Kind for ForPlay {
    const KIND: OptionKind = OptionKind::Play;
    const HEADING: Option<&str> = None;
}

/// The options of one kind, for all games.
pub struct PerGame<K> {
    given: GivenOptions,
    kind: PhantomData<K>,
}

impl<K: Kind> PerGame<K> {
    /// Returns the options for a `game` to read. Refuses a given option that only other games have.
    pub fn of(&self, game: GameName) -> Result<&GivenOptions> {
        refuse_foreign_options(&self.given, K::KIND, game).map(|()| &self.given)
    }
}

impl<K: Kind> Args for PerGame<K> {
    fn augment_args(command: Command) -> Command {
        let options = merged(GameName::ALL.iter().flat_map(|game| game.options(K::KIND)).collect());
        // Each option was made on a command of its own, so its place in the help text has to be set again.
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

/// Makes one option of each that several games have. The merged option has the help texts of all those games.
fn merged(options: Vec<Arg>) -> Vec<Arg> {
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
        *first = first.clone().help(format!("{}. {}", help(first), help(&option)));
    }
    merged
}

fn refuse_foreign_options(given: &GivenOptions, kind: OptionKind, played: GameName) -> Result<()> {
    let own = played.options(kind);
    let is_foreign = |option: &Arg| own.iter().all(|own| own.get_id() != option.get_id());
    let is_given = |option: &Arg| {
        let id = option.get_id().as_str();
        given.layers.iter().any(|layer| layer.value_source(id) == Some(ValueSource::CommandLine))
    };
    for &other in GameName::ALL.iter().filter(|&&other| other != played) {
        let theirs = other.options(kind);
        if let Some(name) = theirs.iter().find(|it| is_foreign(it) && is_given(it)).and_then(Arg::get_long) {
            return Err(foreign(&format!("--{name}"), other, played, GameIs::Chosen));
        }
    }
    Ok(())
}

/// Whether another `--game` could help.
#[derive(Clone, Copy, PartialEq)]
pub enum GameIs {
    Chosen,
    Recorded,
}

/// Refuses an option that was given although these rules' game is not one that it `suits`.
pub fn refuse_unsuited(
    option: &str,
    rules: &Rules,
    game_is: GameIs,
    suits: impl Fn(&Profile) -> bool,
) -> Result<()> {
    match GameName::ALL.iter().find(|game| suits(&game.profile())) {
        Some(&owner) if !suits(&rules.profile()) => Err(foreign(option, owner, rules.game(), game_is)),
        _ => Ok(()),
    }
}

/// Refuses `--against` in a game that has no opponent.
pub fn refuse_against_alone(is_given: bool, rules: &Rules) -> Result<()> {
    if is_given { refuse_unsuited("--against", rules, GameIs::Chosen, |game| game.is_duel()) } else { Ok(()) }
}

fn foreign(option: &str, owner: GameName, played: GameName, game_is: GameIs) -> Error {
    let Profile { in_sentence: owner, name, .. } = owner.profile();
    Error::Invalid(if played == GameName::DEFAULT && game_is == GameIs::Chosen {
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
            merged(vec![max_turns("A: guesses"), Arg::new("size").long("size"), max_turns("B: tries")]);
        assert_eq!(options.len(), 2);
        assert_eq!(options[0].get_help().unwrap().to_string(), "A: guesses. B: tries");
        let matches = Command::new("").args(options).get_matches_from(["", "--max-turns", "6"]);
        assert_eq!(matches.get_one::<u32>("max_turns"), Some(&6));
    }

    #[test]
    #[should_panic(expected = "the same type")]
    fn a_shared_option_has_one_type() {
        merged(vec![max_turns("A"), max_turns("B").value_parser(clap::value_parser!(u8))]);
    }
}
