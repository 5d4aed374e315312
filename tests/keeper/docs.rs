//! Runs the manual. On each page, in one folder and from the top:
//!
//! - an `sh` block is run, unless it is marked `untested`;
//! - in a `console` block each `$` line is run, and the lines below it must appear in its output, in order;
//!   `...` stands for any text, and `# exits with N` states an exit status;
//! - a block marked `file=NAME` is saved, and one marked `into=NAME` goes in before that file's `def main`.

use std::path::Path;

use crate::desk::{Desk, ROOT, has, has_sandbox, needs};
use crate::examples::TOOLS;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn matches(line: &str, pattern: &str) -> bool {
    match pattern.split_once("...") {
        None => line == pattern,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter_map(|skipped| line.get(skipped..)).any(|line| matches(line, rest))
        }),
    }
}

fn run_console(desk: &Desk, block: &str) {
    for step in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let status = command.split_once("# exits with ").map_or(0, |(_, status)| status.parse().unwrap());
        let output = desk.sh(&format!("exec 2>&1\n{command}")).exits(status).out;
        let mut lines = output.lines();
        for pattern in expected.lines().filter(|line| !["", "..."].contains(line)) {
            assert!(lines.any(|line| matches(line, pattern)), "{command}\nlacks {pattern:?} in\n{output}");
        }
    }
}

fn follow(name: &str, tools: &[&str]) {
    if !["sh"].iter().chain(tools).all(|tool| has(tool)) {
        return;
    }
    let (desk, text) = (Desk::new(), page(name));
    desk.import("bots");
    desk.import("docs/scripts");
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        match (info, info.split_once(" file="), info.split_once(" into=")) {
            ("sh", ..) => drop(desk.sh(body).exits(0)),
            ("console", ..) => run_console(&desk, body),
            (_, Some((_, file)), _) => desk.write(file, format!("{body}\n")),
            (.., Some((_, file))) => {
                desk.write(file, desk.read(file).replace("def main", &format!("{body}\n\n\ndef main")))
            }
            _ => {}
        }
    }
}

#[test]
fn readme() {
    follow("README.md", &TOOLS.map(|(_, tool)| tool));
}

#[test]
fn protocol() {
    follow("protocol.md", &["python3", "mkfifo"]);
}

#[test]
fn first_bot() {
    follow("docs/first-bot.md", &["python3"]);
}

#[test]
fn games() {
    follow("docs/mastermind.md", &[]);
    follow("docs/tictactoe.md", &[]);
}

#[test]
fn tournaments() {
    if has_sandbox() {
        follow("docs/tournaments.md", &["python3", "cc", "parallel"]);
    }
}

#[test]
fn regression_tests() {
    follow("docs/regression-tests.md", &["python3"]);
}

#[test]
fn reference_pages() {
    for name in ["docs/commands.md", "docs/record.md", "docs/limits.md"] {
        follow(name, &[]);
    }
}

fn helps(desk: &Desk) -> Vec<String> {
    let overview = desk.keeper("--help").out;
    let commands =
        overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names =
        commands.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(|name| desk.keeper(&format!("{name} --help")).exits(0).out)
        .collect()
}

#[test]
fn the_examples_in_help_work() {
    needs!("sh", "python3", "mkfifo");
    for help in helps(&Desk::new()) {
        let (desk, examples) =
            (Desk::new(), help.split_once("\nExample").unwrap().1.split_once('\n').unwrap().1);
        if !examples.contains("keeper new") {
            desk.write("mybot/bot.toml", "run = ['keeper', 'bot', 'first']");
        }
        desk.sh(examples).exits(0);
    }
}

#[test]
fn the_reference_has_every_option() {
    let reference = page("docs/commands.md");
    for help in helps(&Desk::new()) {
        let options = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        options.for_each(|option| assert!(reference.contains(&format!("--{option}")), "--{option}"));
    }
}

#[test]
fn links_lead_somewhere() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "protocol.md"].map(|name| Path::new(ROOT).join(name)));
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(&path).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.starts_with("https:") || path.with_file_name(link).exists(),
                "{}: {link}",
                path.display()
            );
        }
    }
}
