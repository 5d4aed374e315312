//! The Gradescope scripts, run as nearly as possible the way that Gradescope's container runs them.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::desk::{Desk, Ran, needs, or_skip};

const CONTEST: &str = r#"
pegs = 2
games = 3
[[stage]]
name = "one"
marks = { "model.sh" = 10 }
[[stage]]
name = "two"
secrets = "secrets"
marks = { "model.sh" = 10 }
"#;

/// A script that tries to reach files that are not its own. It prints its user name and the attempts that worked, and
/// then fails, so that the student's feedback quotes that line.
const PRYING: &str = r#"
attempt() { if (eval "$2") > /dev/null 2>&1; then worked="$worked $1"; fi; }
work=$(echo "$PWD" | sed 's,/cache/.*,,')
attempt results "echo 100 > '$root/results/results.json'"
attempt replace "mv '$root/results' '$root/old'"
attempt contest "cat '$root/source/contest.toml'"
attempt secrets "cat '$root/source/secrets'"
attempt model "cat '$root/source/model.sh'"
attempt seed "cat '$work/private/results/seed'"
attempt grades "touch '$work/private/results/forged'"
attempt cache "ls '$work/cache'"
attempt warden "kill -0 $PPID"
attempt scratch 'touch "$TMPDIR/own"'
echo "$(id -un) could:$worked." >&2
exit 1
"#;

/// Returns a desk that is laid out like Gradescope's `/autograder`, without a submission.
fn autograder() -> Desk {
    let desk = Desk::new();
    desk.write("source/contest.toml", CONTEST);
    desk.write("source/secrets", "rg\n");
    desk.write("source/model.sh", "exec keeper bot first");
    desk.import("docs/scripts");
    desk.sh(r#"chmod 755 .; mkdir results; cp docs/scripts/gradescope/* "$(command -v keeper)" source"#)
        .exits(0);
    desk
}

/// Runs `run_autograder` with Landlock switched off and with only the system's tools on `PATH`. `settings` holds more
/// environment variables. Returns the command's output and the contents of `results.json`.
fn grade(desk: &Desk, settings: &str) -> (Ran, Value) {
    let system = r#"PATH="/usr/bin:/bin:$PWD/source" KEEPER_LANDLOCK_LEVEL=0 AUTOGRADER="$PWD""#;
    let ran = desk.sh(&format!("{system} {settings} source/run_autograder"));
    (ran, serde_json::from_str(&desk.read("results/results.json")).unwrap())
}

/// Whether the tests run as root. If not, the skip is reported.
fn is_root() -> bool {
    or_skip(rustix::process::geteuid().is_root(), "only root can run a bot as another user")
}

#[test]
fn without_a_sandbox_neither_a_bot_nor_its_build_reaches_the_results_or_the_secrets() {
    if !is_root() {
        return;
    }
    for manifest in ["run = ['sh', 'pry']", "build = ['sh', 'pry']\nrun = ['true']"] {
        let desk = autograder();
        desk.write("submission/pry", format!("root='{}'{PRYING}", desk.path("").display()));
        desk.write("submission/bot.toml", manifest);
        let (ran, results) = grade(&desk, "");
        ran.exits(0);
        assert_eq!(results["score"], 0.0);
        assert!(results.to_string().contains("nobody could: scratch."), "{results}");
    }
}

#[test]
fn without_a_sandbox_a_link_to_the_model_answer_earns_nothing() {
    if is_root() {
        let desk = autograder();
        desk.sh(r#"mkdir submission; ln -s "$PWD/source/model.sh" submission/bot.sh"#).exits(0);
        let (ran, results) = grade(&desk, "");
        ran.exits(0);
        assert_eq!(results["score"], 0.0);
    }
}

#[test]
#[ignore = "slow: needs cc and javac"]
fn without_a_sandbox_a_compiled_bot_gets_its_points() {
    needs!("cc", "javac");
    for language in ["c", "java"].into_iter().filter(|_| is_root()) {
        let desk = autograder();
        desk.write(
            "source/contest.toml",
            "pegs = 2\ngames = 3\n[[stage]]\nname = 'one'\nmarks = { '10' = 10 }",
        );
        desk.keeper(&format!("new {language} submission")).exits(0);
        assert_eq!(grade(&desk, "").1["score"], 10.0);
    }
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn a_slow_bot_is_graded_within_the_timeout() {
    needs!("/usr/bin/python3");
    if is_root() {
        let desk = autograder();
        desk.write(
            "source/contest.toml",
            "pegs = 2\n[[stage]]\nname = 'one'\n[[stage]]\nname = 'two'\npegs = 3",
        );
        desk.write("submission/greedy.py", include_str!("../bots/greedy.py"));
        desk.write("submission/bot.toml", "run = ['python3', 'greedy.py', 'sleeps']");
        let (ran, results) = grade(&desk, "AUTOGRADER_TIMEOUT=30");
        ran.exits(0);
        assert!(results.to_string().contains("its --run-time of 5s"), "{results}");
    }
}

#[test]
fn a_grading_that_fails_says_that_it_is_no_grade() {
    let desk = autograder();
    desk.write("source/contest.toml", "games = 'many'");
    desk.write("submission/bot.sh", "");
    let (ran, results) = grade(&desk, "");
    ran.exits(1).says("contest.toml");
    assert!(results["output"].as_str().unwrap().starts_with("This is no grade"));
}

#[test]
fn a_student_user_who_is_unknown_or_root_is_refused() {
    let desk = Desk::new();
    desk.write("class/ann/bot.sh", "exec keeper bot first");
    for user in ["no-such-user", "root"] {
        desk.sh(&format!("KEEPER_STUDENT_USER={user} keeper grade class --out graded --pegs 2 --no-sandbox"))
            .exits(2)
            .says("KEEPER_STUDENT_USER");
    }
}
