//! A notebook that works in Jupyter plays.

use super::bots::{RIGHT, WRONG, notebook, python};
use super::class::Class;
use crate::desk::needs;

fn code(cells: &[&str]) -> String {
    notebook(&Vec::from_iter(cells.iter().map(|cell| ("code", *cell))))
}

#[test]
fn the_files_that_a_notebook_writes_are_there() {
    needs!("python3");
    let class = Class::new();
    let bot = code(&[
        "%%writefile helper.py\nFIRST = 'oooo'",
        "%%writefile helper.py\nFIRST = 'r'",
        "%%writefile -a helper.py\nFIRST += open('words.txt').read().strip()",
        "%%writefile words.txt\nr",
        "%%writefile lib/book.py\nFIRST = 'r'",
        "%%writefile ../../../escaped\n",
        "%%writefile chore.py\nraise SystemExit",
        &python("import helper; from lib import book, old", "helper.FIRST + book.FIRST + old.FIRST"),
    ]);
    for place in ["", "folder/"] {
        class.add(&format!("{place}bot.ipynb"), &bot);
        class.add(&format!("{place}helper.py"), "FIRST = 'stale'");
        class.add(&format!("{place}lib/old.py"), "FIRST = 'r'");
    }
    class.plays("hw/bot.ipynb hw/folder");
    let mut all = walkdir::WalkDir::new(class.desk.path("")).into_iter().flatten();
    assert!(!all.any(|entry| entry.file_name() == "escaped"));
}

#[test]
#[ignore = "slow: tries five notebooks twice"]
fn a_bot_that_a_notebook_only_writes_plays() {
    needs!("python3");
    let class = Class::new();
    let written = |guess| format!("%%writefile bot.py\n{}", python("", guess));
    class.add("bot.ipynb", code(&[&written(WRONG), &written(RIGHT), "import bot\n!keeper run bot.py"]));
    class.add("beside/hw.ipynb", code(&[&written(RIGHT)]));
    class.add("beside/bot.py", python("", RIGHT));
    class.add("only.ipynb", code(&[&written(RIGHT), "!keeper run bot.py"]));
    class.add("ran.ipynb", code(&[&written(RIGHT), "%run bot.py"]));
    class.add("run.ipynb", code(&["%%writefile a.py\nA = 'rrrr'", "%run a.py", &python("", "A")]));
    class.all_play();
}

#[test]
#[ignore = "slow: tries the bots of seven submissions"]
fn of_two_bots_in_a_notebook_neither_plays_unless_it_is_named() {
    needs!("python3");
    let class = Class::new();
    let written = |name, head, guess| format!("%%writefile {name}\n{}", python(head, guess));
    let old = written("a.py", "", WRONG);
    let new = written("bot.py", "", RIGHT);
    class.add("files/hw.ipynb", code(&[&old, &new]));
    class.add("cells.ipynb", code(&[&python("", WRONG), &new]));
    class.add("broken.ipynb", code(&[&old, &written("bot.py", "1 / 0", RIGHT)]));
    class.add("both.ipynb", code(&[&old, "%run a.py", &new, "%run bot.py"]));
    class.add("inline.ipynb", code(&[&old, "import a", &python("", RIGHT)]));
    class.add("starter/bot.ipynb", code(&[&written("bot.py", "1 / 0", RIGHT)]));
    class.add("starter/starter.ipynb", code(&[&new, "import bot"]));
    class.add("stale/hw.ipynb", code(&[&new]));
    class.add("stale/bot.py", python("", WRONG));
    class.run(&class.everyone(), "").exits(1);
    for bot in ["both", "inline", "starter", "stale"] {
        class.did_not_start(bot, "each of these could be the bot");
    }
    class.did_not_start("files", "hw.ipynb:a.py, hw.ipynb:bot.py");
    class.did_not_start("cells", "cells.ipynb:bot.py, cells.ipynb:cells");
    class.did_not_start("broken", "its notebook has more than one bot");
    class.plays("hw/files hw/cells.ipynb --entry bot.py");
}

#[test]
fn a_bug_in_a_written_file_is_shown() {
    needs!("python3");
    let class = Class::new();
    class.add("helped.ipynb", code(&["%%writefile helper.py\n1 / 0", &python("import helper", RIGHT)]));
    class.add("whole.ipynb", code(&[&format!("%%writefile bot.py\n{}", python("1 / 0", RIGHT))]));
    class.run(&class.everyone(), "").exits(1);
    assert!(class.did_not_start("helped", "ZeroDivisionError").contains("helper.py\", line 1"));
    assert!(class.did_not_start("whole", "ZeroDivisionError").contains("/bot.py\", line"));
}

#[test]
fn jupyters_own_syntax_does_not_stop_a_bot() {
    needs!("python3");
    let class = Class::new();
    let cells = [
        "pip install numpy",
        "len?\n??len\nfiles = !ls\nhere = %pwd\ndisplay(files)",
        "from __future__ import annotations\none, two = !echo r; cat; \\\n echo r",
        "three = '''\n!r'''[2]",
        "%time four = 'r'",
        &python("", "one + two + three + four"),
    ];
    class.add("bot.ipynb", code(&cells));
    class.all_play();
}
