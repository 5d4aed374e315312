//! What the keeper shows on a terminal of 80 columns.

use std::fs::File;
use std::io::Read;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::desk::{Desk, needs};

const COLUMNS: u16 = 80;

/// A keeper whose stdout and stderr are a terminal.
struct OnTerminal {
    keeper: Child,
    terminal: File,
    shown: Vec<u8>,
}

impl OnTerminal {
    fn start(desk: &Desk, arguments: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let terminal = openpt(flags).unwrap();
        unlockpt(&terminal).unwrap();
        tcsetwinsize(&terminal, Winsize { ws_row: 24, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let screen = ioctl_tiocgptpeer(&terminal, flags).unwrap();
        let mut command = desk.command(arguments);
        command.env("TERM", "xterm").stdin(Stdio::null()).stdout(screen.try_clone().unwrap()).stderr(screen);
        Self { keeper: command.spawn().unwrap(), terminal: terminal.into(), shown: Vec::new() }
    }

    fn wait_for(&mut self, text: &str) {
        let mut chunk = [0; 4096];
        while !String::from_utf8_lossy(&self.shown).contains(text) {
            let count = self.terminal.read(&mut chunk).unwrap();
            self.shown.extend(&chunk[..count]);
        }
    }

    /// Returns the exit status, and the lines that stay on the screen.
    fn finish(mut self) -> (i32, Vec<String>) {
        // Reading fails once the keeper has closed its end.
        let _ = self.terminal.read_to_end(&mut self.shown);
        let text = String::from_utf8_lossy(&self.shown);
        let after_progress =
            |line: &str| anstream::adapter::strip_str(line.rsplit('\r').next().unwrap()).to_string();
        (self.keeper.wait().unwrap().code().unwrap(), text.lines().map(after_progress).collect())
    }
}

#[test]
fn no_command_writes_a_line_that_is_too_long() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("class/a_student_with_a_long_name/bot.py", "def choose(history):\n    return history[0]");
    let bot = "class/a_student_with_a_long_name/bot.py";
    for arguments in [
        "--help",
        "compare --help",
        "run builtin:first builtin:knuth builtin:entropy --seed 42 --out r",
        "report r",
        "replay r",
        "replay r --id worst",
        "run --game tictactoe builtin:random builtin:heuristic builtin:perfect --size 3 --ask-once",
        "compare builtin:entropy builtin:knuth --games 50",
        "test builtin:first --update",
        "test builtin:random --record first.golden.jsonl",
        "explain rroo=1,0",
        "solve --pegs 2",
        "grade class --out out --no-sandbox --games 20",
        "run --secrets missing",
        &format!("run {bot}:choose --move-time 3s"),
        &format!("check {bot}"),
        &format!("check {bot}:choose"),
    ] {
        let (_, lines) = OnTerminal::start(&desk, arguments).finish();
        assert!(lines.len() > 1, "{arguments}");
        assert_eq!(lines.iter().find(|line| line.chars().count() > COLUMNS.into()), None, "{arguments}");
    }
}

#[test]
fn a_dead_bots_traceback_stays_on_the_screen() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("bot.py", "def choose(history):\n    return history[0]");
    let (_, lines) = OnTerminal::start(&desk, "run bot.py:choose builtin:knuth builtin:first").finish();
    let (_, checked) = OnTerminal::start(&desk, "check bot.py:choose").finish();
    assert!(checked.len() <= 24, "{checked:#?}");
    let screen = &lines[lines.len() - 12..];
    assert!(
        ["Traceback", "IndexError", "replay:"].iter().all(|text| screen.concat().contains(text)),
        "{screen:#?}"
    );
}

#[test]
fn results_show_while_games_are_played_and_after_an_interrupt() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("bot.py", "import time\ndef choose(id):\n    time.sleep(600 * (id > 7))\n    return 'x'");
    for (command, row) in
        [("run bot.py:choose", "0/7"), ("compare bot.py:choose builtin:first", "  7  11.000")]
    {
        let mut running = OnTerminal::start(&desk, &format!("{command} --move-time 0"));
        running.wait_for("choose 11.00 (7 faults)");
        kill_process(Pid::from_child(&running.keeper), Signal::INT).unwrap();
        let (status, lines) = running.finish();
        assert!(status == 130 && lines.iter().any(|line| line.contains(row)), "{lines:#?}");
    }
}
