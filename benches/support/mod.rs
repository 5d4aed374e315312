//! Helpers for the benchmarks, which need Linux, `taskset` and GNU `time`.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

pub const KEEPER: &str = env!("CARGO_BIN_EXE_keeper");

/// Returns the benchmark's arguments, without flags. Exits if `--bench` is missing, which is the case when `cargo test
/// --all-targets` starts the benchmark.
pub fn arguments() -> Vec<String> {
    let (flags, words): (Vec<_>, _) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    if !flags.iter().any(|flag| flag == "--bench") {
        eprintln!("This is a benchmark; run it with `cargo bench`.");
        std::process::exit(0);
    }
    words
}

/// Returns a command line that runs this benchmark's own program in another role, such as that of a bot.
pub fn myself(role: &str) -> String {
    format!("{} --bench {role}", shell_words::quote(&std::env::current_exe().unwrap().to_string_lossy()))
}

/// Returns a command line that runs the keeper.
pub fn keeper(arguments: &str) -> String {
    format!("{} {arguments}", shell_words::quote(KEEPER))
}

pub fn on_one_core(command: &str) -> String {
    format!("taskset -c 0 {command}")
}

/// The time and memory that a command used, and its output.
pub struct Measured {
    pub seconds: f64,
    /// The user and system time of all the command's processes.
    pub processor_seconds: f64,
    /// The peak memory of the command's largest process.
    pub megabytes: f64,
    pub stdout: String,
}

impl Measured {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A temporary folder to run commands in.
pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.0.path()).env("KEEPER_CACHE_DIR", self.path("cache"));
        shell
    }

    /// Runs a shell command, which must succeed, and returns its time, memory and output.
    pub fn measure(&self, line: &str) -> Measured {
        let mut command =
            self.command(&format!("env time -f '%M %U %S' -o used sh -c {}", shell_words::quote(line)));
        let started = Instant::now();
        let output = command.stdin(Stdio::null()).output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        let used = std::fs::read_to_string(self.path("used")).unwrap();
        let used: Vec<f64> = used.split_whitespace().map(|number| number.parse().unwrap()).collect();
        Measured {
            seconds,
            processor_seconds: used[1] + used[2],
            megabytes: used[0] * 1024.0 / 1e6,
            stdout: String::from_utf8_lossy(&output.stdout).into(),
        }
    }

    /// Returns how many times more games the plain mean would need to be as precise as skill, over five seeds.
    pub fn variance_cut(&self, bot_and_rules: &str, games: u32) -> f64 {
        let squared_width = |ends: &Value| (ends[1].as_f64().unwrap() - ends[0].as_f64().unwrap()).powi(2);
        let [mut of_mean, mut of_skill] = [0.0; 2];
        for seed in 1..=5 {
            let run = self
                .measure(&keeper(&format!("run {bot_and_rules} --games {games} --seed {seed} --json")))
                .json();
            of_mean += squared_width(&run["bots"][0]["interval"]);
            of_skill += squared_width(&run["bots"][0]["skill"]["interval"]);
        }
        of_mean / of_skill
    }

    /// Returns the median seconds of each command. The commands run in turn, so that other load affects them equally.
    pub fn race<const N: usize>(&self, rounds: usize, lines: [&str; N]) -> [f64; N] {
        let times: Vec<[f64; N]> =
            (0..rounds).map(|_| lines.map(|line| self.measure(line).seconds)).collect();
        std::array::from_fn(|line| median(times.iter().map(|round| round[line]).collect()))
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Plays as a Mastermind bot with almost no overhead. `act` takes the game's id, the turn's number and the bot's
/// stdout, and returns the guess.
pub fn play(mut act: impl FnMut(u32, u32, &mut dyn Write) -> &'static str) {
    let mut input = BufReader::with_capacity(1 << 16, std::io::stdin().lock());
    let mut output = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if let Some(rest) = line.strip_prefix(br#"{"type":"turn","id":"#) {
            let mut fields = rest.split(|&byte| byte == b',');
            let id = fields.next().unwrap();
            let turn = &fields.next().unwrap()[r#""turn":"#.len()..];
            let number =
                |digits: &[u8]| digits.iter().fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0'));
            let guess = act(number(id), number(turn), &mut output).as_bytes();
            for part in [br#"{"id":"#, id, br#","turn":"#, turn, br#","guess":""#, guess, b"\"}\n"] {
                output.write_all(part).unwrap();
            }
        } else if line.starts_with(br#"{"type":"hello""#) {
            output.write_all(b"{\"ready\":true}\n").unwrap();
        }
        // Flush only when no input is waiting, so that replies are sent in batches.
        if input.buffer().is_empty() && output.flush().is_err() {
            return;
        }
        line.clear();
    }
}
