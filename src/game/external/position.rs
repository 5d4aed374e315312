//! Checks a referee's answer to `deal` or `move`, and turns it into a position.

use serde_json::value::RawValue;

use super::answer::{Keys, mistake, parse};
use super::object::Object;
use super::terms::{Terms, whole_number};
use crate::game::{Score, Scoring};
use crate::util::problem::Problem;
use crate::util::text::{excerpt, join};

/// The most bytes in a view or an `end`. With the keeper's own keys, a bot's line then stays within 64 KiB.
const MAX_SHOWN: usize = 60 << 10;

/// The keys that the keeper itself puts in a bot's `turn`.
const TURN_KEYS: [&str; 5] = ["type", "id", "turn", "seed", "time_left_ms"];
/// The keys that the keeper itself puts in a bot's `end`.
const END_KEYS: [&str; 5] = ["type", "id", "outcome", "score", "fault"];

/// How a game stands after an answer.
#[derive(Clone)]
pub enum Position {
    Turn { state: Box<RawValue>, seat: usize },
    Ending { scores: Vec<Score> },
}

/// The result of a check. The error is the referee's mistake.
type Checked<T> = Result<T, Box<Problem>>;

impl Position {
    /// Reads an answer that is not `illegal`, and takes the `state` out of its `keys`. Returns the position, and what
    /// bots are shown of it: the `view` or the `end`.
    pub(super) fn read(keys: &mut Keys, terms: &Terms) -> Checked<(Self, Object)> {
        check_extras(keys)?;
        match (&keys.view, &keys.scores) {
            (Some(view), None) => {
                let view = shown_to_bots("view", Object::compact(view.get()), &TURN_KEYS)?;
                let state = keys.state.take().ok_or_else(|| {
                    mistake(
                        r#"gives a turn with no "state""#,
                        r#"put all that it needs to go on in "state", which comes back with the next move"#,
                    )
                })?;
                Ok((Self::Turn { state, seat: read_seat(keys, terms)? }, view))
            }
            (None, Some(scores)) => {
                let end = Object::for_record(keys.end.as_ref().map_or("{}", |end| end.get()));
                Ok((
                    Self::Ending { scores: read_scores(scores, terms)? },
                    shown_to_bots("end", end, &END_KEYS)?,
                ))
            }
            _ => Err(mixed_kinds().into()),
        }
    }
}

/// Returns the mistake of an answer that is more than one of a turn, an ending and a refusal.
pub fn mixed_kinds() -> Problem {
    mistake(
        r#"gives more than one of "view", "scores" and "illegal" in one answer"#,
        r#"give a turn "state" and "view", an ending "scores" and "end", and a refusal only "illegal""#,
    )
}

fn check_extras(keys: &Keys) -> Checked<()> {
    if keys.picture.as_ref().is_some_and(|picture| !picture.get().starts_with('"')) {
        return Err(mistake(
            r#"gives a "picture" that is not text"#,
            r"join its rows into one string, with \n",
        )
        .into());
    }
    if keys.moves.as_ref().is_some_and(|moves| !moves.get().starts_with('[')) {
        return Err(
            mistake(r#"gives "moves" that are not a list"#, "list each legal move as an object").into()
        );
    }
    Ok(())
}

/// Checks the `object` that the referee gave for the key `name`. Its keys join the `reserved` keys in a bot's line.
fn shown_to_bots(name: &str, object: Option<Object>, reserved: &[&'static str]) -> Checked<Object> {
    let object = object.ok_or_else(|| {
        mistake(
            format!(r#"gives a value for "{name}" that is not a plain JSON object"#),
            format!(r#"name each thing that the bot is told, as in "{name}":{{"board":...}}"#),
        )
    })?;
    let size = object.as_str().len();
    if size > MAX_SHOWN {
        let what = format!(r#"gives {size} bytes in "{name}", and the limit is {} KiB"#, MAX_SHOWN >> 10);
        return Err(mistake(
            what,
            "show the bot less; or, if the view has grown turn by turn, see that every game ends",
        )
        .into());
    }
    match object.find_key(reserved) {
        None => Ok(object),
        Some(key) => Err(mistake(
            format!(r#"uses the key "{key}" in "{name}", and that is one of the protocol's own keys"#),
            format!("give the key another name; these are taken: {}", join(reserved, ", ")),
        )
        .into()),
    }
}

fn read_seat(keys: &Keys, terms: &Terms) -> Checked<usize> {
    match whole_number(&keys.seat).map(Option::unwrap_or_default) {
        Some(seat) if seat < terms.seats => Ok(seat as usize),
        _ => {
            let fix = if terms.seats == 1 { r#"leave "seat" out"# } else { r#"make "seat" 0 or 1"# };
            Err(mistake("gives the turn to a seat that the game does not have", fix).into())
        }
    }
}

fn read_scores(written: &RawValue, terms: &Terms) -> Checked<Vec<Score>> {
    let scoring = terms.scoring();
    let range = scoring.range();
    let is_duel = matches!(scoring, Scoring::Points);
    let is_allowed = |score: &Score| range.contains(score) && (is_duel || score.value().fract() == 0.0);
    match parse::<Vec<Score>>(written) {
        Some(scores) if scores.len() == terms.seats as usize && scores.iter().all(is_allowed) => Ok(scores),
        _ => {
            let wanted = match is_duel {
                true => "two scores, each 1, 0.5 or 0".into(),
                false => {
                    format!("one whole number from {} to {}, as its hello says", range.start(), range.end())
                }
            };
            let what = format!("gives the scores {}, which are out of range", excerpt(written.get()));
            Err(mistake(what, format!(r#"make "scores" a list of {wanted}"#)).into())
        }
    }
}
