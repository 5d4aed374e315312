//! Markdown with tables as GitHub and GitLab draw them.

use std::io::{self, Write};

use super::{Details, faults, sections};
use crate::stats::Standings;
use crate::util::grid::{Align, Grid};
use crate::util::text::{join, printable};

pub fn write(standings: &Standings, details: &Details, out: &mut dyn Write) -> io::Result<()> {
    let header = &standings.header;
    writeln!(out, "# Leaderboard\n\n{}; {}.", header.rules, plain(&sections::scope(standings)))?;
    if let Some(seed) = &details.seed {
        writeln!(out, "Seed: {}", plain(&printable(seed.as_str())))?;
    }
    table(&sections::leaderboard(standings), out)?;
    for sentence in sections::notes(standings).iter().chain(&sections::cautions(standings)) {
        writeln!(out, "\n{}", plain(sentence))?;
    }
    if let Some(tries) = sections::tries(standings) {
        writeln!(out, "\n## {}", sections::histograms_title(tries))?;
        table(&sections::histograms(standings, tries), out)?;
    }
    if standings.is_round_robin() {
        match sections::head_to_head(standings) {
            Some(grid) => {
                writeln!(out, "\n## {}", sections::HEAD_TO_HEAD)?;
                table(&grid, out)?;
            }
            None => writeln!(out, "\n{}", sections::GRID_TOO_LARGE)?,
        }
    }
    if let Some(faults) = faults::grid(&details.faults) {
        writeln!(out, "\n## Faults")?;
        table(&faults, out)?;
    }
    if let Some(gates) = sections::gates(&details.gates) {
        writeln!(out, "\n## Gates")?;
        table(&gates, out)?;
    }
    for review in &details.reviews {
        writeln!(out, "\n## Review\n\n```text\n{}```", review.text)?;
    }
    Ok(())
}

fn table(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let rule = |align| if align == Align::Right { "---:" } else { "---" };
    writeln!(out, "\n| {} |", join(grid.columns.iter().map(|column| plain(&column.title)), " | "))?;
    writeln!(out, "|{}|", join(grid.columns.iter().map(|column| rule(column.align)), "|"))?;
    grid.rows().try_for_each(|row| writeln!(out, "| {} |", join(row.map(plain), " | ")))
}

/// Escapes all that could start markup, a link, a mention or a formula, or end a cell.
fn plain(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '@' | '#' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe.replace("://", "\\://").replace("www.", "www\\.")
}
