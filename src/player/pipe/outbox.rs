//! The lines on their way to a bot. A turn is kept until it is answered, in case it must be asked again.

use std::collections::VecDeque;
use std::ops::Range;

use super::link::Outgoing;
use crate::protocol::reply::Question;

/// Spent bytes are dropped in batches of at least this many.
const COMPACT_AT: usize = 32 * 1024;

struct OpenTurn {
    question: Question,
    line: Range<usize>,
    follows_end: bool,
}

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    written: usize,
    turns: VecDeque<OpenTurn>,
    is_last_an_end: bool,
    /// This many of the oldest turns go out one at a time.
    suspects: usize,
}

impl Outbox {
    #[inline]
    pub fn push_turn(&mut self, question: Question, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        write(&mut self.bytes);
        let follows_end = std::mem::take(&mut self.is_last_an_end);
        self.turns.push_back(OpenTurn { question, line: start..self.bytes.len(), follows_end });
    }

    #[inline]
    pub fn push_end(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.is_last_an_end = true;
    }

    #[inline]
    pub fn oldest(&self) -> Question {
        self.turns[0].question
    }

    /// Whether the bot was told of a game's end just before the oldest turn.
    pub fn oldest_follows_end(&self) -> bool {
        self.turns[0].follows_end
    }

    /// Whether the bot has been sent nothing after the oldest turn.
    pub fn is_oldest_alone(&self) -> bool {
        self.written <= self.turns[0].line.end
    }

    #[inline]
    pub fn pop_oldest(&mut self) {
        self.turns.pop_front();
        self.suspects = self.suspects.saturating_sub(1);
        let spent = self.turns.front().map_or(self.written, |turn| turn.line.start.min(self.written));
        // Moving the rest must not cost more than the bytes that are dropped.
        if spent >= COMPACT_AT.max(self.bytes.len() - spent) {
            self.bytes.drain(..spent);
            self.written -= spent;
            for turn in &mut self.turns {
                turn.line = turn.line.start - spent..turn.line.end - spent;
            }
        }
    }

    /// Gives up on writing the oldest turn, so that a bot that never reads cannot pile up lines.
    pub fn skip_oldest(&mut self) {
        self.written = self.written.max(self.turns[0].line.end);
    }

    pub fn ask_singly(&mut self) {
        self.suspects = self.turns.len();
    }

    /// Starts over for a new process, which is sent the open turns and no `end`.
    pub fn rewind(&mut self) {
        let old = std::mem::replace(self, Self { suspects: self.suspects, ..Self::default() });
        for turn in old.turns {
            self.push_turn(turn.question, |line| line.extend_from_slice(&old.bytes[turn.line]));
        }
    }
}

impl Outgoing for Outbox {
    #[inline]
    fn unwritten(&self) -> &[u8] {
        let end = if self.suspects > 0 { self.turns[0].line.end } else { self.bytes.len() };
        &self.bytes[self.written..end]
    }

    #[inline]
    fn advance(&mut self, count: usize) {
        self.written += count;
    }

    #[inline]
    fn is_question_written(&self) -> bool {
        self.written >= self.turns[0].line.end
    }
}
