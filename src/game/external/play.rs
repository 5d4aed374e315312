//! Plays a referee's game: sends each deal and move to the referee, and takes in its answer.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::answer::{Answer, mistake, parse};
use super::link::Question;
use super::object::Object;
use super::position::{Position, mixed_kinds};
use super::rules::{Rules, deal_question, read_deal};
use crate::game::deal::{Deal, Dealer, NoSettings};
use crate::game::{Due, Game, MoveError, Profile, Score, Seating};
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::text::{excerpt, printable, thousands};

/// The most turns in a game. A referee that asks for more has failed to end the game.
const MAX_TURNS: usize = 10_000;
/// The most bytes in all the moves of a game, so that the game fits in a line of a record.
const MAX_MOVE_BYTES: usize = 1 << 20;
/// How many characters of a picture are shown.
const SHOWN_PICTURE: usize = 10_000;

/// A game as a record holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RefereesTranscript")]
#[non_exhaustive]
pub struct Transcript {
    /// The legal moves that were made.
    pub moves: Vec<Object>,
    /// What the referee told the bots at the end. Empty if the game was forfeited.
    pub end: Object,
    /// In a game for two, the seat that made each move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<u8>,
}

/// What a player is shown.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct View {
    /// The referee's `view`, or its `end` once the game is over. A bot gets nothing else.
    pub(super) keys: Object,
    /// The line that the referee answered, and its answer, which has the picture and the legal moves.
    #[serde(skip)]
    pub(super) source: Option<Arc<(Question, Answer)>>,
}

/// A game in progress.
#[derive(Clone)]
pub struct State {
    /// The turn or the ending that the referee gave last. `None` until it has answered the deal.
    position: Option<Position>,
    /// The line that the referee has yet to answer, with the move in it, if any.
    open: Option<(Question, Option<Object>)>,
    view: View,
    pub(super) played: Transcript,
    move_bytes: usize,
}

impl State {
    /// Returns the line that led to this position, and the referee's answer to it.
    pub fn last_exchange(&self) -> Option<&(Question, Answer)> {
        self.view.source.as_deref()
    }

    /// Returns the referee's `state` and the seat whose move it is, unless the game is over or not yet dealt.
    fn turn(&self) -> Option<(&str, usize)> {
        match &self.position {
            Some(Position::Turn { state, seat }) => Some((state.get(), *seat)),
            _ => None,
        }
    }

    fn enter(&mut self, (position, keys): (Position, Object), question: Question, answer: Answer) {
        if let Position::Ending { .. } = position {
            self.played.end = keys.clone();
        }
        self.position = Some(position);
        self.view = View { keys, source: Some(Arc::new((question, answer))) };
    }
}

impl Rules {
    /// Returns the legal moves that the referee lists for a turn, or `None` if it gives no list. Fails if the list is
    /// empty or malformed.
    pub(crate) fn listed_moves(&self, view: &View) -> Result<Option<Vec<Object>>> {
        let source = view.source.as_deref().filter(|(_, answer)| answer.keys.moves.is_some());
        let Some((question, answer)) = source else { return Ok(None) };
        let keys = &self.terms().move_keys;
        let problem = match answer.listed_moves(keys) {
            Some(moves) if !moves.is_empty() => return Ok(Some(moves)),
            Some(_) => mistake(
                "gives a turn in which it lists no move",
                "end the game there, or list a move that passes",
            ),
            None => mistake(
                "lists a move that does not have the keys of a move",
                format!(
                    r#"make each item of "moves" an object with these keys: {}"#,
                    excerpt(keys.join(", "))
                ),
            ),
        };
        Err(answer.blame(question.as_str(), problem))
    }

    /// Takes in the referee's `answer` about the move `choice`. A refused move leaves the position as it was.
    fn judge(
        &self,
        state: &mut State,
        choice: Object,
        question: Question,
        mut answer: Answer,
    ) -> Result<(), MoveError> {
        if let Some(why) = &answer.keys.illegal {
            return Err(self.refusal(state, &choice, why, (&question, &answer)));
        }
        let position = Position::read(&mut answer.keys, self.terms());
        let position = position.map_err(|mistake| answer.blame(question.as_str(), *mistake))?;
        let (_, seat) = state.turn().expect("a move was due");
        state.move_bytes += choice.as_str().len();
        state.played.moves.push(choice);
        state.played.seats.extend((self.terms().seats > 1).then_some(seat as u8));
        if state.played.moves.len() >= MAX_TURNS && matches!(position.0, Position::Turn { .. }) {
            let endless = mistake(
                format!("does not end a game within {} turns", thousands(MAX_TURNS as u64)),
                r#"count the turns in "state" and end the game at a limit, or refuse a move that changes nothing"#,
            );
            return Err(answer.blame(question.as_str(), endless).into());
        }
        if state.move_bytes > MAX_MOVE_BYTES {
            let what = format!("accepts moves that come to over {} MiB in one game", MAX_MOVE_BYTES >> 20);
            let too_large =
                mistake(what, "refuse a move that is longer than it needs to be, or end the game sooner");
            return Err(answer.blame(question.as_str(), too_large).into());
        }
        state.enter(position, question, answer);
        Ok(())
    }

