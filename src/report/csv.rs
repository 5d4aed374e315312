//! The leaderboard for a spreadsheet: one row for each bot, with the same columns in every game.

use std::io::{self, Write};

use serde::Serialize;

use crate::game::Score;
use crate::stats::{By, Standing, Standings};
use crate::util::text::printable;

/// The variant of CSV to write.
#[derive(Clone, Copy)]
pub enum Dialect {
    Plain,
    /// CSV with CRLF line endings and a byte order mark, without which Excel does not read a file as UTF-8.
    Excel,
}

impl Dialect {
    /// Writes the byte order mark if the dialect has one, and returns a writer for the rows.
    pub fn start(self, out: &mut dyn Write) -> io::Result<csv::Writer<&mut dyn Write>> {
        let mut builder = csv::WriterBuilder::new();
        if let Self::Excel = self {
            out.write_all("\u{feff}".as_bytes())?;
            builder.terminator(csv::Terminator::CRLF);
        }
        Ok(builder.from_writer(out))
    }
}

#[derive(Serialize)]
struct Row {
    rank: Option<usize>,
    name: String,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    faults: u64,
    total: Score,
    mean: Option<f64>,
    mean_low: Option<f64>,
    mean_high: Option<f64>,
    worst: Option<Score>,
    clear_lead: Option<bool>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    skill: Option<f64>,
    skill_low: Option<f64>,
    skill_high: Option<f64>,
    opponent: bool,
}

impl Row {
    fn of(bot: &Standing) -> Self {
        let skill = bot.result(By::Skill);
        let [mean, elo, rounded_skill] =
            [bot.mean, bot.elo, skill].map(|estimate| estimate.map(|estimate| estimate.rounded()));
        let [mean_ends, elo_ends, skill_ends] = [mean, elo, rounded_skill].map(|estimate| estimate?.interval);
        Self {
            rank: bot.rank,
            name: escape_formula(&bot.name),
            games: bot.results.games(),
            wins: bot.results.wins,
            draws: bot.results.draws,
            losses: bot.results.losses,
            faults: bot.fault_count(),
            total: bot.results.total,
            mean: bot.mean.map(|mean| mean.value),
            mean_low: mean_ends.map(|[low, _]| low),
            mean_high: mean_ends.map(|[_, high]| high),
            worst: bot.worst.map(|worst| worst.score),
            clear_lead: bot.lead.map(|lead| lead.significant),
            elo: elo.map(|elo| elo.value),
            elo_low: elo_ends.map(|[low, _]| low),
            elo_high: elo_ends.map(|[_, high]| high),
            skill: skill.map(|skill| skill.value),
            skill_low: skill_ends.map(|[low, _]| low),
            skill_high: skill_ends.map(|[_, high]| high),
            opponent: bot.is_opponent,
        }
    }
}

/// Escapes a name so that a spreadsheet does not run it as a formula: `=1+1` becomes `'=1+1`. Each part after a
/// semicolon is escaped too, because some spreadsheets split cells there.
pub fn escape_formula(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.into() }
    };
    printable(name).split(';').map(guard).collect::<Vec<_>>().join(";")
}

pub fn write(standings: &Standings, dialect: Dialect, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = dialect.start(out)?;
    standings.bots.iter().try_for_each(|bot| sheet.serialize(Row::of(bot)))?;
    sheet.flush()
}
