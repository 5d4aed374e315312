//! What a referee says about its game in answer to `hello`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Key, Keys, mistake, parse};
use super::link::Question;
use super::object::Object;
use crate::game::{Score, Scoring};
use crate::util::error::Result;
use crate::util::problem::Problem;
use crate::util::text::thousands;

/// The highest score. The statistics keep a round's half-points in two bytes.
const MAX_SCORE: u32 = 30_000;
/// The most characters in a game's name.
const MAX_NAME: usize = 200;
const MAX_MOVE_KEYS: usize = 100;

/// How a referee's game is played and scored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Terms {
    /// The keys of a bot's reply that make up its move.
    #[serde(rename = "move")]
    pub move_keys: Vec<String>,
    /// How many bots play in one game: 1 or 2.
    pub seats: u32,
    /// With one seat, the best score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<u32>,
    /// With one seat, the score of a loss or a fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst: Option<u32>,
}

/// A referee's answer to `hello`, after it has been checked.
pub struct Hello {
    pub game: String,
    pub rules: Object,
    pub terms: Terms,
}

impl Terms {
    /// Reads a referee's answer to `hello`. The error quotes the lines, and gives the fix.
    pub fn read(answer: &Answer) -> Result<Hello> {
        read_hello(&answer.keys).map_err(|mistake| answer.blame(Question::hello().as_str(), mistake))
    }

    pub(super) fn scoring(&self) -> Scoring<'static> {
        match self.best.zip(self.worst) {
            Some((best, worst)) => {
                Scoring::Range { best: Score::whole(best.into()), worst: Score::whole(worst.into()) }
            }
            None => Scoring::Points,
        }
    }

    /// Fails if no game can be played on these terms.
    pub(super) fn check(&self) -> Result<(), Problem> {
        let keys = &self.move_keys;
        let is_repeat = |place: usize| keys[..place].contains(&keys[place]);
        if !(1..=MAX_MOVE_KEYS).contains(&keys.len()) || (0..keys.len()).any(is_repeat) {
            return Err(no_move_keys());
        }
        if let Some(key) = keys.iter().find(|key| ["id", "turn"].contains(&key.as_str())) {
            return Err(mistake(
                format!(r#"has "{key}" among the keys of a move, and every reply uses that key already"#),
                "give the key another name",
            ));
        }
        match (self.seats, self.best, self.worst) {
            (1, Some(best), Some(worst)) if best != worst && best.max(worst) <= MAX_SCORE => Ok(()),
            (1, ..) => Err(no_range()),
            (2, None, None) => Ok(()),
            (2, ..) => Err(mistake(
                r#"gives "best" or "worst" for a game with two seats"#,
                "leave both out: two seats score 1, 0.5 or 0",
            )),
            _ => Err(no_seats()),
        }
    }
}

fn read_hello(keys: &Keys) -> Result<Hello, Problem> {
    let Some(game) = &keys.game else {
        return Err(mistake(
            "answers hello as a bot does",
            "give --referee the program that holds the rules; `keeper new referee DIR` writes one",
        ));
    };
    let game = parse(game).filter(|name: &String| (1..=MAX_NAME).contains(&name.chars().count()));
    let game = game.ok_or_else(|| {
        mistake(
            "gives no name for its game",
            format!(r#"make "game" a string of 1 to {MAX_NAME} characters"#),
        )
    })?;
    let rules = keys.rules.as_ref().map_or(Some(Object::default()), |rules| Object::for_record(rules.get()));
    let rules = rules.ok_or_else(|| {
        mistake(
            r#"gives "rules" that are not a plain JSON object"#,
            r#"write "rules":{} if the game has no options"#,
        )
    })?;
    let terms = Terms {
        move_keys: keys.r#move.as_deref().and_then(parse).ok_or_else(no_move_keys)?,
        seats: whole_number(&keys.seats).flatten().ok_or_else(no_seats)?,
        best: whole_number(&keys.best).ok_or_else(no_range)?,
        worst: whole_number(&keys.worst).ok_or_else(no_range)?,
    };
    terms.check().map(|()| Hello { game, rules, terms })
}

/// Reads a key that may be absent, and is otherwise a number such as `7` or `7.0`. Returns `None` for any other value.
pub(super) fn whole_number(key: &Key) -> Option<Option<u32>> {
    let Some(value) = key else { return Some(None) };
    let number: f64 = parse(value)?;
    (number == f64::from(number as u32)).then_some(Some(number as u32))
}

fn no_move_keys() -> Problem {
    mistake(
        "does not say which keys a move has",
        format!(r#"make "move" a list of 1 to {MAX_MOVE_KEYS} different names, such as ["row","col"]"#),
    )
}

fn no_seats() -> Problem {
    mistake("does not say how many bots play a game", r#"make "seats" 1 or 2"#)
}

fn no_range() -> Problem {
    mistake(
        "gives no usable range of scores",
        format!(
            r#"make "best" and "worst" different whole numbers from 0 to {}; shift or scale other scores to fit"#,
            thousands(MAX_SCORE.into())
        ),
    )
}
