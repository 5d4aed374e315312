//! File names in the wrong letter case, which work on the author's Windows or Mac but not on Linux.
#![cfg(target_os = "linux")]

use super::bots::{RIGHT, c, java, javascript, perl, python, ruby, rust, shell};
use super::class::{Class, modes};
use crate::desk::needs;

/// A bot's folder name, its files, the file name as its code spells it, and the file's real name.
type Bot<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str, &'a str);

/// Asserts that each bot fails to start, and is told the real name of the file that it asked for.
#[track_caller]
fn assert_each_is_told_the_real_name(bots: &[Bot]) {
    let class = Class::new();
    for (bot, files, ..) in bots {
        files.iter().for_each(|(name, content)| class.add(&format!("{bot}/{name}"), content));
    }
    for mode in modes() {
        class.run(&class.everyone(), mode).exits(1);
        for (bot, _, written, real) in bots {
            let log = class.did_not_start(bot, &format!("{written}, but the file is called {real},"));
            assert!(log.matches("it asks for").count() <= 1 && !log.contains("install it here"), "{log}");
        }
    }
}

#[test]
fn the_fix_for_an_import_has_no_extension() {
    needs!("python3");
    let class = Class::new();
    class.add("a/bot.py", python("import Book", RIGHT));
    class.add("a/book.py", "");
    class.run("hw/a", "").exits(1);
    class.did_not_start("a", "write book in place of Book,");
}

#[test]
fn a_script_is_told_the_name_of_its_data_or_its_module() {
    needs!("python3");
    let py = |head| python(head, RIGHT);
    let from_here = py("open(__file__.replace('bot.py', 'Words.txt'))");
    assert_each_is_told_the_real_name(&[
        (
            "open",
            &[("bot.py", &py("open('Data/my Words.txt')")), ("data/my words.txt", "")],
            "Data/my Words.txt",
            "data/my words.txt",
        ),
        ("absolute", &[("bot.py", &from_here), ("words.txt", "")], "Words.txt", "words.txt"),
        ("import", &[("bot.py", &py("import book")), ("Book.py", "")], "book.py", "Book.py"),
        (
            "from",
            &[("bot.py", &py("from lib import Book")), ("lib/book.py", "")],
            "lib/Book.py",
            "lib/book.py",
        ),
        ("shell", &[("bot.sh", &shell("cat Words || exit", RIGHT)), ("words", "")], "Words", "words"),
        ("entry", &[("bot.toml", "entry = 'Bot.py'"), ("bot.py", &py(""))], "Bot.py", "bot.py"),
        ("run", &[("bot.toml", "run = ['./Play']"), ("play", &shell("", RIGHT))], "./Play", "./play"),
    ]);
}

#[test]
#[ignore = "slow: needs node, ruby and perl"]
fn a_bot_in_javascript_ruby_or_perl_is_told_the_name_of_its_data_or_its_module() {
    needs!("node", "ruby", "perl");
    let js = |head| javascript(head, RIGHT);
    assert_each_is_told_the_real_name(&[
        ("read", &[("bot.js", &js("require('fs').readFileSync('W.txt');")), ("w.txt", "")], "W.txt", "w.txt"),
        ("require", &[("bot.js", &js("require('./Book');")), ("book.js", "")], "Book.js", "./book.js"),
        ("module", &[("bot.mjs", &js("import './Book.mjs';")), ("book.mjs", "")], "Book.mjs", "book.mjs"),
        (
            "ruby",
            &[("bot.rb", &ruby("require_relative 'Book'", RIGHT)), ("book.rb", "")],
            "Book.rb",
            "book.rb",
        ),
        ("perl", &[("bot.pl", &perl("use Book;", RIGHT)), ("book.pm", "1;")], "Book.pm", "book.pm"),
    ]);
}

