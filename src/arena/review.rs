//! Has the coach review all of a record's games, bot by bot.

use super::Referee;
use super::verify::referee_game;
use crate::game::coach::Commentary;
use crate::games::Playable;
use crate::record::Reader;
use crate::util::error::{Result, invalid};

/// What the coach says about one bot's games.
pub struct BotReview {
    pub name: String,
    pub games: u64,
    /// The games that it forfeited, which the coach cannot judge.
    pub faults: u64,
    pub commentary: Commentary,
}

/// Reviews the bots with these `names`, or all if there are none. They come in the record's order. If the names
/// are those of a pairing, only its games count.
pub fn review<G: Playable>(rules: &G, record: &mut Reader, names: &[String]) -> Result<Vec<BotReview>> {
    let header = record.header().clone();
    let schedule = header.schedule();
    let referee = Referee::new(rules, &header.seed, &header.games);
    if rules.reviewer(&header.games).is_none() {
        invalid!("{} has no review of a whole run; name a game with --id", G::PROFILE.name);
    }
    let reviewer = |name: &String| {
        Some((rules.reviewer(&header.games)?, 0, 0)).filter(|_| names.is_empty() || names.contains(name))
    };
    let mut reviewers: Vec<_> = header.bots.iter().map(reviewer).collect();
    while let Some((slot, game)) = record.next_game()? {
        let reviewed = schedule.seated(slot).filter(|&bot| reviewers[bot].is_some()).count();
        if reviewed == 0 || names.len() == G::SEATS && reviewed < G::SEATS {
            continue;
        }
        // The coach takes for granted that a game keeps to the rules.
        if let Some(mismatch) = referee_game(&referee, game.clone(), record.line()) {
            return Err(mismatch.refusal(record.name()));
        }
        for (seat, bot) in schedule.seated(slot).enumerate() {
            if let Some((reviewer, games, faults)) = &mut reviewers[bot] {
                reviewer.add(game.id, G::own(&game.transcript), seat);
                *games += 1;
                *faults += u64::from(game.fault_at(seat).is_some());
            }
        }
    }
    let count = reviewers.iter().flatten().count();
    let reviewed =
        header.bots.into_iter().zip(reviewers).filter_map(|(name, reviewer)| Some((name, reviewer?)));
    Ok(reviewed
        .map(|(name, (reviewer, games, faults))| BotReview {
            name,
            games,
            faults,
            commentary: reviewer.finish(count),
        })
        .collect())
}
