//! A running program: its tree, its scratch folder, and the thread that drains its stderr.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempDir;

use super::Notice;
use super::os::{self, ErrorPipe, Exit, Pipes, Restraints, Tree};
use super::pipe::Handle;
use crate::util::interrupt::TICK;
use crate::util::{lock, text};

/// How much of the start, and of the end, of stderr is kept.
const KEPT_BYTES: usize = 4096;
pub const SHOWN_LINES: usize = 15;

pub struct Process {
    tree: Tree,
    stderr: Arc<Stderr>,
    drainer: Option<JoinHandle<()>>,
    scratch: Option<TempDir>,
}

impl Process {
    pub fn spawn(
        mut command: Command,
        restraints: Restraints,
        scratch: Option<TempDir>,
        handle: &Handle,
    ) -> io::Result<(Self, Box<dyn Pipes>)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut tree = Tree::spawn(command, restraints)?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (tree.child.stdin.take(), tree.child.stdout.take(), tree.child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let stderr = Arc::new(Stderr {
            pipe: ErrorPipe::new(stderr)?,
            handle: handle.clone(),
            kept: Mutex::default(),
            stop: AtomicBool::new(false),
        });
        let mut process = Self { tree, stderr: stderr.clone(), drainer: None, scratch };
        process.drainer = Some(thread::Builder::new().spawn(move || stderr.keep_draining())?);
        Ok((process, os::pipes(stdin, stdout, handle.may_spin)?))
    }

    /// How it ended, if it does so in time.
    pub fn wait(&mut self, timeout: Duration) -> Option<Exit> {
        self.tree.wait(timeout)
    }

    pub fn kill(&mut self) -> Option<Exit> {
        self.tree.kill()
    }

    /// What it logs from now on belongs to this game.
    pub fn mark_game(&self, id: u32) {
        if lock(&self.stderr.kept).game != id {
            self.stderr.drain();
            lock(&self.stderr.kept).game = id;
        }
    }

    pub fn stderr_size(&self) -> u64 {
        self.stderr.drain();
        lock(&self.stderr.kept).size
    }

    /// The first lines of stderr, where a compiler says what matters.
    pub fn stderr_start(&self) -> Vec<String> {
        self.stderr.drain();
        quoted(&lock(&self.stderr.kept).start).take(SHOWN_LINES).collect()
    }

    /// The last lines of stderr, where a crash says what matters.
    pub fn stderr_end(&self) -> Vec<String> {
        self.stderr.drain();
        let mut lines: Vec<String> = quoted(&lock(&self.stderr.kept).end).collect();
        lines.split_off(lines.len().saturating_sub(SHOWN_LINES))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.tree.kill();
        self.stderr.stop.store(true, Ordering::Relaxed);
        self.stderr.drain();
        self.drainer.take().map(JoinHandle::join);
        if let Some(scratch) = &self.scratch {
            os::unlock_folder(scratch.path());
        }
    }
}

/// A program's output as lines that are safe to print. A long line keeps both its ends.
pub fn quoted(output: &[u8]) -> impl Iterator<Item = String> {
    output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty()).map(
        |line| {
            let shown = |part: &[u8]| text::excerpt(String::from_utf8_lossy(part).replace('\t', "    "));
            match line.len() {
                ..=200 => format!("  | {}", shown(line)),
                length => format!("  | {} ... {}", shown(&line[..100]), shown(&line[length - 100..])),
            }
        },
    )
}

struct Stderr {
    pipe: ErrorPipe,
    handle: Handle,
    kept: Mutex<Kept>,
    stop: AtomicBool,
}

#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    end: Vec<u8>,
    size: u64,
    game: u32,
}

impl Stderr {
    fn keep_draining(&self) {
        while !self.stop.load(Ordering::Relaxed) && self.read_once() != Some(0) {
            self.pipe.wait(TICK);
        }
    }

    /// Takes all that has been written so far. The bound is more than a pipe holds, and stops at a flood.
    fn drain(&self) {
        let _ = (0..64).find(|_| matches!(self.read_once(), None | Some(0)));
    }

    /// Reading under the lock keeps the bytes in order, whichever thread gets them.
    fn read_once(&self) -> Option<usize> {
        let (mut kept, mut buffer) = (lock(&self.kept), [0; 16 * 1024]);
        let count = self.pipe.read_now(&mut buffer)?;
        let bytes = &buffer[..count];
        let room = KEPT_BYTES - kept.start.len();
        kept.start.extend_from_slice(&bytes[..count.min(room)]);
        kept.end.extend_from_slice(bytes);
        let excess = kept.end.len().saturating_sub(KEPT_BYTES);
        kept.end.drain(..excess);
        kept.size += count as u64;
        if count > 0 {
            self.pass_on(kept.game, bytes);
        }
        Some(count)
    }

    fn pass_on(&self, game: u32, bytes: &[u8]) {
        if self.handle.is_tracing {
            self.handle.notice(Notice::Logged(bytes));
        }
        if let Some(log) = &self.handle.log
            && let Err(error) = log.append(game, bytes)
        {
            let problem = format!("its log is incomplete: cannot write {}: {error}", log.path.display());
            self.handle
                .notice(Notice::Warning { topic: "log", lines: vec![text::printable(&problem).into()] });
        }
    }
}
