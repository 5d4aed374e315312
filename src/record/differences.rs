//! Lists the differences between two runs, for the commands that need records of the same run.
//!
//! Each difference is a phrase such as `--games (200, not 100)`, with this run's value first.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde_json::{Value, json};

use super::Header;
use crate::games::{DealSettings, Rules};
use crate::util::text;

impl Header {
    /// Lists each difference in the games that two runs deal.
    pub(crate) fn game_differences(&self, other: &Self) -> Vec<String> {
        let these = &self.games;
        let those = &other.games;
        let mut found = Differences::default();
        // The values are not shown, since either seed may be a secret.
        found.0.extend((self.seed != other.seed).then(|| "the seed".into()));
        found.0.extend(rules_difference(&self.rules, &other.rules));
        found.compare("--games", [these.count, those.count], |count| count);
        found.compare_deals(&these.deal, &those.deal);
        found.compare("--only", [these.only, those.only], optional);
        found.compare("--shard", [these.shard, those.shard], optional);
        found.0
    }

    /// Lists each setting in which two runs differ: in their games, their format or their limits.
    pub(crate) fn setting_differences(&self, other: &Self) -> Vec<String> {
        let mut found = Differences(self.game_differences(other));
        found.compare("the record's format", [self.format, other.format], |format| format);
        found.compare("--fresh", [self.fresh, other.fresh], switch);
        found.compare("--ask-once", [self.ask_once, other.ask_once], switch);
        for ((option, this), (_, that)) in self.limits.as_options().into_iter().zip(other.limits.as_options())
        {
            found.compare(option, [this, that], |value| if value == "0" { "none".into() } else { value });
        }
        found.compare("--sandbox", [self.limits.sandbox, other.limits.sandbox], switch);
        found.0
    }

    /// Describes how the bots of two runs differ, if they do.
    pub(crate) fn bot_difference(&self, other: &Self) -> Option<String> {
        if self.bots != other.bots {
            return Some(format!("the bots ({}, not {})", self.bot_list(), other.bot_list()));
        }
        // With a single pairing, the games are the same whether or not the second bot is marked as an opponent.
        (self.ranked() != other.ranked()).then(|| {
            format!("the number of opponents for --against ({}, not {})", self.opponents, other.opponents)
        })
    }
}

/// Describes how two games or their rules differ, if they do.
pub fn rules_difference(this: &Rules, that: &Rules) -> Option<String> {
    (this != that).then(|| match (this.as_refereed(), that.as_refereed()) {
        (Some(this), Some(that)) if this.has_same_hello(that) => {
            "the referee's deals (which are other games for the same seeds)".into()
        }
        (Some(_), Some(_)) if this.to_string() == that.to_string() => "the referee's answer to hello".into(),
        (Some(_), None) => format!("the game (a referee's, not the built-in {})", that.name()),
        (None, Some(_)) => format!("the game (the built-in {}, not a referee's)", this.name()),
        _ => format!("the rules (\"{this}\", not \"{that}\")"),
    })
}

#[derive(Default)]
struct Differences(Vec<String>);

impl Differences {
    fn compare<T: PartialEq, D: Display>(&mut self, what: &str, [this, that]: [T; 2], show: impl Fn(T) -> D) {
        if this != that {
            self.0.push(format!("{what} ({}, not {})", show(this), show(that)));
        }
    }

    /// Compares the keys that a record has for the deal. Each key is named after the option that sets it.
    fn compare_deals(&mut self, this: &DealSettings, that: &DealSettings) {
        if this == that {
            return;
        }
        let deals = [json!(this), json!(that)];
        let mut keys = BTreeSet::new();
        keys.extend(deals.iter().filter_map(Value::as_object).flat_map(|deal| deal.keys()));
        for key in keys {
            let values = deals.each_ref().map(|deal| deal.get(key));
            match values[0].or(values[1]) {
                Some(Value::Bool(_)) => self
                    .compare(&format!("--{key}"), values, |value| switch(value == Some(&Value::Bool(true)))),
                Some(Value::Array(_)) => self.compare(&format!("the chosen {key}"), values, |value| {
                    optional(
                        value
                            .and_then(Value::as_array)
                            .map(|items| text::few(items.iter().map(text::unquoted))),
                    )
                }),
                _ => self.compare(&format!("--{key}"), values, |value| optional(value.map(text::unquoted))),
            }
        }
    }
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

fn optional(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}
