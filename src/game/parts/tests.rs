//! Tries the plain default of each part, on a game that has only the core.

use serde_json::json;

use super::*;
use crate::game::example::{Rules, State, Transcript};
use crate::game::options::GivenOptions;
use crate::game::starters::StarterLanguage;
use crate::game::{Game, Outcome, mastermind};
use crate::seed::Seed;

const RULES: &Rules = &Rules {};

/// Plays a built-in bot against the answer 3. Every turn has the seed 104.
fn played_by(bot: &str) -> State {
    let strategy = Rules::BUILTINS.strategy(RULES, bot).unwrap();
    let mut state = RULES.start(3);
    while RULES.due(&state).is_some() {
        let choice = strategy.choose(Rules::view(&state), 104).unwrap();
        RULES.play(&mut state, choice).unwrap();
    }
    state
}

fn game_of(bot: &str) -> Transcript {
    Rules::transcript(played_by(bot))
}

#[test]
fn the_built_in_bots_choose_from_the_legal_moves() {
    assert_eq!(Rules::BUILTINS.names(RULES), ["first", "random"]);
    assert_eq!(Rules::SHOW.moves_in_words(&game_of("first")), ["number 1", "number 2", "number 3"]);
    // 104 modulo the 100 numbers from 1, modulo the 4 from 1, and modulo the 3 from 2.
    assert_eq!(Rules::SHOW.moves_in_words(&game_of("random"))[..3], ["number 5", "number 1", "number 4"]);
    let error = Rules::BUILTINS.strategy(RULES, "frist").err().unwrap().to_string();
    assert!(error.ends_with("for higher, which has first, random; did you mean builtin:first?"), "{error}");
}

#[test]
fn a_game_that_lists_no_moves_gets_no_built_in_bots() {
    let error = PlainBuiltins.strategy(&mastermind::Rules::default(), "random").err().unwrap().to_string();
    assert!(error.contains("which has no built-in bots"), "{error}");
}

#[test]
fn serde_writes_and_reads_the_lines() {
    let state = played_by("first");
    let mut line = Vec::new();
    Rules::write_view(Rules::view(&state), &mut line);
    Rules::write_reveal(&state, &mut line);
    assert_eq!(str::from_utf8(&line).unwrap(), r#","low":3,"high":100,"answer":3"#);

    let read = |reply: serde_json::Value| RULES.read_move(reply.as_object().unwrap());
    assert_eq!(read(json!({"id": 1, "number": 50})), Ok(RULES.example_move()));
    assert!(read(json!({"number": "50"})).unwrap_err().0.message.ends_with(r#"as in {"number":50}"#));
}

#[test]
fn the_coach_lists_the_moves_and_claims_nothing() {
    let game = game_of("first");
    let comment = Rules::COACH.comment(RULES, &Default::default(), &game, &["first".into()]);
    assert_eq!(comment.text, "Deal: answer 3\nTurn 1: number 1\nTurn 2: number 2\nTurn 3: number 3\n");
    assert!(Rules::COACH.decisions(&game).is_none());
    assert!(Rules::COACH.explain(&GivenOptions::default(), &[]).is_err());
}

#[test]
fn a_person_types_the_values_of_a_move() {
    let mut dialogue = Rules::CONVERSE.dialogue(RULES, &GivenOptions::default(), &Seed::new("1")).unwrap();
    dialogue.see(Rules::view(&played_by("first")));
    assert_eq!(dialogue.help(), "Type your number, such as 50. Ctrl-D gives up.\n");
    assert_eq!(dialogue.read_move("50"), Ok(RULES.example_move()));
    assert_eq!(
        dialogue.read_move("2").unwrap_err(),
        "You cannot play 2 here: that is not among the legal moves"
    );
    assert!(["", "50 51", "fifty"].iter().all(|text| dialogue.read_move(text).is_err()));
    assert_eq!(dialogue.ending(Outcome::Win), "\nhigh 100, low 3\nYou win!\n");
    assert_eq!(dialogue.review().unwrap(), "Higher or lower has no coach.\n");
}

#[test]
fn the_starter_holds_the_example_move() {
    let starter = Rules::STARTERS.starter(StarterLanguage::Python).unwrap();
    assert!(starter.source.contains(r#"EXAMPLE_MOVE = "{\"number\":50}""#));
    assert!(Rules::STARTERS.starter(StarterLanguage::C).is_none());
}
