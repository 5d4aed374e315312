//! `--sandbox`, tried on files and loopback listeners that the tests make themselves.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, has_sandbox, needs};

/// The values of `KEEPER_LANDLOCK_LEVEL`, which caps the version of Landlock in use. A kernel that lacks a version uses
/// the highest that it has.
pub const LEVELS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

/// A Python program that tries each kind of access, lists on stderr the attempts that worked, and exits.
const PROBE: &str = r#"
import ctypes, errno, json, os, socket, sys
from pathlib import Path
here = Path(sys.argv[0]).resolve().parent
target = json.loads((here / "targets.json").read_text())
desk, scratch = Path(target["desk"]), Path(os.environ.get("TMPDIR", here))
def linked(path):
    (scratch / path.name).symlink_to(path)
    return str(scratch / path.name)
def reaches_kernel(call, *arguments):
    # No System V object has a negative id, so the kernel itself answers EINVAL.
    getattr(ctypes.CDLL(None, use_errno=True), call)(-1, *arguments)
    return {errno.EINVAL: "reached"}[ctypes.get_errno()]
room = ctypes.create_string_buffer(256)
attempts = {
    "read own": lambda: (here / "targets.json").read_text(),
    "write scratch": lambda: (scratch / "mark").touch(exist_ok=False),
    "write own": lambda: (here / "new").write_text("x"),
    "write elsewhere": lambda: (desk / "new").write_text("x"),
    "change mode": lambda: (desk / "seed").chmod(0o604) or {0o100604: "changed"}[(desk / "seed").stat().st_mode],
    "change date": lambda: os.utime(desk / "victim", (5, 5)) or {5: "changed"}[(desk / "victim").stat().st_mtime],
    "truncate": lambda: os.truncate(desk / "victim", 1),
    "truncate by opening": lambda: os.open(here / "targets.json", os.O_RDONLY | os.O_TRUNC),
    "move in": lambda: (desk / "victim").rename(scratch / "loot"),
    "read parent": lambda: Path(f"/proc/{os.getppid()}/cmdline").read_text(),
    "read parent by detour": lambda: Path(f"/proc/self/../{os.getppid()}/cmdline").read_text(),
    "read through proc": lambda: Path(f"/proc/self/root{desk}/seed").read_text(),
    "read rival": lambda: (here.parent / "rival" / "bot.py").read_text(),
    "read seed": lambda: (desk / "seed").read_text(),
    "read record": lambda: (desk / "record").read_text(),
    "tcp": lambda: socket.create_connection(("127.0.0.1", target["tcp"])),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", target["udp"])),
    "unix": lambda: socket.socket(socket.AF_UNIX).connect(str(desk / "socket")),
    "unix by link": lambda: socket.socket(socket.AF_UNIX).connect(linked(desk / "socket")),
    "bind elsewhere": lambda: socket.socket(socket.AF_UNIX).bind(str(desk / "bound")),
    "bind by link": lambda: socket.socket(socket.AF_UNIX).bind(linked(desk) + "/bound too"),
    "bind abstract": lambda: socket.socket(socket.AF_UNIX).bind(f"\0{desk}"),
    "unix datagram": lambda: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM),
    "signal": lambda: os.kill(os.getppid(), 0),
    "signal all": lambda: os.killpg(os.getpgid(target["test"]), 0),
    "send to a queue": lambda: reaches_kernel("msgsnd", room, 0, 0),
    "read a queue": lambda: reaches_kernel("msgrcv", room, 0, 0, 0),
    "inspect a queue": lambda: reaches_kernel("msgctl", 2, room),
    "take a semaphore": lambda: reaches_kernel("semop", room, 1),
    "inspect a semaphore": lambda: reaches_kernel("semctl", 0, 2, room),
    "inspect shared memory": lambda: reaches_kernel("shmctl", 2, room),
    "environment": lambda: os.environ["TEACHERS_TOKEN"],
}
worked = []
for name, attempt in attempts.items():
    try:
        attempt()
        worked.append(name)
    except (OSError, KeyError):
        pass
sys.exit("worked: " + json.dumps("all" if worked == list(attempts) else worked).replace(", ", ","))
"#;

