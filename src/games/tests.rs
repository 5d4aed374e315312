//! What every game on the list must satisfy.

use super::{GameName, Playable, Rules};
use crate::game::selection::Selection;
use crate::seed::Seed;

const GAMES: u32 = 200;

fn plays_random_games<G: Playable>(game: &G) {
    let games = Selection { count: GAMES, ..Selection::default() };
    let games = game.select(&Default::default(), games).unwrap();
    game.check_selection(&games).unwrap();
    assert!(game.score_range().end().value() <= if G::PROFILE.is_duel() { 8.0 } else { 16_000.0 });
    let dealer = game.dealer(&Seed::new("1"), &games);
    let random = game.builtin("random").unwrap();

    for id in 1..=GAMES {
        let mut state = game.start(dealer(id));
        let mut moves = Vec::new();
        while let Some(due) = game.due(&state) {
            assert!(due.seat < G::SEATS);
            game.check_view(G::view(&state)).unwrap();
            let choice = random.choose(G::view(&state), 1000 * id + due.turn).unwrap();
            game.play(&mut state, choice).unwrap();
            moves.push((due.turn, serde_json::json!(choice)));
        }
        for seat in 0..G::SEATS {
            assert!(game.score_range().contains(&game.score(&state, seat, &[])));
        }
        let transcript = G::transcript(state);
        for (turn, choice) in moves {
            assert_eq!(serde_json::json!(G::recorded_move(&transcript, turn)), choice);
        }
    }
}

fn plays_under_several_rules<G: Playable>(game: &G) {
    plays_random_games(game);
    G::other_rules().iter().for_each(plays_random_games);
}

#[test]
fn random_games_are_legal_and_are_recorded_as_played() {
    for name in GameName::ALL {
        with_game!(&name.default_rules(), game => plays_under_several_rules(game));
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
