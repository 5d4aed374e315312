//! The game of words: its lists, its protocol, hard mode, the solver and the coach.

use keeper::seed::Seed;
use serde_json::json;

use crate::desk::{Desk, lines, needs, resaved};

const ANSWERS: &str = "abide\nbatch\ncatch\nerase\nhatch\nlatch\nmatch\npatch\nwatch\n";
const GUESSES: &str = "speed\nclimb\ncrane\n";
const LISTS: &str = "--game words --answers answers --guesses guesses";

/// A bot that guesses its arguments, one in each turn.
const SCRIPTED: &str = r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print('{"ready":true}', flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"id": message["id"], "turn": message["turn"], "guess": sys.argv[message["turn"]]}), flush=True)
"#;

fn desk_with_lists() -> Desk {
    let desk = Desk::new();
    desk.write("answers", ANSWERS);
    desk.write("guesses", GUESSES);
    desk
}

#[test]
fn a_bot_gets_the_sorted_lists_and_the_marks() {
    let desk = Desk::new();
    desk.write("answers", "erase\nabide\n");
    desk.write("guesses", "speed\nabide\n");
    let replies = [
        "{\"ready\":true}",
        r#"{"id":1,"turn":1,"guess":"speed"}"#,
        r#"{"id": 1, "turn": 2, "guess": "abide"}"#,
    ];
    let served = desk
        .typing(&format!("serve {LISTS} --seed 42 --secret ABIDE"), &(replies.join("\n") + "\n"))
        .exits(0);
    let sent: Vec<&str> = served.out.lines().collect();
    assert_eq!(
        sent[0],
        r#"{"type":"hello","protocol":1,"game":"words","rules":{"length":5,"max_turns":6,"hard":false,"answers":["abide","erase"],"guesses":["abide","erase","speed"]}}"#
    );
    assert!(sent[2].ends_with(r#","history":[{"guess":"speed","marks":"00101"}]}"#), "{}", sent[2]);
    assert_eq!(sent[3], r#"{"type":"end","id":1,"outcome":"win","score":2,"secret":"abide"}"#);
}

#[test]
fn a_hello_that_is_larger_than_a_pipe_is_traced_as_one_line() {
    let ran = Desk::new().keeper("run 'bot=keeper bot first' --game words --games 1 --trace").exits(0);
    let sent = ran.err.lines().filter_map(|line| line.strip_prefix("bot <- "));
    let sent = lines(&sent.collect::<Vec<_>>().join("\n"));
    assert!(sent[0].to_string().len() > 64 << 10 && sent[1]["turn"] == 1);
}

#[test]
fn a_secret_is_drawn_from_the_sorted_answers() {
    let desk = desk_with_lists();
    desk.record("r", &format!("builtin:first {LISTS} --seed 42 --games 20"));
    let answers: Vec<&str> = ANSWERS.lines().collect();
    for (game, id) in desk.games("r").iter().zip(1..) {
        assert_eq!(game["secret"], answers[Seed::new("42").stream("secret", id).below(9) as usize]);
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let desk = desk_with_lists();
    let run = format!("builtin:knuth {LISTS} --seed 1 --all");
    let clean = desk.record("r", &run);
    let shuffled = ANSWERS.lines().rev().chain(ANSWERS.lines()).collect::<Vec<_>>().join(", ").to_uppercase();
    let array = format!("{:?}", Vec::from_iter(ANSWERS.lines()));
    let others = [
        shuffled,
        ANSWERS.replace('\n', ";;\n"),
        ANSWERS.replace('\n', "\t"),
        array.replace('"', "'").replace('[', "(").replace(']', ")"),
        array,
    ];
    for answers in resaved(ANSWERS).into_iter().chain(others.map(Vec::from)) {
        desk.write("answers", answers);
        assert_eq!(desk.record("r", &run), clean);
    }
    desk.write("answers", format!("a\ncafé\nit's\nbirds'\nnaïve\nno go\n{ANSWERS}longer\n"));
    assert_eq!(desk.record("r", &format!("{run} --length 5")), clean);
}

#[test]
fn a_bad_list_is_refused_by_its_line() {
    let desk = desk_with_lists();
    let too_many: String = (0..40_001).map(|number| format!("{number:05}\n")).collect();
    let too_many: Vec<u8> =
        too_many.bytes().map(|byte| if byte == b'\n' { byte } else { byte - b'0' + b'a' }).collect();
    for (list, cause) in [
        (
            "abide\n\nerased\n".as_bytes(),
            r#"bad, line 3: "erased" has 6 letters, but "abide" on line 1 has 5"#,
        ),
        (
            "abide\nnaïve\n".as_bytes(),
            r#"bad, line 2: "naïve" is not a word for this game: 'ï' is not a letter"#,
        ),
        ("abide\nerase\u{200b}\n".as_bytes(), r"'\u{200b}' is not a letter"),
        (b"Words\nabide\n", r#"line 1: "Words" may be a heading"#),
        (b"abide erase\n", "put commas between the words"),
        (b"elevenchars\n", "the limit is 10"),
        (b"\n,\n", "bad has no word"),
        (&too_many, "line 40001: a game has at most 40,000 words"),
    ] {
        desk.write("bad", list);
        desk.keeper("run builtin:first --game words --answers bad").refuses(cause);
    }
    desk.write("bad", "word,count\nabide,3\n");
    desk.keeper("run builtin:first --game words --answers bad --length 5")
        .refuses(r#""word" may be a heading"#);
    desk.write("bad", "cat\n");
    desk.keeper("run builtin:first --game words --guesses bad").refuses("it has 3 letters, not 5");
    desk.keeper("run builtin:first --game words --length 6").refuses("with --answers FILE");
    desk.keeper("run builtin:first --answers answers").refuses("add --game words");
    desk.keeper(&format!("run builtin:first {LISTS} --secret speed")).refuses("not in the list of answers");
    for command in ["run builtin:first", "solve"] {
        desk.keeper(&format!("{command} {LISTS} --out guesses")).exits(2);
    }
    assert_eq!(desk.read("guesses"), GUESSES);
}

#[test]
fn an_illegal_guess_names_the_rule_that_it_broke() {
    needs!("python3");
    let desk = desk_with_lists();
    desk.write("bot.py", SCRIPTED);
    for (guesses, mode, rule) in [
        ("zzzzz", "", "it is not in the list of guesses"),
        ("SPEED", "", "'S' is not a letter from a to z (write it in lower case)"),
        ("speeds", "", "it has 6 letters, not 5"),
        ("crane speed", "--hard", "in hard mode letter 5 must stay 'e', since crane got 00102"),
        ("speed crane", "--hard", "in hard mode a guess must have 'd', since speed got 00101"),
    ] {
        desk.keeper(&format!("run 'bot.py {guesses}' {LISTS} {mode} --secret abide --move-time 0 --out r"))
            .exits(1);
        let fault = &desk.games("r")[0]["faults"][0];
        assert_eq!(fault["kind"], "illegal");
        assert!(fault["message"].as_str().unwrap().ends_with(rule), "{fault}");
    }
    desk.keeper(&format!(
        "run 'bot.py crane speed crane abide' {LISTS} --secret abide --move-time 0 --out r"
    ))
    .exits(0);
    desk.keeper("replay r").exits(0).prints("1 guess repeated an earlier guess");
}

#[test]
fn a_record_holds_its_lists() {
    let desk = desk_with_lists();
    desk.record("r", &format!("builtin:entropy {LISTS} --hard --seed 1 --games 30"));
    desk.write("answers", ANSWERS.replace("abide", "aside"));
    desk.record("other", &format!("builtin:entropy {LISTS} --hard --seed 1 --games 30"));
    desk.keeper("diff r other").refuses("(lists ");
    for reader in
        ["verify r", "verify r builtin:entropy", "replay r", "replay r --id 3", "report r --format html"]
    {
        desk.keeper(reader).exits(0);
    }
}

#[test]
fn a_solved_strategy_reaches_its_total_in_its_own_mode() {
    let desk = desk_with_lists();
    let total = 21;
    for mode in ["", "--hard"] {
        assert_eq!(desk.json(&format!("solve {LISTS} {mode} --out best.json"))["total"], total);
        let run = desk.json(&format!("run best.json builtin:optimal {LISTS} {mode} --all"));
        assert_eq!(
            [&run["bots"][0]["total"], &run["bots"][1]["total"], &run["optimum"]["total"]],
            [total; 3]
        );
    }
    desk.keeper(&format!("run best.json {LISTS}"))
        .refuses("hard, 6 turns), and this game is Words: 5 letters");
    desk.keeper("run best.json").refuses("a strategy for other rules (--game words)");
    desk.keeper(&format!("solve {LISTS} --hard --first hatch"))
        .exits(1)
        .says("no strategy that opens with hatch");
    desk.keeper("solve --game tictactoe").refuses("has no solver");

    // A file that claims hard mode must keep to it.
    desk.keeper(&format!("solve {LISTS} --first hatch --out easy.json")).exits(0);
    desk.write("false.json", desk.read("easy.json").replace(r#""hard":false"#, r#""hard":true"#));
    desk.keeper(&format!("run false.json {LISTS} --hard")).exits(1).says("in hard mode");
}

#[test]
fn the_samples_still_open() {
    let desk = desk_with_lists();
    let record = include_str!("../samples/words-2.jsonl");
    assert_eq!(
        desk.record("r", &format!("builtin:random builtin:parts {LISTS} --hard --seed 42 --games 6")),
        record
    );
    assert_eq!(lines(record)[0]["format"], 2);
    desk.write("best.json", include_str!("../samples/strategy-words-1.json"));
    desk.keeper(&format!("run best.json {LISTS} --all --max-losses 0")).exits(0);
}

#[test]
fn the_built_ins_have_their_known_totals() {
    let desk = Desk::new();
    for (bot, total) in
        [("entropy", 8134), ("optimal", 8035), ("entropy --hard", 8426), ("optimal --hard", 8297)]
    {
        let run = desk.json(&format!("run builtin:{bot} --game words --all"));
        assert_eq!(run["bots"][0]["total"], total, "{bot}");
        assert_eq!(run["optimum"]["total"] == total, bot.starts_with("optimal"), "{bot}");
    }
    desk.keeper("run builtin:stepwise --game words").refuses("there is no builtin:stepwise for words");
}

#[test]
fn explain_takes_marks_and_keeps_to_hard_mode() {
    let desk = desk_with_lists();
    let explain = |position: &str| desk.keeper(&format!("explain {LISTS} --max-turns 9 {position}"));
    let free = explain("HATCH=02222 --json").exits(0).json();
    assert_eq!(
        [&free["possible"], &free["turns"][0]["marks"], &free["best"]["guess"]],
        [&json!(6), &json!("02222"), &json!("climb")]
    );
    assert_eq!(explain("hatch=02222 --hard --json").exits(0).json()["best"]["expected_guesses"], 3.5);
    explain("hatch=02222 climb=10000 --hard").refuses("in hard mode letter 2 must stay 'a'");
    desk.keeper(&format!("explain {LISTS} --hard hatch=02222"))
        .exits(0)
        .prints("From turn 2 on, no play is sure to win. A lost game counts as 7 guesses.");
    desk.keeper(&format!("explain {LISTS} --max-turns 1 hatch=02222")).exits(0).prints("The game is lost");
    explain("hatch=0222").refuses("write 5 marks");
    explain("hatch=bgggg").refuses("2 for exact");
    explain("hatch=02222 speed=22222").refuses("no secret fits turn 2");
}

#[test]
fn a_person_may_try_again_after_an_illegal_guess() {
    let desk = desk_with_lists();
    desk.typing(&format!("play {LISTS} --hard --secret abide --coach"), "zzzzz\nCrane\nspeed\nabide\n")
        .exits(0)
        .prints(" c   r  (a)  n  [e]  00102")
        .prints("You win, in 2 guesses!")
        .prints("Gave away");
}

#[test]
fn a_contest_finds_its_lists_beside_it_and_shows_students_only_their_names() {
    let desk = Desk::new();
    desk.write("private/answers.txt", ANSWERS);
    desk.write(
        "private/contest.toml",
        "game = 'words'\nanswers = 'answers.txt'\nhard = true\nmax-turns = 9\ngames = 20\n",
    );
    desk.write("class/ann/bot.toml", "run = ['keeper', 'bot', 'knuth']");
    desk.write("class/bob/bot.toml", "run = ['false']\ngame = 'mastermind'");
    desk.keeper("grade class --contest private/contest.toml --out out --no-sandbox")
        .exits(0)
        .says("plays words (see --game), but these have another game in their bot.toml: bob (mastermind)\n");
    assert!(desk.games("out/main.jsonl").iter().any(|game| game["history"][0]["marks"].is_string()));
    let page = desk.read("out/students/bob.html");
    assert!(page.contains("--game words --answers answers.txt --hard") && !page.contains("private/"));
    assert!(page.contains("The game is words, but your bot.toml says mastermind."));

    desk.write("again/grades.csv", ANSWERS);
    desk.keeper("grade class --game words --answers again/grades.csv --out again --no-sandbox")
        .refuses("would replace the input");
}