#[test]
#[ignore = "slow: needs cc, make, javac and rustc"]
fn a_compiled_bot_is_told_the_name_of_its_data_or_its_header() {
    needs!("cc", "make", "javac", "rustc");
    let silent = c("", RIGHT).replace("static char", "fgetc(fopen(\"Words.txt\", \"r\")); static char");
    let reader = java("", RIGHT).replace("for (", "new java.io.FileReader(\"Words.txt\"); for (");
    let include = c("#include \"Book.h\"", RIGHT);
    assert_each_is_told_the_real_name(&[
        ("silent", &[("bot.c", &silent), ("words.txt", "")], "Words.txt", "words.txt"),
        ("java", &[("Bot.java", &reader), ("words.txt", "")], "Words.txt", "words.txt"),
        ("include", &[("bot.c", &include), ("include/book.h", "")], "Book.h", "book.h"),
        ("make", &[("bot.c", &include), ("book.h", ""), ("Makefile", "bot: bot.c")], "Book.h", "book.h"),
        ("system", &[("bot.c", &c("#include <Math.h>", RIGHT))], "Math.h", "math.h"),
        ("rust", &[("main.rs", &rust("mod book;", RIGHT)), ("Book.rs", "")], "book.rs", "Book.rs"),
    ]);
}

#[test]
fn a_bot_that_plays_on_without_its_file_is_told_in_every_command() {
    let class = Class::new();
    class.add("ann/bot.sh", shell("", "$(cat First.txt)"));
    class.add("ann/first.txt", "rrrr");
    let fix = "write first.txt in place of First.txt";
    class.run("hw/ann/bot.sh", "").exits(1).says("illegal").says(fix);
    class.desk.keeper("check hw/ann").exits(1).prints(fix);
    class.desk.keeper("grade hw --out out --games 1 --no-sandbox").exits(0);
    assert!(class.desk.read("out/students/ann.html").contains(fix));
}

#[test]
fn letter_case_is_blamed_only_when_it_is_the_cause() {
    needs!("python3");
    let class = Class::new();
    for (bot, head, file) in [
        ("absent", "open('Words.txt')", "other.txt"),
        ("elsewhere", "open('Words.txt')", "old/words.txt"),
        ("bug", "title = 'Words.txt'; 1 / 0", "words.txt"),
        ("comment", "# open('Words.txt')\nsys.exit(1)", "words.txt"),
        ("both", "names = ['Words.txt', 'words.txt']; sys.exit(1)", "words.txt"),
    ] {
        class.add(&format!("{bot}/bot.py"), python(head, RIGHT));
        class.add(&format!("{bot}/{file}"), "");
    }
    class.add("namesake/Absent.py", python("import absent", RIGHT));
    let ran = class.run(&class.everyone(), "").exits(1).says("pip install absent");
    assert!(!ran.err.contains("letter case"), "{}", ran.err);
}

#[test]
fn a_teacher_is_shown_the_name_only_if_the_bot_failed_for_it() {
    needs!("python3");
    let class = Class::new();
    for (bot, head) in
        [("ann", "open('W.txt')"), ("bob", "print('W.txt: not found', file=sys.stderr); 1 / 0")]
    {
        class.add(&format!("{bot}/bot.py"), python(head, RIGHT));
        class.add(&format!("{bot}/w.txt"), "");
    }
    let ran = class.desk.keeper("grade hw --out out --games 1 --no-sandbox").exits(0);
    ran.says("ann: it asks for W.txt, but the file is called w.txt").says("bob: ZeroDivisionError");
}

#[test]
fn a_file_of_another_bot_is_not_named_in_the_sandbox() {
    needs!("python3");
    let class = Class::new();
    class.add("ann/bot.py", python("open('../bob/Book.txt')", RIGHT));
    class.add("bob/bot.py", python("", RIGHT));
    class.add("bob/book.txt", "");
    for mode in modes() {
        let ran = class.run("hw/ann hw/bob", mode).exits(1);
        assert_eq!(ran.err.contains("bob/book.txt"), mode.is_empty(), "{}", ran.err);
    }
}
