//! Tests of the order of results, the limits on waiting results, and giving up on a bot.

use super::*;
use crate::game::Score;
use crate::game::tictactoe::Transcript;
use crate::games::GameName;
use crate::protocol::Fault;
use crate::protocol::FaultKind::{Crash, GivenUp, Illegal, Timeout};
use crate::record::{BotFault, GameRecord, Selection};

fn schedule(seats: usize, bots: usize, count: u32) -> Schedule {
    Schedule::new(seats, bots, 0, &Selection::first(count, &GameName::DEFAULT.default_rules()))
}

/// Returns a game in which the bots in the `faulted` seats commit a fault.
fn result(slot: Slot, seats: usize, faulted: &[usize], kind: FaultKind) -> Played {
    let fault = |seat: &usize| BotFault { bot: seat.to_string(), fault: Fault::new(kind, "") };
    let game = GameRecord {
        id: slot.id,
        bots: (0..seats).map(|seat| seat.to_string()).collect(),
        transcript: Transcript { moves: Vec::new() }.into(),
        scores: vec![Score::HALF; seats],
        faults: faulted.iter().map(fault).collect(),
    };
    Played { slot, game, problems: Vec::new() }
}

fn clean(slot: Slot) -> Played {
    result(slot, 1, &[], Crash)
}

fn alone(schedule: &Schedule, longest_streak: u32) -> Sequencer<'_> {
    Sequencer::new(schedule, longest_streak, &|slot, out| result(slot, 1, out, GivenUp), Finished::default())
}

fn claim(sequencer: &mut Sequencer) -> Slot {
    match sequencer.claim(None) {
        Claim::Game(slot) => slot,
        other => panic!("{other:?}"),
    }
}

/// Takes every result that is ready, and describes each by its index and its faults, such as `3:crash`.
fn taken(sequencer: &mut Sequencer) -> Vec<String> {
    let describe = |played: Played| {
        let faults: String =
            played.game.faults.iter().map(|entry| format!(":{}", entry.fault.kind)).collect();
        format!("{}{faults}", played.slot.index)
    };
    std::iter::from_fn(|| sequencer.take()).map(describe).collect()
}

#[test]
fn results_come_out_in_order_however_they_come_in() {
    let schedule = schedule(1, 1, 3);
    let mut sequencer = alone(&schedule, 0);
    let [first, second, third] = [(); 3].map(|()| claim(&mut sequencer));
    assert_eq!(sequencer.claim(None), Claim::None);
    assert!(sequencer.submit(clean(third)));
    assert!(taken(&mut sequencer).is_empty());
    assert!(sequencer.submit(clean(first)));
    assert_eq!(taken(&mut sequencer), ["0"]);
    assert!(!sequencer.submit(clean(second)), "the lineup has no more games");
    assert_eq!(taken(&mut sequencer), ["1", "2"]);
}

#[test]
fn a_worker_gets_no_game_of_another_lineup() {
    let schedule = schedule(1, 2, 1);
    let mut sequencer = alone(&schedule, 0);
    claim(&mut sequencer);
    assert_eq!(sequencer.claim(Some(0)), Claim::None);
    assert_eq!(claim(&mut sequencer).lineup, 1);
}

#[test]
fn giving_up_overrides_games_already_played_and_spares_the_next_bot() {
    let schedule = schedule(1, 2, 5);
    let mut sequencer = alone(&schedule, 2);
    let [first, second, third, fourth] = [(); 4].map(|()| claim(&mut sequencer));
    sequencer.submit(clean(third));
    assert!(sequencer.submit(result(first, 1, &[0], Timeout)));
    assert!(!sequencer.submit(result(second, 1, &[0], Crash)));
    assert!(!sequencer.submit(clean(fourth)));

    let next = claim(&mut sequencer);
    assert_eq!(next.index, 5);
    assert!(sequencer.submit(result(next, 1, &[0], Crash)));
    let expected = ["0:timeout", "1:crash", "2:given_up", "3:given_up", "4:given_up", "5:crash"];
    assert_eq!(taken(&mut sequencer), expected);
}

