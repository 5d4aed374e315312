//! Writes the keeper's lines.
//!
//! The `turn` and `end` lines are written without serde, which would take most of the time of a quick turn. A test
//! checks these lines against the types in `message`.

use super::{Fault, Hello, Message, Turn, VERSION};
use crate::game::wire::{Wire, to_json, write_ascii, write_number};
use crate::game::{Game, Score};
use crate::games::Rules;

/// What one player is told about a finished game.
pub struct Ending<'a, G: Game> {
    pub id: u32,
    pub score: Score,
    pub state: &'a G::State,
    pub fault: Option<&'a Fault>,
}

pub fn write_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    serde_json::to_writer(line, value).expect("a Vec takes any bytes, and all keys are strings");
}

pub fn hello_line(rules: &Rules) -> Vec<u8> {
    let mut line = Vec::new();
    write_ascii_json(&Message::<()>::Hello(Hello { protocol: VERSION, rules: rules.clone() }), &mut line);
    line.push(b'\n');
    line
}

pub fn write_turn<G: Wire>(turn: &Turn<&G::View>, line: &mut Vec<u8>) {
    write_turn_with(turn, |view, line| G::write_view(view, line), line);
}

/// Writes a turn whose view is of any type. `write_view` appends the view's keys.
#[inline]
pub fn write_turn_with<V>(turn: &Turn<V>, write_view: impl FnOnce(&V, &mut Vec<u8>), line: &mut Vec<u8>) {
    write_number(br#"{"type":"turn","id":"#, turn.id, line);
    write_number(br#","turn":"#, turn.turn, line);
    write_number(br#","seed":"#, turn.seed, line);
    write_view(&turn.view, line);
    if let Some(milliseconds) = turn.time_left_ms {
        line.extend_from_slice(br#","time_left_ms":"#);
        write_json(&milliseconds, line);
    }
    line.extend_from_slice(b"}\n");
}

pub fn write_end<G: Wire>(game: &G, ending: &Ending<G>, line: &mut Vec<u8>) {
    write_number(br#"{"type":"end","id":"#, ending.id, line);
    line.extend_from_slice(br#","outcome":""#);
    line.extend_from_slice(game.profile().scoring.outcome(ending.score).as_str().as_bytes());
    line.extend_from_slice(br#"","score":"#);
    write_json(&ending.score, line);
    G::write_reveal(ending.state, line);
    if let Some(fault) = ending.fault {
        line.extend_from_slice(br#","fault":"#);
        write_ascii_json(fault, line);
    }
    line.extend_from_slice(b"}\n");
}

/// Appends JSON that may hold a user's text. The keeper's lines are ASCII, so other characters are escaped.
pub fn write_ascii_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    write_ascii(&to_json(value), line);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mastermind::{self, Guess};
    use crate::game::tictactoe;
    use crate::games::Playable;
    use crate::protocol::FaultKind;

    /// Plays the moves, and checks that serde reads each line and writes it back the same.
    fn agrees_with_serde<G: Playable>(game: &G, setup: G::Setup, moves: impl IntoIterator<Item = G::Move>) {
        let mut state = game.start(setup);
        let mut lines = hello_line(&game.rules());
        for (choice, turn) in moves.into_iter().zip(1..) {
            write_turn::<G>(
                &Turn {
                    id: 1234,
                    turn,
                    seed: 7,
                    view: G::view(&state),
                    time_left_ms: (turn % 2 == 0).then_some(1500),
                },
                &mut lines,
            );
            game.play(&mut state, choice).unwrap();
        }
        for fault in [None, Some(&Fault::new(FaultKind::Illegal, "\"é😀\"\n"))] {
            write_end(game, &Ending { id: 9, score: Score::HALF, state: &state, fault }, &mut lines);
        }
        for line in str::from_utf8(&lines).unwrap().lines() {
            let mut again = Vec::new();
            write_ascii_json(&serde_json::from_str::<Message<G::View>>(line).unwrap(), &mut again);
            assert_eq!(str::from_utf8(&again).unwrap(), line);
            assert!(line.is_ascii());
        }
    }

    #[test]
    fn handwritten_lines_equal_what_serde_writes() {
        let rules = mastermind::Rules::new(16, "ab", true, 20).unwrap();
        agrees_with_serde(
            &rules,
            rules.nth_code(0),
            (1..15).map(|n| Guess { guess: rules.nth_code((1 << n) - 1) }),
        );
        let rules = tictactoe::Rules::default();
        agrees_with_serde(&rules, vec![], rules.empty_board().empty_cells().take(12));
    }
}
