//! The JUnit XML report, for CI systems. Each bot or pairing is a test suite, and each game is a test case that fails
//! if the game had a fault. Each gate is a test case too.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use quick_xml::escape::escape;

use super::{Readers, meaning};
use crate::plan::{Schedule, Slot};
use crate::record::{BotFault, GameRecord, Header};
use crate::stats::{GateResult, Standing, Standings};
use crate::util::error::{IoContext, Result};
use crate::util::sort::Arrange;
use crate::util::text::{count, join, printable};

/// The test cases so far. They are buffered in a temporary file, because a suite's counts must be written before its
/// cases.
pub struct Cases {
    spool: BufWriter<File>,
    suites: Vec<Suite>,
    header: Header,
    schedule: Schedule,
    readers: Readers,
}

#[derive(Clone, Default)]
struct Suite {
    name: String,
    tests: u64,
    failures: u64,
    /// The length of the suite's cases in the temporary file.
    bytes: u64,
}

/// Why a test case failed. The message is written both as an attribute and in the element's text, because GitLab shows
/// only the text and other systems show only the attribute.
struct Failure {
    kind: String,
    message: String,
    explanation: String,
}

fn xml(text: &str) -> String {
    escape(printable(text)).into_owned()
}

fn case(class: &str, name: &str, failure: Option<&Failure>) -> String {
    let start = format!(r#"    <testcase classname="{}" name="{}""#, xml(class), xml(name));
    let Some(Failure { kind, message, explanation }) = failure else { return start + "/>\n" };
    let message = xml(message);
    let text = format!("{message}\n{}", xml(explanation));
    format!(
        "{start}><failure type=\"{kind}\" message=\"{message}\">{}</failure></testcase>\n",
        text.trim_end()
    )
}

fn failure_in_game(game: &GameRecord) -> Option<Failure> {
    let kind = game.faults.first()?.fault.kind;
    let describe = |BotFault { bot, fault }: &BotFault| match &*fault.message {
        "" => format!("{bot}: {}", fault.kind),
        message => format!("{bot}: {}: {message}", fault.kind),
    };
    Some(Failure {
        kind: kind.to_string(),
        message: join(game.faults.iter().map(describe), "; "),
        explanation: format!("Game {} was forfeited: {}.", game.id, meaning(kind)),
    })
}

fn failure_of_bot(bot: &Standing) -> Option<Failure> {
    let &kind = bot.faults.keys().next()?;
    let kinds = bot.faults.iter().map(|(kind, &games)| format!("{kind} in {}", count(games, "game")));
    Some(Failure {
        kind: kind.to_string(),
        message: format!("{}: {}", bot.name, join(kinds, ", ")),
        explanation: join(bot.faults.keys().map(|&kind| format!("{kind}: {}.", meaning(kind))), " "),
    })
}

impl Cases {
    pub fn new(header: &Header, readers: Readers) -> Result<Self> {
        let spool = tempfile::tempfile().trying_to(|| "create a temporary file".into())?;
        let schedule = header.schedule();
        let suite = |lineup| {
            let names = schedule.lineup(lineup).iter().map(|&bot| &header.bots[bot]);
            Suite { name: join(names, " against "), ..Suite::default() }
        };
        let suites = (0..schedule.lineup_count()).map(suite).collect();
        Ok(Self { spool: BufWriter::new(spool), suites, header: header.clone(), schedule, readers })
    }

    pub fn add(&mut self, slot: Slot, game: &GameRecord) -> Result<()> {
        let class = self.suites[slot.lineup].name.clone();
        self.push(slot.lineup, &class, &format!("game {}", game.id), failure_in_game(game))
            .trying_to(|| "write a temporary file".into())
    }

    /// Appends a test case to a suite. All cases of one suite must be pushed before any case of the next.
    fn push(&mut self, suite: usize, class: &str, name: &str, failure: Option<Failure>) -> io::Result<()> {
        let case = case(class, name, failure.as_ref());
        let suite = &mut self.suites[suite];
        suite.tests += 1;
        suite.failures += u64::from(failure.is_some());
        suite.bytes += case.len() as u64;
        self.spool.write_all(case.as_bytes())
    }

    /// Adds one test case for each bot, for readers who may not see single games. That happens only in games that a bot
    /// plays alone, so a bot's index is also its suite's index.
    fn add_one_case_per_bot(&mut self, standings: &Standings) -> io::Result<()> {
        let mut bots: Vec<&Standing> = standings.bots.iter().collect();
        bots.arrange_by_key(|bot| bot.entry);
        bots.iter().try_for_each(|bot| self.push(bot.entry, &bot.name, "all games", failure_of_bot(bot)))
    }

    fn add_gates(&mut self, gates: &[GateResult]) -> io::Result<()> {
        self.suites.push(Suite { name: "gates".into(), ..Suite::default() });
        for gate in gates {
            let failure =
                Failure { kind: "gate".into(), message: gate.to_string(), explanation: String::new() };
            self.push(self.suites.len() - 1, &gate.bot, &gate.option(), (!gate.passed).then_some(failure))?;
        }
        Ok(())
    }

    pub fn write(
        mut self,
        standings: &Standings,
        gates: &[GateResult],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.readers.may_see_games(&self.header.rules) {
            self.add_one_case_per_bot(standings)?;
        }
        let mut lineups = 0..;
        let is_shown =
            |lineup: usize| self.schedule.lineup(lineup).iter().any(|&bot| self.readers.care_about(bot));
        self.suites.retain(|_| lineups.next().is_some_and(is_shown));
        if !gates.is_empty() {
            self.add_gates(gates)?;
        }

        self.spool.rewind()?;
        let mut cases = BufReader::new(self.spool.get_ref());
        let tests = self.suites.iter().map(|suite| suite.tests).sum::<u64>();
        let failures = self.suites.iter().map(|suite| suite.failures).sum::<u64>();
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="keeper" tests="{tests}" failures="{failures}" errors="0">"#)?;
        for Suite { name, tests, failures, bytes } in &self.suites {
            let name = xml(name);
            writeln!(out, r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" errors="0">"#)?;
            io::copy(&mut cases.by_ref().take(*bytes), out)?;
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}
