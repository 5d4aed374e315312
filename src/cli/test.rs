//! `keeper test`: writes a bot's golden record, or checks that the bot still plays that record move for move.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::live::{Progress, ReplayCommand, Scoreboard, Subcommand};
use super::options::RunOptions;
use super::{Verdict, console, diff, outputs, verify};
use crate::arena::Run;
use crate::arena::outputs::refuse_clashes;
use crate::arena::verify::{first_mismatch, match_bots_to_record};
use crate::process::os;
use crate::record::{Header, Reader, Selection, derived_file};
use crate::seed::Seed;
use crate::stats::{self, By};
use crate::submission::spec::Bot;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::files;
use crate::util::text::{count, join, printable, shell_word, thousands};

const DEFAULT_SEED: &str = "golden";
const DEFAULT_GAMES: u32 = 200;

/// Check that a bot still plays as its golden record says
#[derive(clap::Args)]
#[command(mut_arg("games", |option| option.help("Games in the record [default: 200]")))]
#[command(mut_arg("seed", |option| option.help("Any text; the same seed gives the same games [default: golden]")))]
#[command(mut_arg("against", |option| option.help("In a game for two: an opponent; may be repeated")))]
#[command(after_help = "\
The record keeps the options that it was written with, so you need not give them again.

Example:
  keeper test mybot --update
  keeper test mybot")]
pub struct Args {
    /// The bot to test
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    bot: OsString,
    /// Write the record from how the bot plays now, unless it faults
    #[arg(long)]
    update: bool,
    /// The golden record [default: NAME.golden.jsonl]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let mut bots = self.options.bots(std::slice::from_ref(&self.bot))?;
        bots[0].name = lasting_name(&bots[0]);
        let default_record =
            || format!("{}.golden.jsonl", files::stems_for(&[bots[0].name.clone()])[0]).into();
        let golden = &self.record.clone().unwrap_or_else(default_record);
        let recorded = self.recorded_header(golden, &bots)?;
        let name = bots[0].name.clone();
        let scratch = tempfile::tempdir().trying_to(|| "make a temporary folder".into())?;
        let played = scratch.path().join("played.jsonl");
        let run = Run { out: Some(played.clone()), ..self.build_run(bots, golden, recorded.as_ref())? };

        let deal_file = self.options.games.file(&run.header.rules)?;
        let seed_file = self.options.seed.seed_file.as_deref().or(os::is_private(golden).then_some(golden));
        let replay = ReplayCommand {
            run: &run,
            subcommand: Subcommand::Run,
            seed_file,
            deal_file: deal_file.as_deref(),
            record: None,
        };
        let scoreboard = Scoreboard::new(replay, Progress::of(&self.options, &run.header), None)?;
        let scores = scoreboard.play_run(self.options.diagnostics.trace, true)?;
        let has_faults = scores.standings.bots.iter().any(|bot| bot.fault_count() > 0);
        let has_passed = match self.update {
            true if has_faults => false,
            true => save(&played, golden, &run.header, recorded.as_ref()).map(|()| true)?,
            false => compare(&name, golden, &played, &replay)?,
        };
        if has_passed && run.header.ask_once {
            console::warn(
                "this record has --ask-once, so a mistake in a cache would not show; for a stricter test, delete it \
                 and write it without",
            );
        }
        if has_faults {
            let outcome = if self.update { "the record was not written" } else { "the test cannot pass" };
            console::fail(format!("some games have faults, so {outcome}; mend those first"));
        }
        scores.explain_faults();
        Ok(Verdict::passed_if(has_passed && !has_faults))
    }

    /// Reads the header of the `golden` record. Under `--update` there need not be a record yet.
    fn recorded_header(&self, golden: &Path, bots: &[Bot]) -> Result<Option<Header>> {
        if self.update {
            outputs::check_record(golden)?;
            refuse_clashes(Some(golden), &[], self.options.seed.seed_file.as_slice(), bots)?;
            files::Replacement::check(golden)?;
            if !golden.metadata().is_ok_and(|file| file.len() > 0) {
                return Ok(None);
            }
        } else if !golden.is_file() {
            invalid!(
                "there is no golden record {}; name yours with --record, or write this one: {}",
                golden.display(),
                update_command()
            );
        }
        let header = Reader::open(golden)?.header().clone();
        if header.named() > 1 {
            invalid!(
                "{} is a record of several bots; check it with `keeper verify`, or choose another --record",
                golden.display()
            );
        }
        Ok(Some(header))
    }

    /// Builds the run from the options. The `recorded` header supplies those that were left out.
    fn build_run(&self, mut bots: Vec<Bot>, golden: &Path, recorded: Option<&Header>) -> Result<Run> {
        let rules = self.options.rules(&bots, recorded)?;
        let Some(recorded) = recorded else {
            let defaults =
                Header::new(Seed::new(DEFAULT_SEED), rules.clone(), Selection::first(DEFAULT_GAMES, &rules));
            return self.options.build_run(bots, 1, rules, Some(&defaults));
        };
        if rules.name() != recorded.rules.name() {
            invalid!(
                "{} is a record of {}; choose another --record, or delete it",
                golden.display(),
                recorded.rules.profile().in_sentence
            );
        }
        if !self.update || bots.len() == 1 {
            let name = std::mem::replace(&mut bots[0].name, recorded.bots[0].clone());
            bots = match_bots_to_record(bots, recorded)?;
            if self.update && !recorded.bots.contains(&name) {
                bots[0].name = name;
            }
        }
        let run = self.options.build_run(bots, 1, rules, Some(recorded))?;
        if self.update {
            return Ok(run);
        }
        let header = run.header.clone().in_format_of(recorded);
        let mut differences = header.game_differences(recorded);
        differences.extend(header.bot_difference(recorded));
        // The option gives a bot other turn seeds.
        differences.extend((header.ask_once != recorded.ask_once).then(|| "--ask-once".into()));
        if !differences.is_empty() {
            invalid!(
                "these options differ from {} in {}; drop them, or add --update to write the record anew",
                golden.display(),
                differences.join(", ")
            );
        }
        // The record has the secrets, so a sandboxed bot must not read it.
        Ok(Run { header, inputs: [run.inputs, vec![golden.into()]].concat(), ..run })
    }
}

