//! Runs the manual. On each page, in one folder and from the top:
//!
//! - an `sh` block is run, unless it is marked `untested`;
//! - in a `console` block each `$` line is run, and the lines below it must appear in its output, in order;
//!   `...` stands for any text, and `# exits with N` states an exit status;
//! - a block marked `file=NAME` is saved, and one marked `into=NAME` goes in before that file's `def main`;
//! - any other block must have a mark from [`ONLY_SHOWN`], so that a misspelt mark cannot switch a test off.

use std::collections::BTreeSet;
use std::path::Path;

use crate::desk::{Desk, ROOT, has, has_sandbox, needs};
use crate::examples::TOOLS;

/// The marks of the code blocks that are not run. A mark is the text after a block's opening fence.
const ONLY_SHOWN: [&str; 6] = ["", "sh untested", "json", "rust", "text", "toml"];

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Whether a line matches a pattern in which `...` stands for any text.
fn matches(line: &str, pattern: &str) -> bool {
    match pattern.split_once("...") {
        None => line == pattern,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter_map(|skipped| line.get(skipped..)).any(|line| matches(line, rest))
        }),
    }
}

/// Runs each `$` line of a `console` block, and checks its exit status and its output.
fn run_console(desk: &Desk, block: &str, needs_bash: bool) {
    assert!(block.starts_with("$ "), "a console block must start with a command:\n{block}");
    for step in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let status = command.split_once("# exits with ").map_or(0, |(_, status)| status.parse().unwrap());
        let script =
            if needs_bash { format!("bash -c {}", shell_words::quote(command)) } else { command.into() };
        let output = desk.sh(&format!("exec 2>&1\n{script}")).exits(status).out;
        let mut lines = output.lines();
        for pattern in expected.lines().filter(|line| !["", "..."].contains(line)) {
            assert!(lines.any(|line| matches(line, pattern)), "{command}\nlacks {pattern:?} in\n{output}");
        }
    }
}

/// Runs the code blocks of a page from top to bottom. The page is skipped if one of `tools` is missing.
fn run_page(name: &str, tools: &[&str]) {
    if !["sh"].iter().chain(tools).all(|tool| has(tool)) {
        return;
    }
    let desk = Desk::new();
    let text = page(name);
    desk.import("bots");
    desk.import("docs/scripts");
    let mut blocks_run = 0;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (mark, body) = block.split_once('\n').unwrap();
        if mark == "sh" {
            desk.sh(body).exits(0);
            blocks_run += 1;
        } else if mark == "console" {
            run_console(&desk, body, tools.contains(&"bash"));
            blocks_run += 1;
        } else if let Some((_, file)) = mark.split_once(" file=") {
            desk.write(file, format!("{body}\n"));
        } else if let Some((_, file)) = mark.split_once(" into=") {
            let source = desk.read(file);
            assert!(source.contains("def main"), "{name}: {file} has no `def main` to put a block before");
            desk.write(file, source.replace("def main", &format!("{body}\n\n\ndef main")));
        } else {
            assert!(ONLY_SHOWN.contains(&mark), "{name}: a block has the unknown mark {mark:?}");
        }
    }
    assert!(blocks_run > 0, "{name} has nothing to run");
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn readme() {
    run_page("README.md", &TOOLS.map(|(_, tool)| tool));
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn protocol() {
    run_page("protocol.md", &["python3", "mkfifo"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn first_bot() {
    run_page("docs/first-bot.md", &["python3", "git", "bash"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn comparing() {
    run_page("docs/comparing.md", &["python3", "bash"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn recipes() {
    run_page("docs/recipes.md", &["python3"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn mastermind() {
    run_page("docs/mastermind.md", &["python3"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn words() {
    run_page("docs/words.md", &["python3"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn tictactoe() {
    run_page("docs/tictactoe.md", &[]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn tournaments() {
    if has_sandbox() {
        run_page("docs/tournaments.md", &["python3", "cc", "parallel"]);
    }
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn grading() {
    if has_sandbox() {
        run_page("docs/grading.md", &["python3", "cc"]);
    }
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn your_own_game() {
    if has_sandbox() {
        run_page("docs/your-own-game.md", &["python3", "sed"]);
    }
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn secret_keeper() {
    run_page("docs/secret-keeper.md", &["javac", "sed"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn regression_tests() {
    run_page("docs/regression-tests.md", &["python3"]);
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn reference_pages() {
    run_page("docs/commands.md", &[]);
    run_page("docs/record.md", &[]);
    // This page need not have examples, but any that it has must work.
    if page("docs/limits.md").contains("\n```") {
        run_page("docs/limits.md", &[]);
    }
}

/// Returns the help text of every subcommand.
fn helps(desk: &Desk) -> Vec<String> {
    let overview = desk.keeper("--help").out;
    let commands =
        overview.lines().take_while(|line| *line != "Options:").filter(|line| line.starts_with("  "));
    let names: Vec<&str> = commands.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"run"), "the commands were not found in\n{overview}");
    names.iter().map(|name| desk.keeper(&format!("{name} --help")).exits(0).out).collect()
}

#[test]
#[ignore = "slow: runs the manual's commands"]
fn the_examples_in_help_work() {
    needs!("sh", "python3", "mkfifo");
    for help in helps(&Desk::new()) {
        let desk = Desk::new();
        let (_, section) = help.split_once("\nExample").unwrap();
        let (_, examples) = section.split_once('\n').unwrap();
        assert!(examples.contains("keeper "), "no example runs the keeper in\n{help}");
        if !examples.contains("keeper new python") {
            desk.write("mybot/bot.toml", "run = ['keeper', 'bot', 'first']");
        }
        desk.sh(examples).exits(0);
    }
}

/// Returns the long options in a text, each as a whole word: `--seed-file` does not also count as `--seed`.
fn options_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| word.starts_with("--"))
}

#[test]
fn the_reference_has_every_option() {
    let reference = page("docs/commands.md");
    let documented: BTreeSet<&str> = options_in(&reference).collect();
    let helps = helps(&Desk::new());
    let lines = helps.iter().flat_map(|help| help.lines());
    let option_lines = lines.filter(|line| line.starts_with("      --") || line.starts_with("  -"));
    let mut offered: BTreeSet<&str> = option_lines.filter_map(|line| options_in(line).next()).collect();
    assert!(
        offered.contains("--seed") && offered.remove("--help"),
        "the options were not found: {offered:?}"
    );
    let missing: Vec<_> = offered.difference(&documented).collect();
    assert!(missing.is_empty(), "docs/commands.md lacks {missing:?}");
}

/// Whether a page has a heading that `#anchor` leads to.
fn has_anchor(text: &str, anchor: &str) -> bool {
    text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let mut title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        title == anchor
    })
}

#[test]
fn links_lead_somewhere() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain(["README.md", "CHANGELOG.md", "protocol.md"].map(|name| Path::new(ROOT).join(name)));
    let mut links_checked = 0;
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link} leads to no file", path.display());
            if !anchor.is_empty() {
                let target = std::fs::read_to_string(target).unwrap();
                assert!(has_anchor(&target, anchor), "{}: {link} leads to no heading", path.display());
            }
            links_checked += 1;
        }
    }
    assert!(links_checked > 0, "no links were found");
}
