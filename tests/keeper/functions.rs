//! Bots of the form `FILE:FUNCTION`.

use serde_json::json;

use crate::desk::{Desk, column, has_sandbox, needs, resaved};

const WINS: &str = "def choose():\n    return 'rrrr'\n";
const GAME: &str = "--secret rrrr --max-turns 1";

fn notebook(cells: &[(&str, &str)]) -> String {
    let cells =
        Vec::from_iter(cells.iter().map(|(kind, source)| json!({"cell_type": kind, "source": source})));
    json!({"cells": cells}).to_string()
}

#[track_caller]
fn wins(desk: &Desk, bot: &str) {
    assert_eq!(desk.json(&format!("run {bot} {GAME}"))["bots"][0]["wins"], 1, "{bot}");
}

#[test]
fn parameters_get_their_keys_and_printing_does_no_harm() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "bot.py",
        r#"
import os
print("loading"); os.system("echo child")
def choose(rules, history, turn, /, pegs, *, seed, depth=3, spare="kept"):
    print('{"id":1,"turn":1,"guess":"oooo"}')
    assert (history, turn, seed > 0, depth, spare) == ([], 1, True, 2, "kept")
    return rules["colors"][0] * pegs
def everything(**turn):
    return {"guess": turn["rules"]["colors"][turn["id"] - 1] * 4}
if __name__ == "__main__":
    input()
"#,
    );
    wins(&desk, "'bot.py:choose depth=2' --logs logs");
    assert!(desk.read("logs/bot_choose.log").contains("loading\nchild"));
    wins(&desk, "bot.py:everything");
    for argument in ["dept=2", "--depth 2", "2"] {
        let ran = desk.keeper(&format!("run 'bot.py:choose {argument}'")).exits(1);
        ran.says("cannot use the argument").says("one of: rules, history");
    }
    desk.write("old.py", format!("# Saved on an old Mac\n{WINS}").replace('\n', "\r"));
    wins(&desk, "old.py:choose");
    desk.write("own.py", "import sys\ndef choose():\n    return sys.argv[2]");
    wins(&desk, "'own.py:choose --guess rrrr'");
}

#[test]
fn functions_play_every_game_also_in_the_sandbox() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "bot.py",
        r#"
def pair(board): return divmod("".join(board).index("*"), len(board))
def listed(board): return list(pair(board))
def keyed(board): return dict(zip(["row", "col"], pair(board)))
def word(rules): return rules["answers"].pop()
def letter(turn): return "abcdefghijklmnopqrstuvwxyz"[turn - 1]
"#,
    );
    desk.write("game/referee.py", include_str!("../../referees/hangman.py"));
    desk.write("game/words.txt", "abc");
    for mode in ["", "--sandbox"].into_iter().filter(|mode| mode.is_empty() || has_sandbox()) {
        let duel = desk
            .json(&format!("run bot.py:pair bot.py:listed bot.py:keyed --game tictactoe --games 4 {mode}"));
        assert_eq!(column(&duel["bots"], "mean"), json!([0.5, 0.5, 0.5]));
        desk.record("r", &format!("bot.py:word --game words --games 2 --max-turns 2 {mode}"));
        assert_eq!(desk.games("r")[1]["history"][1]["guess"], desk.games("r")[0]["history"][0]["guess"]);
        assert_eq!(
            desk.json(&format!("run bot.py:letter --referee game/referee.py --games 2 {mode}"))["bots"][0]["faults"],
            0
        );
    }
}

#[test]
fn a_traceback_names_the_students_own_file_or_cell() {
    needs!("python3");
    let desk = Desk::new();
    let code = "def choose(history):\n    return history[0]\n";
    for bytes in [code.as_bytes().to_vec(), resaved(code).pop().unwrap()] {
        desk.write("bot.py", bytes);
        let ran = desk.keeper("run bot.py:choose --games 1").exits(1);
        let error = ran.says("File \"bot.py\", line 2, in choose").says("return history[0]").err;
        assert!(!error.contains("function_bot") && !error.contains(".cache"), "{error}");
    }
    desk.write(
        "hw.ipynb",
        notebook(&[("markdown", "# Mine"), ("code", "x = 1"), ("code", &format!("\n!ls\n{code}"))]),
    );
    desk.keeper("run hw.ipynb:choose --games 1")
        .exits(1)
        .says("\"hw.ipynb, cell 3\", line 4")
        .says("history[0]");
    desk.write("bot.py", format!("{WINS}name = input()"));
    desk.keeper("check bot.py:choose").exits(1).prints("bot.py\", line 3").prints("A function gets no input");
}

#[test]
fn each_mistake_is_named_with_its_fix() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("bot.py", "def typo(histroy): pass\ndef nothing(): pass\ndef odd(): return {1}\n");
    let run = |bot: &str| desk.keeper(&format!("run {bot} --games 2"));
    run("bot.py:typo").exits(1).says("parameter histroy").says("id, turn, seed, history, rules");
    run("bot.py:nothing").exits(1).says("returned None, but a move is: return guess");
    run("bot.py:nothing --game tictactoe").exits(1).says("return row, col");
    run("bot.py:odd").exits(1).says("cannot be sent as JSON");
    run("bot.py").exits(1).says("name it as bot.py:FUNCTION; the file has typo, nothing, odd");
    run("bot.py:choose").refuses("no function choose; choose from typo, nothing, odd");
    desk.write("folder/hw.ipynb", notebook(&[("code", WINS)]));
    run("folder").exits(1).says("entry = \"hw.ipynb:choose\"");
    run("folder:other").refuses("choose from choose");
    run("folder/hw.ipynb:other").refuses("choose from choose");
    desk.write("bot.js", "function choose() {}");
    run("bot.js:choose").refuses("only a function in Python");
}

