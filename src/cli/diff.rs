use std::io::{self, Write};
use std::path::PathBuf;

use super::replay::replay_command;
use super::{Verdict, console};
use crate::game::Seating;
use crate::games::Rules;
use crate::record::Reader;
use crate::report::sections::signed;
use crate::stats::By;
use crate::stats::diff::{Change, Diff, diff};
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
    /// Exit with 1 only if a bot's total got worse
    #[arg(long)]
    no_worse: bool,
    /// The bot that --no-worse judges [default: all in Mastermind, the first named in tic-tac-toe]
    #[arg(long, value_name = "NAME", requires = "no_worse")]
    bot: Option<String>,
    /// What the verdict and --no-worse go by: the mean score, or skill, which has the luck taken out
    #[arg(long, value_name = "WHAT", default_value = "mean", ignore_case = true)]
    by: By,
    /// Print the comparison as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let old = Reader::open(&self.old)?;
        let new = Reader::open(&self.new)?;
        let rules = old.header().rules.clone();
        self.by.check(old.header())?;
        let diff = diff(old, new)?;
        let worse: Vec<_> =
            self.judged(&diff, &rules)?.iter().filter(|bot| bot.is_worse(&rules, self.by)).collect();
        if self.json {
            console::print_json(&diff)?;
            about_faults(&diff).for_each(console::warn);
        } else {
            console::print(|out| self.write(&diff, &rules, out))?;
        }
        for Change { name, old_total, new_total, skill, .. } in worse.iter().filter(|_| self.no_worse) {
            console::fail(match skill.filter(|_| self.by == By::Skill) {
                Some(skill) => format!("the skill of {name} got worse, by {:.6}", skill.difference),
                None => format!("the total of {name} got worse, from {old_total} to {new_total}"),
            });
        }
        Ok(Verdict::passed_if(if self.no_worse { worse.is_empty() } else { diff.is_empty() }))
    }

    /// Where bots meet, one's gain is another's loss, so they cannot all be held to their totals.
    fn judged<'a>(&self, diff: &'a Diff, rules: &Rules) -> Result<&'a [Change]> {
        let Some(name) = &self.bot else {
            return Ok(if rules.profile().is_duel() { &diff.bots[..1] } else { &diff.bots });
        };
        match diff.bots.iter().find(|bot| bot.name == *name) {
            Some(bot) => Ok(std::slice::from_ref(bot)),
            None => invalid!(
                "--bot {name} is not in both records; choose from {}",
                few(diff.bots.iter().map(|bot| &bot.name))
            ),
        }
    }

    fn write(&self, diff: &Diff, rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
        for (names, record) in [(&diff.only_old, &self.old), (&diff.only_new, &self.new)] {
            if !names.is_empty() {
                writeln!(out, "{}", printable(&format!("Only in {}: {}", record.display(), few(names))))?;
            }
        }
        about_faults(diff).try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
        let Some(first) = &diff.first_changed else {
            return writeln!(out, "No game differs, of {} compared.", thousands(diff.games));
        };
        writeln!(out, "{} of {} changed.\n", thousands(diff.changed), count(diff.games, "game"))?;
        writeln!(out, "{}\n", changes(&diff.bots, rules, self.by))?;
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
            writeln!(out, "{grid}\n")?;
        }
        let shown = setbacks().next().map_or(first, |(_, setback)| &setback.game);
        writeln!(out, "To see one: {}", replay_command(&self.new, shown.id, &shown.bots))
    }
}

/// A line for each bot that has faults in either record.
fn about_faults(diff: &Diff) -> impl Iterator<Item = String> {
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

fn changes(bots: &[Change], rules: &Rules, by: By) -> Grid {
    let name = |bot: &Change| {
        if bot.name == bot.old_name {
            bot.name.clone()
        } else {
            format!("{} (was {})", bot.name, bot.old_name)
        }
    };
    let interval = |bot: &Change| match bot.paired?.interval? {
        _ if bot.is_exact => Some("exact".into()),
        [low, high] => Some(format!("{} to {}", signed(low, 3), signed(high, 3))),
    };
    let skill = |bot: &Change| {
        let skill = bot.skill?;
        let margin = skill
            .interval
            .filter(|_| !bot.is_exact)
            .map(|[_, high]| format!(" ± {:.3}", high - skill.difference));
        Some(signed(skill.difference, 3) + &margin.unwrap_or_default())
    };
    let verdict = |bot: &Change| match if by == By::Skill { bot.skill } else { bot.paired } {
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
        .numbers(
            "Mean",
            bots.iter().map(|bot| or_dash(bot.paired.map(|paired| signed(paired.difference, 3)))),
        )
        .numbers("95% interval", bots.iter().map(|bot| or_dash(interval(bot))));
    if bots.iter().any(|bot| bot.skill.is_some()) {
        grid.numbers("Skill", bots.iter().map(|bot| or_dash(skill(bot))));
    }
    let but = |bot: &Change| if bot.new_faults > bot.old_faults { ", with more faults" } else { "" };
    grid.words("Verdict", bots.iter().map(|bot| format!("{}{}", verdict(bot), but(bot))));
    grid
}
