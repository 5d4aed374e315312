//! Adds timeouts to blocking pipes, with one thread to read and one to write. Used by `keeper serve` and on Windows.

use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::Pipes;
use crate::util::lock;

#[derive(Default)]
struct State {
    incoming: Vec<u8>,
    has_ended: bool,
    /// The bytes to write. The writer thread clears them only once they are written.
    outgoing: Vec<u8>,
    is_input_closed: bool,
    write_error: Option<io::Error>,
    /// Whether the last handle has been dropped, so that the threads should exit.
    is_abandoned: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    /// Blocks until `is_ready` is true, and returns the locked state. Returns `None` once the pipes are abandoned.
    fn wait_until(&self, is_ready: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let state =
            self.changed.wait_while(lock(&self.state), |state| !state.is_abandoned && !is_ready(state));
        Some(state.unwrap_or_else(PoisonError::into_inner)).filter(|state| !state.is_abandoned)
    }

    fn wait_at_most(&self, timeout: Duration, is_ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(lock(&self.state), timeout, |state| !is_ready(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.changed.notify_all();
        result
    }

    fn keep_reading(&self, mut source: impl Read) {
        let mut chunk = vec![0; 1 << 16];
        while self.wait_until(|state| state.incoming.is_empty()).is_some() {
            match source.read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return self.update(|state| state.has_ended = true),
                Ok(count) => self.update(|state| state.incoming.extend_from_slice(&chunk[..count])),
            }
        }
    }

    fn keep_writing(&self, mut sink: impl Write) {
        let next = || self.wait_until(|state| !state.outgoing.is_empty() || state.is_input_closed);
        while let Some(bytes) = next().map(|state| state.outgoing.clone()).filter(|bytes| !bytes.is_empty()) {
            let error = sink.write_all(&bytes).and_then(|()| sink.flush()).err();
            self.update(|state| {
                state.outgoing.clear();
                state.write_error = state.write_error.take().or(error);
            });
        }
    }
}

/// Tells both threads to exit when the last handle is dropped.
struct Owner(Arc<Shared>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.update(|state| state.is_abandoned = true);
    }
}

/// A reader and a writer that each run on a thread of their own, so that neither blocks the caller.
#[derive(Clone)]
pub struct ThreadedPipes(Arc<Owner>);

/// The keeper's own stdin and stdout. Other programs share these streams, so they cannot be made non-blocking.
pub type OwnPipes = ThreadedPipes;

impl ThreadedPipes {
    pub fn new(source: impl Read + Send + 'static, sink: impl Write + Send + 'static) -> io::Result<Self> {
        let pipes = Self(Arc::new(Owner(Arc::default())));
        let reader = pipes.0.0.clone();
        let writer = pipes.0.0.clone();
        thread::Builder::new().spawn(move || reader.keep_reading(source))?;
        thread::Builder::new().spawn(move || writer.keep_writing(sink))?;
        Ok(pipes)
    }

    fn shared(&self) -> &Shared {
        &self.0.0
    }

    /// Writes a final line. Waits up to `timeout` for earlier output to be written, and as long again for this line.
    /// Running out of time is not an error.
    pub fn write_last(&self, line: &[u8], timeout: Duration) -> io::Result<()> {
        let is_written = |state: &State| state.outgoing.is_empty();
        if !is_written(&self.shared().wait_at_most(timeout, is_written)) {
            return Ok(());
        }
        self.clone().write(line);
        self.shared().wait_at_most(timeout, is_written).write_error.take().map_or(Ok(()), Err)
    }
}

impl Pipes for ThreadedPipes {
    fn write(&mut self, bytes: &[u8]) -> usize {
        self.shared().update(|state| {
            if !state.outgoing.is_empty() {
                return 0;
            }
            state.outgoing.extend_from_slice(bytes);
            bytes.len()
        })
    }

    fn read(&mut self, buffer: &mut [u8], until_writable: bool, timeout: Duration) -> Option<usize> {
        let wants_output = !buffer.is_empty();
        let has_output = |state: &State| wants_output && (!state.incoming.is_empty() || state.has_ended);
        let mut state = self.shared().wait_at_most(timeout, |state| {
            has_output(state) || (until_writable && state.outgoing.is_empty())
        });
        if !has_output(&state) {
            // After a write error no reply can come, so report the end of the output.
            return (wants_output && state.write_error.is_some()).then_some(0);
        }
        let count = buffer.len().min(state.incoming.len());
        buffer[..count].copy_from_slice(state.incoming.drain(..count).as_slice());
        self.shared().changed.notify_all();
        Some(count)
    }

    fn close_input(&mut self) {
        self.shared().update(|state| state.is_input_closed = true);
    }
}