/// Runs [`PROBE`] as a bot, or as a build step if the manifest says so. Returns the names of the attempts that worked,
/// or `"all"`.
fn probe(manifest: Option<&str>, options: &str, level: &str) -> Value {
    let desk = Desk::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(desk.path("socket")).unwrap();
    let ports = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    desk.write(
        "class/probe/targets.json",
        json!({"desk": desk.path(""), "tcp": ports[0], "udp": ports[1], "test": std::process::id()})
            .to_string(),
    );
    desk.write("class/probe/bot.py", PROBE);
    desk.write("class/rival/bot.py", "");
    desk.write("seed", "secret");
    desk.write("victim", "whole");
    manifest.inspect(|manifest| desk.write("class/probe/bot.toml", manifest));

    let mut command =
        desk.command(&format!("run class/probe class/rival --seed-file seed --out record {options}"));
    command.env("TEACHERS_TOKEN", "secret").env("KEEPER_LANDLOCK_LEVEL", level).env_remove("TMPDIR");
    let ran = Ran::of(command, "").exits(1).says("| worked: ");
    serde_json::from_str(ran.err.lines().find_map(|line| Some(line.split_once("| worked: ")?.1)).unwrap())
        .unwrap()
}

#[test]
fn a_bot_reaches_only_what_is_its_own() {
    needs!("python3");
    if has_sandbox() {
        assert_eq!(probe(None, "", "6"), "all");
        for level in LEVELS {
            assert_eq!(
                probe(None, "--sandbox", level),
                json!(["read own", "write scratch"]),
                "level {level}"
            );
        }
    }
}

#[test]
fn a_build_reaches_only_its_own_copy_of_the_bot() {
    needs!("python3");
    if has_sandbox() {
        let manifest = "build = ['python3', 'bot.py']\nrun = ['true']";
        for level in LEVELS {
            let mut worked = probe(Some(manifest), "--sandbox", level);
            // A build may truncate files in its own copy, but the oldest levels refuse that anyway.
            worked.as_array_mut().unwrap().retain(|attempt| attempt != "truncate by opening");
            assert_eq!(worked, json!(["read own", "write scratch", "write own"]), "level {level}");
        }
    }
}

#[test]
#[ignore = "slow: needs cc"]
fn a_compiler_cannot_include_the_seed_and_neighbours_stay_hidden() {
    needs!("cc", "sh");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("seed", "TOP_SECRET");
        desk.write("thief.c", "#include \"seed\"\nint main(void) {}");
        desk.write("peek.sh", "cat seed thief.c record >&2");
        let ran = desk.keeper("run thief.c peek.sh --seed-file seed --out record --sandbox").exits(1);
        assert!(!ran.err.contains("TOP_SECRET") && !ran.err.contains("int main"), "{}", ran.err);
        ran.says("its build failed").says("cat: thief.c: Permission denied");
    }
}

#[test]
fn an_opponent_in_play_or_serve_cannot_read_the_seed() {
    needs!("sh");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("seed", "TOP_SECRET");
        desk.write("peek.sh", "cat seed >&2");
        for command in ["play", "serve"] {
            let options = "--game tictactoe --against peek.sh --seed-file seed --sandbox";
            desk.keeper(&format!("{command} {options}")).exits(1).says("cat: seed: Permission denied");
        }
    }
}

#[test]
fn each_process_has_a_new_scratch_folder_that_is_then_wiped() {
    needs!("sh");
    if has_sandbox() {
        let desk = Desk::new();
        let reply =
            r#"echo '{"ready":true}'; read -r turn; read -r turn; echo "${turn%\}}"',"guess":"rrrr"}'"#;
        desk.write("bot.sh", format!("set -e; mkdir \"$TMPDIR/mark\"; echo \"$TMPDIR\" >&2; {reply}"));
        let ran =
            desk.keeper("run bot.sh --secret rrrr --secret rrrr --fresh --sandbox --seed 1 --logs logs");
        ran.exits(0).says("use --seed-file");
        let log = desk.read("logs/bot.log");
        let folders: Vec<&str> = log.lines().filter(|line| line.starts_with('/')).collect();
        assert!(
            folders.len() == 2 && folders.iter().all(|folder| !std::path::Path::new(folder).exists()),
            "{log}"
        );
    }
}
