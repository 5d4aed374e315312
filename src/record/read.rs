//! Reads a record game by game, and checks that it is complete. The moves are not checked here; `verify` does that.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::differences::rules_difference;
use super::game::title;
use super::read_header::{Label, read_header};
use super::source::{Cause, ReadError, Source};
use super::{BotFault, GameRecord, Header, Summary};
use crate::game::{Game, Score};
use crate::games::{Rules, with_game};
use crate::plan::{Schedule, Slot};
use crate::util::error::{Error, invalid};
use crate::util::text::{excerpt, printable};

/// The most bytes in a line after the header. The summary of a thousand bots with the longest names fits.
const MAX_LINE: u64 = 2 << 20;

/// The keys that every game's line has.
#[derive(Deserialize)]
struct Common {
    id: u32,
    bots: Arc<[String]>,
    scores: Vec<Score>,
    #[serde(default)]
    faults: Vec<BotFault>,
}

/// An iterator over a record's games, in constant memory.
///
/// The iterator ends without an error only if the record is finished, has all its games, and agrees with its summary.
pub struct Reader {
    source: Source,
    header: Header,
    schedule: Schedule,
    /// The index of each of the header's bots, by name.
    bot_indexes: HashMap<String, usize>,
    summary: Summary,
    next_index: u64,
    /// The error for the first missing game. It is reported only if a summary follows, since an interrupted run may
    /// leave gaps.
    first_gap: Option<ReadError>,
    /// Whether the games after a gap are yielded.
    yields_after_gaps: bool,
    /// Whether the record may end before its summary.
    may_be_unfinished: bool,
    is_over: bool,
}

