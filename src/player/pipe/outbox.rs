//! The buffer of lines to send to a bot. A turn is kept until it is answered, in case a new process must be asked
//! again.

use std::collections::VecDeque;
use std::ops::Range;

use super::link::Outgoing;
use crate::protocol::reply::Question;

/// Bytes that are no longer needed are removed in batches of at least this many.
const COMPACT_AT: usize = 32 * 1024;

/// An unanswered turn, and where its line is in the outbox's bytes.
struct OpenTurn {
    question: Question,
    line: Range<usize>,
    follows_end: bool,
}

/// The bytes for one bot's stdin, and the position of each unanswered turn among those bytes.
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

    /// Removes the oldest turn, once it has been answered or has failed.
    #[inline]
    pub fn pop_oldest(&mut self) {
        self.turns.pop_front();
        let spent = self.turns.front().map_or(self.written, |turn| turn.line.start.min(self.written));
        // Compact only when at least as many bytes are removed as are moved, so that the total cost stays linear.
        if spent >= COMPACT_AT.max(self.bytes.len() - spent) {
            self.bytes.drain(..spent);
            self.written -= spent;
            for turn in &mut self.turns {
                turn.line = turn.line.start - spent..turn.line.end - spent;
            }
        }
    }

    /// Marks the oldest turn as written, so that lines do not pile up for a bot that never reads.
    pub fn skip_oldest(&mut self) {
        self.written = self.written.max(self.turns[0].line.end);
    }

    /// Resets the outbox for a new process, which is sent the open turns and no `end` lines.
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

    /// Returns the unwritten text, and marks it as written.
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
