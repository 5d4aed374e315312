//! A referee's game while it is played, and as a record holds it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::link::Question;
use super::object::Object;
use super::position::Position;

/// A game as a record holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RefereesTranscript")]
#[non_exhaustive]
pub struct Transcript {
    /// The legal moves that were made.
    pub moves: Vec<Object>,
    /// What the referee told the bots at the end. Empty if the game was forfeited.
    pub end: Object,
    /// In a game for two, the seat that made each move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<u8>,
}

/// What a player is shown.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct View {
    /// The referee's `view`, or its `end` once the game is over. A bot gets nothing else.
    pub(super) keys: Object,
    /// The line that the referee answered, and its answer, which has the picture and the legal moves.
    #[serde(skip)]
    pub(super) source: Option<Arc<(Question, Answer)>>,
}

/// A game in progress.
#[derive(Clone)]
pub struct State {
    /// The turn or the ending that the referee gave last. `None` until it has answered the deal.
    pub(super) position: Option<Position>,
    /// The line that the referee has yet to answer, with the move in it, if any.
    pub(super) open: Option<(Question, Option<Object>)>,
    pub(super) view: View,
    pub(super) played: Transcript,
    pub(super) move_bytes: usize,
}

impl State {
    /// Returns the line that led to this position, and the referee's answer to it.
    pub fn last_exchange(&self) -> Option<&(Question, Answer)> {
        self.view.source.as_deref()
    }

    /// Returns the referee's `state` and the seat whose move it is, unless the game is over or not yet dealt.
    pub(super) fn turn(&self) -> Option<(&str, usize)> {
        match &self.position {
            Some(Position::Turn { state, seat }) => Some((state.get(), *seat)),
            _ => None,
        }
    }

    pub(super) fn enter(&mut self, (position, keys): (Position, Object), question: Question, answer: Answer) {
        if let Position::Ending { .. } = position {
            self.played.end = keys.clone();
        }
        self.position = Some(position);
        self.view = View { keys, source: Some(Arc::new((question, answer))) };
    }
}
