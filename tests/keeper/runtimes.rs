//! Node 24, Python 3.14 and Java under the limits that teachers use. `.ci/install` installs the first two.
#![cfg(target_os = "linux")]

use std::path::Path;

use crate::desk::{Desk, ROOT, Ran, has, has_sandbox, needs};

const POOLS: &str = r#"
import concurrent.futures, multiprocessing
if __name__ == "__main__":
    assert multiprocessing.get_start_method() == "forkserver"
    with multiprocessing.Pool(2) as pool, concurrent.futures.ProcessPoolExecutor(2) as executor:
        assert pool.map(abs, [-1, -2]) == list(executor.map(abs, [-1, -2])) == [1, 2]
"#;

fn with_new_runtimes(desk: &Desk, script: &str) -> Ran {
    desk.sh(&format!("PATH='{ROOT}/target/ci/runtimes/bin':$PATH; {script}"))
}

#[test]
#[ignore = "slow: needs Node 24 and Python 3.14"]
fn node_24_and_a_pool_of_python_3_14_play_under_run_check_and_grade() {
    let node = Path::new(ROOT).join("target/ci/runtimes/bin/node");
    if !has(node.to_str().unwrap()) || !has_sandbox() {
        return;
    }
    let desk = Desk::new();
    desk.import("docs/scripts");
    desk.sh(
        "for name in node wrapped; do keeper new javascript class/$name; done; keeper new python class/pool",
    )
    .exits(0);
    desk.write("class/wrapped/run", "#!/bin/sh\nexec node bot.js\n");
    desk.write("class/pool/bot.py", format!("{POOLS}{}", desk.read("class/pool/bot.py")));
    let run = |script: &str| with_new_runtimes(&desk, script).exits(0);
    for limits in ["--memory 256M", "--memory 512M --sandbox"] {
        run(&format!("keeper run class/* --pegs 2 --games 2 {limits}"));
    }
    for bot in ["node", "pool"] {
        let report = run(&format!("keeper check class/{bot} --pegs 2 --memory 512M")).out;
        assert!(!report.contains("under --sandbox"), "{report}");
    }
    run("docs/scripts/grade.sh class results --pegs 2 --games 20");
    run("keeper grade class --out graded --pegs 2 --games 20");
    for record in ["results/record.jsonl", "graded/main.jsonl"] {
        assert_eq!(desk.verdicts(record), ["-"; 60].join(" "));
    }

    // Under 700M, the memory that Node reserves at start-up fits, but leaves no room for the bot's table.
    let thinking = "globalThis.table ??= Buffer.alloc(200 << 20, 1); const possible";
    let thinker = desk.read("class/node/bot.js").replace("const possible", thinking);
    assert!(thinker.contains(thinking));
    desk.write("class/wrapped/bot.js", thinker);
    run("keeper run class/wrapped --pegs 2 --games 1 --memory 700M");

    desk.write("glutton.js", "const kept = Buffer.alloc(300 << 20, 1); setTimeout(() => kept, 60000);");
    with_new_runtimes(&desk, "keeper run glutton.js --pegs 2 --games 1 --memory 256M --start-time 60s")
        .exits(1)
        .says("it used more memory than --memory 256M allows");
}

#[test]
#[ignore = "slow: needs javac"]
fn java_under_too_little_memory_is_told_just_that() {
    needs!("javac");
    let desk = Desk::new();
    desk.keeper("new java bot").exits(0);
    let ran = desk
        .keeper("run bot --pegs 2 --games 1 --memory 4M")
        .exits(1)
        .says("more memory than --memory 4M allows");
    assert!(!ran.err.contains("stdout"), "{}", ran.err);
    assert!(!desk.sh("ls bot").out.contains("hs_err"), "Java left a report of its crash");
}
