//! Ordinary programs work in the sandbox, and a program that the sandbox blocks is told why.
#![cfg(target_os = "linux")]

use crate::desk::{Desk, Ran, has_sandbox, needs};
use crate::sandbox::LEVELS;

/// Returns a desk with a bot at `bot/bot.py`, which runs the Python code `first` before it plays.
fn desk_with(first: &str) -> Desk {
    let desk = Desk::with_greedy();
    desk.write("bot/bot.py", format!("{first}\n{}", desk.read("greedy.py")));
    desk
}

/// Plays in the sandbox once at each level of Landlock, and passes each run's output to `check`.
fn at_each_level(desk: &Desk, arguments: &str, check: impl Fn(Ran) -> Ran) {
    for level in LEVELS {
        let mut command = desk.command(&format!("run {arguments} --sandbox --secret rrrr --start-time 60s"));
        command.env("KEEPER_LANDLOCK_LEVEL", level);
        check(Ran::of(command, ""));
    }
}

const EVERYDAY: &str = r#"
import getpass, multiprocessing, os, pwd, shutil, subprocess, tempfile
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]
with multiprocessing.get_context("fork").Manager() as manager:
    assert manager.list([1]).pop() == 1
folder = tempfile.mkdtemp()
copy = shutil.copy2(__file__, tempfile.gettempdir())
os.chmod(copy, 0o700)
os.utime(copy, (5, 5))
os.truncate(copy, 3)
os.rename(copy, folder + "/moved")
moved = os.stat(folder + "/moved")
assert (moved.st_mode & 0o777, moved.st_mtime > 5, moved.st_size) == (0o700, True, 3)
subprocess.run(["touch", folder + "/touched"], check=True)
assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name
assert f"Pid:\t{os.getpid()}\n" in open("/proc/self/status").read()
child = subprocess.Popen(["sleep", "60"])
child.terminate()
assert child.wait() == -15
"#;

#[test]
fn process_pools_temporary_files_signals_and_proc_self_work() {
    needs!("python3");
    if has_sandbox() {
        at_each_level(&desk_with(EVERYDAY), "bot", |ran| ran.exits(0));
    }
}

#[test]
#[ignore = "slow: needs cc and node"]
fn tmpfile_works_in_c_and_memory_usage_in_node() {
    needs!("cc", "node");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("file.c", "#include <stdio.h>\nint main(void) { FILE *file = tmpfile(); return file && fputs(\"x\", file) >= 0 && !fflush(file) ? 41 : 1; }");
        desk.write("memory.js", "process.exit(process.memoryUsage().rss > 0 ? 42 : 1);");
        at_each_level(&desk, "file.c memory.js", |ran| ran.says("status 41").says("status 42"));
    }
}

#[test]
#[ignore = "slow: plays 12 games across six levels of Landlock"]
fn each_process_has_its_own_shared_memory() {
    needs!("python3");
    if has_sandbox() {
        let name = format!("/dev/shm/keeper-test-{}", std::process::id());
        let desk = desk_with(&format!("open('{name}', 'x').close()"));
        at_each_level(&desk, "bot --secret rrrr --fresh", |ran| ran.exits(0));
        assert!(!std::path::Path::new(&name).exists());
    }
}

#[test]
fn tools_outside_usr_run() {
    needs!("python3");
    if has_sandbox() {
        let desk = desk_with("import helper");
        desk.sh(r#"python3 -m venv --without-pip env; for site in env/lib/*/site-packages; do touch $site/helper.py; done"#)
            .exits(0);
        at_each_level(&desk, "'env/bin/python bot/bot.py'", |ran| ran.exits(0));

        desk.write("opt/lang/share/start", "exec python3 \"$1\"");
        desk.write("opt/lang/bin/lang", "#!/bin/sh\n. \"${0%/bin/*}/share/start\"");
        desk.write("other/bot.lang", desk.read("greedy.py"));
        desk.write("other/bot.toml", "run = ['lang', 'bot.lang']");
        desk.sh("chmod +x opt/lang/bin/lang; PATH=$PWD/opt/lang/bin:$PATH keeper run other --sandbox --secret rrrr")
            .exits(0);
    }
}

#[test]
#[ignore = "slow: plays 12 games across six levels of Landlock"]
fn a_denial_names_the_sandbox_and_the_option_that_mends_it() {
    needs!("python3");
    if has_sandbox() {
        let desk = desk_with("open('../course/words').read()");
        desk.write("course/words", "");
        at_each_level(&desk, "bot", |ran| ran.exits(1).says("the sandbox does not").says("add --allow-read"));
        at_each_level(&desk, "bot --allow-read course", |ran| ran.exits(0));
        let whole = desk.record("record", "bot --sandbox --secret rrrr --allow-read course");
        desk.write("record", whole.split_inclusive('\n').next().unwrap());
        assert_eq!(desk.record("record", "bot --resume"), whole);
        desk.keeper("run bot --sandbox --allow-read nowhere").refuses("nowhere");
    }
}

#[test]
#[ignore = "slow: needs cc"]
fn a_refusal_that_the_bot_does_not_name_is_explained_too() {
    needs!("cc");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("cache.c", "#include <stdio.h>\nint main(void) { return !fopen(\"table\", \"w\"); }");
        desk.keeper("run cache.c --sandbox").says("does not let it write table");
    }
}

#[test]
#[ignore = "slow: needs javac"]
fn the_sandbox_is_not_blamed_for_an_exception_in_java() {
    needs!("javac");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write(
            "Bot.java",
            "class Bot { public static void main(String[] a) { Integer.parseInt(\"\"); } }",
        );
        // The run without a sandbox makes the folder that Java then looks for.
        for sandbox in ["", "--sandbox"] {
            let ran = desk.keeper(&format!("run Bot.java {sandbox}")).says("NumberFormatException");
            assert!(!ran.err.contains("the sandbox"), "{}", ran.err);
        }
    }
}

#[test]
fn allow_read_opens_neither_the_seed_nor_a_rival() {
    needs!("sh");
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("seed", "TOP_SECRET");
        desk.write("rival/bot.sh", "# TOP_SECRET");
        desk.write("open", "for all");
        desk.write("thief/bot.sh", "cat ../open ../seed ../rival/bot.sh >&2");
        let ran = desk.keeper("run thief rival --sandbox --allow-read . --seed-file seed").says("for all");
        assert!(!ran.err.contains("TOP_SECRET") && !ran.err.contains("add --allow-read"), "{}", ran.err);
    }
}

#[test]
fn check_warns_of_a_bot_that_would_fail_in_the_sandbox() {
    needs!("python3");
    if has_sandbox() {
        let ran = desk_with("open('notes', 'w').close()").keeper("check bot").exits(0);
        ran.prints("under --sandbox").prints("write in the folder that $TMPDIR names");
        let caching = desk_with("import os\nos.path.exists('table') or open('table', 'w')");
        caching.keeper("check bot").exits(0).prints("table, which it could not do under --sandbox");
    }
}

#[test]
fn a_bot_saved_in_the_home_folder_reads_nothing_else_there() {
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("home/.keys/key", "TOP_SECRET");
        desk.write("home/diary", "TOP_SECRET");
        for bot in ["home/bot.sh", "above.sh"] {
            desk.write(bot, "echo ran >&2; cat .keys/key diary home/.keys/key home/diary >&2");
            let ran = desk.sh(&format!("HOME=$PWD/home keeper run {bot} --sandbox")).says("| ran");
            assert!(!ran.err.contains("TOP_SECRET"), "{}", ran.err);
        }
    }
}
