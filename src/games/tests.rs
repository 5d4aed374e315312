//! What every game on the list must satisfy.

use super::{GameName, Playable, Rules, with_game};
use crate::game::Parts;
use crate::game::options::GivenOptions;
use crate::game::wire::{to_json, write_keys};
use crate::seed::Seed;

const GAMES: u32 = 200;

/// The keys that the keeper itself uses in the protocol's lines and in a record's games.
const RESERVED_KEYS: [&str; 11] =
    ["type", "id", "turn", "seed", "time_left_ms", "outcome", "score", "scores", "bots", "fault", "faults"];

/// Checks that a game writes the same bytes as serde does, and uses none of the keeper's own keys.
fn assert_written_like_serde(value: &impl serde::Serialize, write: impl FnOnce(&mut Vec<u8>)) {
    let [mut own, mut by_serde] = [Vec::new(), Vec::new()];
    write(&mut own);
    write_keys(value, &mut by_serde);
    assert_eq!(String::from_utf8(own), String::from_utf8(by_serde));
    assert_no_reserved_key(value);
}

fn assert_no_reserved_key(value: &impl serde::Serialize) {
    let object = serde_json::json!(value);
    let reserved = RESERVED_KEYS.iter().find(|key| object.get(**key).is_some());
    assert_eq!(reserved, None, "{object}");
}

fn plays_random_games<G: Playable>(game: &G) {
    let profile = game.profile();
    assert!(profile.scoring.range().end().value() <= 16_000.0);
    let settings = game.apply_deal_options(Default::default(), &GivenOptions::default(), None).unwrap();
    game.check_settings(&settings, GAMES).unwrap();
    let dealer = game.dealer(&Seed::new("1"), &settings);
    let random = G::BUILTINS.strategy(game, "random").unwrap();

    for id in 1..=GAMES {
        let mut state = game.start(dealer(id));
        let mut moves = Vec::new();
        while let Some(due) = game.due(&state) {
            let view = G::view(&state);
            assert!(due.seat < profile.seats());
            game.check_view(view).unwrap();
            assert_written_like_serde(view, |line| G::write_view(view, line));

            let choice = random.choose(view, 1000 * id + due.turn).unwrap();
            let reply = serde_json::json!(choice);
            assert_no_reserved_key(&reply);
            assert!(game.move_keys().iter().all(|key| reply.get(key.as_ref()).is_some()), "{reply}");
            assert!(game.read_move(reply.as_object().unwrap()) == Ok(choice.clone()), "{reply}");
            moves.push((due.turn, to_json(&choice)));
            game.play(&mut state, choice).unwrap();
        }
        assert_written_like_serde(&G::reveal(&state), |line| G::write_reveal(&state, line));
        for seat in 0..profile.seats() {
            assert!(profile.scoring.range().contains(&game.score(&state, seat)));
        }
        let transcript = G::transcript(state);
        assert_no_reserved_key(&transcript);
        for (turn, choice) in moves {
            assert_eq!(to_json(&G::recorded_move(&transcript, turn)), choice);
        }
    }
}

#[test]
fn random_games_are_legal_and_are_recorded_as_played() {
    for name in GameName::ALL {
        with_game!(&name.default_rules(), game: G => {
            plays_random_games(game);
            G::PROBES.other_rules().iter().for_each(plays_random_games);
        });
    }
}

#[test]
fn a_duel_has_its_default_opponent() {
    for name in GameName::ALL {
        if let Some(opponent) = name.profile().default_opponent() {
            name.default_rules().check_builtin(opponent).unwrap();
        }
    }
}

#[test]
fn a_record_calls_a_game_what_its_profile_does() {
    for name in GameName::ALL {
        let json = serde_json::json!(name.default_rules());
        assert_eq!(json["game"], name.profile().name);
        assert_eq!(serde_json::from_value::<Rules>(json).unwrap(), name.default_rules());
    }
}
