//! Fills in `page.html`.

use std::io::{self, Write};

use askama::Template;

use super::GameSample;
use super::charts::{ErrorBars, Histogram, MeetingRow};
use crate::games::{Playable, with_game};
use crate::report::{Readers, sections};
use crate::stats::Standings;
use crate::util::grid::{Align, Grid, Role};
use crate::util::text::{count, excerpt, thousands};

const MAX_PAGE: usize = 4_900_000;
/// Histograms and the head-to-head grid are drawn for this many bots from the top.
const MAX_CHARTED: usize = 64;
const MAX_FAULT_ROWS: usize = 200;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    standings: &'a Standings,
    title: &'a str,
    subtitle: String,
    seed: Option<String>,
    leaderboard: Grid,
    bars: ErrorBars,
    histograms_title: String,
    histograms: Vec<Histogram>,
    meetings: Vec<MeetingRow>,
    faults: Option<Grid>,
    /// JSON, as `viewer.js` reads it.
    rules: String,
    games: String,
    games_note: String,
    painter: &'static str,
    painters_style: &'static str,
}

impl Page<'_> {
    const STYLE: &'static str = include_str!("style.css");
    const SCRIPT: &'static str = include_str!("viewer.js");

    fn class(&self, align: &Align) -> &'static str {
        if *align == Align::Right { "number" } else { "words" }
    }

    /// A sentence for a section that leaves some of its `all` items out.
    fn cut_note(&self, shown: usize, all: usize) -> Option<String> {
        (shown < all).then(|| format!("These are the first {shown} of {all}; the JSON report has them all."))
    }
}

pub fn write(
    standings: &Standings,
    faults: Option<Grid>,
    sample: GameSample,
    readers: Readers,
    out: &mut dyn Write,
) -> io::Result<()> {
    with_game!(&standings.header.rules, game => write_page(game, standings, faults, sample, readers, out))
}

fn write_page<G: Playable>(
    game: &G,
    standings: &Standings,
    faults: Option<Grid>,
    sample: GameSample,
    readers: Readers,
    out: &mut dyn Write,
) -> io::Result<()> {
    let header = &standings.header;
    let tries = sections::tries(standings);
    let charted = &standings.bots[..standings.bots.len().min(MAX_CHARTED)];
    let mut page = Page {
        standings,
        title: G::PROFILE.title,
        subtitle: format!("{}; {}", game.describe(), sections::scope(header)),
        seed: (readers == Readers::Owner).then(|| excerpt(header.seed.as_str())),
        leaderboard: sections::leaderboard(standings),
        bars: ErrorBars::of(standings),
        histograms_title: tries.map(sections::histograms_title).unwrap_or_default(),
        histograms: if tries.is_some() { Histogram::all(standings, charted) } else { Vec::new() },
        meetings: if standings.is_round_robin() { MeetingRow::all(charted) } else { Vec::new() },
        faults,
        rules: serde_json::to_string(&header.rules)?,
        games: String::new(),
        games_note: String::new(),
        painter: G::PAINTER,
        painters_style: G::STYLE,
    };
    let games = sample.into_games(MAX_PAGE.saturating_sub(page.render()?.len()));
    let shown = games.len() as u64;
    let all = header.schedule().len();
    page.games = games.join(",");
    if shown < all {
        page.games_note = format!(
            "To stay small, this page holds {} of the {}: faulted games, the worst games, and a sample. ",
            thousands(shown),
            count(all, "game")
        );
    }
    if readers == Readers::Public {
        page.games_note += G::PUBLIC_NOTE;
    }
    page.write_into(out)
}
