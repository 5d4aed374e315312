//! Reports the time and memory that the bots used. These figures vary between runs, so they are kept apart from the
//! results.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use crate::player::{TimedMove, Usage};
use crate::stats::Standings;
use crate::util::files::write_json_line;
use crate::util::grid::Grid;
use crate::util::text::{elapsed, or_dash};

#[derive(Serialize)]
struct File<'a> {
    bots: Vec<Bot<'a>>,
}

#[derive(Serialize)]
struct Bot<'a> {
    name: &'a str,
    moves: u64,
    mean_ms: Option<f64>,
    slowest_ms: Option<f64>,
    cpu_s: Option<f64>,
    peak_bytes: Option<u64>,
    slowest_id: Option<u32>,
    slowest_turn: Option<u32>,
}

/// Writes the file for `--usage`. `names` and `usage` are both in the order in which the bots were given.
pub fn write_json(names: &[String], usage: &[Usage], out: &mut dyn Write) -> io::Result<()> {
    let milliseconds = |time: Duration| time.as_nanos() as f64 / 1e6;
    let bots = names.iter().zip(usage).map(|(name, usage)| Bot {
        name,
        moves: usage.times.moves,
        mean_ms: usage.times.mean().map(milliseconds),
        slowest_ms: usage.times.slowest().map(|slowest| milliseconds(slowest.time)),
        cpu_s: usage.processor_time.map(|time| time.as_secs_f64()),
        peak_bytes: usage.peak_memory,
        slowest_id: usage.times.slowest().map(|slowest| slowest.id),
        slowest_turn: usage.times.slowest().map(|slowest| slowest.turn),
    });
    write_json_line(&File { bots: bots.collect() }, out)
}

/// Returns a table of each bot's usage, in leaderboard order.
pub fn grid(standings: &Standings, usage: &[Usage]) -> Grid {
    let rows = || standings.bots.iter().map(|bot| usage[bot.entry]);
    let slowest = |TimedMove { time, id, turn }| format!("{} (game {id}, turn {turn})", elapsed(time));
    let mut grid = Grid::default();
    grid.words("Move time", standings.bots.iter().map(|bot| &bot.name))
        .numbers("Mean", rows().map(|row| or_dash(row.times.mean().map(elapsed))))
        .numbers("Slowest", rows().map(|row| or_dash(row.times.slowest().map(slowest))));
    if rows().any(|row| row.processor_time.is_some()) {
        let mebibytes = |bytes: u64| format!("{} MiB", bytes.div_ceil(1 << 20));
        grid.numbers("Processor time", rows().map(|row| or_dash(row.processor_time.map(elapsed))))
            .numbers("Peak memory", rows().map(|row| or_dash(row.peak_memory.map(mebibytes))));
    }
    grid
}
