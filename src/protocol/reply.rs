//! Parses a bot's lines, and separates the expected reply from everything else that the bot prints.

use std::fmt;

use serde_json::{Map, Value};

use super::Reply;
use super::lines::{Line, MAX_LINE};
use crate::game::wire::{Wire, read_number};
use crate::game::{Game, Illegal};

/// The `id` and `turn` that a reply must echo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub id: u32,
    pub turn: u32,
}

impl Question {
    pub fn reply<M>(self, choice: M) -> Reply<M> {
        Reply { id: self.id, turn: self.turn, choice }
    }
}

/// Why a line was not the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chatter {
    Blank,
    TooLong,
    NotUtf8,
    NotJson,
    PythonDict,
    BrokenJson,
    NotAnObject,
    NotReady,
    NoEcho,
    EchoNotNumbers,
    OtherTurn,
    NoMove,
}

impl Chatter {
    /// Whether the line was probably meant as a reply. If so, it helps to show the author what a reply looks like.
    pub fn is_attempt(self) -> bool {
        !matches!(self, Self::Blank | Self::TooLong | Self::NotUtf8 | Self::NotJson | Self::NotAnObject)
    }
}

impl fmt::Display for Chatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blank => "it is blank",
            Self::TooLong => return write!(f, "it is longer than {} KiB", MAX_LINE / 1024),
            Self::NotUtf8 => "it is not valid UTF-8",
            Self::NotJson => "it is not JSON",
            Self::PythonDict => {
                "it has single quotes, like a Python dict; JSON needs double quotes, as \
                json.dumps writes them"
            }
            Self::BrokenJson => "it is not one whole JSON object on one line",
            Self::NotAnObject => "it is not a JSON object",
            Self::NotReady => "it does not have \"ready\":true, which is the answer to hello",
            Self::NoEcho => {
                "it does not echo \"id\" and \"turn\" (and only hello and turn are \
                answered, never end)"
            }
            Self::EchoNotNumbers => "its \"id\" and \"turn\" are not plain numbers",
            Self::OtherTurn => {
                "its \"id\" and \"turn\" are not the ones that are due: a second or late \
                answer, or an answer to end"
            }
            Self::NoMove => "it does not have the move's keys",
        })
    }
}

/// Reads a line as the answer to `hello`, or returns why it is not that answer.
pub fn read_ready(line: &Line) -> Result<(), Chatter> {
    if read_object(line)?.get("ready") == Some(&Value::Bool(true)) { Ok(()) } else { Err(Chatter::NotReady) }
}

/// Whether a line is a referee's answer to `hello`.
pub fn is_from_referee(line: &Line) -> bool {
    read_object(line)
        .is_ok_and(|object| ["game", "move", "seats"].iter().all(|key| object.contains_key(*key)))
}

/// Returns why a line is chatter, given that it arrived when no reply was due.
pub fn why_unasked(line: &Line) -> Chatter {
    read_object(line).err().unwrap_or(Chatter::OtherTurn)
}

/// A reply's move, or why it is illegal.
pub type Choice<G> = Result<<G as Game>::Move, Illegal>;

/// Reads a line as the reply that is `due`. Returns the reply's move, or why the line is not that reply.
#[inline]
pub fn read_reply<G: Wire>(game: &G, due: Question, line: &Line) -> Result<Choice<G>, Chatter> {
    match read_compact(game, due, line) {
        Some(choice) => Ok(Ok(choice)),
        None => read_any(game, due, line),
    }
}

/// The fast path: reads a reply that has no spaces and has its keys in the usual order. Returns `None` for any other
/// line.
#[inline]
fn read_compact<G: Wire>(game: &G, due: Question, line: &Line) -> Option<G::Move> {
    let Line::Whole(line) = line else { return None };
    let (id, rest) = read_number(br#"{"id":"#, line)?;
    let (turn, rest) = read_number(br#","turn":"#, rest)?;
    if (Question { id, turn }) == due { game.read_compact_move(rest) } else { None }
}

/// The slow path: reads a reply in any form, with a full JSON parser.
#[inline(never)]
fn read_any<G: Wire>(game: &G, due: Question, line: &Line) -> Result<Choice<G>, Chatter> {
    let object = read_object(line)?;
    let (Some(id), Some(turn)) = (object.get("id"), object.get("turn")) else { return Err(Chatter::NoEcho) };
    let echo = id.as_f64().zip(turn.as_f64()).ok_or(Chatter::EchoNotNumbers)?;
    if echo != (due.id.into(), due.turn.into()) {
        return Err(Chatter::OtherTurn);
    }
    if !game.move_keys().iter().all(|key| object.contains_key(key.as_ref())) {
        return Err(Chatter::NoMove);
    }
    Ok(game.read_move_in_line(text_of(line)?, &object))
}

fn text_of<'a>(line: &Line<'a>) -> Result<&'a str, Chatter> {
    let Line::Whole(bytes) = line else { return Err(Chatter::TooLong) };
    Ok(str::from_utf8(bytes).map_err(|_| Chatter::NotUtf8)?.trim_start_matches('\u{feff}').trim())
}

