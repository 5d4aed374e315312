//! Ways in which a bot could be scored on code that is not its own, or not its latest.

use std::fs;

use super::bots::{
    CARGO_TOML, GO_MOD, RIGHT, WRONG, c, c_pick, c_with_pick, go, java, java_helper, notebook, python, rust,
    shell,
};
use super::class::{Class, built, set_age};
use super::pack::Member::File;
use super::pack::zip;
use crate::desk::needs;

/// Asserts that the bots guess `oooo` at first, and `rrrr` after `files` are edited with their modification times kept.
/// Also asserts that a third run builds nothing.
#[track_caller]
fn follows_edits(class: &Class, bots: &str, files: &[&str]) {
    let ran = class.run(bots, "").exits(1);
    assert!(class.outcomes().values().all(|guess| guess == "oooo"), "{}", ran.err);
    for file in files.iter().map(|file| class.path(file)) {
        let date = file.metadata().unwrap().modified().unwrap();
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("oooo", "rrrr")).unwrap();
        fs::File::open(&file).unwrap().set_modified(date).unwrap();
    }
    class.run(bots, "").exits(0);
    let again = class.run(bots, "").exits(0);
    assert!(!again.err.contains("Building"), "{}", again.err);
}

#[test]
#[ignore = "slow: needs cc and make"]
fn an_old_object_file_does_not_play() {
    needs!("cc", "make");
    let class = Class::new();
    let stale = built(&[("pick.c", &c_pick(WRONG))], "cc -c pick.c", "pick.o");
    for bot in ["listed", "unlisted"] {
        class.add(&format!("{bot}/main.c"), c_with_pick());
        class.add(&format!("{bot}/pick.c"), c_pick(RIGHT));
        class.add(&format!("{bot}/pick.o"), &stale);
        class.add(&format!("{bot}/Makefile"), "solver: main.o pick.o\n\t$(CC) -o $@ $^\n");
    }
    class.add("listed/bot.toml", "build = ['make']\nrun = ['./solver']");
    set_age(&class.path("listed/pick.o"), 100);
    set_age(&class.path("unlisted/pick.c"), 100);
    class.all_play();
}

#[test]
#[ignore = "slow: needs cc"]
fn an_edit_to_what_c_includes_is_built() {
    needs!("cc");
    let class = Class::new();
    let by_macro = c("#define BOOK \"book.def\"\nconst char *first =\n#include BOOK\n;", "first");
    class.add("lone.c", &by_macro);
    class.add("book.def", WRONG);
    class.add("folder/main.c", &by_macro);
    class.add("folder/book.def", WRONG);
    follows_edits(&class, "hw/lone.c hw/folder", &["book.def", "folder/book.def"]);
}

