//! What a grading writes, and who may see it.

use serde_json::{Value, json};

use super::{SMALL, grade, grades, hand_in};
use crate::desk::{Desk, column};

#[test]
fn a_student_gets_what_an_ordinary_run_gives() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "first");
    hand_in(&desk, "bo", "knuth");
    desk.write("c.toml", "marks = { 'builtin:first' = 30, '1' = 100 }");
    grade(&desk, "--contest c.toml --allow-read dl").exits(0).prints("Graded 2 students, out of 100 points");
    let options = SMALL.replace("--no-sandbox", "--by skill --seed-file out/seed");
    let run = desk.json(&format!("run ada=builtin:first bo=builtin:knuth {options}"));
    assert_eq!(desk.keeper("report out/main.jsonl --format json --by skill").json(), run);
    for command in ["report out/main.jsonl --out", "solve --pegs 1 --out", "run builtin:first --usage"] {
        for file in ["grades.csv", "seed", ".state/ledger", "public/index.html", "students/bo.json"] {
            desk.keeper(&format!("{command} out/{file}")).refuses("part of a grading");
        }
    }
    for _ in 0..2 {
        desk.keeper("run builtin:first --games 1 --out out/other.jsonl").exits(0);
    }
    for command in ["run builtin:first", "serve", "merge out/other.jsonl"] {
        desk.keeper(&format!("{command} --out out/main.jsonl")).refuses("part of a grading");
    }
    desk.keeper("verify out/main.jsonl dl/ada dl/bo").exits(0);

    let sheet = grades(&desk, "out");
    for bot in run["bots"].as_array().unwrap() {
        assert_eq!(
            sheet[bot["name"].as_str().unwrap()]["main result"].parse().ok(),
            bot["skill"]["mean"].as_f64()
        );
    }
    assert_eq!([&sheet["ada"]["main points"], &sheet["ada"]["total"]], ["30", "30"]);
    let results: Value = serde_json::from_str(&desk.read("out/students/ada.json")).unwrap();
    assert_eq!((&results["score"], column(&results["tests"], "max_score")), (&json!(30.0), json!([100.0])));
    assert_eq!(results["leaderboard"][0]["order"], "asc");
}

#[test]
fn pages_name_nobody_else_and_the_public_one_no_game() {
    let desk = Desk::new();
    hand_in(&desk, "Adalind Q_201_assignsubmission_file", "first");
    hand_in(&desk, "Borislav R_202_assignsubmission_file_", "knuth");
    grade(&desk, "--seed TOPSECRET").exits(0);
    let sheet = grades(&desk, "out");
    let [own, public] = ["out/students/201.html", "out/public/index.html"].map(|page| desk.read(page));
    let secret = desk.games("out/main.jsonl")[0]["secret"].to_string();
    for text in ["Adalind", &sheet["201"]["alias"], " of 2<", &secret, "possible: ", "The coach's review"] {
        assert!(own.contains(text), "{text}");
    }
    assert!(["Borislav", &sheet["202"]["alias"], "TOPSECRET"].iter().all(|text| !own.contains(text)));
    assert!(sheet.values().all(|row| public.contains(&row["alias"])));
    assert!(
        ["Adalind", "Borislav", "TOPSECRET", &secret, "(game ", "<script"]
            .iter()
            .all(|text| !public.contains(text))
    );
}

