//! Fills in `part.html`: one leaderboard, with its faults, charts and reviews.

use std::collections::BTreeSet;

use askama::Template;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ShownGames;
use super::charts::{ErrorBars, Histogram, MeetingRow, Place};
use crate::game::Scoring;
use crate::protocol::FaultKind;
use crate::report::{Details, faults, meaning, notes, sections};
use crate::stats::{Standing, Standings};
use crate::util::grid::{Align, Column, Grid, Role};
use crate::util::text::{count, excerpt, printable, thousands};

/// Histograms and the head-to-head grid are drawn only for this many of the top bots.
pub const MAX_CHARTED: usize = 64;
const MAX_FAULT_ROWS: usize = 200;

/// The section of a page that shows one record, or one stage of a grading.
#[derive(Template)]
#[template(path = "part.html")]
pub struct Part<'a> {
    /// The part's index on the page, from 0.
    pub number: usize,
    /// The stage's title, on a page that has stages.
    pub heading: Option<String>,
    pub introduction: Vec<String>,
    pub cautions: Vec<String>,
    pub standings: &'a Standings,
    pub details: &'a Details,
    pub leaderboard: Grid,
    pub findings: &'a [Finding],
    /// Whether to show the leaderboard's table without its notes and the section on faults.
    pub is_bare: bool,
    /// The games for the viewer, or `None` if the readers may not see games.
    pub games: Option<&'a ShownGames>,
}

/// A fault or a warning, with its evidence and its fix. All the text is safe to print.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub headline: String,
    pub game: Option<u32>,
    pub lines: Vec<String>,
}

impl<'a> Part<'a> {
    pub fn new(standings: &'a Standings, details: &'a Details) -> Self {
        Self {
            number: 0,
            heading: None,
            introduction: Vec::new(),
            cautions: notes::cautions(standings),
            standings,
            details,
            leaderboard: sections::leaderboard(standings),
            findings: &[],
            is_bare: false,
            games: None,
        }
    }

    /// Describes what was played: the rules, the games, and the seed if the readers may see it.
    pub fn description(&self) -> String {
        let rules = self.standings.header.rules.describe();
        let seed = self.details.seed.as_ref().map(|seed| format!("; seed {}", excerpt(seed.as_str())));
        format!("{rules}; {}{}", sections::scope(self.standings), seed.unwrap_or_default())
    }

    /// Makes an element id that is unique on the page, such as `faults` in the first part and `faults-2` in the second.
    fn id(&self, name: &str) -> String {
        if self.number == 0 { name.into() } else { format!("{name}-{}", self.number + 1) }
    }

    /// Returns the URL fragment that opens a bot's games in `viewer.js`, or `None` if this part has no games.
    fn link(&self, entry: &usize) -> Option<String> {
        let stage = if self.number == 0 { String::new() } else { format!("stage={}&", self.number + 1) };
        self.games.map(|_| format!("#{stage}bot={}", entry + 1))
    }

    fn link_to_game(&self, entry: &usize, id: &Option<u32>) -> Option<String> {
        Some(format!("{}&game={}", self.link(entry)?, (*id)?))
    }

    fn link_to_pairing(&self, entry: &usize, opponent: &usize) -> Option<String> {
        Some(format!("{}&against={}", self.link(entry)?, opponent + 1))
    }

    /// Links to a game, with the games sorted worst first. In a round robin, several of a bot's games share an id, and
    /// this order selects the worst of them.
    fn link_to_worst(&self, entry: &usize, id: &Option<u32>) -> Option<String> {
        Some(self.link_to_game(entry, id)? + "&order=worst")
    }

    /// Returns the CSS class of a column's cells.
    fn class(&self, column: &Column) -> &'static str {
        match (column.role, column.align) {
            (Role::Names, _) => "name",
            (Role::Prose, _) => "prose",
            (_, Align::Right) => "number",
            (_, Align::Left) => "words",
        }
    }

    fn charted(&self) -> &[Standing] {
        &self.standings.bots[..self.standings.bots.len().min(MAX_CHARTED)]
    }

    /// Returns a note that a section shows only the first `shown` of `all` items, or `None` if it shows them all.
    fn cut_note(&self, shown: usize, all: usize) -> Option<String> {
        (shown < all).then(|| format!("These are the first {shown} of {all}."))
    }

    /// Whether the histograms' labels are ranges such as `50-51`, which need more room than single scores.
    fn has_wide_bars(&self) -> bool {
        sections::bins(self.standings).iter().any(|bin| bin.label.len() > "lost".len())
    }

    fn scores_note(&self) -> String {
        let rules = &self.standings.header.rules;
        match rules.profile().scoring {
            Scoring::Tries { title, .. } => format!(
                "A game scores its number of {}, so less is better. One that is lost, or forfeited by a fault, scores {}.",
                title.to_lowercase(),
                rules.score_range().end()
            ),
            Scoring::Range { best, worst } => format!(
                "A game scores from {best}, which is best, to {worst}. One that is lost, or forfeited by a fault, \
                 scores {worst}."
            ),
            Scoring::Points => "A win scores 1, a draw ½, and a loss or a fault 0.".into(),
        }
    }

    fn kinds_of_fault(&self) -> BTreeSet<FaultKind> {
        self.details.faults.iter().map(|row| row.kind).collect()
    }

    /// Returns the data that the viewer needs besides the games, as JSON that is safe inside a `<script>` element.
    fn for_viewer(&self, games: &ShownGames) -> String {
        let header = &self.standings.header;
        let names: Vec<_> = games.names.iter().map(|name| printable(name)).collect();
        let listed: Vec<usize> = self.standings.bots.iter().map(|bot| bot.entry).collect();
        let note = (games.shown < games.played).then(|| {
            format!(
                "To stay small, this page holds {} of the {}: faulted games, the worst games, and a sample.",
                thousands(games.shown),
                count(games.played, "game")
            )
        });
        let stage = json!({
            "title": self.heading,
            "painter": header.rules.painter().name,
            "rules": header.rules.painted_rules(),
            "lower_is_better": header.rules.lower_is_better(),
            "opening": header.games.deal.facts().dealt_moves.unwrap_or(0),
            "names": names,
            "listed": listed,
            "meanings": games.kinds.iter().map(|&kind| (kind, meaning(kind))).collect::<Vec<_>>(),
            "note": note,
        });
        stage.to_string().replace('<', "\\u003c")
    }
}
