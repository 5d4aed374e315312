//! One page that needs no other file. Its tables work without scripts; only the game viewer needs them.

mod charts;
mod gallery;

use std::io::{self, Write};

use askama::Template;
use charts::{ErrorBars, Histogram, MeetingRow};
pub use gallery::Gallery;

use super::grid::{Align, Grid};
use super::{Readers, sections};
use crate::stats::Standings;
use crate::util::text::{count, printable, thousands};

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
    histograms: Vec<Histogram>,
    meetings: Vec<MeetingRow>,
    faults: Option<Grid>,
    /// JSON, as `viewer.js` reads it.
    rules: String,
    games: String,
    games_note: String,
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
    gallery: Gallery,
    readers: Readers,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (header, rules) = (&standings.header, standings.header.rules.to_string());
    let (title, options) = rules.split_once(": ").unwrap_or((&rules, ""));
    let charted = &standings.bots[..standings.bots.len().min(MAX_CHARTED)];
    let mut page = Page {
        standings,
        title,
        subtitle: format!("{options}; {}", sections::scope(header)),
        seed: (readers == Readers::Owner).then(|| crate::util::text::excerpt(header.seed.as_str())),
        leaderboard: sections::leaderboard(standings),
        bars: ErrorBars::of(standings),
        histograms: if standings.is_round_robin() { Vec::new() } else { Histogram::all(standings, charted) },
        meetings: if standings.is_round_robin() { MeetingRow::all(charted) } else { Vec::new() },
        faults,
        rules: serde_json::to_string(&header.rules)?,
        games: String::new(),
        games_note: String::new(),
    };
    let games = gallery.into_games(MAX_PAGE.saturating_sub(page.render()?.len()));
    let (shown, all) = (games.len() as u64, header.schedule().len());
    page.games = games.join(",");
    if shown < all {
        page.games_note = format!(
            "To stay small, this page holds {} of the {}: faulted games, the worst games, and a sample. ",
            thousands(shown),
            count(all, "game")
        );
    }
    if readers == Readers::Public && !standings.is_round_robin() {
        page.games_note += "Guesses are hidden, since they would give the secrets away.";
    }
    page.write_into(out)
}

fn shown_name(name: &str) -> String {
    printable(name).into_owned()
}
