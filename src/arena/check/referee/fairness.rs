//! Looks for signs that a referee's game is not what its author meant. Each may be intended, so each is only a warning.

use serde_json::{Value, json};

use crate::game::{Game, Score};
use crate::games::refereed::{Rules, State, Transcript};
use crate::util::text::excerpt;

/// How many deals [`warnings`] needs. Enough of their seeds then start with a letter to rule out a coincidence.
pub const DEALS: u32 = 48;
/// A secret must show in at least this many games.
const ENOUGH_GAMES: usize = 4;

/// A deal, and the referee's whole answer to it.
pub struct Dealt {
    /// Whether the seed starts with one of the digits `a` to `f`.
    seed_starts_with_letter: bool,
    answer: Value,
}

impl Dealt {
    /// Describes the deal that led to a game's `first` position.
    pub fn new(first: &State) -> Option<Self> {
        let (question, answer) = first.last_exchange()?;
        let question: Value = serde_json::from_str(question.as_str()).ok()?;
        let seed_starts_with_letter = question["seed"].as_str()?.starts_with(char::is_alphabetic);
        Some(Self { seed_starts_with_letter, answer: serde_json::from_str(&answer.line).ok()? })
    }
}

/// A game that the check played to its end.
pub struct Finished {
    deal: Dealt,
    transcript: Transcript,
    scores: Vec<Score>,
}

impl Finished {
    /// Describes a game from its `first` position and its `last`.
    pub fn new(rules: &Rules, first: &State, last: State) -> Option<Self> {
        Some(Self {
            deal: Dealt::new(first)?,
            scores: (0..rules.profile().seats()).map(|seat| rules.score(&last, seat)).collect(),
            transcript: Rules::transcript(last),
        })
    }
}

/// Returns a line for each sign that the `games` and the `deals` show, each followed by its fix.
pub fn warnings(games: &[Finished], deals: &[Dealt]) -> Vec<String> {
    let signs = [idle_seat(games), uneven_scores(games), shown_secret(games), decimal_seed(deals)];
    signs.into_iter().flatten().flat_map(|(sign, fix)| [sign, format!("fix: {fix}")]).collect()
}

/// What was seen, and what to do about it.
type Sign = Option<(String, &'static str)>;

fn idle_seat(games: &[Finished]) -> Sign {
    let seats = || games.iter().flat_map(|game| &game.transcript.seats);
    let idle = (0..2).find(|idle| seats().next().is_some() && seats().all(|seat| seat != idle))?;
    Some((
        format!("seat {idle} was never asked for a move"),
        r#"say in each turn whose move it is, with "seat""#,
    ))
}

fn uneven_scores(games: &[Finished]) -> Sign {
    let is_uneven =
        |scores: &&Vec<Score>| matches!(scores[..], [one, other] if one.value() + other.value() != 1.0);
    let scores = games.iter().map(|game| &game.scores).find(is_uneven)?;
    Some((
        format!("a game ended with the scores {}, which do not add up to 1", json!(scores)),
        "give the winner 1 and the loser 0, or each 0.5",
    ))
}

/// Finds a key of `end` whose value differs between games, and yet is in every game's first view.
fn shown_secret(games: &[Finished]) -> Sign {
    let ends: Vec<Value> = games.iter().map(|game| game.transcript.end.value()).collect();
    let is_shown = |key: &&String| {
        let is_in_view = |(game, end): (&Finished, &Value)| {
            game.deal.answer["view"]
                .as_object()
                .is_some_and(|view| view.values().any(|value| *value == end[key]))
        };
        games.iter().zip(&ends).all(is_in_view) && ends.iter().any(|end| end[key] != ends[0][key])
    };
    let key = ends.get(ENOUGH_GAMES - 1)?.as_object()?.keys().find(is_shown)?;
    Some((
        format!(r#"the "{}" of every game's "end" is already in its first "view""#, excerpt(key)),
        r#"if that is the secret, keep it in "state" only"#,
    ))
}

/// Notices a seed that is read as a decimal number, which gives 0 for every seed that starts with a letter.
fn decimal_seed(deals: &[Dealt]) -> Sign {
    let (letters, digits): (Vec<&Dealt>, _) = deals.iter().partition(|deal| deal.seed_starts_with_letter);
    let usual = &letters.first()?.answer;
    let others = digits.iter().filter(|deal| deal.answer != *usual).count();
    let sign = "every seed that starts with a letter gives the same deal";
    (letters.iter().all(|deal| deal.answer == *usual) && 2 * others > digits.len())
        .then(|| (sign.into(), "read the seed as a number in base 16"))
}
