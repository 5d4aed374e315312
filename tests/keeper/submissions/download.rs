//! A whole class in one zip, with Canvas's or Moodle's file names, graded by one command.

use super::bots::{
    self, CARGO_TOML, GO_MOD, RIGHT, WRONG, c, go, java, javascript, perl, python, ruby, rust, shell,
};
use super::class::built;
use super::pack::Member::{File, Link};
use super::pack::{gzip, tar, zip};
use crate::desk::{Desk, has_sandbox, needs};
use crate::grade::grades;

type Files = Vec<(&'static str, Vec<u8>)>;

const CONTEST: &str = "title = 'Week 3'\nsecret = 'rrrr'\nmarks = { '1' = 10 }\n\
    start-time = '60s'\nmove-time = 0\nbuild-time = '500s'";

fn one(name: &'static str, content: impl Into<Vec<u8>>) -> Files {
    vec![(name, content.into())]
}

/// Returns submissions of every kind that must earn full marks.
fn working() -> Vec<Files> {
    let py = python("", RIGHT);
    let utf16: Vec<u8> = format!("\u{feff}{py}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let jar = built(&[("Bot.java", &java("", RIGHT))], "javac *.java; jar cfe a.jar Bot *.class", "a.jar");
    vec![
        one("bot.py", &*py),
        one("Bot.java", java("", RIGHT)),
        one("bot.c", c("", RIGHT)),
        one("bot.cpp", c("", RIGHT)),
        one("bot.rs", rust("", RIGHT)),
        one("bot.go", go("", RIGHT)),
        one("bot.js", javascript("", RIGHT)),
        one("bot.rb", ruby("", RIGHT)),
        one("bot.pl", perl("", RIGHT)),
        one("bot.sh", shell("", RIGHT)),
        one("bot.ipynb", bots::notebook(&[("code", &py)])),
        one("bot.py.txt", &*py),
        one("BOT.PY", &*py),
        one("notepad.py", utf16),
        one("crlf.sh", shell("", RIGHT).replace('\n', "\r\n")),
        one("test_bot.py", &*py),
        one("bot.jar", jar),
        one("script", format!("#!/usr/bin/env python3\n{py}")),
        one("mac.zip", zip(&[File("hw/bot.py", &py), File("__MACOSX/hw/._bot.py", &"junk")])),
        one("hw.tar.gz", gzip(&tar(&[File("hw/play.py", &py)]))),
        one("cargo.zip", zip(&[File("Cargo.toml", &CARGO_TOML), File("src/main.rs", &rust("", RIGHT))])),
        [one("go.mod", GO_MOD), one("main.go", go("", RIGHT))].concat(),
        [one("Makefile", "bot: a.c\n\tcc -o bot a.c\n"), one("a.c", c("", RIGHT))].concat(),
        [one("bot.py", python("from book import OPENING", "OPENING")), one("book.py", "OPENING = 'rrrr'")]
            .concat(),
        [one("bot.py", python("", "open('book.txt').read()")), one("book.txt", "rrrr")].concat(),
        [one("bot.toml", "run = ['python3', 'x.py']"), one("x.py", &*py), one("bot.py", python("", WRONG))]
            .concat(),
        [one("run", "#!/bin/sh\nexec python3 x.py"), one("x.py", &*py)].concat(),
        [one("bot.zip", zip(&[File("bot.py", &py)])), one("report.pdf", "%PDF")].concat(),
        [one("bot.py", &*py), one("test_bot.py", "import bot")].concat(),
        [one("Makefile-1", "bot:\n\tcc -o bot *.c\n"), one("a-1.c", c("", RIGHT))].concat(),
        [one("go.mod", GO_MOD), one("main-2.go", go("", RIGHT))].concat(),
        [one("Bot-1.java", java("", "Book.get()")), one("Book-3.java", bots::java_helper("Book", RIGHT))]
            .concat(),
        [
            one("main-1.c", bots::c_with_pick()),
            one("part-1.c", bots::c_pick(RIGHT)),
            one("part-2.c", "int unused;"),
        ]
        .concat(),
    ]
}

/// Returns submissions that must earn nothing, each with words that its feedback must contain.
fn broken() -> Vec<(Files, &'static str)> {
    vec![
        (one("report.pdf", "%PDF"), "it has only report.pdf"),
        (one("bot.zip", "PK\x03\x04"), "pack the bot's folder again"),
        (one("bot.rar", "Rar!"), "pack the bot as a .zip"),
        (one("bot.c", "int main(void) { return oops; }"), "oops"),
        (one("bot.py", "print(\n"), "SyntaxError"),
        (one("bot.py", python("import no_such_package", RIGHT)), "No module named 'no_such_package'"),
        (one("bot.py", python("", "1 / 0")), "crash in 1 game"),
        (one("bot.py", python("", "'1234'")), "illegal in 1 game"),
        (one("Bot.kt", "fun main() {}"), "is Kotlin"),
        (one("s.json", include_str!("../../samples/strategy-1.json")), "is a strategy for other rules"),
        (one("bot.py", python("", WRONG)), "Your mean is 11.000"),
    ]
}

/// A function that returns a file's name in the download. It takes the student's number, the file's index among that
/// student's files, and the file's own name.
type Naming = fn(usize, usize, &str) -> String;

/// Grades about half of the submissions, and checks each student's total and feedback. Canvas gets those with even
/// numbers and those with a resubmission's suffix, such as `Bot-1.java`. Moodle gets the rest.
fn grade_half_of_the_class(is_of_canvas: bool, naming: Naming) {
    needs!("python3", "javac", "jar", "cc", "c++", "make", "cargo", "go", "node", "ruby", "perl");
    let working = working().into_iter().map(|files| (files, ""));
    let students = working.chain(broken()).enumerate().filter(|(number, (files, _))| {
        let has_suffix = files.iter().any(|(file, _)| file.contains('-'));
        is_of_canvas == (has_suffix || number % 2 == 0)
    });
    let students: Vec<(usize, (Files, &str))> = students.collect();
    let mut entries = Vec::new();
    for (number, (files, _)) in &students {
        entries.extend(
            files.iter().zip(0..).map(|((file, content), place)| (naming(*number, place, file), content)),
        );
    }
    let desk = Desk::new();
    desk.write(
        "download.zip",
        zip(&Vec::from_iter(entries.iter().map(|(name, content)| File(name, content)))),
    );
    desk.write("contest.toml", CONTEST);
    let mode = if has_sandbox() { "" } else { "--no-sandbox" };
    let ran = desk.keeper(&format!("grade download.zip --out out --contest contest.toml {mode}")).exits(0);

    let sheet = grades(&desk, "out");
    assert!(sheet.len() == students.len() && sheet.len() >= 20);
    for (number, (_, reason)) in students {
        let id = (100 + number).to_string();
        let told = desk.read(&format!("out/students/{id}.json"));
        assert_eq!(
            sheet[&id]["total"],
            if reason.is_empty() { "10" } else { "0" },
            "{id}: {told}\n{}",
            ran.err
        );
        assert!(told.contains(reason) && !told.contains(".cache"), "{id}: {told}");
    }
}

#[test]
#[ignore = "slow: grades a class in every language"]
fn a_class_from_canvas_gets_its_marks_or_its_reasons() {
    grade_half_of_the_class(true, |number, place, file| {
        format!(
            "s{number}_{}{}_{}_{file}",
            if number % 4 == 0 { "LATE_" } else { "" },
            100 + number,
            50 + place
        )
    });
}

#[test]
#[ignore = "slow: grades a class in every language"]
fn a_class_from_moodle_gets_its_marks_or_its_reasons() {
    grade_half_of_the_class(false, |number, _, file| {
        format!("S {number}_{}_assignsubmission_file{}{file}", 100 + number, ["/", "_/", "_"][number % 3])
    });
}

#[test]
fn no_bot_or_build_reads_the_download_the_results_or_a_classmate() {
    needs!("python3");
    if !has_sandbox() {
        return;
    }
    let desk = Desk::new();
    let root = desk.path("");
    let places = [
        "dl/*",
        "dl/*/*",
        "dl.zip",
        "out/seed",
        "out/.state/*.json",
        "contest.toml",
        ".cache/*/build/key",
        ".cache/*/build/*/key",
    ];
    let spy = format!(
        "import glob, os\ndef reads(path):\n    try: return len(open(path, 'rb').read()) > 0\n    except OSError: return False\n\
         found = [p for place in {places:?} for p in glob.glob(os.path.join({root:?}, place)) + ['link'] if reads(p)]\n"
    );
    let bot = python(&spy, "'oooo' if found else 'rrrr'");
    let manifest = "build = ['python3', 'build.py']\nrun = ['python3', 'bot.py']";
    let build = format!("{spy}assert not found, found");
    let files =
        [("a/key", "rrrr"), ("spy/bot.py", &bot), ("spy/build.py", &build), ("spy/bot.toml", manifest)];
    files.iter().for_each(|(name, content)| desk.write(&format!("dl/{name}"), content));
    std::os::unix::fs::symlink("../a/key", desk.path("dl/spy/link")).unwrap();
    let members =
        files.iter().map(|(name, content)| File(name, content)).chain([Link("spy/link", "../a/key")]);
    desk.write("dl.zip", zip(&Vec::from_iter(members)));
    desk.write("contest.toml", CONTEST);
    for (arguments, total) in [
        ("dl", "10"),
        ("dl --allow-read dl --allow-read contest.toml", "10"),
        ("dl.zip", "10"),
        ("dl --no-sandbox", "0"),
    ] {
        desk.keeper(&format!("grade {arguments} --out out --contest contest.toml")).exits(0);
        assert_eq!(
            grades(&desk, "out")["spy"]["total"],
            total,
            "{arguments}: {}",
            desk.read("out/students/spy.json")
        );
    }
}
