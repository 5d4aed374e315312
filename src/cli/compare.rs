//! `keeper compare`: plays bots on the same games until it is known which is best.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;

use super::live::{FaultLog, NoticePrinter, Progress, ReplayCommand, Subcommand};
use super::options::{self, RunOptions};
use super::{Verdict, console, ctrl_c, help};
use crate::arena::{Batches, Listener, Played, Run};
use crate::record::{Header, Selection};
use crate::report::race as report;
use crate::seed::Seed;
use crate::stats::By;
use crate::stats::race::{MAX_RACING, Race, RaceVerdict, Status};
use crate::util::error::{Error, Result, invalid};

const DEFAULT_GAMES: u32 = 20_000;

/// The options of `run` that pick games. The verdict holds only for games that are drawn at random.
const PICKING_OPTIONS: [&str; 5] = ["all", "secret", "secrets", "only", "shard"];

/// Play bots until it is known which is better
#[derive(clap::Args)]
#[command(mut_arg("games", |option| option.help("The most games for each bot or pairing [default: 20000]")))]
#[command(mut_arg("against", |option| option.help(help::against("what each BOT plays; may be repeated. Two bots without it play each other"))))]
#[command(mut_args(|option| if PICKING_OPTIONS.contains(&option.get_id().as_str()) { option.hide(true) } else { option }))]
#[command(after_help = "\
It exits with 0 if the first bot is better than the others or as good, and has no faults. BOT@HEAD is a bot as it \
was at your last commit.

Examples:
  keeper compare builtin:entropy builtin:knuth --seed 42
  keeper compare builtin:knuth mybot --margin 0.1")]
pub struct Args {
    /// Two or more bots; the verdict is about the first
    #[arg(value_name = "BOT", required = true, value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<OsString>,
    /// Bots whose scores differ by less than this are equally good
    #[arg(long, value_name = "X", default_value = "0.02", allow_negative_numbers = true, value_parser = options::margin)]
    margin: f64,
    /// What the verdict goes by [default: skill where there is one]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    by: Option<By>,
    #[command(flatten)]
    options: RunOptions,
    /// Print the verdict and the results as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let run = self.build_run()?;
        let asking_always = Run { header: Header { ask_once: false, ..run.header.clone() }, ..run.clone() };
        let seed_file = self.options.seed.seed_file.as_deref();
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Run,
            seed_file,
            deal_file: None,
            record: None,
        };
        let mut judge = Judge {
            race: Race::new(&run.header, By::chosen(self.by, &run.header)?, self.margin),
            lineup: Vec::new(),
            progress: Progress::of(&self.options, &run.header).without_end(),
            faults: FaultLog::default(),
            replay,
        };
        let interrupt_guard = ctrl_c::defer_with_grace_period()?;
        let played = judge.play(&asking_always, self.options.diagnostics.trace);
        console::end_progress();
        if matches!(played, Err(Error::Interrupted)) && !self.json {
            console::print(|out| judge.write_table(out))?;
            console::say("Interrupted before the verdict.");
        }
        played?;
        drop(interrupt_guard);

        judge.faults.print_summary();
        if judge.replay.run.header.ask_once {
            console::say("Under --ask-once, the verdict holds only for bots that never play by chance.");
        }
        let race = &judge.race;
        if self.json {
            console::print_json(&report::json(race))?;
        } else {
            console::print(|out| {
                judge.write_table(out)?;
                report::doubt(race).iter().try_for_each(|doubt| writeln!(out, "{doubt}"))?;
                writeln!(out, "{}", report::conclusion(race))
            })?;
        }
        let is_good = matches!(race.verdict(), RaceVerdict::Better | RaceVerdict::Same);
        let has_faulted = race.runners[0].faults > 0;
        if is_good && has_faulted {
            console::fail(format!("{} has faults; mend those first", race.runners[0].name));
        }
        Ok(Verdict::passed_if(is_good && !has_faulted))
    }

    fn build_run(&self) -> Result<Run> {
        match self.bots.len() {
            1 if self.bots[0].to_string_lossy().contains('{') => {
                invalid!(
                    "this is only one bot; to get one for each value, put the braces after the quotes: 'mybot n='{{1,2}}"
                )
            }
            1 => invalid!(
                "name a second bot to compare with, such as BOT@HEAD for your last commit, or a built-in"
            ),
            2..=MAX_RACING => {}
            more => invalid!("compare takes at most {MAX_RACING} bots, not {more}; split them into groups"),
        }
        let mut bots = self.options.bots(&self.bots)?;
        let rules = self.options.rules(&bots, None)?;
        if bots.len() > 2 && self.options.against.is_empty() && rules.profile().is_duel() {
            let Some(builtin) = rules.profile().default_opponent() else {
                invalid!("more than two bots need an opponent that they all play; name it with --against");
            };
            let opponent = OsString::from(format!("builtin:{builtin}"));
            bots = self.options.bots(&[&self.bots[..], &[opponent]].concat())?;
        }
        let defaults = Header::new(Seed::random(), rules.clone(), Selection::first(DEFAULT_GAMES, &rules));
        let run = self.options.build_run(bots, self.bots.len(), rules, Some(&defaults))?;
        let Selection { deal, only, shard, .. } = &run.header.games;
        if deal.facts().has_every_setup || deal.facts().is_chosen || only.is_some() || shard.is_some() {
            invalid!("compare draws its games at random until it knows; to pick the games, use `keeper run`");
        }
        Ok(run)
    }
}

