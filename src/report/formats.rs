//! Reads a record, and hands it to the writer of a format.

use std::io::{self, Write};

use super::faults::FaultList;
use super::{Readers, csv, html, json, junit, markdown, table};
use crate::record::Reader;
use crate::stats::{By, Standings, Tally};
use crate::util::error::Result;

/// The value of `--format`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    Junit,
    Html,
}

/// A record that has been read to its end, so that a damaged one gives no output at all.
pub struct Report {
    standings: Standings,
    faults: FaultList,
    body: Body,
    readers: Readers,
}

/// The format, with what it keeps of single games.
enum Body {
    Table,
    Json,
    Csv,
    Markdown,
    Junit(junit::Cases),
    Html(html::GameSample),
}

impl Report {
    pub fn read(mut record: Reader, format: Format, readers: Readers, by: By) -> Result<Self> {
        let mut faults = FaultList::default();
        let header = record.header();
        by.check(header)?;
        let mut body = match format {
            Format::Table => Body::Table,
            Format::Json => Body::Json,
            Format::Csv => Body::Csv,
            Format::Markdown => Body::Markdown,
            Format::Junit => Body::Junit(junit::Cases::new(header, readers)?),
            Format::Html => Body::Html(html::GameSample::new(header, readers)),
        };
        let mut tally = Tally::new(header, by);
        while let Some((slot, game)) = record.next_game()? {
            tally.add(slot, &game);
            faults.add(&game);
            match &mut body {
                Body::Junit(cases) => cases.add(slot, &game)?,
                Body::Html(sample) => sample.add(slot, game),
                _ => {}
            }
        }
        let standings = tally.standings(record.header().rules.optimum());
        Ok(Self { standings, faults, body, readers })
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { standings, faults, body, readers } = self;
        let faults = faults.grid(&standings, readers);
        match body {
            Body::Table => table::write_record(&standings, faults, readers, out),
            Body::Json => json::write(&standings, readers, out),
            Body::Csv => csv::write(&standings, out),
            Body::Markdown => markdown::write(&standings, faults, readers, out),
            Body::Junit(cases) => cases.write(out),
            Body::Html(sample) => html::write(&standings, faults, sample, readers, out),
        }
    }
}
