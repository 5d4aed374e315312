//! The notes below a leaderboard, which explain how to read it and warn of doubtful results.

use super::sections::{best_estimate, has_leads, has_skill};
use crate::stats::{By, Standing, Standings};
use crate::util::text::{self, count, printable};

/// Returns the sentences that explain how to read the leaderboard.
pub fn explanations(standings: &Standings) -> Vec<String> {
    let mut notes = Vec::from_iter(exactness_note(standings));
    if has_leads(standings) && !standings.is_exact() {
        notes.push(lead_note(standings));
    }
    if standings.bots.iter().any(|bot| bot.rank.is_none()) {
        notes.push("The opponents have no rank, as they met other bots than the named ones did.".into());
    }
    notes.extend(skill_notes(standings));
    if standings.header.ask_once && !standings.is_exact() {
        notes.push(
            "Each position was asked once, so a random bot's result describes only the choices that this seed gave it.".into(),
        );
    }
    if let Some(optimum) = standings.optimum {
        let mean = optimum.mean;
        let total = optimum.total;
        let figures = format!("a mean of {mean:.3} (a total of {total} over all secrets)");
        notes.push(if optimum.is_proven {
            format!("The proven optimum is {figures}.")
        } else {
            format!("The best known strategy has {figures}; it is not proved best.")
        });
        let is_lucky = |bot: &Standing| best_estimate(bot).is_some_and(|own| own < mean);
        if !standings.header.games.is_exhaustive() && standings.bots.iter().any(is_lucky) {
            notes.push("On some of the secrets a bot can get below it by luck; --all plays them all.".into());
        }
    }
    notes
}

/// Returns the condition under which a bot's result is exact, as a clause to put after the word "exact".
pub fn condition_for_exactness(was_asked_once: bool) -> &'static str {
    if was_asked_once {
        " if the bot does not use its seed, and keeps no state between turns"
    } else {
        " if the bot does not use its seed"
    }
}

/// Returns a sentence on which means are exact, or `None` unless the run dealt every secret.
fn exactness_note(standings: &Standings) -> Option<String> {
    let exact = || standings.bots.iter().filter(|bot| bot.is_exact);
    let condition = if exact().all(|bot| bot.is_deterministic) {
        ""
    } else {
        condition_for_exactness(standings.header.ask_once)
    };
    let about_others = "a bot that plays by chance, or left games unplayed, has no exact mean";
    standings.header.games.is_exhaustive().then(|| match exact().count() {
        0 => format!("Every secret was dealt once, but {about_others}."),
        _ if standings.is_exact() => {
            format!("Every secret was played once, so the mean is exact{condition}.")
        }
        _ => {
            format!("Every secret was dealt once, so a result marked exact is so{condition}; {about_others}.")
        }
    })
}

fn lead_note(standings: &Standings) -> String {
    let compared = match standings.by {
        _ if standings.header.ranked() < standings.header.bots.len() => "points against the opponents",
        _ if standings.is_round_robin() && standings.bots.len() == 2 => "points",
        _ if standings.is_round_robin() => "points against the whole field (not their games with each other)",
        By::Mean => "scores, game by game",
        By::Skill => "skill, game by game",
    };
    format!("Lead compares a bot with the one below it, by their {compared}. A clear one is 95% sure.")
}

fn skill_notes(standings: &Standings) -> Vec<String> {
    if !has_skill(standings) || standings.is_exact() {
        return Vec::new();
    }
    let mut notes = vec![
        "Skill is the mean with the luck taken out: a guess counts for what it was likely to find out, not for \
         what it did."
            .to_owned(),
        "It estimates the bot's mean over all secrets. Its interval allows for a lost game that these did not show."
            .into(),
    ];
    match standings.by {
        By::Skill if standings.would_reorder(By::Mean) => {
            notes.push("Ranks and leads go by skill; the mean would give another order.".into())
        }
        By::Skill if has_leads(standings) => notes.push("Ranks and leads go by skill.".into()),
        By::Mean if standings.would_reorder(By::Skill) => {
            notes.push("Ranking by skill would give another order; --by skill does that.".into())
        }
        _ => {}
    }
    notes
}

/// Returns warnings that the leaderboard may mislead: a bot seems to know the secrets, or games were repeated.
pub fn cautions(standings: &Standings) -> Vec<String> {
    let mut cautions = Vec::new();
    let is_suspect = |bot: &&Standing| bot.skill.is_some_and(|skill| skill.seems_to_know_secrets);
    let suspects: Vec<_> = standings.bots.iter().filter(is_suspect).map(|bot| printable(&bot.name)).collect();
    if !suspects.is_empty() {
        let fix = if standings.header.games.deal.facts().has_every_setup {
            "Under --all a bot gains by remembering secrets; score contests with --games and a random seed"
        } else {
            "Use a random seed, in a --seed-file, with --sandbox"
        };
        let seem = if suspects.len() == 1 { "seems" } else { "each seems" };
        cautions.push(format!(
            "{} {seem} to know the secrets: it was luckier than chance allows. {fix}.",
            text::few(suspects.iter())
        ));
    }
    if standings.repeated_games > 0 {
        let fix = if standings.header.games.deal.facts().dealt_moves.is_some() {
            "; a longer --opening varies them"
        } else {
            ""
        };
        cautions.push(format!(
            "{} of {} repeated an earlier game move for move, so the run says less than its count suggests{fix}.",
            text::thousands(standings.repeated_games),
            count(standings.header.schedule().len(), "game")
        ));
    }
    cautions
}
