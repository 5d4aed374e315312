//! Plays a referee's game: sends each deal and move to the referee, and waits for its answer.

use super::answer::{Answer, parse};
use super::link::Question;
use super::object::Object;
use super::position::Position;
use super::rules::{Rules, dealer, read_deal};
use super::state::{State, Transcript, View};
use crate::game::deal::{Deal, Dealer, NoSettings};
use crate::game::{Due, Game, MoveError, Profile, Score, Seating};
use crate::seed::Seed;
use crate::util::error::Result;
use crate::util::text::{excerpt, printable};

/// How many characters of a picture are shown.
const SHOWN_PICTURE: usize = 10_000;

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
        let options = excerpt(self.identity.rules.in_words());
        if options.is_empty() { "no options".into() } else { options }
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
        let answer = self.link()?.answer(&question);
        if let Some(choice) = choice {
            let answer = answer.map_err(|error| self.advise_on_unlisted_move(error, state, &choice))?;
            return self.judge(state, choice, question, answer);
        }
        let mut answer = answer?;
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

    /// Asks the referee, whose `moves` may be only a sample. A failure is ignored here, since it recurs when the move is
    /// made.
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
        Box::new(dealer(seed))
    }
}
