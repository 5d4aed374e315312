//! `keeper diff`: compares two records of the same games, and says whether each bot got better or worse.

use std::io::{self, Write};
use std::path::PathBuf;

use super::replay::replay_command;
use super::{Verdict, console};
use crate::game::Seating;
use crate::games::Rules;
use crate::record::Reader;
use crate::report::notes::condition_for_exactness;
use crate::report::sections::signed;
use crate::stats::diff::{Change, Diff, diff};
use crate::stats::{By, Paired};
use crate::util::error::{Result, invalid};
use crate::util::grid::Grid;
use crate::util::text::{count, few, or_dash, printable, thousands};

/// Compare two records game by game
#[derive(clap::Args)]
#[command(after_help = "\
It exits with 1 on any difference. Bots are paired by name, and two records of one bot each whatever their names.

Example:
  keeper run builtin:first --seed 42 --out old.jsonl
  keeper run builtin:knuth --seed 42 --out new.jsonl
  keeper diff old.jsonl new.jsonl --no-worse")]
pub struct Args {
    /// The record to compare with
    old: PathBuf,
    /// A record of the same games
    new: PathBuf,
    /// Exit with 1 only if a bot got worse, or faults in a game in which it did not
    #[arg(long)]
    no_worse: bool,
    /// Let a bot that has new faults pass --no-worse
    #[arg(long)]
    allow_faults: bool,
    /// The bot that --no-worse judges [default: all that were named; in a round robin, the first]
    #[arg(long, value_name = "NAME", requires = "no_worse")]
    bot: Option<String>,
    /// What the verdict and --no-worse go by: the mean score, or skill [default: skill where there is one]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    by: Option<By>,
    /// Print the comparison as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let old = Reader::open(&self.old)?;
        let new = Reader::open(&self.new)?;
        let rules = old.header().rules.clone();
        let by = By::chosen(self.by, old.header())?;
        let is_round_robin = rules.profile().is_duel() && new.header().opponents == 0;
        let turn_seeds_differ = old.header().has_seeds_by_game() != new.header().has_seeds_by_game();
        let was_asked_once = old.header().ask_once || new.header().ask_once;
        let diff = diff(old, new)?;
        let judged = self.bots_to_judge(&diff, is_round_robin)?;
        if turn_seeds_differ && diff.changed > 0 {
            console::warn(
                "only one of the records has format 1, so a bot that uses its seeds got other ones in each",
            );
        }
        if self.json {
            console::print_json(&diff)?;
            fault_lines(&diff).for_each(console::warn);
        } else {
            console::print(|out| self.write(&diff, &rules, by, was_asked_once, out))?;
        }
        if !self.no_worse {
            return Ok(Verdict::passed_if(diff.is_empty()));
        }
        let failures: Vec<String> = judged.iter().flat_map(|bot| self.failures(bot, &rules, by)).collect();
        failures.iter().for_each(console::fail);
        Ok(Verdict::passed_if(failures.is_empty()))
    }

    /// Lists each reason why a bot fails `--no-worse`.
    fn failures(&self, bot: &Change, rules: &Rules, by: By) -> impl Iterator<Item = String> {
        let Change { name, old_total, new_total, skill, newly_faulted, .. } = bot;
        let worse = bot.is_worse(rules, by).then(|| match skill.filter(|_| by == By::Skill) {
            Some(skill) => format!("the skill of {name} got worse, by {:.6}", skill.difference),
            None => format!("the total of {name} got worse, from {old_total} to {new_total}"),
        });
        let faults = (*newly_faulted > 0 && !self.allow_faults).then(|| {
            format!(
                "{name} has new faults in {}, which only --allow-faults allows",
                count(*newly_faulted, "game")
            )
        });
        worse.into_iter().chain(faults)
    }

    /// Returns the bots that `--no-worse` applies to: the bot of `--bot`, or else all bots but the opponents. In a
    /// round robin the default is only the first bot, because one bot's gain is another's loss.
    fn bots_to_judge<'a>(&self, diff: &'a Diff, is_round_robin: bool) -> Result<&'a [Change]> {
        let Some(name) = &self.bot else {
            let named = diff.bots.iter().take_while(|bot| !bot.opponent).count();
            return Ok(&diff.bots[..if is_round_robin { 1 } else { named }]);
        };
        match diff.bots.iter().find(|bot| bot.name == *name) {
            Some(bot) => Ok(std::slice::from_ref(bot)),
            None => invalid!(
                "--bot {name} is not in both records; choose from {}",
                few(diff.bots.iter().map(|bot| &bot.name))
            ),
        }
    }

    /// Writes the comparison as text: a table of the changes by bot, and a table of the games that got worse by most.
    fn write(
        &self,
        diff: &Diff,
        rules: &Rules,
        by: By,
        was_asked_once: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (names, record) in [(&diff.only_old, &self.old), (&diff.only_new, &self.new)] {
            if !names.is_empty() {
                writeln!(out, "{}", printable(&format!("Only in {}: {}", record.display(), few(names))))?;
            }
        }
        fault_lines(diff).try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
        let Some(first) = &diff.first_changed else {
            return writeln!(out, "No game differs, of {} compared.", thousands(diff.games));
        };
        writeln!(out, "{} of {} changed.\n", thousands(diff.changed), count(diff.games, "game"))?;
        writeln!(out, "{}\n", change_table(&diff.bots, rules, by).fit(console::width()))?;
        if diff.bots.iter().any(|bot| bot.is_exact) {
            writeln!(out, "A change is exact{}.\n", condition_for_exactness(was_asked_once))?;
        }
        let setbacks =
            || diff.bots.iter().flat_map(|bot| bot.worst.iter().map(move |setback| (bot, setback)));
        let mut grid = Grid::default();
        grid.words("Got worst", setbacks().map(|(bot, _)| &bot.name))
            .numbers("Game", setbacks().map(|(_, setback)| setback.game.id))
            .numbers("Old", setbacks().map(|(_, setback)| setback.old))
            .numbers("New", setbacks().map(|(_, setback)| setback.new));
        if let Seating::Duel { sides, .. } = rules.profile().seating {
            grid.words(sides.join(", "), setbacks().map(|(_, setback)| setback.game.bots.join(", ")));
        }
        if grid.height() > 0 {
            writeln!(out, "{}\n", grid.fit(console::width()))?;
        }
        let shown = setbacks().next().map_or(first, |(_, setback)| &setback.game);
        writeln!(out, "To see one: {}", replay_command(&self.new, shown.id, &shown.bots))
    }
}

