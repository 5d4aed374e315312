//! `keeper serve` and `keeper bot`: the protocol on the keeper's own pipes.

use crate::desk::{Desk, lines, needs};

#[test]
fn the_lines_are_exactly_those_of_the_protocol() {
    let replies = r#"{"ready":true}
{"id":1,"turn":1,"guess":"ivvo"}
{"id":1,"turn":2,"guess":"bovb"}
{"id":2,"turn":1,"guess":"é"}
"#;
    let ran =
        Desk::new().typing("serve --seed 42 --secret bovb --secret rrrr --secret rrrr", replies).exits(1);
    let sent: Vec<&str> = ran.out.lines().collect();
    let start = [
        r#"{"type":"hello","protocol":1,"game":"mastermind","rules":{"pegs":4,"colors":"roygbiv","repeats":true,"max_turns":10}}"#,
        r#"{"type":"turn","id":1,"turn":1,"seed":359227149,"history":[]}"#,
        r#"{"type":"turn","id":1,"turn":2,"seed":1113743906,"history":[{"guess":"ivvo","exact":1,"misplaced":1}]}"#,
        r#"{"type":"end","id":1,"outcome":"win","score":2,"secret":"bovb"}"#,
    ];
    assert_eq!(sent[..4], start);
    assert!(sent[5].starts_with(
        r#"{"type":"end","id":2,"outcome":"loss","score":11,"secret":"rrrr","fault":{"kind":"illegal","#
    ));
    let summary = r#"{"type":"summary","bots":[{"name":"bot","games":3,"wins":1,"faults":2,"total":24}]}"#;
    assert_eq!((sent.last(), ran.out.is_ascii()), (Some(&summary), true));
    ran.says("game 3: crash");
}

#[test]
fn every_line_is_written_even_if_stdin_ends_long_before() {
    let replies: String =
        (1..=2000).map(|id| format!("{{\"id\":{id},\"turn\":1,\"guess\":\"r\"}}\n")).collect();
    let serve = "serve --pegs 1 --max-turns 1 --games 3000 --give-up 0";
    let ran = Desk::new().typing(serve, &format!("{{\"ready\":true}}\n{replies}")).exits(1);
    let sent = lines(&ran.out);
    assert_eq!(sent.iter().filter(|line| line["type"] == "turn").count(), 2001);
    assert_eq!(sent.last().unwrap()["bots"][0]["faults"], 1000);
}

#[test]
fn an_endless_run_ends_with_its_input_and_does_not_pass() {
    let desk = Desk::new();
    for input in ["", "{\"ready\":true}\n"] {
        let serve = "serve --games 2000000000 --give-up 0 --allow-faults --out r";
        let ran = desk.typing(serve, input).exits(1).says("the run is unfinished");
        assert_eq!(lines(&ran.out).last().unwrap()["type"], "summary");
        desk.keeper("report r --partial").exits(0).prints("of 2,000,000,000 games");
    }
}

#[test]
fn a_bot_on_a_fifo_plays_the_games_of_a_run() {
    needs!("sh", "mkfifo");
    let desk = Desk::new();
    desk.sh("mkfifo turns").exits(0);
    for (bot, options) in [("first", ""), ("first", "--window 9"), ("random", "--game tictactoe")] {
        desk.sh(&format!("keeper bot {bot} < turns | keeper serve --seed 42 --out served {options} > turns"))
            .exits(0);
        assert_eq!(desk.read("served"), desk.record("r", &format!("bot=builtin:{bot} --seed 42 {options}")));
    }
}

#[test]
fn a_served_bot_that_is_silent_or_gone_gets_its_verdict() {
    needs!("sh");
    let desk = Desk::new();
    let ran = desk.keeper("serve --games 2").exits(1).says("no_start");
    assert_eq!(lines(&ran.out).last().unwrap()["bots"][0]["faults"], 2);
    let mute = r#"mkfifo turns; { echo '{"ready":true}'; cat > /dev/null; :; } < turns"#;
    desk.sh(&format!("{mute} | keeper serve --games 3 --move-time 100ms --give-up 2 --out r > turns"))
        .exits(1);
    assert_eq!(desk.verdicts("r"), "timeout timeout given_up");
}

#[test]
fn keeper_bot_ignores_unknown_messages_and_refuses_impossible_ones() {
    let desk = Desk::new();
    let hello = r#"{"type":"hello","protocol":1,"game":"tictactoe","rules":{"size":3,"line":3},"new":1}"#;
    let turn = |board| format!(r#"{{"type":"turn","id":4,"turn":5,"seed":1,"you":"X","board":{board}}}"#);
    let ran = desk.typing(
        "bot heuristic",
        &format!("{hello}\n{{\"type\":\"news\"}}\n{}", turn(r#"["XX*","OO*","***"]"#)),
    );
    assert_eq!(ran.exits(0).out, "{\"ready\":true}\n{\"id\":4,\"turn\":5,\"row\":0,\"col\":2}\n");
    desk.typing("bot heuristic", &format!("{hello}\n{}", turn(r#"["XXX","XXX","***"]"#)))
        .exits(2)
        .says("line 2");
    desk.typing("bot heuristic", "nonsense").refuses("line 1");
    desk.typing("bot knuth", hello).refuses("no builtin:knuth for tictactoe");
}
