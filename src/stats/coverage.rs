//! Checks the confidence intervals with seeded simulations. Each interval must contain the known true value about 95%
//! of the time.

use super::{By, Standings, Tally};
use crate::game::{Score, mastermind, tictactoe};
use crate::games::{Rules, Transcript};
use crate::record::{DealSettings, GameRecord, Header, Selection};
use crate::seed::{Seed, Stream};

const TRIALS: u64 = 2000;

/// Draws a uniform number from 0 to 1.
fn chance(stream: &mut Stream) -> f64 {
    f64::from(stream.word()) / 2f64.powi(32)
}

/// Returns the standings of a simulated run. For each game, `scores` is given the bots in seat order and the round, and
/// returns each seat's half-points.
fn simulate(rules: Rules, bots: usize, mut scores: impl FnMut(&[usize], usize) -> Vec<u64>) -> Standings {
    let unplayed: Transcript = if rules.profile().is_duel() {
        tictactoe::Transcript { moves: Vec::new() }.into()
    } else {
        mastermind::Transcript { secret: "rrrr".parse().unwrap(), history: Vec::new() }.into()
    };
    let names = (0..bots).map(|bot| bot.to_string()).collect();
    let mut games = Selection::first(100, &rules);
    // A list of secrets turns off the measuring of luck.
    if let DealSettings::Mastermind(deal) = &mut games.deal {
        deal.secrets = Some([].into());
    }
    let header = Header { bots: names, ..Header::new(Seed::new("1"), rules, games) };
    let schedule = header.schedule();
    let mut tally = Tally::new(&header, By::Mean);
    for slot in (0..).map_while(|index| schedule.slot(index)) {
        let seated: Vec<usize> = schedule.seated(slot).collect();
        let game = GameRecord {
            id: slot.id,
            bots: seated.iter().map(usize::to_string).collect(),
            transcript: unplayed.clone(),
            scores: scores(&seated, slot.round).into_iter().map(Score::from_halves).collect(),
            faults: Vec::new(),
        };
        tally.add(slot, &game);
    }
    tally.standings(None)
}

/// Asserts that the share of the trials that return true lies within `range`.
#[expect(clippy::print_stdout, reason = "the manual quotes these shares")]
fn assert_share(what: &str, range: std::ops::Range<f64>, trial: impl Fn(&mut Stream) -> bool) {
    let hits = (0..TRIALS).filter(|&number| trial(&mut Seed::new(what).stream("trial", number))).count();
    let share = hits as f64 / TRIALS as f64;
    println!("{what}: {:.1}%", 100.0 * share);
    assert!(range.contains(&share), "{what}: {share}");
}

fn holds(interval: Option<[f64; 2]>, truth: f64) -> bool {
    interval.is_some_and(|[low, high]| (low..=high).contains(&truth))
}

/// Simulates two bots on secrets that are easy or hard for both. The second bot needs `handicap` more guesses on
/// average.
fn guessers(stream: &mut Stream, handicap: f64) -> Standings {
    let hardness: Vec<u64> = (0..100).map(|_| stream.below(3).into()).collect();
    let rules = Rules::Mastermind(mastermind::Rules::default());
    simulate(rules, 2, |seated, round| {
        let extra = u64::from(chance(stream) < 0.3 + handicap * seated[0] as f64);
        vec![2 * (3 + hardness[round] + extra)]
    })
}

#[test]
fn a_mean_is_covered() {
    assert_share("mean", 0.935..0.965, |stream| {
        let standings = guessers(stream, 0.2);
        holds(standings.bots.iter().find(|bot| bot.entry == 0).unwrap().mean.unwrap().interval, 4.3)
    });
}

#[test]
fn a_lead_is_covered() {
    assert_share("lead", 0.935..0.965, |stream| {
        let first = &guessers(stream, 0.2).bots[0];
        holds(first.lead.unwrap().interval, if first.entry == 0 { 0.2 } else { -0.2 })
    });
}

#[test]
fn equal_bots_are_seldom_told_apart() {
    assert_share("false lead", 0.035..0.065, |stream| {
        guessers(stream, 0.0).bots[0].lead.unwrap().significant
    });
}

/// The games of a round are strongly correlated here: in half the rounds, the opening makes X win both games.
#[test]
fn a_rating_is_covered() {
    const ELO: [f64; 4] = [70.0, 20.0, -30.0, -60.0];
    assert_share("Elo", 0.935..0.965, |stream| {
        let is_decided: Vec<bool> = (0..50).map(|_| chance(stream) < 0.5).collect();
        let standings = simulate(Rules::TicTacToe(tictactoe::Rules::default()), 4, |seated, round| {
            let expected = 1.0 / (1.0 + 10f64.powf((ELO[seated[1]] - ELO[seated[0]]) / 400.0));
            let x_wins = is_decided[round] || chance(stream) < 2.0 * expected - 0.5;
            if x_wins { vec![2, 0] } else { vec![0, 2] }
        });
        holds(standings.bots.iter().find(|bot| bot.entry == 0).unwrap().elo.unwrap().interval, ELO[0])
    });
}