#[test]
fn the_public_page_has_no_histogram_and_of_few_games_only_ranks_and_points() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "first");
    desk.write("c.toml", "marks = { 'builtin:knuth' = 30 }");
    let public = |games| {
        grade(&desk, &format!("--contest c.toml --games {games}")).exits(0);
        let page = desk.read("out/public/index.html");
        page[page.find("<body>").unwrap()..].to_owned()
    };
    let page = public(20);
    assert!(page.contains("Skill") && !page.contains("histogram") && !page.contains("worst"), "{page}");
    let page = public(19);
    let titles = page.split("</th>").filter(|cell| cell.contains(r#"scope="col""#));
    assert_eq!(
        Vec::from_iter(titles.map(|cell| cell.rsplit('>').next().unwrap())),
        ["Rank", "Bot", "Points"]
    );
    assert!(["knuth", "skill", "Faults", "optimum"].iter().all(|text| !page.contains(text)), "{page}");
}

#[cfg(unix)]
#[test]
fn students_with_one_name_stay_apart_and_names_are_escaped() {
    let desk = Desk::new();
    for student in ["Jo Doe_1", "Jo Doe_2", "=1+1_3", "<img src=x>\x1b[2J_4"] {
        hand_in(&desk, &format!("{student}_assignsubmission_file"), "first");
    }
    let ran = grade(&desk, "").exits(0).prints("Jo Doe (1)").prints("Jo Doe (2)");
    let sheet = grades(&desk, "out");
    assert_eq!(
        [&sheet["1"]["name"], &sheet["2"]["name"], &sheet["3"]["name"]],
        ["Jo Doe", "Jo Doe", "'=1+1"]
    );
    assert!(!(ran.out + &ran.err).contains('\x1b') && !desk.read("out/students/4.html").contains("<img"));
    desk.keeper("report out/main.jsonl --format csv --out out/grades.csv").refuses("not replaced");
    desk.keeper("verify out/main.jsonl").exits(0);

    for name in ["aux", "a:b", "A_B"] {
        hand_in(&desk, name, "first");
    }
    grade(&desk, "--from plain").exits(0);
    assert_eq!(desk.path("out/students").read_dir().unwrap().count(), 14);
    assert!(desk.path("out/students/_aux.html").exists());
}

#[test]
fn in_a_duel_each_student_meets_the_same_opponent() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "heuristic");
    desk.write(
        "c.toml",
        "game = 'tictactoe'\nagainst = 'builtin:random'\nmarks = { 'builtin:heuristic' = 10 }",
    );
    let command = "grade dl --out out --contest c.toml --games 10 --no-sandbox --move-time 0 --seed 1";
    desk.keeper(command).exits(0);
    let alone = grades(&desk, "out")["ada"].clone();
    hand_in(&desk, "bo", "random");
    desk.keeper(command).exits(0);
    assert_eq!((&grades(&desk, "out")["ada"], &*alone["total"]), (&alone, "10"));
    assert!(!desk.path("out/main.jsonl").exists() && !desk.read("out/students/ada.json").contains("asc"));
    assert!(desk.read("out/public/index.html").contains("10 games against random"));

    desk.write("broken/notes", "");
    desk.keeper(&format!("{command} --against broken")).refuses("the opponent broken has a fault");
}

#[test]
fn a_previous_week_gives_its_aliases_and_the_change() {
    let desk = Desk::new();
    hand_in(&desk, "ada", "first");
    desk.write("c.toml", "marks = { 'builtin:first' = 30, 'builtin:knuth' = 70 }");
    grade(&desk, "--contest c.toml --seed 1").exits(0);
    hand_in(&desk, "ada", "knuth");
    hand_in(&desk, "new", "knuth");
    grade(&desk, "--contest c.toml --seed 1 --out week2 --previous out").exits(0).prints("+40.00");
    let [then, now] = ["out", "week2"].map(|folder| grades(&desk, folder));
    assert_eq!(
        [&now["ada"]["alias"], &now["ada"]["change"], &now["new"]["change"]],
        [&then["ada"]["alias"], "40", ""]
    );
    assert!(desk.read("week2/students/ada.html").contains(" better."));
    grade(&desk, "--out week3 --previous dl").refuses("has no finished grading");
}

#[test]
fn what_is_no_download_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("dl/.DS_Store", "");
    desk.write("cut.zip", "PK\x03\x04");
    desk.write("notes.txt", "");
    grade(&desk, "").refuses("dl has no submissions");
    for (download, cause) in [
        ("cut.zip", "download it again"),
        ("notes.txt", "neither a folder nor a zip"),
        ("absent", "cannot read"),
    ] {
        desk.keeper(&format!("grade {download} --out out {SMALL}")).refuses(cause);
    }
    grade(&desk, "--out dl").refuses("would be mixed with the submissions");
    assert!(!desk.path("out").exists());
}
