//! Uses every public Rust item of release 0.1.0, so that moving code cannot take one away unnoticed.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Cursor;
use std::ops::AddAssign;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;
use std::sync::Arc;

use keeper::game::mastermind::{self, Clue, Code, Feedback, Guess};
use keeper::game::tictactoe::{self, Board, Cell, Mark};
use keeper::game::{Outcome, RuleError, Rules, Score, Transcript};
use keeper::protocol::{self, End, Fault, FaultKind, Hello, Message, Ready, Reply, Turn};
use keeper::record::{self, BotFault, GameRecord, Header, Limits, ReadError, Reader, Selection, Shard};
use keeper::seed::{Seed, Stream};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::desk::Desk;

/// Compiles only if each of the types has the traits.
macro_rules! implements {
    ([$($traits:tt)+]: $($types:ty),+) => {
        const _: fn() = || {
            fn check<T: $($traits)+>() {}
            $(check::<$types>();)+
        };
    };
}

type MastermindTurn = Turn<mastermind::View>;
type MastermindMessage = Message<mastermind::View>;

implements!([Clone + Debug + PartialEq + Serialize + JsonSchema + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]:
    Outcome, Score, Rules, Transcript, Seed,
    Clue, Code, Feedback, Guess, mastermind::Rules, mastermind::Transcript, mastermind::View,
    Board, Cell, Mark, tictactoe::Rules, tictactoe::Transcript, tictactoe::View,
    End, Fault, FaultKind, Hello, MastermindMessage, MastermindTurn, Ready, Reply<Guess>,
    BotFault, GameRecord, Header, Limits, Selection, Shard);
implements!([DeserializeOwned + Eq]:
    Outcome, Score, Rules, Seed, Fault, FaultKind, Limits, Selection, Shard,
    Clue, Code, Feedback, Guess, mastermind::Rules, mastermind::Transcript, mastermind::View,
    Board, Cell, Mark, tictactoe::Rules, tictactoe::Transcript, tictactoe::View);
implements!([DeserializeOwned]: End, Hello, MastermindMessage, MastermindTurn, Ready, Reply<Guess>, BotFault, Header);
implements!([Copy]:
    Outcome, Score, Clue, Code, Feedback, Guess, Cell, Mark, FaultKind, Ready, Reply<Guess>, Turn<()>, Limits, Shard);
implements!([Eq + Hash]:
    Score, Transcript, Clue, Code, Feedback, mastermind::Transcript, Board, Cell, Mark, tictactoe::Transcript,
    FaultKind);
implements!([Ord]: Score, Feedback, FaultKind);
implements!([Default]: Score, mastermind::Rules, mastermind::View, tictactoe::Rules, Limits, Selection);
implements!([Display]:
    Score, Rules, Seed, Code, Feedback, mastermind::Rules, Board, Cell, Mark, tictactoe::Rules, FaultKind, Shard);
implements!([FromStr<Err = RuleError>]: Code, Feedback, Board);
implements!([FromStr<Err = String>]: Shard);
implements!([TryFrom<Vec<String>, Error = RuleError>]: Board);
implements!([AddAssign]: Score);
implements!([Error + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]: RuleError, ReadError);
implements!([Clone + Eq]: RuleError);
implements!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]: Stream);
implements!([Iterator<Item = Result<GameRecord, ReadError>> + Send + Unpin]: Reader);

/// Reads a value from JSON, and checks that it writes the same JSON and that its schema allows that.
#[track_caller]
fn read<T: Serialize + DeserializeOwned + JsonSchema>(json: Value) -> T {
    let value: T = serde_json::from_value(json.clone()).unwrap();
    assert_writes(&value, json);
    value
}

#[track_caller]
fn assert_writes<T: Serialize + JsonSchema>(value: &T, json: Value) {
    assert_eq!(serde_json::to_value(value).unwrap(), json);
    assert!(jsonschema::is_valid(schemars::schema_for!(T).as_value(), &json), "the schema refuses {json}");
}

