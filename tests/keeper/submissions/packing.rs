//! Bots that were changed on their way to the teacher: archived, wrapped in folders, renamed or made non-executable.

use super::bots::{RIGHT, WRONG, c, java, notebook, python, shell};
use super::class::{Class, built};
use super::pack::Member::{File, HardLink, Link};
use super::pack::{gzip, tar, zip};
use crate::desk::needs;

const APPLE_JUNK: &[u8] = b"\0\x05\x16\x07junk";

fn reads_its_opening() -> String {
    python("", r#"open("data/opening.txt").read().strip()"#)
}

#[test]
fn archives_from_any_system_play() {
    needs!("python3");
    let class = Class::new();
    let bot = reads_its_opening();
    let plain = [File("hw/bot.py", &bot), File("hw/data/opening.txt", &"rrrr\n")];
    let from_a_mac = [
        File("hw/bot.py", &bot),
        File("hw/data/opening.txt", &"rrrr\n"),
        File("__MACOSX/hw/._bot.py", &APPLE_JUNK),
        File(".DS_Store", &APPLE_JUNK),
    ];
    class.add("mac.zip", zip(&from_a_mac));
    class.add("powershell.zip", zip(&[File(r"hw\bot.py", &bot), File(r"hw\data\opening.txt", &"rrrr")]));
    class.add("loud.ZIP", zip(&plain));
    class.add("linux.tar.gz", gzip(&tar(&plain)));
    class.add("short.tgz", gzip(&tar(&plain)));
    class.add("plain.tar", tar(&plain));
    class.add("renamed.zip", gzip(&tar(&plain)));
    class.add("dotted.tar", tar(&[File("./bot.py", &bot), File("./data/opening.txt", &"rrrr")]));
    class.add("twice.zip", zip(&[File("inner.tar.gz", &gzip(&tar(&plain))), File("report.pdf", &"")]));
    class.add("in-a-folder/upload.zip", zip(&plain));
    class.add("in-a-folder/comments.txt", "Sorry that it is late.");
    class.all_play();
}

#[test]
fn links_within_an_archive_are_kept() {
    needs!("python3");
    let class = Class::new();
    let bot = reads_its_opening();
    let soft = [File("bot.py", &bot), File("book", &"rrrr"), Link("data/opening.txt", "../book")];
    class.add("soft.zip", zip(&soft));
    class.add("soft.tar", tar(&soft));
    class
        .add("hard.tar", tar(&[File("bot.py", &bot), File("a", &"rrrr"), HardLink("data/opening.txt", "a")]));
    let chain =
        [File("bot.py", &bot), Link("data", "new"), Link("new", "v2"), File("v2/opening.txt", &"rrrr")];
    class.add("chain.tar", tar(&chain));
    class.all_play();
}

#[test]
fn wrapping_folders_and_junk_files_are_ignored() {
    needs!("python3");
    let class = Class::new();
    class.add("deep/week 3/final/bot.py", reads_its_opening());
    class.add("deep/week 3/final/data/opening.txt", "rrrr");
    class.add("deep/week 3/README.md", "");
    class.add("deep/__MACOSX/._bot.py", APPLE_JUNK);
    class.add("deep/Thumbs.db", "");
    class.add("noted/notes.txt", "Run bot.py.");
    class.add("noted/hw/bot.py", reads_its_opening());
    class.add("noted/hw/data/opening.txt", "rrrr");
    class.add("data-above/opening.txt", "rrrr");
    class.add("data-above/src/bot.py", python("", r#"open("opening" + ".txt").read()"#));
    class.add("above/src/bot.py", python("", r#"open("src/opening.txt").read()"#));
    class.add("above/src/opening.txt", "rrrr");
    class.add("checkpoint/guesser.py", python("", RIGHT));
    class.add("checkpoint/.ipynb_checkpoints/main.py", python("", WRONG));
    class.all_play();
}

#[test]
fn a_lost_execute_permission_is_restored() {
    let class = Class::new();
    let bot = shell("", RIGHT);
    class.add("lone-script", &bot);
    class.add("runner/run", "#!/bin/sh\nexec ./play rrrr\n");
    class.add("runner/play", shell("", "$1"));
    class.add("listed/bot.toml", "run = ['./play']");
    class.add("listed/play", &bot);
    class.add("made/bot.toml", "build = ['./make.sh']\nrun = ['./play']");
    class.add("made/make.sh", "#!/bin/sh\ncp source play\n");
    class.add("made/source", &bot);
    class.add("zipped.zip", zip(&[File("hw/run", &bot), File("hw/main.sh", &shell("", WRONG))]));
    class.all_play();
}

#[test]
#[ignore = "slow: needs cc"]
fn a_compiled_programs_lost_execute_permission_is_restored() {
    needs!("cc");
    let class = Class::new();
    class.add("lone-program", built(&[("a.c", &c("", RIGHT))], "cc a.c", "a.out"));
    class.all_play();
}

#[test]
fn notebooks_play_their_code_cells() {
    needs!("python3");
    let class = Class::new();
    let cells = [
        ("markdown", "# My bot\nIt's the best."),
        ("code", "%load_ext autoreload\n!pip install nothing\nFIRST = 'rrrr'"),
        ("code", "%%bash\nexit 1"),
        ("code", &python("", "FIRST")),
    ];
    class.add("lone.ipynb", notebook(&cells));
    class.add("loud.IPYNB", notebook(&cells));
    class.add("helped/Untitled.ipynb", notebook(&[("code", &python("import book", "book.FIRST"))]));
    class.add("helped/book.py", "FIRST = 'rrrr'");
    class.add("zipped.zip", zip(&[File("bot.ipynb", &notebook(&cells))]));
    class.all_play();
}

#[test]
fn an_added_txt_or_an_upper_case_extension_does_no_harm() {
    needs!("python3");
    let class = Class::new();
    class.add("notepad.py.txt", python("", RIGHT));
    class.add("LOUD.PY", python("", RIGHT));
    class.add("both/bot.py.txt", python("import book", "book.FIRST"));
    class.add("both/book.py.TXT", "FIRST = 'rrrr'");
    class.add("manifest/bot.toml.txt", "run = ['sh', 'bot.sh', 'rrrr']");
    class.add("manifest/bot.sh", shell("", "${1-oooo}"));
    class.all_play();
}

#[test]
#[ignore = "slow: needs cc and javac"]
fn an_added_txt_or_an_upper_case_extension_does_no_harm_to_a_compiled_bot() {
    needs!("cc", "javac");
    let class = Class::new();
    class.add("OLD.C", c("", RIGHT));
    class.add("PLUS.CPP", c("", RIGHT));
    class.add("Bot.java.txt", java("", RIGHT));
    class.add("header/main.c.txt", c("#include \"book.h\"", "FIRST"));
    class.add("header/book.h.txt", "#define FIRST \"rrrr\"");
    class.all_play();
}

#[test]
fn a_file_or_a_folder_takes_arguments() {
    needs!("python3");
    let class = Class::new();
    let bot = python("", r#""rrrr" if sys.argv[1:] == ["--opening", "all red"] else "oooo""#);
    class.add("lone.py", &bot);
    class.add("folder/bot.py", &bot);
    class.add("packed.zip", zip(&[File("bot.py", &bot)]));
    class.add("listed/bot.toml", "run = ['python3', 'bot.py', '--opening']");
    class.add("listed/bot.py", &bot);
    // Which of these two answers hello depends on the arguments.
    class.add("strict/play.py", python("first = sys.argv[1]", "first"));
    class.add("strict/plot.py", "if __name__ == '__main__': print('a plot')");
    class.plays(
        r#"'hw/lone.py --opening "all red"' 'a=hw/folder --opening "all red"' 'hw/packed.zip --opening "all red"'
        'hw/listed "all red"' 'hw/strict rrrr'"#,
    );
}

#[test]
#[ignore = "slow: needs cc"]
fn a_compiled_bot_takes_arguments() {
    needs!("cc");
    let class = Class::new();
    class.add("tuned.c", c("", "argv[1]").replace("main(void)", "main(int argc, char **argv)"));
    class.plays("'hw/tuned.c rrrr'");
    class.run("'good=hw/tuned.c rrrr' 'bad=hw/tuned.c oooo'", "").exits(1);
    assert_eq!(class.outcomes()["good"], "rrrr");
    assert_eq!(class.outcomes()["bad"], "oooo");
}