#[test]
fn an_illegal_move_or_a_clean_game_breaks_a_streak() {
    let schedule = schedule(1, 1, 6);
    let mut sequencer = alone(&schedule, 2);
    for kind in [Some(Crash), Some(Illegal), Some(Crash), None, Some(Crash)] {
        let slot = claim(&mut sequencer);
        assert!(sequencer.submit(kind.map_or(clean(slot), |kind| result(slot, 1, &[0], kind))));
    }
    assert_eq!(claim(&mut sequencer).id, 6);
}

#[test]
fn two_bots_that_both_hang_are_given_up_in_either_seat() {
    let schedule = schedule(2, 2, 6);
    let give_up = |slot, out: &[usize]| result(slot, 2, out, GivenUp);
    let mut sequencer = Sequencer::new(&schedule, 2, &give_up, Finished::default());
    // Whoever moves first hangs, so the first bot fails in games 1 and 3.
    for _ in 0..3 {
        let slot = claim(&mut sequencer);
        sequencer.submit(result(slot, 2, &[0], Timeout));
    }
    assert_eq!(sequencer.claim(None), Claim::None);
    let losers =
        std::iter::from_fn(|| sequencer.take()).skip(3).map(|played| played.game.faults[0].bot.clone());
    assert_eq!(losers.collect::<Vec<_>>(), ["1", "0", "1"]);
}

#[test]
fn workers_wait_while_nobody_takes_results() {
    let schedule = schedule(1, 1, 100_000);
    let mut sequencer = alone(&schedule, 0);
    for _ in 0..MAX_READY {
        let slot = claim(&mut sequencer);
        sequencer.submit(clean(slot));
    }
    assert_eq!(sequencer.claim(None), Claim::Later);
    let first = sequencer.take().unwrap();
    sequencer.put_back(first);
    assert_eq!(sequencer.take().unwrap().slot.index, 0);
    assert_eq!(claim(&mut sequencer).index, MAX_READY as u64);
}

#[test]
fn workers_wait_for_a_slow_game_but_a_resumed_gap_is_always_handed_out() {
    let schedule = schedule(1, 1, 100_000);
    let mut finished = Finished::default();
    for index in 1..=MAX_EARLY as u64 {
        assert!(finished.add(clean(schedule.slot(index).unwrap()), &schedule).is_none());
    }
    let mut sequencer = Sequencer { finished, ..alone(&schedule, 0) };
    let gap = claim(&mut sequencer);
    assert_eq!(gap.index, 0);
    assert_eq!(sequencer.claim(None), Claim::Later);
    sequencer.submit(clean(gap));
    assert_eq!(taken(&mut sequencer).len(), MAX_EARLY + 1);
    assert_eq!(claim(&mut sequencer).index, MAX_EARLY as u64 + 1);
}

#[test]
fn an_interrupted_run_keeps_early_games_but_not_those_of_a_bot_given_up() {
    let schedule = schedule(1, 2, 3);
    let mut sequencer = alone(&schedule, 1);
    let slots = [(); 6].map(|()| claim(&mut sequencer));
    for index in [5, 1, 4] {
        sequencer.submit(clean(slots[index]));
    }
    sequencer.submit(result(slots[0], 1, &[0], Crash));
    let kept: Vec<u64> = sequencer.take_rest().iter().map(|played| played.slot.index).collect();
    assert_eq!(kept, [0, 4, 5]);
}

#[test]
fn a_game_that_is_given_back_goes_to_a_new_process_before_anyone_waits_for_it() {
    let schedule = schedule(1, 1, 100_000);
    let mut sequencer = alone(&schedule, 0);
    let first = claim(&mut sequencer);
    sequencer.give_back(first);
    let mut played = 0;
    while let Claim::Game(slot) = sequencer.claim(Some(0)) {
        sequencer.submit(clean(slot));
        played += 1;
    }
    assert_eq!(played, MAX_EARLY);
    assert_eq!(sequencer.claim(Some(0)), Claim::None);
    assert_eq!(claim(&mut sequencer), first);
}

#[test]
fn games_that_a_player_gives_up_itself_start_no_streak() {
    let schedule = schedule(1, 1, 3);
    let mut sequencer = alone(&schedule, 1);
    let slot = claim(&mut sequencer);
    assert!(sequencer.submit(result(slot, 1, &[0], GivenUp)));
    assert_eq!(claim(&mut sequencer).id, 2);
}