fn code(text: &str) -> Code {
    text.parse().unwrap()
}

fn score(points: u32) -> Score {
    read(json!(points))
}

#[test]
fn outcomes_and_scores() {
    for (outcome, word) in [(Outcome::Win, "win"), (Outcome::Loss, "loss"), (Outcome::Draw, "draw")] {
        assert_eq!(outcome.as_str(), word);
        assert_eq!(read::<Outcome>(json!(word)), outcome);
    }
    let mut total = Score::default();
    total += score(2);
    total += read(json!(0.5));
    assert_eq!(total.halves(), 5_u64);
    assert_eq!(total.value(), 2.5_f64);
    assert_eq!(total.to_string(), "2.5");
    assert!(score(2) < total && total < score(3));
}

#[test]
fn the_rules_of_any_game() {
    let guessing = Rules::Mastermind(mastermind::Rules::default());
    assert_eq!(guessing.name(), "mastermind");
    assert_eq!(guessing.seats(), 1_usize);
    assert!(guessing.lower_is_better());
    assert_eq!(guessing.outcome(score(11)), Outcome::Loss);
    assert_eq!(guessing.to_string(), "Mastermind: 4 pegs, 7 colors (roygbiv), 10 turns");

    let lines = Rules::TicTacToe(tictactoe::Rules::default());
    assert_eq!(lines.name(), "tictactoe");
    assert_eq!(lines.seats(), 2);
    assert!(!lines.lower_is_better());
    assert_eq!(lines.outcome(score(1)), Outcome::Win);
    assert_eq!(read::<Rules>(json!({"game": "tictactoe", "rules": {"size": 4, "line": 4}})), lines);
}

#[test]
fn mastermind_rules() {
    let rules = mastermind::Rules::new(3, "abcde", false, 8).unwrap();
    assert_eq!(rules.pegs(), 3_usize);
    assert_eq!(rules.colors(), "abcde");
    assert!(!rules.repeats());
    assert_eq!(rules.max_turns(), 8_u32);
    assert_eq!(rules.code_count(), 60_u128);
    assert_eq!(rules.code("cab"), Ok(code("cab")));
    assert_eq!(rules.to_string(), "Mastermind: 3 pegs, 5 colors (abcde), no repeats, 8 turns");
    assert_eq!(rules, read(json!({"pegs": 3, "colors": "abcde", "repeats": false, "max_turns": 8})));
    assert_eq!(mastermind::Rules::default().secret(&Seed::new("42"), 3), code("bivo"));

    let refusal: RuleError = rules.code("ab").unwrap_err();
    assert_eq!(refusal.to_string(), "a code has 3 pegs, not 2");
    assert!(mastermind::Rules::new(0, "ab", true, 8).is_err());
}

