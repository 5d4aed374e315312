//! Keeps a process's stderr flowing, so that it never blocks, and remembers both its ends.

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

/// How much of the start, and of the end, of stderr is kept.
const KEPT_BYTES: usize = 4096;

/// Gets all of a process's stderr, piece by piece, each with the game that was being played. Game 0 is the start.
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

#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    end: Vec<u8>,
    size: u64,
    game: u32,
}

impl Stderr {
    pub fn new(pipe: ChildStderr, sink: StderrSink) -> io::Result<Self> {
        let pipe = ErrorPipe::new(pipe)?;
        let shared =
            Arc::new(Shared { pipe, sink, kept: Mutex::default(), is_stopped: AtomicBool::new(false) });
        let readers_share = shared.clone();
        let reader = thread::Builder::new().spawn(move || readers_share.keep_reading())?;
        Ok(Self { shared, reader: Some(reader) })
    }

    /// What it logs from now on belongs to this game.
    pub fn mark_game(&self, id: u32) {
        if lock(&self.shared.kept).game != id {
            self.shared.drain();
            lock(&self.shared.kept).game = id;
        }
    }

    /// In bytes, so far.
    pub fn size(&self) -> u64 {
        self.shared.drain();
        lock(&self.shared.kept).size
    }

    /// The first lines, where a compiler says what matters.
    pub fn first_lines(&self) -> Vec<String> {
        self.shared.drain();
        quoted(&lock(&self.shared.kept).start).take(SHOWN_LINES).collect()
    }

    /// The end, as it was written. It is not safe to print.
    pub fn last_text(&self) -> String {
        self.shared.drain();
        String::from_utf8_lossy(&lock(&self.shared.kept).end).into()
    }

    /// The last lines as evidence, since that is where a crash says what matters.
    pub fn last_words(&self) -> Problem {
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

    /// Takes all that has been written so far. The bound is more than a pipe holds, and stops at a flood.
    fn drain(&self) {
        for _ in 0..64 {
            if matches!(self.read_once(), None | Some(0)) {
                return;
            }
        }
    }

    /// Reading under the lock keeps the bytes in order, whichever thread gets them.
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