/// Returns a bot's name without its revision, so that all revisions of a bot share one record.
fn lasting_name(bot: &Bot) -> String {
    match &bot.revision {
        Some(revision) => bot.name.replacen(&format!("@{revision}"), "", 1),
        None => bot.name.clone(),
    }
}

/// Returns the command that the user typed, with `--update` added.
fn update_command() -> String {
    let typed = std::env::args_os().skip(2).map(|word| shell_word(&word.to_string_lossy()));
    format!("keeper test {} --update", join(typed, " "))
}

/// Replaces the `golden` record, whose header was `old`, with the one that was just `played`.
fn save(played: &Path, golden: &Path, header: &Header, old: Option<&Header>) -> Result<()> {
    let mut source = File::open(played).at("read", played)?;
    files::replace_with(
        || derived_file(golden, &[played.into()]),
        |out| io::copy(&mut source, out).map(drop),
    )?;
    let games = count(header.schedule().len(), "game");
    console::print(|out| {
        writeln!(out, "{}", header.rules)?;
        if let Some(old) = old {
            writeln!(out, "This replaces the old record of {}.", printable(&old.bots[0]))?;
        }
        writeln!(out, "Wrote {games} to {}. Commit it with the bot.", printable(&golden.to_string_lossy()))
    })
}

/// Prints whether the bot called `name` has just `played` the games of the `golden` record, and returns whether it has.
/// If not, shows the first difference and the change in score.
fn compare(name: &str, golden: &Path, played: &Path, replay: &ReplayCommand) -> Result<bool> {
    let header = &replay.run.header;
    let Some(mismatch) = first_mismatch(Reader::open(golden)?, Reader::open(played)?)? else {
        let games = count(header.schedule().len(), "game");
        console::print(|out| writeln!(out, "The same: {} played {games} as recorded.", printable(name)))?;
        return Ok(true);
    };
    let mut changes = stats::diff::diff(Reader::open(golden)?, Reader::open(played)?)?;
    changes.bots[0].name = name.into();
    // Another bot's record is there to compare with, and is not to be replaced.
    let may_update = name == header.bots[0] && changes.bots.iter().all(|bot| bot.new_faults == 0);
    let table = diff::change_table(&changes.bots[..1], &header.rules, By::chosen(None, header)?);
    let found = &mismatch.found;
    console::print(|out| {
        verify::write_mismatch(golden, &header.rules, &mismatch, "Now", out)?;
        writeln!(out, "To play it again: {}\n", replay.for_game(found.id, &found.bots))?;
        writeln!(out, "{} of {} changed.", thousands(changes.changed), count(changes.games, "game"))?;
        writeln!(out, "{}", table.fit(console::width()))?;
        if may_update {
            writeln!(out, "\nIf you changed nothing, the bot is not repeatable; `keeper check` says why.")?;
            writeln!(out, "If the change is meant: {}", update_command())?;
        }
        Ok(())
    })?;
    Ok(false)
}
