//! `--logs`: writes each bot's stderr to a file of its own, with a heading for each game.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::util::error::{IoContext, Result};
use crate::util::{files, lock, text};

/// The most bytes in a log. Later output is dropped.
pub const MAX_LOG: u64 = 8 << 20;

/// One bot's log file, which all its processes share.
pub struct Log {
    pub path: PathBuf,
    state: Mutex<State>,
}

struct State {
    size: u64,
    /// The game of the last heading in the file. Game 0 stands for the bot's start.
    game: Option<u32>,
    ends_in_newline: bool,
}

/// Returns the path of each bot's log file.
pub fn paths(folder: &Path, names: &[String]) -> Vec<PathBuf> {
    files::stems_for(names).into_iter().map(|stem| folder.join(stem + ".log")).collect()
}

impl Log {
    /// Creates the file if necessary and checks that it can be written. Existing contents are kept.
    pub fn open(path: PathBuf) -> Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).at("create the folder", folder)?;
        }
        let size = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|file| file.metadata())
            .at("write", &path)?
            .len();
        Ok(Self { path, state: Mutex::new(State { size, game: None, ends_in_newline: size == 0 }) })
    }

    pub fn clear(&self) -> Result<()> {
        *lock(&self.state) = State { size: 0, game: None, ends_in_newline: true };
        File::create(&self.path).map(drop).at("write", &self.path)
    }

    /// Appends output from a `game`, with a heading if the game has changed. The file is opened anew on each call, so
    /// that a thousand bots do not hold a thousand file descriptors.
    pub fn append(&self, game: u32, bytes: &[u8]) -> io::Result<()> {
        let mut state = lock(&self.state);
        if state.size >= MAX_LOG {
            return Ok(());
        }
        let mut entry = Vec::new();
        if state.game.replace(game) != Some(game) {
            let title = if game == 0 { "start".into() } else { format!("game {game}") };
            writeln!(entry, "{}--- {title} ---", if state.ends_in_newline { "" } else { "\n" })?;
        }
        entry.extend_from_slice(bytes);
        let room = (MAX_LOG - state.size) as usize;
        if entry.len() >= room {
            entry.truncate(room);
            writeln!(entry, "\n--- the rest is left out: a log holds at most {} ---", text::size(MAX_LOG))?;
        }
        state.size += entry.len() as u64;
        state.ends_in_newline = entry.ends_with(b"\n");
        File::options().append(true).open(&self.path)?.write_all(&entry)
    }
}
