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

/// The bytes for one bot's stdin, and where in them each unanswered turn is.
#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    written: usize,
    turns: VecDeque<OpenTurn>,
    is_last_an_end: bool,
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

    pub fn has_open_turns(&self) -> bool {
        !self.turns.is_empty()
    }

    #[inline]
    pub fn pop_oldest(&mut self) {
        self.turns.pop_front();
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

    /// Starts over for a new process, which is sent the open turns and no `end`.
    pub fn rewind(&mut self) {
        let old = std::mem::take(self);
        for turn in old.turns {
            self.push_turn(turn.question, |line| line.extend_from_slice(&old.bytes[turn.line]));
        }
    }
}

impl Outgoing for Outbox {
    #[inline]
    fn unwritten(&self) -> &[u8] {
        &self.bytes[self.written..]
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

#[cfg(test)]
mod tests {
    use super::*;

    fn push_turn(outbox: &mut Outbox, id: u32) {
        outbox.push_turn(Question { id, turn: 1 }, |line| line.extend(format!("turn {id};").bytes()));
    }

    fn push_end(outbox: &mut Outbox) {
        outbox.push_end(|line| line.extend(b"end;"));
    }

    fn with_turns(ids: std::ops::RangeInclusive<u32>) -> Outbox {
        let mut outbox = Outbox::default();
        ids.for_each(|id| push_turn(&mut outbox, id));
        outbox
    }

    /// What a bot that reads everything gets now.
    fn write_all(outbox: &mut Outbox) -> String {
        let text = String::from_utf8(outbox.unwritten().to_vec()).unwrap();
        outbox.advance(text.len());
        text
    }

    #[test]
    fn a_question_counts_as_written_with_its_last_byte() {
        let mut outbox = with_turns(1..=2);
        outbox.advance("turn 1".len());
        assert!(!outbox.is_question_written());
        outbox.advance(1);
        assert!(outbox.is_question_written());
        outbox.advance(1);
        outbox.pop_oldest();
        assert_eq!(outbox.oldest().id, 2);
        assert!(!outbox.is_question_written());
    }

    #[test]
    fn only_the_turn_just_after_an_end_follows_it() {
        let mut outbox = with_turns(1..=1);
        push_end(&mut outbox);
        push_turn(&mut outbox, 2);
        push_turn(&mut outbox, 3);
        assert_eq!(write_all(&mut outbox), "turn 1;end;turn 2;turn 3;");
        for follows_end in [false, true, false] {
            assert_eq!(outbox.oldest_follows_end(), follows_end);
            outbox.pop_oldest();
        }
    }

    #[test]
    fn a_new_process_gets_the_open_turns_and_no_end() {
        let mut outbox = with_turns(1..=1);
        push_end(&mut outbox);
        push_turn(&mut outbox, 2);
        push_end(&mut outbox);
        push_turn(&mut outbox, 3);
        write_all(&mut outbox);
        outbox.pop_oldest();
        outbox.rewind();
        assert!(!outbox.oldest_follows_end());
        assert_eq!(write_all(&mut outbox), "turn 2;turn 3;");
    }

    #[test]
    fn a_skipped_turn_is_not_written() {
        let mut outbox = with_turns(1..=2);
        outbox.skip_oldest();
        outbox.pop_oldest();
        assert_eq!(write_all(&mut outbox), "turn 2;");
    }

    #[test]
    fn spent_bytes_are_dropped_and_open_turns_stay_whole() {
        let mut outbox = with_turns(1..=3);
        for id in 4..50_000 {
            write_all(&mut outbox);
            outbox.pop_oldest();
            push_turn(&mut outbox, id);
            assert!(outbox.bytes.len() < 2 * COMPACT_AT);
        }
        outbox.rewind();
        assert_eq!(write_all(&mut outbox), "turn 49997;turn 49998;turn 49999;");
    }
}
