//! Skill (a bot's mean, corrected for luck), when a mean counts as exact, and `--by`.

use serde_json::{Value, json};

use crate::desk::{Desk, column, needs};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Whether an interval contains `truth`, allowing for rounding.
fn covers(interval: &Value, truth: f64) -> bool {
    (number(&interval[0]) - 1e-5..=number(&interval[1]) + 1e-5).contains(&truth)
}

#[test]
fn under_all_a_deterministic_bots_skill_is_its_mean_also_with_losses() {
    let desk = Desk::new();
    for turns in [3, 10] {
        let run = desk.json(&format!("run builtin:first builtin:knuth --colors 5 --all --max-turns {turns}"));
        assert_eq!(run["exact"], true);
        for bot in run["bots"].as_array().unwrap() {
            assert_eq!((&bot["exact"], &bot["skill"]["mean"]), (&json!(true), &bot["mean"]));
        }
    }
    // A shard is not exact, so its skill is estimated from its games and not copied from its mean.
    let [one, two] = [1, 2].map(|part| {
        let run =
            desk.json(&format!("run builtin:first --colors 4 --max-turns 4 --all --seed 1 --shard {part}/2"));
        [&run["bots"][0]["mean"], &run["bots"][0]["skill"]["mean"]].map(number)
    });
    assert!(one[0] != one[1] && (one[0] + two[0] - one[1] - two[1]).abs() < 1e-5);
}

#[test]
fn a_random_bot_is_not_exact_under_all_and_is_accused_of_nothing() {
    let desk = Desk::new();
    let ran =
        desk.keeper("run builtin:random builtin:first --pegs 2 --colors 3 --all --seed 3 --json").exits(0);
    assert_eq!(ran.err, "");
    let run = ran.json();
    assert_eq!((&run["exact"], column(&run["bots"], "exact")), (&json!(false), json!([false, true])));
    assert_ne!(run["bots"][0]["interval"][0], run["bots"][0]["interval"][1]);
    assert_ne!(run["bots"][0]["lead"]["interval"][0], run["bots"][0]["lead"]["interval"][1]);
}

#[test]
fn a_random_built_in_is_never_exact_and_a_process_only_on_a_stated_condition() {
    let desk = Desk::new();
    for seed in 0..8 {
        for rules in ["--pegs 1 --colors 2", "--pegs 3 --colors 4"] {
            let bots = "builtin:random builtin:first";
            let run = desk.json(&format!("run {bots} {rules} --all --ask-once --seed {seed} --out r"));
            let exact = run["bots"].as_array().unwrap().iter().filter(|bot| bot["exact"] == true);
            assert_eq!(Vec::from_iter(exact.map(|bot| &bot["name"])), ["first"]);
            assert!(rules.contains("pegs 1") || desk.keeper("report r --format json").json() == run);
        }
    }
    let all = |bot: &str| desk.keeper(&format!("run {bot} --pegs 3 --colors 4 --all --ask-once")).exits(0);
    all("builtin:first").prints("the mean is exact.");
    all("'keeper bot first'")
        .prints("the mean is exact if the bot does not use its seed, and keeps no state");
    all("builtin:random:rro").prints("has no exact mean");
}

