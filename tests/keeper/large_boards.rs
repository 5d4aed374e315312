//! Mastermind rules that have too many codes to list.

use serde_json::json;

use crate::desk::Desk;

const LARGE: &str = "--pegs 20 --colors 25 --max-turns 100";

#[test]
fn stepwise_wins_a_thousand_games_at_twenty_pegs() {
    let bot = &Desk::new().json(&format!("run builtin:stepwise {LARGE} --games 1000 --seed 42"))["bots"][0];
    assert_eq!([&bot["wins"], &bot["skill"]], [&json!(1000), &json!(null)]);
}

#[test]
fn the_largest_rules_work_in_every_command() {
    let desk = Desk::new();
    let rules = "--pegs 32 --symbols 0123456789abcdefghijklmnopqrstuvwxyz --max-turns 922";
    desk.record("r", &format!("'keeper bot stepwise' {rules} --games 2 --seed 1 --move-time 0"));
    assert_eq!(desk.verdicts("r"), "- -");
    let secret = desk.games("r")[0]["secret"].as_str().unwrap().to_owned();
    for command in [
        "verify r",
        "diff r r",
        "replay r",
        "replay r --id 1",
        "report r --format html",
        &format!("explain {secret}=3,4 {rules}"),
    ] {
        desk.keeper(command).exits(0);
    }
    desk.typing(&format!("play --seed 1 --coach {rules}"), &secret)
        .exits(0)
        .prints("thirty-two colors")
        .prints("You win!");
    desk.keeper(&format!("check builtin:stepwise {rules} --move-time 0")).exits(0);
}

#[test]
fn lines_over_64_kib_and_commands_that_must_list_all_codes_are_refused() {
    let desk = Desk::new();
    desk.keeper("run builtin:stepwise --pegs 32 --max-turns 923").refuses("64 KiB after 922 turns");
    for command in [
        "run builtin:first",
        "run builtin:random",
        "run builtin:knuth",
        "run builtin:stepwise --all",
        "solve",
    ] {
        desk.keeper(&format!("{command} {LARGE}")).refuses("these rules have about 10^28");
    }
}

#[test]
fn rules_that_can_be_listed_have_skill_with_any_pegs_and_colors() {
    let desk = Desk::new();
    for rules in ["builtin:stepwise --pegs 17 --colors 2", "builtin:entropy --pegs 2 --colors 26"] {
        let bot = &desk.json(&format!("run {rules} --max-turns 40 --games 3 --seed 1"))["bots"][0];
        assert!(bot["wins"] == 3 && bot["skill"]["mean"].is_number());
    }
}
