//! `keeper::record::Reader` and what it yields, as another Rust program uses them.

use keeper::record::{DealSettings, FaultKind, GameRecord, Reader, Rules, Transcript};

const RECORD: &str = r#"{"type":"run","format":1,"seed":"42","game":"mastermind","rules":{"pegs":4,"colors":"roygbiv","repeats":true,"max_turns":10},"games":{"count":1,"secrets":["bivo"]},"fresh":false,"limits":{"move_time_ms":5000,"start_time_ms":10000,"give_up":5,"memory":null,"sandbox":false},"bots":["ada"]}
{"type":"game","id":1,"bots":["ada"],"secret":"bivo","history":[{"guess":"ivvo","exact":2,"misplaced":1}],"scores":[11],"faults":[{"bot":"ada","kind":"timeout","message":"no reply"}]}
{"type":"summary","bots":[{"name":"ada","games":1,"wins":0,"faults":1,"total":11}]}
"#;

#[test]
fn a_reader_has_the_header() {
    let reader = Reader::new("week", RECORD.as_bytes()).unwrap();
    let header = reader.header();
    assert_eq!((header.format, header.seed.as_str(), header.games.count), (1, "42", 1));
    assert_eq!(header.rules, Rules::Mastermind(Default::default()));
    assert_eq!(header.bots, ["ada"]);
    assert_eq!(header.limits.move_time_ms, 5000);
    let DealSettings::Mastermind(deal) = &header.games.deal else { panic!("{header:?}") };
    assert_eq!(deal.secrets.as_ref().unwrap()[0].as_str(), "bivo");
}

#[test]
fn a_reader_yields_the_games() {
    let games: Vec<GameRecord> =
        Reader::new("week", RECORD.as_bytes()).unwrap().map(Result::unwrap).collect();
    let [game] = &games[..] else { panic!("not one game: {games:?}") };
    assert_eq!((game.id, &*game.bots[0], game.scores[0].value()), (1, "ada", 11.0));
    assert_eq!(game.fault_at(0).unwrap().kind, FaultKind::Timeout);
    let Transcript::Mastermind(played) = &game.transcript else { panic!("{game:?}") };
    assert_eq!((played.secret.as_str(), played.history[0].exact), ("bivo", 2));
}

#[test]
fn an_error_says_whether_the_record_is_only_unfinished() {
    let (unfinished, _summary) = RECORD.trim_end().rsplit_once('\n').unwrap();
    let error = Reader::new("week", unfinished.as_bytes()).unwrap().find_map(Result::err).unwrap();
    assert!(error.is_unfinished());
    assert!(error.to_string().starts_with("week, line 2: "), "{error}");
    assert!(!Reader::new("essay", &b"My bot\n"[..]).err().unwrap().is_unfinished());
}