fn read_object(line: &Line) -> Result<Map<String, Value>, Chatter> {
    let text = text_of(line)?;
    match serde_json::from_str(text) {
        Ok(Value::Object(object)) => Ok(object),
        Ok(_) => Err(Chatter::NotAnObject),
        Err(_) if text.is_empty() => Err(Chatter::Blank),
        Err(_) if text.starts_with("{'") => Err(Chatter::PythonDict),
        Err(_) if text.starts_with('{') => Err(Chatter::BrokenJson),
        Err(_) => Err(Chatter::NotJson),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::game::{mastermind, tictactoe};
    use crate::protocol::lines::Lines;

    const DUE: Question = Question { id: 12, turn: 3 };
    const REPLY: &[u8] = br#"{"id":12,"turn":3,"guess":"rgby"}"#;

    type Verdict = Result<Result<mastermind::Guess, Illegal>, Chatter>;

    fn judge(line: &Line) -> Verdict {
        read_reply(&mastermind::Rules::default(), DUE, line)
    }

    fn judge_in_chunks(mut bytes: &[u8], chunks: &[usize]) -> Vec<Verdict> {
        let mut lines = Lines::default();
        let mut verdicts = Vec::new();
        for &chunk in chunks.iter().cycle() {
            let space = lines.space();
            assert!(!space.is_empty());
            let count = chunk.min(space.len()).min(bytes.len());
            space[..count].copy_from_slice(bytes.split_off(..count).unwrap());
            lines.filled(count);
            if bytes.is_empty() {
                lines.close();
            }
            while let Some(line) = lines.next() {
                verdicts.push(judge(&line));
            }
            if lines.is_closed() {
                break;
            }
        }
        verdicts
    }

    fn piece() -> impl Strategy<Value = Vec<u8>> {
        prop_oneof![
            4 => prop::collection::vec(any::<u8>(), 0..60),
            4 => Just(REPLY.to_vec()),
            6 => prop::sample::select(&["\n", "\n", "\r\n", " ", "\u{feff}"][..]).prop_map(Vec::from),
            1 => (MAX_LINE - 40..MAX_LINE + 4).prop_map(|len| vec![b' '; len]),
            1 => (0..3 * MAX_LINE).prop_map(|len| vec![b'['; len]),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn any_bytes_in_any_chunks_are_judged_like_whole_lines(
            pieces in prop::collection::vec(piece(), 0..12),
            chunks in prop::collection::vec(prop_oneof![1..9usize, 1..200_000usize], 1..5),
        ) {
            let bytes = [&pieces.concat(), &b"\n"[..], REPLY].concat();
            let expected: Vec<Verdict> = bytes
                .split(|&byte| byte == b'\n')
                .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
                .map(|line| if line.len() > MAX_LINE { Err(Chatter::TooLong) } else { judge(&Line::Whole(line)) })
                .collect();
            prop_assert!(matches!(expected.last(), Some(Ok(Ok(_)))));
            prop_assert_eq!(judge_in_chunks(&bytes, &chunks), expected);
        }

        #[test]
        fn the_fast_path_takes_every_compact_reply(guess in "[roygbiv]{4}", row in 0..15u8, col in 0..15u8) {
            let choice = mastermind::Guess { guess: guess.parse().unwrap() };
            let line = serde_json::to_vec(&DUE.reply(choice)).unwrap();
            prop_assert_eq!(read_compact(&mastermind::Rules::default(), DUE, &Line::Whole(&line)), Some(choice));

            let choice = tictactoe::Cell { row, col };
            let line = serde_json::to_vec(&DUE.reply(choice)).unwrap();
            prop_assert_eq!(read_compact(&tictactoe::Rules::default(), DUE, &Line::Whole(&line)), Some(choice));
        }

        #[test]
        fn the_fast_path_never_disagrees_with_the_json_parser(
            line in r#"\{"id":0?12,"turn":[34],("guess":"[rgbyX\\]{3,5}"|"row":-?[0-9]{1,3},"col":[0-9]{1,2}(\.0)?)\}?\}"#,
        ) {
            let line = Line::Whole(line.as_bytes());
            if let Some(quick) = read_compact(&mastermind::Rules::default(), DUE, &line) {
                let rules = mastermind::Rules::default();
                prop_assert_eq!(read_any(&rules, DUE, &line), Ok(rules.legal_guess(quick.guess.as_str()).map_err(Illegal::from)));
            }
            if let Some(quick) = read_compact(&tictactoe::Rules::default(), DUE, &line) {
                prop_assert_eq!(read_any(&tictactoe::Rules::default(), DUE, &line), Ok(Ok(quick)));
            }
        }
    }

    #[test]
    fn each_kind_of_chatter_is_named() {
        for (line, why) in [
            (&b" "[..], Chatter::Blank),
            (b"\xff", Chatter::NotUtf8),
            (b"thinking", Chatter::NotJson),
            (b"{'id': 12}", Chatter::PythonDict),
            (b"{\"id\":12,", Chatter::BrokenJson),
            (b"[12]", Chatter::NotAnObject),
            (br#"{"guess":"rgby"}"#, Chatter::NoEcho),
            (br#"{"id":"12","turn":3,"guess":"rgby"}"#, Chatter::EchoNotNumbers),
            (br#"{"id":12,"turn":2,"guess":"rgby"}"#, Chatter::OtherTurn),
            (br#"{"id":12,"turn":3,"move":"rgby"}"#, Chatter::NoMove),
        ] {
            assert_eq!(judge(&Line::Whole(line)), Err(why));
        }
    }
}
