//! Each language of the manual, and how its tools are called.

use super::bots::{RIGHT, c, go, java, javascript, perl, python, ruby, rust, shell};
use super::class::Class;
use crate::desk::{Desk, Ran, needs, or_skip};

#[test]
fn python_sh_and_bash_play() {
    needs!("python3", "bash");
    let class = Class::new();
    class.add("a.py", python("", RIGHT));
    class.add("e.sh", shell("", RIGHT));
    let with_array = shell("book=(oooo rrrr)", "${book[1]}");
    class.add("f.bash", with_array.replace("#!/bin/sh", ""));
    class.add("g.sh", with_array.replace("#!/bin/sh", "#!/usr/bin/env bash"));
    class.all_play();
}

#[test]
#[ignore = "slow: needs node, ruby and perl"]
fn javascript_ruby_and_perl_play() {
    needs!("node", "ruby", "perl");
    let class = Class::new();
    class.add("b.js", javascript("", RIGHT));
    class.add("c.mjs", javascript("export const first = 'rrrr';", "first"));
    class.add("d.cjs", javascript("exports.first = 'rrrr';", "exports.first"));
    class.add("h.rb", ruby("", RIGHT));
    class.add("i.pl", perl("", RIGHT));
    class.all_play();
}

#[test]
#[ignore = "slow: needs c++"]
fn cpp_is_of_the_newest_standard_that_builds() {
    needs!("c++");
    let class = Class::new();
    let modern = c("#include <set>", r#"std::set{1}.contains(1) ? "rrrr" : "oooo""#);
    class.add("modern.cpp", modern.replace("int main(void)", "auto main() -> int"));
    class.add("dated.cc", c(r#"const char *concept = "rrrr";"#, "concept"));
    class.add("plain.cxx", c("namespace book { auto first = \"rrrr\"; }", "book::first"));
    class.all_play();
}

#[test]
#[ignore = "slow: needs rustc"]
fn rust_is_of_the_edition_that_builds() {
    needs!("rustc");
    let class = Class::new();
    class.add("older.rs", rust("", r#"{ let gen = "rrrr"; gen }"#));
    class.add("newer.rs", rust("", r#"if let Some(a) = Some("rrrr") && true { a } else { "oooo" }"#));
    class.all_play();
}

#[test]
#[ignore = "slow: needs go"]
fn go_needs_no_module() {
    needs!("go");
    let class = Class::new();
    class.add("folder/main.go", go("", "first"));
    class.add("folder/book.go", "package main\nconst first = \"rrrr\"");
    class.add("folder/book_test.go", "package main\nconst first = \"oooo\"");
    class.all_play();
}

#[test]
#[ignore = "slow: needs javac"]
fn java_is_built_with_names_and_run_by_the_same_jdk() {
    needs!("javac");
    let mut class = Class::new();
    // Only with `-g` does the exception name the variable.
    let head = r#"class Probe { static String get() {
        String opening = null;
        try { return opening.trim(); }
        catch (NullPointerException e) { return e.getMessage().contains("opening") ? "rrrr" : "oooo"; }
    } }"#;
    class.add("Bot.java", java(head, "Probe.get()"));
    class.desk.write("older/java", shell("", "oooo"));
    class.desk.sh("chmod +x older/java").exits(0);
    class.prefer_tools_in("older");
    class.all_play();
}

#[test]
#[ignore = "slow: compiles a locale"]
fn the_shell_starter_plays_in_a_turkish_locale() {
    needs!("awk");
    let desk = Desk::new();
    let has_locale = desk.sh("mkdir locales; localedef -i tr_TR -f UTF-8 locales/tr_TR.UTF-8").status == 0;
    if !or_skip(has_locale, "localedef cannot compile the Turkish locale (Debian has it in `locales`)") {
        return;
    }
    for (game, options) in [("mastermind", "--secret iiii --secret vibi"), ("tictactoe", "--games 2")] {
        desk.keeper(&format!("new sh {game} --game {game}")).exits(0);
        let mut command =
            desk.command(&format!("run {game} --game {game} {options} --move-time 60s --start-time 60s"));
        command.env("LOCPATH", desk.path("locales")).env("LC_ALL", "tr_TR.UTF-8");
        Ran::of(command, "").exits(0);
    }
}

#[test]
#[ignore = "slow: builds 150 bots"]
fn many_build_scripts_at_once_all_start() {
    let class = Class::new();
    for number in 0..150 {
        class.add(&format!("{number}/bot.toml"), "build = ['./make.sh']\nrun = ['./play']");
        class.add(&format!("{number}/make.sh"), "#!/bin/sh\ncp source play\n");
        class.add(&format!("{number}/source"), shell("", RIGHT));
    }
    class.desk.sh("chmod +x hw/*/make.sh").exits(0);
    class.run(&class.everyone(), "--jobs 4").exits(0);
}

#[test]
#[ignore = "slow: needs perl"]
fn scripts_may_count_on_what_their_authors_interpreter_did() {
    needs!("bash", "perl");
    let class = Class::new();
    let with_array = super::bots::shell("guesses=(rrrr)", "${guesses[0]}");
    class.add("arrays.sh", with_array.trim_start_matches("#!/bin/sh\n"));
    class.add("modules/bot.pl", super::bots::perl("use Book;", "$Book::first"));
    class.add("modules/Book.pm", "package Book; our $first = 'rrrr'; 1;");
    class.all_play();
}