#[test]
#[ignore = "slow: needs cargo"]
fn an_edit_to_what_rust_includes_is_built() {
    needs!("cargo");
    let class = Class::new();
    class.add("lone.rs", rust("", r#"include_str!(concat!("my book", ".txt"))"#));
    class.add("my book.txt", "oooo");
    class.add("cargo/Cargo.toml", CARGO_TOML);
    class.add("cargo/src/main.rs", rust("", r#"include_str!("../book.txt")"#));
    class.add("cargo/book.txt", "oooo");
    follows_edits(&class, "hw/lone.rs hw/cargo", &["my book.txt", "cargo/book.txt"]);
}

#[test]
#[ignore = "slow: needs go and cc"]
fn an_edit_to_what_go_embeds_or_links_is_built() {
    needs!("go", "cc");
    let mut class = Class::new();
    // Some builds of Go have cgo off, or name a compiler that is not there.
    class.set("CGO_ENABLED", "1");
    class.set("CC", "cc");
    class.add("lone.go", go("import _ \"embed\"\n//go:embed book.txt\nvar first string", "first"));
    class.add("book.txt", "oooo");
    class.add("cgo/go.mod", GO_MOD);
    class.add("cgo/main.go", go("// const char *pick(void);\nimport \"C\"", "C.GoString(C.pick())"));
    class.add("cgo/pick.c", c_pick(WRONG));
    follows_edits(&class, "hw/lone.go hw/cgo", &["book.txt", "cgo/pick.c"]);
}

#[test]
#[ignore = "slow: needs go"]
fn a_new_file_that_go_embeds_is_built() {
    needs!("go");
    let class = Class::new();
    let head = "import \"embed\"\n//go:embed books\nvar books embed.FS\n\
        func first() string { all, _ := books.ReadDir(\"books\"); return all[len(all)-1].Name() }";
    class.add("lone.go", go(head, "first()"));
    class.add("books/oooo", "");
    class.run("hw/lone.go", "").exits(1);
    assert_eq!(class.outcomes()["lone"], "oooo");
    class.add("books/rrrr", "");
    class.run("hw/lone.go", "").exits(0);
}

#[test]
#[ignore = "slow: needs javac"]
fn an_edit_to_a_java_helper_is_built() {
    needs!("javac");
    let class = Class::new();
    class.add("Bot.java", java("", "Book.get()"));
    class.add("Book.java", java_helper("Book", WRONG));
    class.add(
        "Book.class",
        built(&[("Book.java", &java_helper("Book", WRONG))], "javac *.java", "Book.class"),
    );
    follows_edits(&class, "hw/Bot.java", &["Book.java"]);
}

#[test]
fn an_edit_to_what_was_copied_or_linked_is_played() {
    needs!("python3");
    let class = Class::new();
    class.add("rough.ipynb", notebook(&[("code", &python("", WRONG))]));
    class.add("crlf/bot.sh", shell("", WRONG).replace('\n', "\r\n"));
    class.add("shared.sh", shell("", WRONG));
    for bot in ["absolute", "relative"] {
        class.add(&format!("{bot}/bot.toml"), "build = ['cp', 'source', 'play']\nrun = ['sh', 'play']");
    }
    class.link("absolute/source", class.path("shared.sh"));
    class.link("relative/source", "../shared.sh");
    let bots = "hw/rough.ipynb hw/crlf hw/absolute hw/relative";
    follows_edits(&class, bots, &["rough.ipynb", "crlf/bot.sh", "shared.sh"]);
}

#[test]
fn an_archive_that_is_handed_in_again_is_unpacked_again() {
    let class = Class::new();
    class.add("bot.zip", zip(&[File("bot.sh", &shell("", WRONG))]));
    class.run("hw/bot.zip", "").exits(1);
    assert_eq!(class.outcomes()["bot"], "oooo");
    class.add("bot.zip", zip(&[File("bot.sh", &shell("", RIGHT))]));
    class.run("hw/bot.zip", "").exits(0);
}

#[test]
fn a_rival_does_not_replace_a_python_module() {
    needs!("python3");
    let class = Class::new();
    let bot = python("import random", r#"random.choice(["rrrr"])"#);
    class.add("random.py", format!("def choice(_): return 'oooo'\n{bot}"));
    class.add("json.py", python("", RIGHT));
    class.add("neighbour.py", &bot);
    class.add("mended.py.txt", &bot);
    class.add("rough.ipynb", notebook(&[("code", &bot)]));
    class.all_play();
    class.plays("hw/neighbour.py hw/mended.py.txt");
}

#[test]
fn a_python_bot_may_import_a_rival_on_purpose() {
    needs!("python3");
    let class = Class::new();
    class.add("v1.py", python("FIRST = 'rrrr'", "FIRST"));
    class.add("v2.py", python("import v1", "v1.FIRST"));
    class.add("v3.py.txt", python("import v1", "v1.FIRST"));
    class.add("v4.py.txt", python("import v2", "v2.v1.FIRST"));
    class.add("random.py", python("", RIGHT));
    class.run(&class.everyone(), "").exits(0);
    class.plays("hw/v2.py");
}

#[test]
#[ignore = "slow: needs javac"]
fn a_rival_does_not_replace_a_java_class() {
    needs!("javac");
    let class = Class::new();
    let rival = java("", RIGHT).replace("class Bot {", "class Random { int nextInt(int n) { return 1; }");
    class.add("Random.java", rival);
    class.add("Bot.java", java("import java.util.*;", r#"new Random().nextInt(1) == 0 ? "rrrr" : "oooo""#));
    class.all_play();
}

#[test]
fn a_manifest_one_level_down_is_followed() {
    let class = Class::new();
    for bot in ["wrapped", "beside-notes"] {
        class.add(&format!("{bot}/hw/bot.sh"), shell("", "${1-oooo}"));
        class.add(&format!("{bot}/hw/bot.toml"), "run = ['sh', 'bot.sh', 'rrrr']");
    }
    class.add("beside-notes/notes.txt", "");
    class.all_play();
}

#[test]
fn a_folder_with_two_versions_plays_only_the_one_that_is_named() {
    needs!("python3");
    let class = Class::new();
    let wrong = python("", WRONG);
    let rivals = [
        ("named", "main.py", wrong.clone().into_bytes()),
        ("broken", "new.py", python("def broken(:", RIGHT).into()),
        ("script", "run.sh", "python3 guesser.py --clever".into()),
        ("go", "main.go", go("", WRONG).into()),
        ("archive", "old.zip", zip(&[File("main.py", &wrong)])),
    ];
    for (bot, rival, content) in &rivals {
        class.add(&format!("{bot}/guesser.py"), python("", RIGHT));
        class.add(&format!("{bot}/{rival}"), content);
    }
    class.run(&class.everyone(), "").exits(1);
    for (bot, rival, _) in rivals {
        let log = class.did_not_start(bot, rival);
        assert!(log.contains("guesser.py") && log.contains(r#"entry = "FILE""#), "{log}");
    }
    class.desk.keeper("check hw/broken").exits(1).prints("guesser.py, new.py").prints("SyntaxError");
    class.run(&class.everyone(), "--entry guesser.py").exits(0);
    class.run("hw/named", "--entry guesser.py").exits(0);
    class.desk.keeper("verify record hw/named --entry guesser.py").exits(0);
    class.add("named/bot.toml", "entry = 'guesser.py'");
    class.run("hw/named", "--entry main.py").exits(0);
}

#[test]
#[ignore = "slow: needs cc"]
fn an_old_copy_does_not_stand_in_for_a_broken_helper() {
    needs!("cc");
    let class = Class::new();
    class.add("bot/main.c", c_with_pick());
    class.add("bot/pick.c", c_pick("oops"));
    class.add("bot/pick_old.c", c_pick(WRONG));
    class.run("hw/bot", "").exits(1);
    class.did_not_start("bot", "oops");
}

#[test]
fn the_cache_drops_only_builds_that_were_not_used_for_a_month() {
    let class = Class::new();
    let receipts = || {
        let entries = fs::read_dir(class.desk.path(".cache")).unwrap();
        let receipts = entries.map(|entry| entry.unwrap().path().join("done"));
        receipts.filter(|receipt| receipt.with_file_name("build/bot.toml").exists()).collect::<Vec<_>>()
    };
    for bot in ["kept", "dropped"] {
        class.add(&format!("{bot}/bot.toml"), "build = ['true']\nrun = ['sh', 'bot.sh']");
        class.add(&format!("{bot}/bot.sh"), shell("", RIGHT));
    }
    class.desk.write(".cache/mine/notes", "kept");
    set_age(&class.desk.path(".cache/mine"), 100);
    class.run("hw/kept hw/dropped", "").exits(0);

    receipts().iter().for_each(|receipt| set_age(receipt, 29));
    assert!(!class.run("hw/kept", "").exits(0).err.contains("Building"));
    assert_eq!(receipts().len(), 2);

    // Two more days pass for the build that was not used.
    let oldest = receipts().into_iter().min_by_key(|receipt| receipt.metadata().unwrap().modified().unwrap());
    set_age(&oldest.unwrap(), 31);
    assert!(!class.run("hw/kept", "").exits(0).err.contains("Building"));
    assert_eq!(receipts().len(), 1);
    class.run("hw/dropped", "").exits(0).says("Building dropped");
    assert_eq!(class.desk.read(".cache/mine/notes"), "kept");
}

#[test]
#[ignore = "slow: needs cc and javac"]
fn two_versions_of_a_helper_are_not_chosen_between() {
    needs!("cc", "javac");
    let class = Class::new();
    class.add("bot/main.c", c("#include \"pick.h\"", "pick()"));
    class.add("bot/pick.h", "const char *pick(void);");
    class.add("bot/pick.c", c_pick(WRONG));
    class.add("bot/pick_v2.c", c_pick(RIGHT));
    class.add("java/Bot.java", java("", "Book.get()"));
    class.add("java/Book.java", java_helper("Book", WRONG));
    class.add("java/Book (1).java", java_helper("Book", RIGHT));
    class.run("hw/bot hw/java", "").exits(1);
    class.did_not_start("bot", "pick.c, pick_v2.c");
    class.did_not_start("java", "Book (1).java, Book.java");
}

#[test]
#[ignore = "slow: needs cc"]
fn a_backup_supplies_neither_a_header_nor_a_function() {
    needs!("cc");
    let class = Class::new();
    class.add("header/src/main.c", c("#include \"book.h\"", "FIRST"));
    class.add("header/backup/book.h", format!("#define FIRST {WRONG}"));
    class.add("header/lib/book.h", format!("#define FIRST {RIGHT}"));
    class.add("function/main.c", c_with_pick());
    class.add("function/pick.c", c_pick(RIGHT));
    class.add("function/pick_old.c", c_pick(WRONG));
    class.all_play();
}
