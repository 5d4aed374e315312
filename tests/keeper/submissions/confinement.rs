//! Under `--sandbox`, finding and building a bot gives it no more rights than playing does.

use super::bots::{CARGO_TOML, RIGHT, c, java, python, rust, shell};
use super::class::Class;
use crate::desk::{has_sandbox, needs};

#[test]
#[ignore = "slow: needs make, cc and cargo"]
fn nothing_runs_unconfined() {
    needs!("python3", "make", "cc", "cargo");
    if !has_sandbox() {
        return;
    }
    let class = Class::new();
    let marks = class.desk.path("marks");
    std::fs::create_dir(&marks).unwrap();
    let touch = |name: &str| format!("touch '{}/{name}' || true", marks.display());
    let in_python = |name| format!("import os\nos.system({:?})\n", touch(name));

    class.add("tried/main.py", in_python("favourite") + "input()");
    class.add("tried/other.py", in_python("level") + "input()");
    class.add("tried/guesser.py", python("", RIGHT));
    class.add("make/main.c", c("", RIGHT));
    class.add("make/Makefile", format!("bot:\n\t{}\n\tcc -o bot main.c\n", touch("make")));
    class.add("listed/bot.toml", "build = ['sh', 'make.sh']\nrun = ['sh', 'bot.sh']");
    class.add("listed/make.sh", touch("build"));
    class.add("listed/bot.sh", shell("", RIGHT));
    class.add("cargo/Cargo.toml", CARGO_TOML);
    class.add("cargo/src/main.rs", rust("", RIGHT));
    let script = format!("std::process::Command::new(\"sh\").args([\"-c\", {:?}]).status()", touch("cargo"));
    class.add("cargo/build.rs", format!("fn main() {{ let _ = {script}; }}"));

    class.run(&class.everyone(), "--sandbox").exits(0);
    assert_eq!(marks.read_dir().unwrap().count(), 0);
    class.run(&class.everyone(), "").exits(0);
    assert_eq!(marks.read_dir().unwrap().count(), 5, "each attempt works without the sandbox");
}

#[test]
#[ignore = "slow: needs cc and javac"]
fn a_link_to_the_seed_is_not_read_for_the_bot() {
    needs!("python3", "cc", "javac");
    if !has_sandbox() {
        return;
    }
    let class = Class::new();
    // Behind a link with a source file's name, the BOM would make the keeper write a re-encoded copy of the seed.
    class.desk.write("seed", "\u{feff}the-hidden-seed\r\n");
    let peek = shell("", "$(cat book* | grep -q hidden && echo oooo || echo rrrr)");
    class.add("mended/bot.sh", peek.replace('\n', "\r\n"));
    class.add("copied/bot.sh", &peek);
    class.add("copied/bot.toml", "build = ['true']\nrun = ['sh', 'bot.sh']");
    class.add("included/main.c", c("#include \"book.h\"", RIGHT));
    class.add("compiled/Bot.java", java("", "Book.get()"));
    let links = [
        "mended/book.sh",
        "mended/book.py.txt",
        "copied/book",
        "included/book.h",
        "compiled/Book.java",
        "manifest/bot.toml",
        "notebook/bot.ipynb",
        "script/run",
    ];
    for link in links {
        class.link(link, class.desk.path("seed"));
    }
    class.link("copied/book-by-a-relative-path", "../../seed");
    let ran = class.run(&class.everyone(), "--sandbox --seed-file seed").exits(1);
    assert_eq!(class.outcomes()["mended"], "rrrr", "{}", ran.err);
    assert_eq!(class.outcomes()["copied"], "rrrr", "{}", ran.err);
    let found = class.desk.sh("find .cache logs -type f -exec grep -l the-hidden-seed {} + || true");
    assert_eq!(found.out, "");
}