impl Reader {
    /// Opens a file and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::start(Source::open(path.as_ref())?)
    }

    /// Reads a record's header from any input. Error messages refer to the record as `name`.
    pub fn new(name: &str, input: impl Read + Send + 'static) -> Result<Self, ReadError> {
        Self::start(Source::new(name.into(), input)?)
    }

    fn start(mut source: Source) -> Result<Self, ReadError> {
        let header = read_header(&mut source)?;
        let bot_indexes = header.bots.iter().cloned().zip(0..).collect();
        let schedule = header.schedule();
        let summary = Summary::new(&header);
        Ok(Self {
            source,
            header,
            schedule,
            bot_indexes,
            summary,
            next_index: 0,
            first_gap: None,
            yields_after_gaps: false,
            may_be_unfinished: false,
            is_over: false,
        })
    }

    /// Returns the header, which says what was played and by whom.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Replaces the header's rules with `rules` that a running referee gave, so that the record's games can be played
    /// again. Fails unless that is the referee which made the record.
    pub(crate) fn with_referee(mut self, rules: &Rules) -> Result<Self, Error> {
        if let Some(difference) = rules_difference(rules, &self.header.rules) {
            invalid!(
                "{} was not made with this referee: they differ in {difference}; name the record's own referee, \
                 with the same arguments",
                self.name()
            );
        }
        self.header.rules = rules.clone();
        Ok(self)
    }

    /// Makes the reader also yield the games that follow a missing game. By default those games are skipped.
    pub(crate) fn including_games_after_gaps(self) -> Self {
        Self { yields_after_gaps: true, ..self }
    }

    /// Makes the reader yield every finished game of an unfinished record, and then end without an error.
    pub(crate) fn allowing_unfinished(self) -> Self {
        Self { may_be_unfinished: true, ..self.including_games_after_gaps() }
    }

    /// Returns the totals of the games that have been read so far.
    pub(crate) fn summary(&self) -> &Summary {
        &self.summary
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    /// Returns the number of the line that was read last.
    pub(crate) fn line(&self) -> u64 {
        self.source.number
    }

    pub(crate) fn next_game(&mut self) -> Result<Option<(Slot, GameRecord)>, ReadError> {
        while !self.is_over {
            let entry = match self.read_line().inspect_err(|_| self.is_over = true) {
                Err(error) if self.may_be_unfinished && error.is_unfinished() => None,
                entry => entry?,
            };
            if self.yields_after_gaps || self.first_gap.is_none() {
                return Ok(entry);
            }
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<Option<(Slot, GameRecord)>, ReadError> {
        if !self.source.advance(MAX_LINE)? {
            return Err(self.source.unfinished("it ends without a summary"));
        }
        if self.source.starts_with(r#"{"type":"game","#) {
            return self.read_game().map(Some);
        }
        match &*self.source.parse::<Label>()?.r#type {
            "game" => self.read_game().map(Some),
            "summary" => self.read_summary().map(|()| None),
            other => Err(self
                .source
                .damaged(format!("a game or the summary is due, not a line of type \"{}\"", excerpt(other)))),
        }
    }

    fn read_game(&mut self) -> Result<(Slot, GameRecord), ReadError> {
        let Common { id, bots, scores, faults } = self.source.parse()?;
        let transcript =
            with_game!(&self.header.rules, _: G => self.source.parse::<<G as Game>::Transcript>()?.into());
        let game = GameRecord { id, bots, transcript, scores, faults };
        let slot = self.slot_of(&game).map_err(|problem| self.source.damaged(problem))?;
        self.note_gap_before(slot.index);
        self.next_index = slot.index + 1;
        self.summary.add(&self.header.rules, self.schedule.seated(slot), &game);
        Ok((slot, game))
    }

    /// Returns a game's slot in the schedule. Fails if the game is not expected here, or has invalid scores or faults.
    fn slot_of(&self, game: &GameRecord) -> Result<Slot, String> {
        let seated: Option<Vec<usize>> =
            game.bots.iter().map(|name| self.bot_indexes.get(name).copied()).collect();
        let Some(slot) = seated.and_then(|seated| self.schedule.find(&seated, game.id)) else {
            return Err(format!(
                "{} is not among the games that the first line announces",
                excerpt(game.title())
            ));
        };
        if slot.index < self.next_index {
            return Err(format!("{} is there twice, or out of order", game.title()));
        }
        let range = self.header.rules.score_range();
        if game.scores.len() != game.bots.len() || !game.scores.iter().all(|score| range.contains(score)) {
            return Err(format!("each bot needs one score from {} to {}", range.start(), range.end()));
        }
        if (0..game.bots.len()).filter_map(|seat| game.fault_at(seat)).count() != game.faults.len() {
            return Err("each fault must belong to another of the game's bots".into());
        }
        Ok(slot)
    }

    /// Sets `first_gap` if games are missing between the last game read and the game at `index`.
    fn note_gap_before(&mut self, index: u64) {
        if self.next_index < index
            && self.first_gap.is_none()
            && let Some(missing) = self.schedule.slot(self.next_index)
        {
            let title = title(missing.id, self.schedule.seated(missing).map(|bot| &self.header.bots[bot]));
            self.first_gap = Some(self.source.damaged(format!("{title} is missing before this line")));
        }
    }

    fn read_summary(&mut self) -> Result<(), ReadError> {
        let stated: Summary = self.source.parse()?;
        self.note_gap_before(self.schedule.len());
        if let Some(gap) = self.first_gap.take() {
            return Err(gap);
        }
        if stated.bots.len() != self.summary.bots.len() {
            return Err(self.source.damaged("the summary does not list the bots of the first line"));
        }
        if let Some(counted) = self.summary.bots.iter().find(|counted| !stated.bots.contains(counted)) {
            let problem = format!(
                "the summary disagrees with the games, by which {} has games {}, wins {}, faults {} and \
                 total {}; restore the record or run it again",
                printable(&counted.name),
                counted.games,
                counted.wins,
                counted.faults,
                counted.total
            );
            return Err(self.source.error(Cause::WrongSummary, problem));
        }
        if self.source.advance(MAX_LINE)? {
            return Err(self
                .source
                .error(Cause::Unreadable, "more follows the summary; to join records, use `keeper merge`"));
        }
        self.is_over = true;
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<GameRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().map(|entry| entry.map(|(_, game)| game)).transpose()
    }
}
