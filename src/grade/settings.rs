//! Options with their places, and how those of a contest's top, of a stage and of the command line override each
//! other. Each is parsed once, where it is found.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command, FromArgMatches};

use crate::util::error::{Error, Result};

/// Options that answer the same question, so that one replaces another that is inherited.
const ALTERNATIVES: &[&[&str]] = &[
    &["games", "all", "secret", "secrets"],
    &["colors", "symbols"],
    &["seed", "seed-file"],
    &["sandbox", "no-sandbox"],
];

/// One option and its value.
#[derive(Clone)]
pub struct Setting {
    /// The option's long name.
    pub key: String,
    /// It has only this option. Absent for a switch that is turned off.
    value: Option<ArgMatches>,
    /// In the contest file, if that is where it stands.
    pub line: Option<usize>,
}

/// The settings that hold for one stage.
pub struct Settings<'a>(Vec<&'a Setting>);

/// A value as a contest file has it.
pub enum Written {
    Switch(bool),
    /// One for each time that the option is given.
    Words(Vec<String>),
}

/// What clap says, without its usage.
fn in_words(error: clap::Error) -> String {
    let text = error.to_string();
    let problem: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    problem.join(" ").trim_start_matches("error: ").into()
}

impl Setting {
    /// Takes one of the `options` out of `matches`, if it was given there.
    fn of(key: &str, options: &Command, matches: &ArgMatches, line: Option<usize>) -> Option<Self> {
        let id = options.get_arguments().find(|option| option.get_long() == Some(key))?.get_id();
        if matches.value_source(id.as_str()) != Some(ValueSource::CommandLine) {
            return None;
        }
        let mut value = matches.clone();
        for other in matches.ids().filter(|other| *other != id) {
            let _ = value.try_clear_id(other.as_str());
        }
        Some(Self { key: key.into(), value: Some(value), line })
    }

    /// Those of the `options` that are on the command line.
    pub fn all_typed(options: &Command, matches: &ArgMatches) -> Vec<Self> {
        let keys = options.get_arguments().filter_map(clap::Arg::get_long);
        keys.filter_map(|key| Self::of(key, options, matches, None)).collect()
    }

    /// The error says what is wrong with the value.
    pub fn from_file(
        key: &str,
        written: Written,
        line: usize,
        options: &mut Command,
    ) -> Result<Self, String> {
        let (key, arguments, is_on) = match written {
            // The sandbox is the one switch that is on unless it is turned off.
            Written::Switch(false) if key == "sandbox" => ("no-sandbox", vec!["--no-sandbox".into()], true),
            Written::Switch(is_on) => (key, vec![format!("--{key}")], is_on),
            Written::Words(words) => {
                (key, words.iter().map(|word| format!("--{key}={word}")).collect(), true)
            }
        };
        let matches = options.try_get_matches_from_mut(arguments).map_err(in_words)?;
        let setting = Self::of(key, options, &matches, Some(line)).filter(|_| is_on);
        Ok(setting.unwrap_or(Self { key: key.into(), value: None, line: Some(line) }))
    }

    fn is_alternative_to(&self, other: &Self) -> bool {
        ALTERNATIVES.iter().any(|keys| keys.contains(&&*self.key) && keys.contains(&&*other.key))
    }

    /// Whether both cannot stand in one place. `games` may say again how many secrets there are.
    pub fn contradicts(&self, other: &Self) -> bool {
        let is_given = |setting: &Self| setting.value.is_some() && setting.key != "games";
        is_given(self) && is_given(other) && self.is_alternative_to(other)
    }

    fn replaces(&self, other: &Self) -> bool {
        self.key == other.key
            || (self.value.is_some() || self.key == "no-sandbox") && self.is_alternative_to(other)
    }
}

impl<'a> Settings<'a> {
    /// Each of the `layers` overrides those before it.
    pub fn layered(layers: &[&'a [Setting]]) -> Self {
        let mut settings: Vec<&Setting> = Vec::new();
        for &layer in layers {
            settings.retain(|inherited| !layer.iter().any(|setting| setting.replaces(inherited)));
            settings.extend(layer);
        }
        Self(settings)
    }

    /// The defaults of the `options`, changed by each setting.
    pub fn to_options<T: FromArgMatches>(&self, options: &mut Command) -> Result<T> {
        let mut fill = || {
            let mut filled = T::from_arg_matches(&options.try_get_matches_from_mut([""; 0])?)?;
            self.0
                .iter()
                .flat_map(|setting| &setting.value)
                .try_for_each(|value| filled.update_from_arg_matches(value))?;
            Ok(filled)
        };
        fill().map_err(|error| Error::Invalid(in_words(error)))
    }

    /// The last one that sets any of these options.
    pub fn last_of(&self, keys: &[impl AsRef<str>]) -> Option<&'a Setting> {
        let is_one = |setting: &&Setting| {
            setting.value.is_some() && keys.iter().any(|key| key.as_ref() == setting.key)
        };
        self.0.iter().copied().rfind(is_one)
    }
}
