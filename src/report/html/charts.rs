//! The page's drawings, as percentages for its style sheet.

use crate::report::sections;
use crate::stats::{Estimate, Meeting, Standing, Standings};
use crate::util::text::printable;

/// A bot is off the scale if it is this many times as far behind the best as three quarters of the field are.
const OUTLIER_FACTOR: f64 = 4.0;
/// But not if it is within this share of all the scores that there are.
const LEAST_REACH: f64 = 0.2;

/// Each bot's mean and interval, on one scale.
pub struct ErrorBars {
    pub scale: [String; 2],
    pub optimum: Option<String>,
    pub places: Vec<Place>,
}

/// Where one bot's bar is.
pub enum Place {
    /// The `style` that puts it there.
    On(String),
    /// It would squeeze the others' bars into a corner.
    OffTheScale,
    NoGames,
}

impl ErrorBars {
    pub fn of(standings: &Standings) -> Self {
        let ends = |mean: Estimate| mean.interval.unwrap_or([mean.value; 2]);
        let optimum = standings.optimum.map(|optimum| optimum.mean);
        let marks: Vec<f64> = contenders(standings).into_iter().flat_map(ends).chain(optimum).collect();
        let [least, most] =
            [f64::min, f64::max].map(|pick| marks.iter().copied().reduce(pick).unwrap_or(0.0));
        let left = (least * 10.0).floor() / 10.0;
        let right = (most * 10.0).floor() / 10.0 + 0.1;
        let percent =
            |value: f64| format!("{:.1}%", (100.0 * (value - left) / (right - left)).clamp(0.0, 100.0));
        let place = |bot: &Standing| match bot.result(standings.by) {
            None => Place::NoGames,
            Some(mean) if !(left..=right).contains(&mean.value) => Place::OffTheScale,
            Some(mean) => {
                let [low, high] = ends(mean).map(percent);
                Place::On(format!("--low:{low};--mean:{};--high:{high}", percent(mean.value)))
            }
        };
        Self {
            scale: [left, right].map(|end| format!("{end:.1}")),
            optimum: optimum.map(percent),
            places: standings.bots.iter().map(place).collect(),
        }
    }
}

/// The results that the scale is made to fit, best first.
fn contenders(standings: &Standings) -> Vec<Estimate> {
    let has_won_or_drawn = |bot: &&Standing| bot.results.losses < bot.results.games() || bot.rank == Some(1);
    let mut results: Vec<Estimate> =
        standings.bots.iter().filter(has_won_or_drawn).filter_map(|bot| bot.result(standings.by)).collect();
    if results.len() > 2 {
        // A gauntlet's opponents are listed last, however well they did.
        let sign = if standings.header.rules.lower_is_better() { 1.0 } else { -1.0 };
        results.sort_by(|a, b| (sign * a.value).total_cmp(&(sign * b.value)));
        let best = results[0].value;
        let behind = |result: &Estimate| (result.value - best).abs();
        let [lowest, highest] = standings.header.rules.score_bounds();
        let usual = behind(&results[(results.len() - 1) * 3 / 4]);
        let reach = (OUTLIER_FACTOR * usual).max(LEAST_REACH * (highest - lowest));
        results.retain(|result| behind(result) <= reach);
    }
    results
}

/// How often one bot got each score.
pub struct Histogram {
    pub name: String,
    pub entry: usize,
    pub worst: String,
    pub worst_id: Option<u32>,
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
                entry: bot.entry,
                worst: sections::worst(bot),
                worst_id: bot.worst.map(|worst| worst.id),
                bars: bars.collect(),
            }
        };
        bots.iter().map(of).collect()
    }
}

/// One bot's row of the head-to-head grid.
pub struct MeetingRow {
    pub name: String,
    pub entry: usize,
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
            entry: bot.entry,
            cells: bot.against[..bots.len()].iter().map(cell).collect(),
        };
        bots.iter().map(row).collect()
    }
}
