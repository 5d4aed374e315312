//! A problem of the machine, such as a full disk, ends the run with status 2 and never counts as a bot's fault.
#![cfg(target_os = "linux")]

use crate::desk::{Desk, Ran, has_sandbox, needs, or_skip};

/// Runs a script with a nearly full disk mounted at `full`. If the system does not allow the mount, reports the skip
/// and returns `None`.
fn with_full_disk(desk: &Desk, script: &str) -> Option<Ran> {
    let mount = "mkdir -p full; mount -t tmpfs -o size=64k none full";
    let can_mount = desk.sh(&format!("unshare -rm sh -ec '{mount}'")).status == 0;
    if !or_skip(can_mount, "`unshare -rm` cannot mount a small disk here") {
        return None;
    }
    desk.write("script.sh", format!("{mount}; head -c 60000 /dev/zero > full/ballast; {script}"));
    Some(desk.sh("unshare -rm sh -e script.sh"))
}

fn has_no_games(desk: &Desk) -> bool {
    !desk.path("record").exists() || desk.games("record").is_empty()
}

#[test]
#[ignore = "slow: needs cc"]
fn a_full_cache_or_temporary_folder_is_no_fault() {
    needs!("cc");
    for variable in ["KEEPER_CACHE_DIR", "TMPDIR"] {
        let desk = Desk::new();
        desk.keeper("new c bot").exits(0);
        let script = format!("{variable}=$PWD/full keeper run bot --games 1 --allow-faults --out record");
        let Some(ran) = with_full_disk(&desk, &script.replace("$PWD", "\"$PWD\"")) else { return };
        ran.exits(2).says("No space left");
        assert!(has_no_games(&desk));
    }
}

#[test]
fn a_bot_that_finds_its_scratch_folder_full_has_no_fault() {
    if has_sandbox() {
        let desk = Desk::new();
        desk.write("bot.sh", "head -c 1000000 /dev/zero > \"$TMPDIR/table\"");
        let script = "TMPDIR=\"$PWD/full\" keeper run bot.sh --sandbox --allow-faults --out record";
        let Some(ran) = with_full_disk(&desk, script) else { return };
        ran.exits(2).says("No space left");
        assert!(has_no_games(&desk));
    }
}

#[test]
fn a_bot_that_only_claims_that_the_disk_is_full_has_a_fault() {
    let desk = Desk::new();
    desk.write("bot.sh", "echo 'No space left on device' >&2; exit 1");
    desk.record("record", "bot.sh --games 1");
    assert_eq!(desk.verdicts("record"), "no_start");
}

#[test]
fn memory_above_the_hard_limit_is_refused() {
    let desk = Desk::with_greedy();
    desk.sh("ulimit -d 2000000; keeper run greedy.py --memory 4G --allow-faults --out record")
        .refuses("--memory");
    assert!(has_no_games(&desk));
}

#[test]
#[ignore = "slow: waits for 12 bots that sleep"]
fn the_soft_limit_on_descriptors_is_raised_and_the_hard_one_is_no_fault() {
    needs!("python3");
    let desk = Desk::with_greedy();
    let run =
        "keeper run 'greedy.py sleeps' --games 12 --max-turns 1 --jobs 12 --start-time 60s --out record";
    desk.sh(&format!("ulimit -Sn 24; {run}")).exits(0);
    desk.sh(&format!("ulimit -n 24; {run} --allow-faults")).exits(2).says("open files");
    assert!(desk.verdicts("record").chars().all(|c| "- ".contains(c)));
}

/// A C program that runs its arguments as a command that cannot become a subreaper, as under qemu-user.
const NO_SUBREAPER: &str = r#"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, PR_SET_CHILD_SUBREAPER, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return 9;
    return execvp(words[1], words + 1);
}
"#;

#[test]
#[ignore = "slow: needs cc"]
fn without_a_subreaper_there_is_a_warning_and_bots_play() {
    needs!("cc", "python3");
    let desk = Desk::with_greedy();
    desk.write("refuse.c", NO_SUBREAPER);
    desk.sh("cc refuse.c -o refuse; ./refuse keeper run greedy.py --secret rrrr").exits(0).says("warning");
}
