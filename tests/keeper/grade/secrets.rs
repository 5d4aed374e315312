//! No bot is graded on secrets that its author could have seen.
#![cfg(unix)]

use super::course::Course;
use crate::desk::needs;
use crate::submissions::bots::python;

const CONTEST: &str =
    "games = 30\nsandbox = false\nmove-time = 0\nstart-time = 0\nmarks = { 'builtin:first' = 10 }\n";

fn secrets_in(course: &Course, record: &str) -> Vec<String> {
    course.desk.games(record).iter().take(30).map(|game| game["secret"].as_str().unwrap().into()).collect()
}

/// Returns a bot that guesses the given secret of each game at once.
fn knowing(secrets: &[String]) -> String {
    python("", &format!(r#"{secrets:?}[m["id"] - 1]"#))
}

#[test]
#[ignore = "slow: grades three times with the full rules"]
fn secrets_copied_from_the_feedback_do_not_help_a_resubmission() {
    needs!("python3");
    let first = "exec keeper bot first";
    let course = Course::with(&[("ann.py", &python("", "'rrrr'")), ("bob.sh", first)]);
    course.desk.write("contest.toml", CONTEST);
    course.gives("--seed 1", "ann=0 bob=10");
    let shown = secrets_in(&course, "out/main.jsonl");

    course.hand_in("ann.py", knowing(&shown));
    course.hand_in("cy.sh", first);
    // Cy plays like the baseline, and so gets 10 points only if the baseline has played the same new games.
    course.gives("", "ann=0 bob=10 cy=10").says("2 to play");
    assert_eq!(secrets_in(&course, "out/main.jsonl"), shown);
    assert_ne!(course.cell("bob", "main result"), course.cell("cy", "main result"));

    course.hand_in("ann.py", knowing(&secrets_in(&course, "out/main.2.jsonl")));
    course.gives("", "ann=0 bob=10 cy=10").says("1 to play");
    for (record, student) in [("main", "bob"), ("main.2", "cy"), ("main.3", "ann")] {
        assert!(
            course.desk.games(&format!("out/{record}.jsonl")).iter().all(|game| game["bots"][0] == student)
        );
        course.desk.keeper(&format!("verify out/{record}.jsonl")).exits(0);
    }
}

#[test]
#[ignore = "slow: grades four times with the full rules"]
fn no_week_draws_the_games_of_an_earlier_one() {
    let course = Course::with(&[("ann.sh", "exec keeper bot first")]);
    course.desk.write("contest.toml", CONTEST);
    let weeks = ["", "--previous 0", "--previous 1"].iter().zip(0..).map(|(previous, week)| {
        course.grade(&format!("--seed 1 --out {week} {previous}")).exits(0);
        secrets_in(&course, &format!("{week}/main.jsonl"))
    });
    let weeks: Vec<_> = weeks.collect();
    assert!(weeks[0] != weeks[1] && weeks[0] != weeks[2] && weeks[1] != weeks[2]);
    course.grade("--out 2").exits(0).says("0 to play");
}

#[test]
fn a_bot_that_knows_its_secrets_is_held() {
    needs!("python3");
    let course = Course::with(&[("bob.sh", "exec keeper bot first")]);
    course.desk.write("contest.toml", CONTEST);
    course.desk.record("guessed.jsonl", "builtin:first --seed 1 --games 30");
    course.hand_in("ann.py", knowing(&secrets_in(&course, "guessed.jsonl")));
    course.gives("--seed 1", "ann=held bob=10").prints("seems to know the secrets").prints("ann,,POINTS");
    assert!(!course.told("bob")[1].contains(" of 2<") && course.cell("ann", "main points").is_empty());
    course.adjusted_gives("student,total\nann,0\n", "", "ann=0 bob=10");
}

#[test]
fn chosen_secrets_are_on_no_page() {
    needs!("python3");
    let tells = "print('heard', m.get('history'), file=sys.stderr) or print('heard') or";
    let course = Course::with(&[
        ("ann.sh", "exec keeper bot knuth"),
        ("bob.py", &python("", &format!("{tells} ('heard' if m['id'] == 1 else sys.exit('heard'))"))),
    ]);
    course.desk.write("secrets.txt", "vbig\nvyog\n");
    for secrets in ["secrets = 'secrets.txt'", "secret = ['vbig', 'vyog']"] {
        course.desk.write("contest.toml", CONTEST.replace("games = 30", secrets));
        course.grade("").exits(0);
        assert_eq!(course.cell("bob", "main faults"), "2");
        for text in [course.told("ann"), course.told("bob")].concat() {
            assert!(
                !["vbig", "vyog", "heard", "(game ", "Game 1", "Games by number"]
                    .iter()
                    .any(|it| text.contains(it)),
                "{text}"
            );
        }
    }
}