/// Returns a line of text for each bot that has faults in either record.
fn fault_lines(diff: &Diff) -> impl Iterator<Item = String> {
    let faulty = diff.bots.iter().filter(|bot| bot.old_faults + bot.new_faults > 0);
    faulty.map(|Change { name, old_faults, new_faults, .. }| {
        if old_faults == new_faults {
            format!("{name} has {} in both records.", count(*new_faults, "fault"))
        } else {
            format!(
                "The faults of {name} went from {} to {}.",
                thousands(*old_faults),
                thousands(*new_faults)
            )
        }
    })
}

/// Builds the table that shows how each bot's results changed, with a verdict for each bot.
pub fn change_table(bots: &[Change], rules: &Rules, by: By) -> Grid {
    let name = |bot: &Change| {
        if bot.name == bot.old_name {
            bot.name.clone()
        } else {
            format!("{} (was {})", bot.name, bot.old_name)
        }
    };
    let difference = |paired: Option<Paired>| or_dash(paired.map(|paired| signed(paired.difference, 3)));
    let comparison = |bot: &Change| if by == By::Skill { bot.skill } else { bot.paired };
    let interval = |bot: &Change| match comparison(bot)?.interval? {
        _ if bot.is_exact => Some("exact".into()),
        [low, high] => Some(format!("{} to {}", signed(low, 3), signed(high, 3))),
    };
    let verdict = |bot: &Change| match comparison(bot) {
        _ if by == By::Mean && bot.old_total == bot.new_total => "same total",
        Some(paired) if paired.difference == 0.0 => "same skill",
        Some(paired) if paired.significant && bot.is_worse(rules, by) => "worse",
        Some(paired) if paired.significant => "better",
        _ => "too close",
    };
    let mut grid = Grid::default();
    grid.words("Bot", bots.iter().map(name))
        .numbers("Better", bots.iter().map(|bot| bot.better))
        .numbers("Worse", bots.iter().map(|bot| bot.worse))
        .numbers("Same", bots.iter().map(|bot| bot.same))
        .numbers("Total", bots.iter().map(|bot| format!("{} -> {}", bot.old_total, bot.new_total)))
        .numbers(by.title(), bots.iter().map(|bot| difference(comparison(bot))));
    grid.numbers("95% interval", bots.iter().map(|bot| or_dash(interval(bot))));
    let fault_note = |bot: &Change| match bot.newly_faulted {
        0 => "",
        _ if bot.new_faults > bot.old_faults => ", with more faults",
        _ => ", with other faults",
    };
    grid.words("Verdict", bots.iter().map(|bot| format!("{}{}", verdict(bot), fault_note(bot))));
    grid
}
