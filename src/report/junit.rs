//! JUnit XML, for CI systems: a suite for each bot or pairing, a case for each game, a failure for each fault.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use quick_xml::escape::escape;

use super::Readers;
use crate::plan::{Schedule, Slot};
use crate::record::{BotFault, GameRecord, Header};
use crate::util::error::{Attempt, Result};
use crate::util::text::{join, printable};

/// A suite's counts come before its cases, so the cases wait in a temporary file.
pub struct Cases {
    spool: BufWriter<File>,
    suites: Vec<Suite>,
    schedule: Schedule,
    names: Vec<String>,
    readers: Readers,
}

#[derive(Clone, Copy, Default)]
struct Suite {
    failures: u64,
    bytes: u64,
}

fn xml(text: &str) -> String {
    escape(printable(text)).into_owned()
}

impl Cases {
    pub fn new(header: &Header, readers: Readers) -> Result<Self> {
        let spool = tempfile::tempfile().attempt(|| "create a temporary file".into())?;
        let schedule = header.schedule();
        let names = header.bots.iter().map(|name| xml(name)).collect();
        let suites = vec![Suite::default(); schedule.lineup_count()];
        Ok(Self { spool: BufWriter::new(spool), suites, schedule, names, readers })
    }

    fn suite_name(&self, lineup: usize) -> String {
        join(self.schedule.lineup(lineup).iter().map(|&bot| &self.names[bot]), " against ")
    }

    pub fn add(&mut self, slot: Slot, game: &GameRecord) -> Result<()> {
        let mut case =
            format!(r#"    <testcase classname="{}" name="game {}""#, self.suite_name(slot.lineup), game.id);
        case += &match game.faults.first() {
            None => "/>\n".into(),
            Some(first) => {
                let message = xml(&join(game.faults.iter().map(|fault| self.describe(fault)), "; "));
                format!("><failure type=\"{}\" message=\"{message}\"/></testcase>\n", first.fault.kind)
            }
        };
        let suite = &mut self.suites[slot.lineup];
        suite.failures += u64::from(!game.faults.is_empty());
        suite.bytes += case.len() as u64;
        self.spool.write_all(case.as_bytes()).attempt(|| "write a temporary file".into())
    }

    fn describe(&self, BotFault { bot, fault }: &BotFault) -> String {
        match self.readers {
            Readers::Owner => format!("{bot}: {}: {}", fault.kind, fault.message),
            Readers::Public => format!("{bot}: {}", fault.kind),
        }
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.spool.rewind()?;
        let mut cases = BufReader::new(self.spool.get_ref());
        let tests = self.schedule.len();
        let failures = self.suites.iter().map(|suite| suite.failures).sum::<u64>();
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="keeper" tests="{tests}" failures="{failures}" errors="0">"#)?;
        for (lineup, &Suite { failures, bytes }) in self.suites.iter().enumerate() {
            let name = self.suite_name(lineup);
            let tests = self.schedule.per_lineup();
            writeln!(out, r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" errors="0">"#)?;
            io::copy(&mut cases.by_ref().take(bytes), out)?;
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}
