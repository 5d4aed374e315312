//! Source files whose encoding, line endings or name an editor or a download has changed.

use super::bots::{
    CARGO_TOML, RIGHT, c, c_pick, c_with_pick, go, java, java_helper, javascript, perl, python, ruby, rust,
    shell,
};
use super::class::Class;
use crate::desk::needs;

const ACCENTED: &str = "stratégie";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn cp1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

/// Asserts that a bot plays when it is saved with a BOM, as UTF-16, as Windows-1252 and with CRLF. Two of the copies
/// are lone files, and two are in folders.
fn plays_however_saved(file: &str, source: &str) {
    assert!(source.contains(ACCENTED));
    let class = Class::new();
    class.add(&format!("bom/{file}"), format!("\u{feff}{source}"));
    class.add(&format!("utf16-{file}"), utf16(source));
    class.add(&format!("cp1252/{file}"), cp1252(source));
    class.add(&format!("crlf-{file}"), source.replace('\n', "\r\n"));
    class.all_play();
}

#[test]
fn python_plays_however_saved() {
    needs!("python3");
    plays_however_saved("bot.py", &python("# stratégie", RIGHT));
}

#[test]
#[ignore = "slow: needs javac"]
fn java_plays_however_saved() {
    needs!("javac");
    plays_however_saved("Bot.java", &java("// stratégie", RIGHT));
}

#[test]
#[ignore = "slow: needs cc"]
fn c_plays_however_saved() {
    needs!("cc");
    plays_however_saved("bot.c", &c("// stratégie", RIGHT));
}

#[test]
#[ignore = "slow: needs rustc"]
fn rust_plays_however_saved() {
    needs!("rustc");
    plays_however_saved("bot.rs", &rust("// stratégie", RIGHT));
}

#[test]
#[ignore = "slow: needs node, ruby and perl"]
fn javascript_ruby_and_perl_play_however_saved() {
    needs!("node", "ruby", "perl");
    plays_however_saved("bot.js", &javascript("#!/usr/bin/env node\n// stratégie", RIGHT));
    plays_however_saved("bot.rb", &ruby("#!/usr/bin/env ruby\n# stratégie", RIGHT));
    plays_however_saved("bot.pl", &perl("#!/usr/bin/env perl\n# stratégie", RIGHT));
}

#[test]
fn shell_scripts_play_however_saved() {
    plays_however_saved("bot.sh", &shell("# stratégie", RIGHT));
    plays_however_saved("run", &shell("# stratégie", RIGHT));
}

#[test]
#[ignore = "slow: needs go"]
fn a_mended_go_file_still_embeds_its_neighbour() {
    needs!("go");
    let class = Class::new();
    let head = "import _ \"embed\"\n// stratégie\n//go:embed opening.txt\nvar opening string";
    class.add("bot.go", cp1252(&go(head, "opening")));
    class.add("opening.txt", "rrrr");
    class.plays("hw/bot.go");
}

#[test]
fn helpers_and_build_scripts_are_mended_too() {
    needs!("python3");
    let class = Class::new();
    class.add("python/bot.py", python("import book", "book.FIRST"));
    class.add("python/book.py", utf16("FIRST = 'rrrr'\n"));
    class.add("sourced/bot.sh", shell(". ./book.sh", "$first"));
    class.add("sourced/book.sh", "first=rrrr\r\n");
    class.add("made/bot.toml", "build = ['./make.sh']\r\nrun = ['sh', 'play']\r\n");
    class.add("made/make.sh", "#!/bin/sh\r\ncp source play\r\n");
    class.add("made/source", shell("", RIGHT).replace("#!/bin/sh", ""));
    class.all_play();
}

#[test]
#[ignore = "slow: needs make, cc and cargo"]
fn headers_makefiles_and_cargo_files_are_mended_too() {
    needs!("make", "cc", "cargo");
    let class = Class::new();
    class.add("header/main.c", c("#include \"book.h\"", "FIRST"));
    class.add("header/book.h", utf16("#define FIRST \"rrrr\"\n"));
    class.add("make/main.c", c_with_pick());
    class.add("make/pick.c", c_pick("FIRST"));
    class.add("make/Makefile", "\u{feff}bot: main.c \\\r\n pick.c\r\n\tcc -DFIRST='\"rrrr\"' -o $@ $^\r\n");
    class.add("cargo/Cargo.toml", utf16(CARGO_TOML));
    class.add("cargo/src/main.rs", cp1252(&rust("// stratégie", RIGHT)));
    class.all_play();
}

#[test]
#[ignore = "slow: needs javac"]
fn a_java_file_may_have_any_name() {
    needs!("javac");
    let class = Class::new();
    class.add("teama_1001_5001_Bot-1.java", java("", RIGHT));
    class.add("downloads/Bot (2).java", java("", "Book.get()"));
    class.add("downloads/Book-1.java", java_helper("Book", RIGHT));
    class.all_play();
}

#[test]
#[ignore = "slow: needs javac and cc"]
fn an_accented_path_needs_no_locale() {
    needs!("javac", "python3", "cc");
    let mut class = Class::new();
    class.add(
        "Zoé/Bot.java",
        java("", r#"new java.util.Scanner(Bot.class.getResourceAsStream("/a")).next()"#),
    );
    class.add("Zoé/a", "rrrr");
    class.add("José.java", java("", RIGHT));
    class.add("Müller/stratégie.py", python("", RIGHT));
    class.add("Ægir/bot.c", c("", RIGHT));
    class.set("LC_ALL", "");
    class.set("LC_CTYPE", "");
    class.set("LANG", "");
    class.all_play();
}
