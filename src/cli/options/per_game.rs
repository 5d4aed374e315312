//! Puts every game's own options on a command, and reads those of the game that is played.

use std::marker::PhantomData;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::game::Profile;
use crate::games::{GameName, Playable, Rules, with_game};
use crate::util::error::{Error, Result};

/// One of the kinds of option that each game has.
pub trait Kind {
    /// A game's options of this kind.
    type Of<G: Playable>: Args;
}

/// The options that change a game's rules.
pub struct ForRules;

impl Kind for ForRules {
    type Of<G: Playable> = G::RuleOptions;
}

/// The options that choose a run's games.
pub struct ForDeal;

impl Kind for ForDeal {
    type Of<G: Playable> = G::DealOptions;
}

/// The options for a game with a person.
pub struct ForPlay;

impl Kind for ForPlay {
    type Of<G: Playable> = G::PlayOptions;
}

/// The options of one kind, for all games.
pub struct PerGame<K> {
    /// Each of the later ones changes what the first says.
    matches: Vec<ArgMatches>,
    kind: PhantomData<K>,
}

impl<K: Kind> PerGame<K> {
    /// This game's options. It is an error if one of another game's was given.
    pub fn of<G: Playable>(&self, _game: &G) -> Result<K::Of<G>> {
        for &other in GameName::ALL.iter().filter(|&&other| other != G::NAME) {
            let theirs = Self::add_options(other, Command::new(""));
            let is_given = |option: &&clap::Arg| {
                let id = option.get_id().as_str();
                self.matches.iter().any(|matches| matches.value_source(id) == Some(ValueSource::CommandLine))
            };
            if let Some(name) = theirs.get_arguments().find(is_given).and_then(clap::Arg::get_long) {
                return Err(foreign(&format!("--{name}"), other, G::NAME, GameIs::Chosen));
            }
        }
        let read = || {
            let mut options = K::Of::<G>::from_arg_matches(&self.matches[0])?;
            self.matches[1..].iter().try_for_each(|matches| options.update_from_arg_matches(matches))?;
            Ok(options)
        };
        read().map_err(|error: clap::Error| Error::Invalid(error.to_string()))
    }

    fn add_options(game: GameName, command: Command) -> Command {
        fn add<K: Kind, G: Playable>(_: &G, command: Command) -> Command {
            K::Of::<G>::augment_args(command)
        }
        with_game!(&game.default_rules(), rules => add::<K, _>(rules, command))
    }
}

impl<K: Kind> Args for PerGame<K> {
    fn augment_args(command: Command) -> Command {
        GameName::ALL.iter().fold(command, |command, &game| Self::add_options(game, command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<K> FromArgMatches for PerGame<K> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { matches: vec![matches.clone()], kind: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.matches.push(matches.clone());
        Ok(())
    }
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
    if is_given { refuse_unsuited("--against", rules, GameIs::Chosen, Profile::is_duel) } else { Ok(()) }
}

fn foreign(option: &str, owner: GameName, played: GameName, game_is: GameIs) -> Error {
    let Profile { in_sentence: owner, name, .. } = owner.profile();
    Error::Invalid(if played == GameName::DEFAULT && game_is == GameIs::Chosen {
        format!("{option} is for {owner}; add --game {name}, or drop it")
    } else {
        format!("{option} is for {owner}, not for {}; drop it", played.profile().in_sentence)
    })
    .blaming(&[option.trim_start_matches('-')])
}