#[test]
fn an_entry_names_a_function_in_whichever_file_defines_it() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("class/ann/solver.py", WINS);
    desk.write("class/ann/try_it.py", "from solver import choose\nprint(choose())");
    desk.write("class/bob.ipynb", notebook(&[("code", &format!("%%writefile mine.py\n{WINS}"))]));
    desk.write("class/cy/pack/bot.py", "from .book import GUESS\ndef choose():\n    return GUESS");
    desk.write("class/cy/pack/book.py", "GUESS = 'rrrr'");
    desk.write("class/cy/notes.txt", "");
    desk.write("class/di/new.py", WINS);
    desk.write("class/di/old.py", WINS.replace("rrrr", "oooo"));
    for bot in ["class/ann:choose", "class/ann --entry solver.py:choose", "class/ann/try_it.py:choose"] {
        wins(&desk, bot);
    }
    let grade = format!("grade class --out out --entry :choose --no-sandbox {GAME}");
    desk.keeper(&grade).exits(1).prints("new.py:choose");
    desk.write("adjust.csv", "student,entry\ndi,new.py:choose\n");
    desk.keeper(&format!("{grade} --adjust adjust.csv")).exits(0);
    let grades = crate::grade::grades(&desk, "out");
    let played = Vec::from_iter(grades.values().map(|row| &*row["played"]));
    assert_eq!(played, ["solver.py:choose", "bob.ipynb:choose", "pack/bot.py:choose", "new.py:choose"]);
    assert_eq!(desk.games("out/main.jsonl").iter().filter(|game| game["scores"] == json!([1])).count(), 4);
    desk.write("class/di/bot.toml", "entry = ':pick'");
    desk.keeper("run class/di").exits(1).says("defines pick");
}

#[test]
fn the_function_of_the_entry_option_plays_in_whichever_file_is_chosen() {
    needs!("python3");
    let desk = Desk::new();
    let loses = WINS.replace("rrrr", "oooo");
    let nested = "if True:\n    def choose(): return 'rrrr'";
    desk.write("class/ann/new.py", WINS);
    desk.write("class/ann/old.py", &loses);
    desk.write("class/bob/new.py", WINS);
    desk.write("class/bob/old.py", &loses);
    desk.write("class/bob/bot.toml", "entry = 'new.py'");
    desk.write("class/cy.py", nested);
    desk.write("class/di/main.py", "from ways import best as choose");
    desk.write("class/di/test_main.py", "from main import choose");
    desk.write("class/di/ways.py", WINS.replace("choose", "best"));
    desk.write("class/ed/main.py", "from ways import Bot\ndef choose(): return Bot().choose()");
    desk.write("class/ed/ways.py", "class Bot:\n    def choose(self): return 'rrrr'");
    desk.write("class/flo.py", WINS.replace("choose", "pick"));
    desk.write("adjust.csv", "student,entry\nann,new.py\n");
    desk.keeper(&format!("grade class --out out --entry :choose --adjust adjust.csv --no-sandbox {GAME}"))
        .exits(0);
    assert_eq!(desk.games("out/main.jsonl").iter().filter(|game| game["scores"] == json!([1])).count(), 5);
    assert_eq!(crate::grade::grades(&desk, "out")["ann"]["played"], "new.py:choose");
    let page = desk.read("out/students/flo.html");
    for text in ["has no function choose", "The functions there are: pick", "--entry :choose"] {
        assert!(page.contains(text), "{page}");
    }

    // Neither a slip nor an unusual definition in the newer file lets the older one play.
    for code in [
        nested,
        "  def choose(): pass",
        "Def choose(): pass",
        "choose: object = min",
        "from os import (\n getcwd as choose)",
    ] {
        desk.write("class/ann/new.py", code);
        desk.keeper("run class/ann --entry :choose").exits(1).says("new.py:choose, old.py:choose");
    }

    // A bot that speaks the protocol needs no function.
    desk.keeper("new python own").exits(0);
    wins(&desk, "own --entry :choose");
    wins(&desk, "own/bot.py --entry :choose");
}

#[test]
fn a_bot_that_fails_in_a_position_is_told_what_still_fits() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "bot.py",
        "def choose(history, rules):\n    assert not history\n    return 'ro' if 'pegs' in rules else 'ab'",
    );
    desk.write("list", "ab\ncd\nef\n");
    let rules = "--pegs 2 --colors 3";
    desk.keeper(&format!("run bot.py:choose {rules} --secret rr"))
        .says("4 codes still fit, such as rr; the clues were ro=1,0");
    desk.keeper(&format!("run bot.py:choose {rules} --secret yy")).says("1 code still fits: yy");
    desk.keeper("run bot.py:choose --game words --answers list --secret ef")
        .says("2 words still fit, such as cd");
    desk.keeper(&format!("check bot.py:choose {rules}")).exits(1).prints("check its feedback function");
}

#[test]
#[ignore = "slow: waits for a slow move"]
fn the_slowest_move_names_its_game_and_turn() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "bot.py",
        "import time\ndef choose(id, turn):\n    time.sleep(2 * ((id, turn) == (3, 2)))\n    return 'rrrr'",
    );
    desk.keeper("run bot.py:choose --games 5 --seed 1 --usage used").exits(0).prints(" s (game 3, turn 2)");
    assert!(desk.read("used").ends_with("\"slowest_id\":3,\"slowest_turn\":2}]}\n"));
}
