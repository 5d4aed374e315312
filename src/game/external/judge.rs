//! Takes in a referee's verdict on a move, and decides whether the bot or the referee is to blame for a refusal.

use serde_json::value::RawValue;

use super::answer::{Answer, mistake, parse};
use super::link::Question;
use super::object::Object;
use super::position::{Position, mixed_kinds};
use super::rules::Rules;
use super::state::{State, View};
use crate::game::MoveError;
use crate::util::error::{Error, Result};
use crate::util::text::{excerpt, thousands};

/// The most turns in a game. A referee that asks for more has failed to end the game.
const MAX_TURNS: usize = 10_000;
/// The most bytes in all the moves of a game, so that the game fits in a line of a record.
const MAX_MOVE_BYTES: usize = 1 << 20;

impl Rules {
    /// Returns the legal moves that the referee lists for a turn, or `None` if it gives no list. Fails if the list is
    /// empty or malformed.
    pub(crate) fn listed_moves(&self, view: &View) -> Result<Option<Vec<Object>>> {
        let source = view.source.as_deref().filter(|(_, answer)| answer.keys.moves.is_some());
        let Some((question, answer)) = source else { return Ok(None) };
        let keys = &self.terms().move_keys;
        let problem = match answer.listed_moves(keys) {
            Some(moves) if !moves.is_empty() => return Ok(Some(moves)),
            Some(_) => mistake(
                "gives a turn in which it lists no move",
                "end the game there, or list a move that passes",
            ),
            None => mistake(
                "lists a move that does not have the keys of a move",
                format!(
                    r#"make each item of "moves" an object with these keys: {}"#,
                    excerpt(keys.join(", "))
                ),
            ),
        };
        Err(answer.blame(question.as_str(), problem))
    }

    /// Takes in the referee's `answer` about the move `choice`. A refused move leaves the position as it was.
    pub(super) fn judge(
        &self,
        state: &mut State,
        choice: Object,
        question: Question,
        mut answer: Answer,
    ) -> Result<(), MoveError> {
        if let Some(why) = &answer.keys.illegal {
            return Err(self.refusal(state, &choice, why, (&question, &answer)));
        }
        let position = Position::read(&mut answer.keys, self.terms());
        let position = position.map_err(|mistake| answer.blame(question.as_str(), *mistake))?;
        let (_, seat) = state.turn().expect("a move was due");
        state.move_bytes += choice.as_str().len();
        state.played.moves.push(choice);
        state.played.seats.extend((self.terms().seats > 1).then_some(seat as u8));
        if state.played.moves.len() >= MAX_TURNS && matches!(position.0, Position::Turn { .. }) {
            let endless = mistake(
                format!("does not end a game within {} turns", thousands(MAX_TURNS as u64)),
                r#"count the turns in "state" and end the game at a limit, or refuse a move that changes nothing"#,
            );
            return Err(answer.blame(question.as_str(), endless).into());
        }
        if state.move_bytes > MAX_MOVE_BYTES {
            let what = format!("accepts moves that come to over {} MiB in one game", MAX_MOVE_BYTES >> 20);
            let too_large =
                mistake(what, "refuse a move that is longer than it needs to be, or end the game sooner");
            return Err(answer.blame(question.as_str(), too_large).into());
        }
        state.enter(position, question, answer);
        Ok(())
    }

    fn is_listed(&self, state: &State, choice: &Object) -> bool {
        self.listed_moves(&state.view).ok().flatten().is_some_and(|listed| listed.contains(choice))
    }

    /// Takes the `error` of a referee that gave no answer about a move. Adds advice on checking moves, unless the referee
    /// had listed that move itself.
    pub(super) fn advise_on_unlisted_move(&self, error: Error, state: &State, choice: &Object) -> Error {
        let advice =
            r#"if the move is the cause, check each value's type first, and answer {"illegal":"why"}"#;
        if self.is_listed(state, choice) {
            error
        } else {
            error.map_referee(|problem| problem.author_can(advice))
        }
    }

    /// Decides whose fault a refused move is: the bot's, unless the referee contradicts itself.
    fn refusal(
        &self,
        state: &State,
        choice: &Object,
        why: &RawValue,
        (question, answer): (&Question, &Answer),
    ) -> MoveError {
        let shown = excerpt(choice.as_str());
        let problem = match parse::<String>(why) {
            _ if answer.keys.view.is_some() || answer.keys.scores.is_some() => mixed_kinds(),
            None => mistake(
                r#"gives an "illegal" that is not text"#,
                r#"say why, as in {"illegal":"the cell is taken"}"#,
            ),
            Some(_) if self.is_listed(state, choice) => mistake(
                format!(r#"refuses the move {shown}, which it listed in "moves""#),
                "list only the moves that it accepts",
            )
            .with_evidence(state.last_exchange().map(|(_, listing)| Answer::quote("referee", &listing.line))),
            Some(why) => return format!("the move {shown} is refused: {}", excerpt(why)).into(),
        };
        answer.blame(question.as_str(), problem).into()
    }
}
