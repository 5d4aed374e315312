//! Options as text, and how those of a contest's top, of a stage and of the command line override each other.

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
    pub value: Value,
    /// In the contest file, if that is where it stands.
    pub line: Option<usize>,
}

/// What an option is set to.
#[derive(Clone)]
pub enum Value {
    Switch(bool),
    /// One for each time that it is given.
    Words(Vec<String>),
}

impl Setting {
    /// As it would be typed.
    pub fn arguments(&self) -> Vec<String> {
        match (&self.value, &*self.key) {
            (Value::Words(words), key) => words.iter().map(|word| format!("--{key}={word}")).collect(),
            (Value::Switch(true), key) => vec![format!("--{key}")],
            // The sandbox is the one switch that is on unless it is turned off.
            (Value::Switch(false), "sandbox") => vec!["--no-sandbox".into()],
            (Value::Switch(false), _) => Vec::new(),
        }
    }

    fn replaces(&self, other: &Self) -> bool {
        let has_both = |keys: &&[&str]| keys.contains(&&*self.key) && keys.contains(&&*other.key);
        let is_only_off = matches!(self.value, Value::Switch(false)) && !self.key.ends_with("sandbox");
        self.key == other.key || !is_only_off && ALTERNATIVES.iter().any(has_both)
    }
}

/// The settings that hold, if each of the `layers` overrides those before it.
pub fn layered(layers: &[&[Setting]]) -> Vec<Setting> {
    let mut settings: Vec<Setting> = Vec::new();
    for layer in layers {
        settings.retain(|inherited| !layer.iter().any(|setting| setting.replaces(inherited)));
        settings.extend_from_slice(layer);
    }
    settings
}
