//! Writes the keeper's lines.
//!
//! `turn` and `end` are written by hand, because serde would take most of the time of a quick turn. A test
//! holds them to the types in `message`.

use super::{Fault, Hello, Message, Turn, VERSION};
use crate::game::wire::{Wire, write_number};
use crate::game::{Game, Score};
use crate::games::Playable;

/// A finished game, as one of its players is told of it.
pub struct Ending<'a, G: Game> {
    pub id: u32,
    pub score: Score,
    pub state: &'a G::State,
    pub fault: Option<&'a Fault>,
}

pub fn write_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    serde_json::to_writer(line, value).expect("a Vec takes any bytes, and all keys are strings");
}

pub fn write_hello(game: &impl Playable, line: &mut Vec<u8>) {
    write_json(&Message::<()>::Hello(Hello { protocol: VERSION, rules: game.rules() }), line);
    line.push(b'\n');
}

pub fn write_turn<G: Wire>(turn: &Turn<&G::View>, line: &mut Vec<u8>) {
    write_number(br#"{"type":"turn","id":"#, turn.id, line);
    write_number(br#","turn":"#, turn.turn, line);
    write_number(br#","seed":"#, turn.seed, line);
    G::write_view(turn.view, line);
    if let Some(milliseconds) = turn.time_left_ms {
        line.extend_from_slice(br#","time_left_ms":"#);
        write_json(&milliseconds, line);
    }
    line.extend_from_slice(b"}\n");
}

pub fn write_end<G: Wire>(game: &G, ending: &Ending<G>, line: &mut Vec<u8>) {
    write_number(br#"{"type":"end","id":"#, ending.id, line);
    line.extend_from_slice(br#","outcome":""#);
    line.extend_from_slice(game.outcome(ending.score).as_str().as_bytes());
    line.extend_from_slice(br#"","score":"#);
    write_json(&ending.score, line);
    G::write_final(ending.state, line);
    if let Some(fault) = ending.fault {
        line.extend_from_slice(br#","fault":"#);
        write_ascii_json(fault, line);
    }
    line.extend_from_slice(b"}\n");
}

/// For values that may hold a user's text: the keeper's lines are ASCII.
pub fn write_ascii_json(value: &impl serde::Serialize, line: &mut Vec<u8>) {
    let mut json = Vec::new();
    write_json(value, &mut json);
    for unit in String::from_utf8_lossy(&json).encode_utf16() {
        match unit {
            0..0x7f => line.push(unit as u8),
            _ => line.extend_from_slice(format!("\\u{unit:04x}").as_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mastermind::{self, Guess};
    use crate::game::tictactoe;
    use crate::protocol::FaultKind;

    /// Plays the moves, and checks that serde reads each line and writes it back the same.
    fn agrees_with_serde<G: Playable>(game: &G, setup: G::Setup, moves: impl IntoIterator<Item = G::Move>) {
        let mut state = game.start(setup);
        let mut lines = Vec::new();
        write_hello(game, &mut lines);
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
    fn handwritten_lines_equal_the_public_types() {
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
