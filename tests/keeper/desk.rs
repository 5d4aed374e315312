//! The helpers that all tests share. A [`Desk`] is a temporary folder to run commands in, and a [`Ran`] is a finished
//! command with assertions about its output.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// The root of the repository.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const KEEPER: &str = env!("CARGO_BIN_EXE_keeper");

/// The timeout for one command. It is so long that only a command that hangs reaches it.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);

/// The `PATH` of the commands under test: the folder of the `keeper` binary, and then the user's `PATH`, with
/// [`bare_python`] put ahead of the user's own Python.
pub static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let mut folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    if let Some(place) = folders.iter().position(|folder| folder.join("python3").is_file()) {
        folders.insert(place, bare_python());
    }
    folders.insert(0, Path::new(KEEPER).parent().unwrap().into());
    std::env::join_paths(folders).unwrap()
});

/// Returns the `bin` folder of an empty virtual environment of the user's Python, which is kept in `target/tmp`.
///
/// The tests start Python thousands of times. A shim such as pyenv's, or the start-up hooks of installed packages, can
/// take several times as long as a test bot does.
fn bare_python() -> PathBuf {
    let mut hasher = DefaultHasher::new();
    users_python().hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("python-{:x}", hasher.finish()));
    fs::create_dir_all(&folder).unwrap();
    // Some test runners start a process for each test.
    let lock = fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("bin/python3").exists() {
        let made =
            Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&folder).output().unwrap();
        Ran::ended(made).exits(0);
    }
    folder.join("bin")
}

/// Returns the path of the interpreter that the user's `python3` runs. Unlike the tests' own Python, that interpreter
/// can import the packages that the user has installed.
pub fn users_python() -> PathBuf {
    let answer = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    Ran::ended(answer).exits(0).out.trim_end().into()
}

/// Returns from the test if one of these programs is not installed, and reports that through [`skip`].
macro_rules! needs {
    ($($tool:expr),+) => {
        if !($($crate::desk::has($tool))&&+) {
            return;
        }
    };
}
pub(crate) use needs;

/// Whether a program is installed. A missing program is reported through [`skip`].
pub fn has(tool: &str) -> bool {
    or_skip(which::which(tool).is_ok(), &format!("{tool} is not installed"))
}

/// Whether `--sandbox` works on this system. A missing sandbox is reported through [`skip`].
pub fn has_sandbox() -> bool {
    static IS_ENFORCED: LazyLock<bool> = LazyLock::new(|| {
        let ran = Desk::new().keeper("run builtin:first --pegs 1 --games 1 --sandbox");
        !ran.err.contains("--sandbox cannot be enforced")
    });
    or_skip(*IS_ENFORCED, "this system has no sandbox")
}

/// Returns `is_met`, and calls [`skip`] with the reason if it is false. Every condition under which a test leaves out
/// some of its checks must go through this function.
pub fn or_skip(is_met: bool, reason: &str) -> bool {
    if !is_met {
        skip(reason);
    }
    is_met
}

/// Prints that the current test is skipped, in whole or in part. If `CI` is set, fails the test instead.
fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}, and CI must run every test");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // The test runner captures `eprintln!`, but not a direct write to stderr.
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// Polls `is_so` until it returns true. After a minute the test fails with a message that names `what`.
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < COMMAND_TIMEOUT / 10, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A temporary folder to run commands in, which is removed on drop. The folder's name contains a space, as the names of
/// students' folders often do.
pub struct Desk(TempDir);

