//! The page's drawings, as percentages for its style sheet.

use crate::report::sections;
use crate::stats::{Estimate, Meeting, Standing, Standings};
use crate::util::text::printable;

/// Each bot's mean and interval, on one scale.
pub struct ErrorBars {
    pub scale: [String; 2],
    pub optimum: Option<String>,
    /// For each bot a `style` that places its bar. Empty if it had no games.
    pub places: Vec<String>,
}

impl ErrorBars {
    pub fn of(standings: &Standings) -> Self {
        let ends = |mean: Estimate| mean.interval.unwrap_or([mean.value; 2]);
        let optimum = standings.optimum.map(|optimum| optimum.mean);
        // A bot that lost every game would squeeze the others into a corner.
        let is_contender = |bot: &&Standing| bot.results.losses < bot.results.games() || bot.rank == 1;
        let contenders =
            standings.bots.iter().filter(is_contender).filter_map(|bot| bot.result(standings.by));
        let marks: Vec<f64> = contenders.flat_map(ends).chain(optimum).collect();
        let [least, most] =
            [f64::min, f64::max].map(|pick| marks.iter().copied().reduce(pick).unwrap_or(0.0));
        let left = (least * 10.0).floor() / 10.0;
        let right = (most * 10.0).floor() / 10.0 + 0.1;
        let percent =
            |value: f64| format!("{:.1}%", (100.0 * (value - left) / (right - left)).clamp(0.0, 100.0));
        let place = |mean: Estimate| {
            let [low, high] = ends(mean).map(percent);
            format!("--low:{low};--mean:{};--high:{high}", percent(mean.value))
        };
        Self {
            scale: [left, right].map(|end| format!("{end:.1}")),
            optimum: optimum.map(percent),
            places: standings
                .bots
                .iter()
                .map(|bot| bot.result(standings.by).map(place).unwrap_or_default())
                .collect(),
        }
    }
}

/// How often one bot got each score.
pub struct Histogram {
    pub name: String,
    pub worst: String,
    pub bars: Vec<Bar>,
}

/// One bar of a histogram.
pub struct Bar {
    pub label: String,
    pub is_lost: bool,
    pub games: u64,
    /// In percent of the highest.
    pub height: u64,
}

impl Histogram {
    pub fn all(standings: &Standings, bots: &[Standing]) -> Vec<Self> {
        let bins = sections::bins(standings);
        let of = |bot: &Standing| {
            let counts: Vec<u64> = bins.iter().map(|bin| bin.games(&bot.histogram)).collect();
            let most = counts.iter().copied().max().unwrap_or(0).max(1);
            let bars = bins.iter().zip(counts).map(|(bin, games)| Bar {
                label: bin.label.clone(),
                is_lost: bin.is_lost,
                games,
                height: 100 * games / most,
            });
            Self {
                name: printable(&bot.name).into_owned(),
                worst: sections::worst(bot),
                bars: bars.collect(),
            }
        };
        bots.iter().map(of).collect()
    }
}

/// One bot's row of the head-to-head grid.
pub struct MeetingRow {
    pub name: String,
    /// Wins, draws and losses, and a class for the colour. Both are empty where a bot would meet itself.
    pub cells: Vec<(String, &'static str)>,
}

impl MeetingRow {
    pub fn all(bots: &[Standing]) -> Vec<Self> {
        let cell = |met: &Meeting| {
            let class = match (met.wins as f64 - met.losses as f64) / met.games() as f64 {
                _ if met.games() == 0 => return (String::new(), ""),
                0.5.. => "far-ahead",
                ..=-0.5 => "far-behind",
                0.0 => "level",
                0.0.. => "ahead",
                _ => "behind",
            };
            (format!("{}–{}–{}", met.wins, met.draws, met.losses), class)
        };
        let row = |bot: &Standing| Self {
            name: printable(&bot.name).into_owned(),
            cells: bot.against[..bots.len()].iter().map(cell).collect(),
        };
        bots.iter().map(row).collect()
    }
}