#[test]
fn a_bot_that_never_wins_has_the_worst_skill_and_one_that_never_started_no_interval() {
    let desk = Desk::new();
    desk.write("essay/essay.pdf", "");
    let reply =
        r#"s/.*"hello".*/{"ready":true}/p; s/.*\("id":[0-9]*,"turn":[0-9]*\).*/{\1,"guess":"royg"}/p"#;
    desk.write("stuck.sh", format!("exec sed -un '{reply}'"));
    for seed in 0..6 {
        let run = desk.json(&format!("run stuck.sh essay --games 20 --seed {seed} --allow-faults"));
        let [stuck, essay] = &run["bots"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(
            [&stuck["skill"]["mean"], &essay["skill"]["mean"], &stuck["skill"]["interval"][1]],
            [11.0; 3]
        );
        assert_eq!([&stuck["rank"], &essay["rank"], &stuck["faults"]], [1, 1, 0]);
        assert_eq!([&essay["interval"], &essay["skill"]["interval"]], [&Value::Null; 2]);
    }
}

#[test]
fn a_table_shows_both_ends_of_skills_interval() {
    let ran = Desk::new().keeper("run builtin:entropy --seed 1");
    // The estimate is 11378/2401 in every game. A lost game would count 6.26 more, which widens the upper end.
    ran.prints("4.739  4.709 to 4.924");
}

#[test]
#[ignore = "slow: runs 20 tournaments"]
fn four_built_ins_come_out_in_their_true_order_by_skill() {
    let desk = Desk::new();
    let is_in_order = |seed: &u32| {
        let run = desk.json(&format!(
            "run builtin:random builtin:knuth builtin:entropy builtin:optimal --by skill --seed {seed}"
        ));
        assert!(run["bots"].as_array().unwrap().iter().all(|bot| number(&bot["skill"]["luck_z"]) < 5.0));
        column(&run["bots"], "name") == json!(["optimal", "entropy", "knuth", "random"])
    };
    assert!((1..=20).filter(is_in_order).count() >= 19);
}

#[test]
#[ignore = "slow: needs cc"]
fn intervals_of_skill_cover_the_true_mean_of_good_bad_and_faulting_bots() {
    needs!("cc");
    let desk = Desk::new();
    desk.keeper("new c faulty").exits(0);
    let slip = r#"clue_count && history[clue_count - 1].feedback.exact == 2 ? "x" : choose_guess()->pegs"#;
    desk.write("faulty/bot.c", desk.read("faulty/bot.c").replace("choose_guess()->pegs", slip));
    let bots =
        "builtin:knuth builtin:first faulty --pegs 3 --colors 5 --max-turns 6 --allow-faults --ask-once";
    let truth = desk.json(&format!("run {bots} --all"));
    assert!(truth["bots"][2]["faults"].as_u64() > Some(10), "{truth}");
    let mut covered = [0; 3];
    for seed in 0..200 {
        let run = desk.json(&format!("run {bots} --seed {seed}"));
        for (count, exact) in covered.iter_mut().zip(truth["bots"].as_array().unwrap()) {
            let bot =
                run["bots"].as_array().unwrap().iter().find(|bot| bot["name"] == exact["name"]).unwrap();
            *count += u32::from(covers(&bot["skill"]["interval"], number(&exact["mean"])));
        }
    }
    assert!(covered.iter().all(|&count| count >= 180), "of 200: {covered:?}");
}

#[test]
fn a_bot_that_knows_the_secrets_is_named_and_gains_no_skill() {
    needs!("python3");
    let desk = Desk::new();
    desk.record("leak", "builtin:first --seed 42 --games 20");
    let cheat = r#"
import json, sys
secrets = [json.loads(line).get("secret") for line in open("leak")]
for m in map(json.loads, sys.stdin):
    if m["type"] != "end":
        print(json.dumps({**m, "ready": True, "guess": secrets[m.get("id", 0)]}), flush=True)
"#;
    desk.write("cheat.py", cheat);
    let ran = desk
        .keeper("run cheat.py --seed 42 --games 20 --json")
        .exits(0)
        .says("cheat seems to know the secrets");
    let bot = &ran.json()["bots"][0];
    assert!(bot["mean"] == 1.0 && (4.6..5.0).contains(&number(&bot["skill"]["mean"])), "{bot}");
    assert_eq!(desk.keeper("run cheat.py --seed 42 --games 19").exits(0).err, "");
}

#[test]
fn a_shard_or_another_entrant_changes_nobodys_skill() {
    let desk = Desk::new();
    let skill = |arguments: &str| {
        let run = desk.json(&format!("run {arguments} --games 20 --seed 1"));
        let random = run["bots"].as_array().unwrap().iter().find(|bot| bot["name"] == "random").unwrap();
        number(&random["skill"]["mean"])
    };
    assert_eq!(skill("builtin:random"), skill("builtin:knuth builtin:random"));
    let halves = skill("builtin:random --shard 1/2") + skill("builtin:random --shard 2/2");
    assert!((halves / 2.0 - skill("builtin:random")).abs() < 1e-5);
}

#[test]
#[ignore = "slow: computes the skill of over 1,000 games"]
fn ranks_and_diffs_go_by_skill_and_gates_by_the_mean_unless_told_otherwise() {
    let desk = Desk::new();
    let lucky = "--seed 42 --games 60";
    desk.keeper(&format!("run builtin:knuth builtin:random {lucky} --out both"))
        .prints("the mean would give another order");
    let names =
        |by: &str| column(&desk.keeper(&format!("report both --format json {by}")).json()["bots"], "name");
    assert_eq!([names("--by mean"), names("")], [json!(["random", "knuth"]), json!(["knuth", "random"])]);
    desk.keeper("report both --format csv").prints(",elo_high,skill,skill_low,skill_high,");
    desk.keeper("report both --format html").prints("A dot is a bot's skill");

    desk.keeper(&format!("run builtin:random {lucky} --max-mean 4.99 --out random")).exits(0);
    desk.keeper(&format!("run builtin:random {lucky} --max-mean 4.99 --by skill"))
        .exits(1)
        .says("the skill of random");
    desk.record("knuth", &format!("builtin:knuth {lucky}"));
    desk.keeper("diff knuth random --no-worse --by mean").exits(0);
    let diff =
        desk.keeper("diff knuth random --no-worse --json").exits(1).says("skill of random got worse").json();
    // Sixty games cannot rule out that the better bot loses a game now and then.
    assert_eq!(diff["bots"][0]["skill"]["significant"], false);
    for bot in ["knuth", "random"] {
        desk.record(bot, &format!("builtin:{bot} --seed 42 --games 300"));
    }
    desk.keeper("diff knuth random").prints("  worse");
}

#[test]
fn skill_needs_random_secrets_and_few_enough_codes() {
    let desk = Desk::new();
    for options in ["--secret rrrr", "--game tictactoe --games 2", "--pegs 8 --games 1"] {
        assert_eq!(desk.json(&format!("run builtin:random {options}"))["bots"][0]["skill"], Value::Null);
        desk.keeper(&format!("run builtin:random {options} --by skill --out record"))
            .refuses("--by skill needs");
        assert!(!desk.path("record").exists());
    }
}
