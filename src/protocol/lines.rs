//! Splits a bot's output into lines. Memory use is bounded, and the output may arrive in chunks of any size.

/// The most bytes in a bot's line. A longer line is always treated as chatter.
pub const MAX_LINE: usize = 64 * 1024;

/// How many bytes of an overlong line are kept, so that a message can quote them.
const KEPT_START: usize = 256;

/// One line of a bot's output, without its line ending.
#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Whole(&'a [u8]),
    /// The start of a line over the limit.
    TooLong(&'a [u8]),
}

/// The bytes that a bot has written and that have not been taken as lines yet.
pub struct Lines {
    buffer: Box<[u8]>,
    /// The most bytes in a line.
    limit: usize,
    /// `buffer[start..end]` is unread, and `buffer[start..searched]` has no newline.
    start: usize,
    searched: usize,
    end: usize,
    is_overlong: bool,
    is_closed: bool,
}

impl Default for Lines {
    fn default() -> Self {
        Self::with_limit(MAX_LINE)
    }
}

impl Lines {
    pub fn with_limit(limit: usize) -> Self {
        let buffer = vec![0; 2 * limit].into();
        Self { buffer, limit, start: 0, searched: 0, end: 0, is_overlong: false, is_closed: false }
    }

    /// Whether the line whose newline has not arrived yet is already over the limit.
    pub fn is_overlong(&self) -> bool {
        self.is_overlong
    }

    /// Returns the free part of the buffer, for the caller to read more bytes into and then call [`Self::filled`]. The
    /// slice is empty only while whole lines are waiting to be taken.
    pub fn space(&mut self) -> &mut [u8] {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.searched -= self.start;
            self.end -= self.start;
            self.start = 0;
        }
        &mut self.buffer[self.end..]
    }

    /// Records that `count` bytes were written at the start of [`Self::space`].
    pub fn filled(&mut self, count: usize) {
        self.end += count;
    }

    /// Marks the end of the output, after which bytes without a newline count as a line.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Returns the bytes of a line whose newline has not arrived yet.
    pub fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.searched]
    }

    /// Takes the next line, or returns `None` if no whole line has arrived.
    #[inline]
    pub fn next(&mut self) -> Option<Line<'_>> {
        let (line_end, next_start) = match memchr::memchr(b'\n', &self.buffer[self.searched..self.end]) {
            Some(offset) => (self.searched + offset, self.searched + offset + 1),
            None if self.is_closed && self.start < self.end => (self.end, self.end),
            None => {
                // Allow one extra byte, since a carriage return does not count towards the limit.
                if self.end - self.start > self.limit + 1 {
                    self.end = self.start + KEPT_START;
                    self.is_overlong = true;
                }
                self.searched = self.end;
                return None;
            }
        };
        let line = &self.buffer[self.start..line_end];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        self.start = next_start;
        self.searched = next_start;
        if std::mem::take(&mut self.is_overlong) || line.len() > self.limit {
            return Some(Line::TooLong(&line[..line.len().min(KEPT_START)]));
        }
        Some(Line::Whole(line))
    }
}
