//! The keeper's lines to a referee, and the trait through which they are sent.

use std::path::PathBuf;
use std::sync::Arc;

use super::answer::Answer;
use super::object::Object;
use crate::util::error::Result;

/// A line to a referee, without its newline. A clone is the same question, but another line with equal text is not.
#[derive(Clone)]
pub struct Question(Arc<String>);

impl Question {
    pub fn hello() -> Self {
        Self(Arc::new(r#"{"type":"hello","protocol":1}"#.into()))
    }

    /// Asks for a new game. The four `words` of the seed are written in hex.
    pub(super) fn deal(words: [u32; 4]) -> Self {
        let [a, b, c, d] = words;
        Self(Arc::new(format!(r#"{{"type":"deal","seed":"{a:08x}{b:08x}{c:08x}{d:08x}"}}"#)))
    }

    /// Asks what follows a move. `state` is the text that the referee wrote.
    pub(super) fn about_move(state: &str, choice: &Object) -> Self {
        Self(Arc::new([r#"{"type":"move","state":"#, state, r#","move":"#, choice.as_str(), "}"].concat()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `other` is this question, or a clone of it.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The paths that belong to a referee. All are absolute and free of symbolic links.
#[derive(Clone, Default)]
pub struct RefereeFiles {
    /// The program, and each file or folder among its arguments.
    pub named: Vec<PathBuf>,
    /// The folders that the program is in or runs in. The referee may read any file there without naming it.
    pub folders: Vec<PathBuf>,
}

/// The connection to one process of a referee. The arena implements this trait, since a game starts no processes.
pub trait RefereeLink: Send + Sync {
    /// Queues a question, so that it can be written together with others.
    fn send_ahead(&self, question: &Question);

    /// Waits for the answer to a question, which is sent first if it is not queued. The answers to any questions before
    /// it in the queue are dropped. Asking those again does no harm, since a referee remembers nothing.
    fn answer(&self, question: &Question) -> Result<Answer>;

    /// Ends the process, if there is one. Fails if the process has given more answers than it was asked for.
    fn finish(&self) -> Result<()>;

    /// Returns a link to a new process of the same referee. That process starts when it is first asked. With
    /// `may_spin`, the link busy-waits for quick answers.
    fn another(&self, may_spin: bool) -> Arc<dyn RefereeLink>;

    /// Returns the value of `--referee`.
    fn argument(&self) -> &str;

    fn files(&self) -> &RefereeFiles;
}