#[test]
fn codes_feedback_and_clues() {
    let secret = code("bivo");
    assert_eq!(secret.as_str(), "bivo");
    assert_eq!(secret.as_bytes(), b"bivo");
    assert_eq!(format!("{secret} {secret:?}"), r#"bivo "bivo""#);
    assert_eq!(read::<Code>(json!("bivo")), secret);
    assert!("b-vo".parse::<Code>().is_err());

    let feedback = Feedback { exact: 2_u8, misplaced: 1_u8 };
    assert_eq!(secret.feedback(&code("ivvo")), feedback);
    assert_eq!(feedback.to_string(), "2,1");
    assert_eq!("2,1".parse(), Ok(feedback));
    assert!(feedback < read(json!({"exact": 3, "misplaced": 0})));

    let clue = Clue { guess: code("ivvo"), exact: 2, misplaced: 1 };
    assert_eq!(clue.feedback(), feedback);
    assert!(clue.admits(&secret) && !clue.admits(&code("rrrr")));
    assert_eq!(read::<Guess>(json!({"guess": "bivo"})), Guess { guess: secret });
}

#[test]
fn mastermind_views_and_transcripts() {
    let history = json!([{"guess": "ivvo", "exact": 2, "misplaced": 1}]);
    let clues = vec![Clue { guess: code("ivvo"), exact: 2, misplaced: 1 }];
    assert_eq!(read::<mastermind::View>(json!({"history": history})).history, clues);
    assert!(mastermind::View::default().history.is_empty());

    let json = json!({"secret": "bivo", "history": history});
    let transcript: mastermind::Transcript = read(json.clone());
    assert_eq!(transcript.secret, code("bivo"));
    assert_eq!(transcript.history, clues);
    assert_eq!(Transcript::from(transcript.clone()), Transcript::Mastermind(transcript.clone()));
    assert_writes(&Transcript::from(transcript), json);
}

#[test]
fn tictactoe_rules() {
    let rules = tictactoe::Rules::new(4, 3).unwrap();
    assert_eq!(rules.size(), 4_usize);
    assert_eq!(rules.line(), 3_usize);
    assert_eq!(rules.to_string(), "Tic-tac-toe: 4x4, 3 in a row");
    assert_eq!(rules, read(json!({"size": 4, "line": 3})));
    assert_eq!(rules.empty_board().to_string(), "****/****/****/****");

    let won: Board = "XXX*/OO**/****/****".parse().unwrap();
    assert_eq!(rules.winner(&won), Some(Mark::X));
    assert_eq!(rules.check(&won), Ok(()));
    let refusal: RuleError = rules.check(&"***/***/***".parse().unwrap()).unwrap_err();
    assert_eq!(refusal.to_string(), "the board is 3x3, but the rules say 4x4");
}

#[test]
fn marks_cells_and_boards() {
    assert_eq!(Mark::X.other(), Mark::O);
    assert_eq!(Mark::O.to_string(), "O");
    assert_eq!(read::<Mark>(json!("X")), Mark::X);

    let cell = Cell { row: 1_u8, col: 2_u8 };
    assert_eq!(cell.to_string(), "row 1, column 2");
    assert_eq!(read::<Cell>(json!({"row": 1, "col": 2})), cell);

    let board: Board = "XOX/OX*/***".parse().unwrap();
    assert_eq!(board.size(), 3_usize);
    assert_eq!(board.get(cell), None);
    assert_eq!(board.empty_cells().next(), Some(cell));
    assert_eq!(board.to_move(), Mark::O);
    let after: Result<Board, RuleError> = board.after(cell);
    assert_eq!(after.unwrap().get(cell), Some(Mark::O));

    let rows = Vec::<String>::from(board.clone());
    assert_eq!(rows, ["XOX", "OX*", "***"]);
    assert_eq!(read::<Board>(json!(rows)), board);
    assert_eq!(Board::try_from(rows), Ok(board));
}

#[test]
fn tictactoe_views_and_transcripts() {
    let view: tictactoe::View = read(json!({"you": "O", "board": ["X**", "***", "***"]}));
    assert_eq!(view.you, Mark::O);
    assert_eq!(view.board, "X**/***/***".parse::<Board>().unwrap());

    let transcript: tictactoe::Transcript = read(json!({"moves": [[0, 2]]}));
    assert_eq!(transcript.moves, vec![[0_u8, 2]]);
    assert_eq!(Vec::from_iter(transcript.cells()), [Cell { row: 0, col: 2 }]);
    assert_eq!(Transcript::from(transcript.clone()), Transcript::TicTacToe(transcript));
}

#[test]
fn the_greeting() {
    let json = json!({"type": "hello", "protocol": 1, "game": "tictactoe", "rules": {"size": 4, "line": 4}});
    let Message::<tictactoe::View>::Hello(Hello { protocol, rules, .. }) = read(json) else {
        panic!("not a hello")
    };
    assert_eq!([protocol, protocol::VERSION], [1_u32, 1]);
    assert_eq!(rules, Rules::TicTacToe(tictactoe::Rules::default()));
    assert_eq!(read::<Ready>(json!({"ready": true})), Ready { ready: true });

    let unknown: MastermindMessage = serde_json::from_value(json!({"type": "news"})).unwrap();
    assert_eq!(unknown, Message::Other);
}

#[test]
fn a_turn_and_its_reply() {
    let json = json!({"type": "turn", "id": 7, "turn": 1, "seed": 99, "history": []});
    let MastermindMessage::Turn(turn) = read(json) else { panic!("not a turn") };
    assert_eq!([turn.id, turn.turn, turn.seed], [7_u32, 1, 99]);
    assert_eq!(turn.view, mastermind::View::default());

    let reply: Reply<Guess> = turn.reply(Guess { guess: code("rroo") });
    assert_eq!([reply.id, reply.turn], [7_u32, 1]);
    assert_eq!(reply.choice.guess, code("rroo"));
    assert_eq!(reply, read(json!({"id": 7, "turn": 1, "guess": "rroo"})));
}

#[test]
fn the_end_of_a_game() {
    let fault = json!({"kind": "crash", "message": "it exited"});
    let json =
        json!({"type": "end", "id": 7, "outcome": "loss", "score": 11, "secret": "bivo", "fault": fault});
    let MastermindMessage::End(end) = read(json) else { panic!("not an end") };
    assert_eq!(end.id, 7_u32);
    assert_eq!(end.outcome, Outcome::Loss);
    assert_eq!(end.score, score(11));
    assert_eq!(end.secret, Some(code("bivo")));
    let Some(Fault { kind, message, .. }) = end.fault else { panic!("no fault") };
    assert_eq!(kind, FaultKind::Crash);
    assert_eq!(message, String::from("it exited"));

    let end: End = read(json!({"id": 1, "outcome": "draw", "score": 0.5, "board": ["XOX", "XOO", "OXX"]}));
    assert_eq!(end.board, "XOX/XOO/OXX".parse::<Board>().ok());
}

#[test]
fn kinds_of_fault() {
    let kinds = [
        (FaultKind::Illegal, "illegal"),
        (FaultKind::Timeout, "timeout"),
        (FaultKind::Crash, "crash"),
        (FaultKind::NoStart, "no_start"),
        (FaultKind::GivenUp, "given_up"),
    ];
    assert!(kinds.is_sorted());
    for (kind, word) in kinds {
        assert_eq!(kind.to_string(), word);
        assert_eq!(read::<FaultKind>(json!(word)), kind);
    }
}

#[test]
fn selections_and_shards() {
    let shard: Shard = "2/8".parse().unwrap();
    assert_eq!([shard.part, shard.of], [2_u32, 8]);
    assert_eq!(shard.to_string(), "2/8");
    assert!("9/8".parse::<Shard>().is_err());

    let selection: Selection = read(json!({
        "count": 5, "all": true, "secrets": ["bivo"], "opening": 2, "only": 3, "shard": {"part": 2, "of": 8},
    }));
    assert_eq!(selection.count, 5_u32);
    assert!(selection.all);
    assert_eq!(selection.secrets, Some(Arc::<[Code]>::from([code("bivo")])));
    assert_eq!(selection.opening, Some(2_usize));
    assert_eq!(selection.only, Some(3_u32));
    assert_eq!(selection.shard, Some(shard));
    assert_writes(&Selection::default(), json!({"count": 0}));
}

/// A header, one forfeited game, and the summary.
fn record_lines() -> [Value; 3] {
    [
        json!({
            "type": "run", "format": 1, "seed": "42", "game": "mastermind",
            "rules": {"pegs": 4, "colors": "roygbiv", "repeats": true, "max_turns": 10},
            "games": {"count": 1}, "fresh": false, "bots": ["ada"],
            "limits": {"move_time_ms": 5000, "start_time_ms": 10000, "give_up": 5, "memory": null, "sandbox": false},
        }),
        json!({
            "type": "game", "id": 1, "bots": ["ada"], "secret": "bivo", "history": [], "scores": [11],
            "faults": [{"bot": "ada", "kind": "timeout", "message": "no reply"}],
        }),
        json!({"type": "summary", "bots": [{"name": "ada", "games": 1, "wins": 0, "faults": 1, "total": 11}]}),
    ]
}

fn text_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn without_type(mut line: Value) -> Value {
    line.as_object_mut().unwrap().remove("type");
    line
}

#[test]
fn a_records_header() {
    let [first_line, ..] = record_lines();
    let reader = Reader::new("week", Cursor::new(text_of(&record_lines()))).unwrap();
    let header: &Header = reader.header();
    assert_eq!(*header, read(without_type(first_line)));
    assert_eq!([header.format, record::FORMAT], [1_u32, 2]);
    assert_eq!(header.seed, Seed::new("42"));
    assert_eq!(header.rules, Rules::Mastermind(mastermind::Rules::default()));
    assert_eq!(header.games, read::<Selection>(json!({"count": 1})));
    assert!(!header.fresh);
    assert_eq!(header.bots, vec![String::from("ada")]);

    let limits: Limits = header.limits;
    assert_eq!(limits, Limits::default());
    assert_eq!([limits.move_time_ms, limits.start_time_ms], [5000_u64, 10_000]);
    assert_eq!(limits.give_up, 5_u32);
    assert_eq!(limits.memory, None::<u64>);
    assert!(!limits.sandbox);
}

#[test]
fn a_records_games() {
    let desk = Desk::new();
    desk.write("week", text_of(&record_lines()));
    let games: Vec<GameRecord> = Reader::open(desk.path("week")).unwrap().map(Result::unwrap).collect();
    let [game] = &games[..] else { panic!("not one game: {games:?}") };
    let [_, game_line, _] = record_lines();
    assert_writes(game, without_type(game_line));
    assert_eq!(game.id, 1_u32);
    assert_eq!(game.bots, Arc::<[String]>::from(["ada".to_owned()]));
    assert_eq!(game.transcript, Transcript::Mastermind(read(json!({"secret": "bivo", "history": []}))));
    assert_eq!(game.scores, vec![score(11)]);

    let entry: BotFault = read(json!({"bot": "ada", "kind": "timeout", "message": "no reply"}));
    assert_eq!(entry.bot, "ada");
    assert_eq!(game.fault_at(0), Some::<&Fault>(&entry.fault));
    assert_eq!(game.fault_at(1), None);
    assert_eq!(game.faults, vec![entry]);
}

#[test]
fn records_that_cannot_be_read() {
    let mut unfinished = Reader::new("week", Cursor::new(text_of(&record_lines()[..2]))).unwrap();
    let error: ReadError = unfinished.find_map(Result::err).unwrap();
    assert!(error.is_unfinished());
    assert!(error.to_string().starts_with("week, line 2: "), "{error}");
    assert!(!Reader::new("essay", &b"My bot\n"[..]).err().unwrap().is_unfinished());
}

#[test]
fn seeds_and_streams() {
    let seed = Seed::new("42");
    assert_eq!(seed, Seed::new(String::from("42")));
    assert_eq!(seed.as_str(), "42");
    assert_eq!(seed.to_string(), "42");
    assert_eq!(read::<Seed>(json!("42")), seed);
    assert_ne!(Seed::random(), Seed::random());

    let mut stream: Stream = seed.stream("secret", 1_u64);
    assert_eq!(stream.word(), 3_222_394_664_u32);
    assert_eq!(stream.below(1000), 704_u32);
}

#[test]
fn the_command_line() {
    // It reads the process's own arguments, so it is run through the binary, which only calls it.
    const _: fn() -> ExitCode = keeper::cli::main;
    Desk::new().keeper("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}
