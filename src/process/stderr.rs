//! Drains a process's stderr so that the process never blocks on it, and keeps the first and the last few kilobytes.

use std::io;
use std::process::ChildStderr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::os::ErrorPipe;
use super::output::{SHOWN_LINES, errors_in, quoted};
use crate::util::cancel::TICK;
use crate::util::lock;
use crate::util::problem::Problem;

/// How many bytes are kept of the start of stderr, and how many of its end.
const KEPT_BYTES: usize = 4096;

/// A callback that receives all of a process's stderr in chunks, each with the id of the game that was being played.
/// The id is 0 before the first game.
pub type StderrSink = Box<dyn Fn(u32, &[u8]) + Send + Sync>;

/// A process's stderr, and the thread that reads it.
pub struct Stderr {
    shared: Arc<Shared>,
    reader: Option<JoinHandle<()>>,
}

struct Shared {
    pipe: ErrorPipe,
    sink: StderrSink,
    kept: Mutex<Kept>,
    is_stopped: AtomicBool,
}

/// What is remembered of the output so far.
#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    end: Vec<u8>,
    /// The number of bytes read in all.
    size: u64,
    /// The id of the game that new output belongs to.
    game: u32,
}

impl Stderr {
    pub fn new(pipe: ChildStderr, sink: StderrSink) -> io::Result<Self> {
        let pipe = ErrorPipe::new(pipe)?;
        let shared =
            Arc::new(Shared { pipe, sink, kept: Mutex::default(), is_stopped: AtomicBool::new(false) });
        let for_thread = shared.clone();
        let reader = thread::Builder::new().spawn(move || for_thread.keep_reading())?;
        Ok(Self { shared, reader: Some(reader) })
    }

    /// Attributes all later output to the game with this id.
    pub fn mark_game(&self, id: u32) {
        if lock(&self.shared.kept).game != id {
            self.shared.drain();
            lock(&self.shared.kept).game = id;
        }
    }

    /// Returns the number of bytes that the process has written to stderr so far.
    pub fn size(&self) -> u64 {
        self.shared.drain();
        lock(&self.shared.kept).size
    }

    /// Returns the first lines, quoted. A compiler prints its most useful errors there.
    pub fn first_lines(&self) -> Vec<String> {
        self.shared.drain();
        quoted(&lock(&self.shared.kept).start).take(SHOWN_LINES).collect()
    }

    /// Returns the end of the output. The text is not sanitised, so it is not safe to print.
    pub fn last_text(&self) -> String {
        self.shared.drain();
        String::from_utf8_lossy(&lock(&self.shared.kept).end).into()
    }

    /// Returns the last lines, where a crash is reported, as a problem's evidence. The last line that mentions an error
    /// becomes the problem's cause.
    pub fn tail_as_evidence(&self) -> Problem {
        self.shared.drain();
        let mut lines: Vec<String> = quoted(&lock(&self.shared.kept).end).collect();
        let cause = errors_in(&lines).next_back();
        let mut evidence = lines.split_off(lines.len().saturating_sub(SHOWN_LINES));
        if !evidence.is_empty() {
            evidence.insert(0, "the end of its stderr:".into());
        }
        Problem { cause, evidence, ..Problem::default() }
    }
}

impl Drop for Stderr {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
        self.shared.drain();
        self.reader.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn keep_reading(&self) {
        while !self.is_stopped.load(Ordering::Relaxed) && self.read_once() != Some(0) {
            self.pipe.wait(TICK);
        }
    }

    /// Reads everything that has been written so far. The loop's bound covers more than a pipe can hold, and keeps a
    /// process that floods stderr from blocking the caller.
    fn drain(&self) {
        for _ in 0..64 {
            if matches!(self.read_once(), None | Some(0)) {
                return;
            }
        }
    }

    /// Reads one chunk without blocking, and returns its size: `None` if nothing is available, `Some(0)` at the end of
    /// the output. The lock is held while reading, so chunks stay in order whichever thread reads them.
    fn read_once(&self) -> Option<usize> {
        let mut kept = lock(&self.kept);
        let mut buffer = [0; 16 * 1024];
        let count = self.pipe.read_now(&mut buffer)?;
        let bytes = &buffer[..count];
        let room = KEPT_BYTES - kept.start.len();
        kept.start.extend_from_slice(&bytes[..count.min(room)]);
        kept.end.extend_from_slice(bytes);
        let excess = kept.end.len().saturating_sub(KEPT_BYTES);
        kept.end.drain(..excess);
        kept.size += count as u64;
        if count > 0 {
            (self.sink)(kept.game, bytes);
        }
        Some(count)
    }
}
