//! One part of a contest: the games that every student plays, and the marks for them.

use std::path::PathBuf;
use std::time::Duration;

use super::fingerprint::Fingerprints;
use super::marks::Mark;
use crate::arena::{Pace, Run};
use crate::record::{GameRecord, Header};
use crate::stats::By;
use crate::submission::cache::Key;
use crate::submission::spec::Bot;
use crate::util::cancel::Cancel;

/// The bot's name in every kept run, so that a student's name may change. No BOT gets this one.
pub const PLAYER: &str = "the/bot";

/// The seat of that bot.
pub fn seat_in(game: &GameRecord) -> usize {
    game.bots.iter().position(|name| name == PLAYER).unwrap_or_default()
}

/// A stage with all its options settled.
#[derive(Clone)]
pub struct Stage {
    pub name: String,
    /// It names no bots.
    pub header: Header,
    /// `jobs` is how many students play at once. Each has one job, so that even a bot with state repeats itself.
    pub pace: Pace,
    pub build_time: Option<Duration>,
    pub readable: Vec<PathBuf>,
    /// The files of the seed and the secrets.
    pub inputs: Vec<PathBuf>,
    pub by: By,
    /// `--entry`.
    pub usual_entry: Option<String>,
    /// In a duel, whom every student meets.
    pub against: Option<Bot>,
    pub marks: Vec<Mark>,
    /// The command with which a student can try a bot under these rules.
    pub check_command: String,
}

/// What all of a grading's runs share.
pub struct Venue {
    /// What no bot may read.
    pub confidential: Vec<PathBuf>,
    /// A digest of what is installed, and of what `--allow-read` grants.
    pub machine: String,
    pub cancel: Cancel,
}

impl Stage {
    /// A digest of all that decides a bot's games but the bot itself.
    pub(super) fn terms(&self, venue: &Venue, fingerprints: &mut Fingerprints) -> Key {
        let mut key = Key::default();
        key.add((&venue.machine, &self.header, self.pace.window, self.build_time, &self.readable));
        key.add(self.against.as_ref().map(|bot| (&bot.name, fingerprints.of_bot(bot))));
        key
    }

    /// Results can be compared from week to week if this is the same.
    pub fn measure(&self) -> String {
        let opponent = self.against.as_ref().map_or("", |bot| &bot.name);
        format!("{}; {}; {opponent}", self.header.rules, self.by.name())
    }

    /// Secrets that the teacher has chosen cannot be drawn anew, so no page may show a game.
    pub fn hides_its_games(&self) -> bool {
        self.header.games.secrets.is_some()
    }

    /// The header for these bots.
    pub fn header_for(&self, bots: Vec<String>) -> Header {
        Header { bots, ..self.header.clone() }
    }

    /// One bot's run.
    pub(super) fn run(&self, bot: Bot, venue: &Venue) -> Run {
        let bots: Vec<Bot> = [bot].into_iter().chain(self.against.clone()).collect();
        Run {
            pace: Pace { jobs: 1, ..self.pace },
            has_company: self.pace.jobs > 1,
            build_time: self.build_time,
            machine: Some(venue.machine.clone()),
            readable: self.readable.clone(),
            inputs: [&venue.confidential[..], &self.inputs].concat(),
            cancel: venue.cancel.clone(),
            ..Run::new(self.header_for(bots.iter().map(|bot| bot.name.clone()).collect()), bots)
        }
    }
}
