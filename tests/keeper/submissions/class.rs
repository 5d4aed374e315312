//! A folder of submissions, `hw`, which are all entered in one run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::desk::{Desk, PATH, Ran, has_sandbox};

/// Options for one game, in which the bot must guess `rrrr` at once. The time limits are too long to matter.
const ONE_GAME: &str = "--secret rrrr --max-mean 1 --start-time 60s --move-time 0 --build-time 500s";

/// A path's permissions and, if it is a file, its modification time and its contents.
type State = (u32, Option<(SystemTime, Vec<u8>)>);

/// A desk with submissions in its folder `hw`, and environment variables for the keeper.
pub struct Class {
    pub desk: Desk,
    variables: Vec<(&'static str, OsString)>,
}

/// Returns the options for each way to run a bot: without the sandbox, and with it if this system has one.
pub fn modes() -> &'static [&'static str] {
    if has_sandbox() { &["", "--sandbox"] } else { &[""] }
}

/// Sets a file's modification time to so many days ago.
pub fn set_age(file: &Path, days: u64) {
    let date = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    File::open(file).unwrap().set_modified(date).unwrap();
}

/// Runs a shell script in a new folder that holds `files`, and returns the file `product` that the script makes.
pub fn built(files: &[(&str, &str)], script: &str, product: &str) -> Vec<u8> {
    let desk = Desk::new();
    for (name, content) in files {
        desk.write(name, content);
    }
    desk.sh(script).exits(0);
    fs::read(desk.path(product)).unwrap()
}

impl Class {
    pub fn new() -> Self {
        Self { desk: Desk::new(), variables: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.desk.path("hw").join(name)
    }

    pub fn add(&self, name: &str, content: impl AsRef<[u8]>) {
        self.desk.write(&format!("hw/{name}"), content);
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        symlink(target, self.path(name)).unwrap();
    }

    /// Sets an environment variable for the keeper.
    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push((name, value.into()));
    }

    /// Puts a folder first on `PATH`. A relative path starts at the desk.
    pub fn prefer_tools_in(&mut self, folder: impl AsRef<Path>) {
        let mut path = self.desk.path("").join(folder).into_os_string();
        path.push(":");
        path.push(&*PATH);
        self.set("PATH", path);
    }

    /// Returns the paths of all submissions, as a shell would expand `hw/*`.
    pub fn everyone(&self) -> String {
        let names = fs::read_dir(self.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        let mut paths: Vec<String> = names.map(|name| format!("hw/{}", name.display())).collect();
        paths.sort();
        shell_words::join(paths)
    }

    /// Plays one game with each bot, and asserts that the run changed none of the submissions. Leaves the file `record`
    /// and the folder `logs` on the desk.
    #[track_caller]
    pub fn run(&self, bots: &str, options: &str) -> Ran {
        let mut command =
            self.desk.command(&format!("run {bots} {ONE_GAME} --out record --logs logs {options}"));
        command.envs(self.variables.iter().cloned());
        let before = self.snapshot();
        let ran = Ran::of(command, "");
        let after = self.snapshot();
        let is_changed = |path: &&PathBuf| before.get(*path) != after.get(*path);
        let changed: Vec<_> = before.keys().chain(after.keys()).filter(is_changed).collect();
        assert!(changed.is_empty(), "the run changed {changed:?}\n{}", ran.err);
        ran
    }

    /// Asserts that these bots win with their first guess, both with and without the sandbox.
    #[track_caller]
    pub fn plays(&self, bots: &str) {
        for mode in modes() {
            self.run(bots, mode).exits(0);
        }
    }

    #[track_caller]
    pub fn all_play(&self) {
        self.plays(&self.everyone());
    }

    /// Maps each bot of the last run to its first guess, or to the kind of its fault if it made no guess.
    pub fn outcomes(&self) -> BTreeMap<String, String> {
        let outcome = |game: serde_json::Value| {
            let result = game["history"][0]["guess"].as_str().or(game["faults"][0]["kind"].as_str());
            (game["bots"][0].as_str().unwrap().to_owned(), result.unwrap().to_owned())
        };
        self.desk.games("record").into_iter().map(outcome).collect()
    }

    /// Asserts that the bot did not start in the last run, and that its log gives this reason. Returns the log.
    #[track_caller]
    pub fn did_not_start(&self, bot: &str, reason: &str) -> String {
        let log = self.desk.read(&format!("logs/{bot}.log"));
        assert_eq!(self.outcomes()[bot], "no_start", "{bot}: {log}");
        assert!(log.contains("no_start") && log.contains(reason), "{bot} lacks {reason:?}:\n{log}");
        log
    }

    /// Returns the state of every path in `hw`. Leaves out `__pycache__`, which Python writes by itself.
    fn snapshot(&self) -> BTreeMap<PathBuf, State> {
        let walk = walkdir::WalkDir::new(self.path("")).into_iter();
        let mut snapshot = BTreeMap::new();
        for entry in walk.filter_entry(|entry| entry.file_name() != "__pycache__").map(Result::unwrap) {
            let found = entry.path().symlink_metadata().unwrap();
            let file = found.is_file().then(|| (found.modified().unwrap(), fs::read(entry.path()).unwrap()));
            snapshot.insert(entry.into_path(), (found.mode(), file));
        }
        snapshot
    }
}