/// A command that has finished. The assertions return `self`, so that they chain: `ran.exits(1).says("crash")`.
#[derive(Debug)]
pub struct Ran {
    /// The exit status, or -1 if a signal ended the command.
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("keeper test ").tempdir().unwrap())
    }

    /// Returns a desk that holds `unruly.py`, a bot that misbehaves as its arguments say.
    pub fn with_unruly() -> Self {
        let desk = Self::new();
        desk.write("unruly.py", include_str!("../bots/unruly.py"));
        desk
    }

    /// Returns a desk that holds `greedy.py`, a bot that uses up time, memory or disk as its arguments say.
    #[cfg(target_os = "linux")]
    pub fn with_greedy() -> Self {
        let desk = Self::new();
        desk.write("greedy.py", include_str!("../bots/greedy.py"));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and creates its parent folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a folder of the repository, such as `docs/scripts`, to the same relative path on the desk.
    pub fn import(&self, folder: &str) {
        for entry in walkdir::WalkDir::new(Path::new(ROOT).join(folder)).into_iter().map(Result::unwrap) {
            let copy = self.0.path().join(entry.path().strip_prefix(ROOT).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
    }

    /// Prepares a command that runs in this folder, with a build cache of its own and without colors.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", &*PATH);
        command
            .env("KEEPER_CACHE_DIR", self.path(".cache"))
            .env_remove("PYTHONUNBUFFERED")
            .env("NO_COLOR", "1");
        // Git commits as nobody, whatever the user's own settings are.
        command.env("GIT_CONFIG_GLOBAL", self.path(".no-settings"));
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// Prepares a `keeper` command. The arguments are split into words as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(KEEPER);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    /// Runs `keeper` with an empty stdin.
    pub fn keeper(&self, arguments: &str) -> Ran {
        self.typing(arguments, "")
    }

    /// Runs `keeper` with `input` on its stdin.
    pub fn typing(&self, arguments: &str, input: &str) -> Ran {
        Ran::of(self.command(arguments), input)
    }

    /// Runs a shell script, which stops at the first command that fails.
    pub fn sh(&self, script: &str) -> Ran {
        let mut shell = self.program("sh");
        shell.args(["-ec", script]);
        Ran::of(shell, "")
    }

    /// Runs `keeper` with `--json`, asserts that it succeeds, and returns its parsed output.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.keeper(&format!("{arguments} --json")).exits(0).json()
    }

    /// Runs `keeper run`, saves the record in the file `name`, and returns the record's text. Bots may fault.
    #[track_caller]
    pub fn record(&self, name: &str, arguments: &str) -> String {
        self.keeper(&format!("run {arguments} --allow-faults --out {name}")).exits(0);
        self.read(name)
    }

    /// Returns the game lines of the record in the file `record`.
    pub fn games(&self, record: &str) -> Vec<Value> {
        lines(&self.read(record)).into_iter().filter(|line| line["type"] == "game").collect()
    }

    /// Returns the kind of each game's first fault, with `-` for a game that has none: `"- crash -"`.
    pub fn verdicts(&self, record: &str) -> String {
        let games = self.games(record);
        games
            .iter()
            .map(|game| game["faults"][0]["kind"].as_str().unwrap_or("-"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Parses each line of a text as JSON.
pub fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{line}: {error}")))
        .collect()
}

/// Returns the value of `key` in each object of a list: `[{"a":1},{"a":2}]` and `"a"` give `[1,2]`.
pub fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

impl Ran {
    /// Runs a command to its end, with `input` on its stdin.
    pub fn of(command: Command, input: &str) -> Self {
        Self::ended(
            assert_cmd::Command::from_std(command)
                .write_stdin(input)
                .timeout(COMMAND_TIMEOUT)
                .output()
                .unwrap(),
        )
    }

    /// Takes the output of a finished process, and asserts that the process did not panic.
    pub fn ended(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked at"), "{err}");
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that stdout contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "stdout lacks {text:?}:\n{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that stderr contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "stderr lacks {text:?}:\n{}", self.err);
        self
    }

    /// Asserts that the command was refused: exit status 2, an empty stdout, and one error on stderr, with `cause`.
    #[track_caller]
    pub fn refuses(self, cause: &str) -> Self {
        assert_eq!((&*self.out, self.err.matches("error:").count()), ("", 1), "{}", self.err);
        self.exits(2).says(cause)
    }

    /// Parses stdout as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Returns `text` as various editors would save it: with CRLF, with a BOM, with extra blank lines and spaces, without
/// its last newline, and as UTF-16 in both byte orders.
pub fn resaved(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let plain = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("\n{}", text.replace('\n', " \n\n")),
        text.trim_end().into(),
    ];
    plain
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}
