//! Grading a class at a referee's game.

use super::{BOT, desk};
use crate::desk::Desk;

const GRADE: &str = "grade class --out results --contest course/contest.toml --no-sandbox --seed 1";

/// Returns a desk with a contest whose referee has these `modes`. Of the two students, bob plays null in game 2.
fn course(modes: &str) -> Desk {
    let desk = desk();
    desk.write("class/ann/bot.py", BOT);
    desk.write("class/bob/bot.py", BOT.replace("import sys", "import sys\nsys.argv.append('null')"));
    desk.write("course/private-list.txt", "");
    let marks = r#"marks = { "builtin:random" = 10 }"#;
    let referee = format!("referee = '../game/odd.py {modes} private-list.txt'");
    desk.write("course/contest.toml", format!("games = 20\n{referee}\n{marks}"));
    desk
}

#[test]
fn a_class_is_graded_and_a_page_has_pictures_but_nothing_of_the_referees_own() {
    let desk = course("");
    desk.keeper(GRADE).exits(0).prints("Graded 2 students");
    assert!(
        desk.read("results/grades.csv").lines().any(|row| row.starts_with("ann,") && row.contains(",10,"))
    );
    let page = desk.read("results/students/bob.html");
    assert!(page.contains("of ten") && page.contains("that is no number"));
    for file in ["students/bob.html", "students/bob.json", "public/index.html"] {
        let text = desk.read(&format!("results/{file}"));
        assert!(["HIDDEN", "odd.py", "private-list"].iter().all(|secret| !text.contains(secret)), "{file}");
    }
    assert!(!desk.read("results/public/index.html").contains("of ten"));
    desk.keeper("verify results/main.jsonl --referee game/odd.py").exits(0);

    desk.keeper(GRADE).exits(0).says("0 to play");
    for file in ["course/private-list.txt", "game/helper.py"] {
        desk.write(file, "# changed");
        desk.keeper(GRADE).exits(0).says("Grading 2 students.");
    }
}

#[test]
fn a_student_in_whose_game_the_referee_fails_is_held_until_it_is_mended() {
    let desk = course("trusting");
    let graded = desk.keeper(GRADE).exits(1).prints("bob is held: the referee failed").prints("TypeError");
    graded.prints("in game 2 of this student").prints(r#""move":{"digit":null}"#);
    let sheet = desk.read("results/grades.csv");
    assert!(sheet.contains("bot.py,graded") && sheet.contains("bot.py,held"), "{sheet}");
    for file in ["students/bob.html", "students/bob.json", "grades.csv"] {
        let text = desk.read(&format!("results/{file}"));
        assert!(
            text.contains("the referee failed") && !text.contains("HIDDEN") && !text.contains("odd.py"),
            "{text}"
        );
    }
    desk.write("game/odd.py", desk.read("game/odd.py").replace(r#""trusting" not in MODES and "#, ""));
    desk.keeper(GRADE).exits(0).prints("Graded 2 students");
}

#[test]
fn a_referee_that_fails_for_a_baseline_or_deals_at_random_gives_no_grade() {
    course("out-of-range").keeper(GRADE).refuses("of the baseline random, the referee gives the scores");
    course("random").keeper(GRADE).refuses("the referee does not bear out");
}

#[test]
fn a_stage_may_replace_the_referee_with_a_game() {
    let desk = course("duel");
    let stages = "\n[[stage]]\nname = 'own'\n[[stage]]\nname = 'plain'\ngame = 'tictactoe'\nsize = 3";
    desk.write("course/contest.toml", desk.read("course/contest.toml") + stages);
    desk.keeper(GRADE).exits(0);
    let page = desk.read("results/students/ann.html");
    assert!(
        page.contains("digit: tries 5, base 10; 20 games against random") && page.contains("Tic-tac-toe")
    );
}