/// Plays a race, and listens to its games.
struct Judge<'a> {
    race: Race,
    /// The indexes of the bots that are playing now.
    lineup: Vec<usize>,
    progress: Progress,
    faults: FaultLog,
    replay: ReplayCommand<'a>,
}

impl<'a> Judge<'a> {
    /// Builds the bots. Under `--ask-once` a bot that plays by chance would be judged by a single draw of its choices,
    /// so if there is such a bot, the run that is `asking_always` is played instead.
    fn start(&mut self, asking_always: &'a Run, is_tracing: bool) -> Result<Batches<'a>> {
        let observer = NoticePrinter::shared(is_tracing);
        self.progress.started(None);
        let batches = Batches::start(self.replay.run, observer.clone(), self)?;
        if !self.replay.run.header.ask_once {
            return Ok(batches);
        }
        let plain = Batches::start(asking_always, observer, self)?;
        let Some(name) = batches.first_to_differ(&plain)? else { return Ok(batches) };
        console::warn(format!("chance decides some moves in the games of {name}, so --ask-once is not used"));
        self.replay.run = asking_always;
        Ok(plain)
    }

    fn play(&mut self, asking_always: &'a Run, is_tracing: bool) -> Result<()> {
        let batches = self.start(asking_always, is_tracing)?;
        let schedule = self.race.header.schedule();
        while let Some(batch) = self.race.next_batch() {
            for lineup in 0..schedule.lineup_count() {
                self.lineup = schedule.lineup(lineup).into();
                if self.lineup.iter().all(|&bot| self.race.runners[bot].status == Status::Racing) {
                    batches.play(lineup, batch.clone(), self)?;
                    self.progress(0);
                }
            }
            self.race.judge(batch);
        }
        Ok(())
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{}\n\n{}\n",
            report::title(&self.race),
            report::grid(&self.race).fit(console::width())
        )?;
        writeln!(out, "{}", self.replay.seed_line())
    }
}

impl Listener for Judge<'_> {
    fn game(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        self.race.add(&self.lineup, played.slot, &played.game);
        self.faults.add(played, &self.replay);
        Ok(ControlFlow::Continue(()))
    }

    fn warning(&mut self, text: &str) {
        self.progress.warning(text);
    }

    fn progress(&mut self, _finished_in_batch: u64) {
        let race = &self.race;
        self.progress.progress(
            race.runners.iter().take(race.header.first_opponent()).map(|runner| runner.games).sum(),
        );
        self.progress.show_results(|| race.racing().into_iter().filter_map(|bot| race.so_far(bot)).collect());
    }
}
