//! The advice for the author of a bot that does not play. The advice must be true.

use super::bots::{RIGHT, WRONG, python, shell};
use super::class::Class;
use super::pack::Member::File;
use super::pack::zip;
use crate::desk::needs;

#[test]
fn a_language_that_the_keeper_cannot_build_is_named_with_a_manifest() {
    let class = Class::new();
    let languages = [("kt", "Kotlin"), ("cs", "C#"), ("ts", "TypeScript"), ("hs", "Haskell")];
    for (extension, _) in languages {
        class.add(&format!("lone-{extension}.{extension}"), "");
        class.add(&format!("folder-{extension}/src/Main.{extension}"), "");
        class.add(&format!("zip-{extension}.zip"), zip(&[File(&format!("Main.{extension}"), &"")]));
    }
    class.run(&class.everyone(), "").exits(1);
    for (extension, language) in languages {
        for shape in ["lone", "folder", "zip"] {
            let log = class.did_not_start(&format!("{shape}-{extension}"), &format!("is {language},"));
            let manifest: toml::Table = log.split_once("bot.toml such as this:").unwrap().1.parse().unwrap();
            assert!(manifest["build"].is_array() && manifest["run"].is_array(), "{log}");
        }
    }
}

#[test]
fn the_manifest_in_the_advice_fits_the_folder_that_was_handed_in() {
    let mut class = Class::new();
    class.desk.write("tools/ghc", "#!/bin/sh\ncp \"$4\" \"$3\" && chmod +x \"$3\"\n");
    class.desk.sh("chmod +x tools/ghc").exits(0);
    class.prefer_tools_in("tools");
    class.add("bot/Book.hs", "module Book where");
    class.add("bot/app/Main.hs", shell("", RIGHT));
    class.run("hw/bot", "").exits(1);
    let log = class.did_not_start("bot", "Haskell");
    class.add("bot/bot.toml", log.split_once("such as this:").unwrap().1);
    class.run("hw/bot", "").exits(0);
}

#[test]
fn an_archive_with_no_bot_is_told_what_it_has() {
    let class = Class::new();
    class.add("essay.zip", zip(&[File("essay.pdf", &"")]));
    class.add("other.rar", "Rar!");
    let ran = class.run(&class.everyone(), "").exits(1);
    class.did_not_start("essay", "it has only essay.pdf");
    class.did_not_start("other", "pack the bot as a .zip");
    assert!(!ran.err.contains("chmod"), "{}", ran.err);
}

#[test]
#[ignore = "slow: needs go"]
fn a_go_file_with_a_mistake_gets_the_compilers_message() {
    needs!("go");
    let class = Class::new();
    class.add("bot/main.go", "package main\nfunc main() { oops() }");
    class.run("hw/bot", "").exits(1);
    class.did_not_start("bot", "undefined: oops");
}

#[test]
fn a_missing_import_is_not_blamed_on_memory() {
    needs!("python3");
    let class = Class::new();
    class.add("bot.py", python("import absent", RIGHT));
    let ran = class.run("hw/bot.py", "--memory 500M").exits(1).says("pip install absent");
    assert!(!ran.err.contains("out of memory"), "{}", ran.err);
}

#[test]
fn a_bot_that_guesses_digits_is_told_of_symbols() {
    let class = Class::new();
    class.add("bot.sh", shell("", "1122"));
    class.run("hw/bot.sh", "").exits(1).says("--symbols 1234567");
    class.desk.keeper("run hw/bot.sh --symbols 1234567 --secret 1122 --max-mean 1 --move-time 0").exits(0);
}

#[test]
fn two_bots_in_one_folder_are_named() {
    let class = Class::new();
    class.add("two/v1.sh", shell("", RIGHT));
    class.add("two/v2.sh", shell("", WRONG));
    class.run("hw/two", "").exits(1);
    class.did_not_start("two", "each of these could be the bot: v1.sh, v2.sh");
}

#[test]
fn a_damaged_notebook_does_not_start_and_the_rest_play() {
    let class = Class::new();
    class.add("cut.ipynb", r#"{"cells": [{"cell_type": "co"#);
    class.add("page.ipynb", "<!DOCTYPE html>");
    class.add("folder/bot.ipynb", r#"{"cells": 3}"#);
    class.add("sound.sh", shell("", RIGHT));
    class.run(&class.everyone(), "").exits(1);
    for bot in ["cut", "page", "folder"] {
        class.did_not_start(bot, "its notebook is damaged");
    }
    assert_eq!(class.outcomes()["sound"], "rrrr");
}