    /// Decides whose fault a refused move is: the bot's, unless the referee contradicts itself.
    fn refusal(
        &self,
        state: &State,
        choice: &Object,
        why: &RawValue,
        (question, answer): (&Question, &Answer),
    ) -> MoveError {
        let is_listed = self.legal_moves(&state.view).is_some_and(|listed| listed.contains(choice));
        let shown = excerpt(choice.as_str());
        let problem = match parse::<String>(why) {
            _ if answer.keys.view.is_some() || answer.keys.scores.is_some() => mixed_kinds(),
            None => mistake(
                r#"gives an "illegal" that is not text"#,
                r#"say why, as in {"illegal":"the cell is taken"}"#,
            ),
            Some(_) if is_listed => mistake(
                format!(r#"refuses the move {shown}, which it listed in "moves""#),
                "list only the moves that it accepts",
            )
            .with_evidence(state.last_exchange().map(|(_, listing)| Answer::quote("referee", &listing.line))),
            Some(why) => return format!("the move {shown} is refused: {}", excerpt(why)).into(),
        };
        answer.blame(question.as_str(), problem).into()
    }
}

impl Game for Rules {
    type Setup = Question;
    type State = State;
    type View = View;
    type Move = Object;
    type Transcript = Transcript;

    fn profile(&self) -> Profile<'_> {
        let duel = Seating::Duel { sides: ["Seat 0", "seat 1"], default_opponent: "random" };
        Profile {
            name: &self.identity.game,
            aliases: &[],
            title: &self.title,
            in_sentence: &self.title,
            seating: if self.terms().seats == 1 { Seating::Solo } else { duel },
            scoring: self.terms().scoring(),
            // The keeper cannot tell what a referee hides.
            has_secrets: true,
        }
    }

    fn describe(&self) -> String {
        Some(excerpt(self.identity.rules.in_words()))
            .filter(|words| !words.is_empty())
            .unwrap_or("no options".into())
    }

    fn start(&self, deal: Question) -> State {
        State {
            position: None,
            open: Some((deal, None)),
            view: View::default(),
            played: Transcript::default(),
            move_bytes: 0,
        }
    }

    fn due(&self, state: &State) -> Option<Due> {
        let (_, seat) = state.turn()?;
        Some(Due { seat, turn: state.played.moves.len() as u32 + 1 })
    }

    fn view(state: &State) -> &View {
        &state.view
    }

    fn play(&self, state: &mut State, choice: Object) -> Result<(), MoveError> {
        let (hidden, _) = state.turn().expect("a move is due");
        state.open = Some((Question::about_move(hidden, &choice), Some(choice)));
        Ok(())
    }

    fn send_ahead(&self, state: &State) -> bool {
        if let Some(((question, _), link)) = state.open.as_ref().zip(self.link.as_ref()) {
            link.send_ahead(question);
        }
        state.open.is_some()
    }

    fn settle(&self, state: &mut State) -> Result<(), MoveError> {
        let Some((question, choice)) = state.open.take() else { return Ok(()) };
        let mut answer = self.link()?.answer(&question)?;
        if let Some(choice) = choice {
            return self.judge(state, choice, question, answer);
        }
        let position = read_deal(&question, &mut answer, self.terms())?;
        state.enter(position, question, answer);
        Ok(())
    }

    fn for_worker(&self, may_spin: bool) -> Self {
        Self { link: self.link.as_ref().map(|link| link.another(may_spin)), ..self.clone() }
    }

    fn finish(&self) -> Result<()> {
        self.link()?.finish()
    }

    fn score(&self, state: &State, seat: usize) -> Score {
        let Some(Position::Ending { scores }) = &state.position else { unreachable!("the game is not over") };
        scores[seat]
    }

    fn transcript(state: State) -> Transcript {
        state.played
    }

    fn recorded_move(transcript: &Transcript, turn: u32) -> Option<Object> {
        transcript.moves.get(turn as usize - 1).cloned()
    }

    fn recorded_seat(transcript: &Transcript, turn: u32) -> Option<usize> {
        transcript.seats.get(turn as usize - 1).map(|&seat| seat.into())
    }

    fn legal_moves(&self, view: &View) -> Option<Vec<Object>> {
        self.listed_moves(view).ok()?
    }

    /// Asks the referee, whose `moves` may be only a sample. If the referee fails, it will fail again when the move is made.
    fn why_illegal(&self, view: &View, choice: &Object) -> Option<String> {
        let (_, turn) = view.source.as_deref()?;
        let state = Answer::to_deal_or_move(turn.line.as_bytes()).ok()?.keys.state?;
        let answer = self.link().ok()?.answer(&Question::about_move(state.get(), choice)).ok()?;
        parse::<String>(&answer.keys.illegal?).map(excerpt)
    }

    fn picture(view: &View) -> Option<String> {
        let (_, answer) = view.source.as_deref()?;
        let picture: String = parse(answer.keys.picture.as_ref()?)?;
        let mut shown: String = picture.chars().take(SHOWN_PICTURE).collect();
        if shown.len() < picture.len() {
            shown += "...";
        }
        Some(shown.lines().map(|line| format!("{}\n", printable(&line.replace('\t', "    ")))).collect())
    }
}

impl Deal for Rules {
    type Settings = NoSettings;

    fn dealer(&self, seed: &Seed, _settings: &NoSettings) -> Dealer<Self> {
        let seed = seed.clone();
        Box::new(move |round| deal_question(&seed, round))
    }
}
