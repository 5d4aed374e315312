//! Plays a series of games against a secret-keeper, and collects the problems that they show.

use super::contradiction::{likely_mistake, smallest_contradiction};
use super::game::{Ending, Game, Plan};
use super::guesser::{Guesser, Turn};
use super::reader::{Reader, Screen};
use super::variety;
use crate::game::mastermind::strategy::size::check_size;
use crate::game::mastermind::{Code, Rules};
use crate::seed::Seed;
use crate::util::error::{Result, invalid};
use crate::util::text::count;

const MAX_CODES: u64 = 1 << 20;
/// The most lines of a transcript that are shown.
const MAX_LINES: usize = 60;

/// What one step of the check found wrong, in lines that are safe to print.
#[derive(Clone, Default)]
pub struct Problem {
    pub details: Vec<String>,
    /// The transcript of the game that shows the problem.
    pub transcript: Vec<String>,
}

/// The first problem, if any, that each step of the check found.
#[derive(Default)]
pub struct Findings {
    pub start: Option<Problem>,
    pub transcript: Option<Problem>,
    pub feedback: Option<Problem>,
    pub win: Option<Problem>,
    pub turns: Option<Problem>,
    pub secrets: Option<Problem>,
    /// Whether any game ended in a win.
    pub has_seen_a_win: bool,
    /// Whether any game reached the turn limit.
    pub has_seen_the_limit: bool,
}

/// A game whose feedback no secret fits.
struct Contradiction {
    /// The game's index in [`Examination::games`].
    game: usize,
    /// The indexes of the turns that contradict each other.
    places: Vec<usize>,
    transcript: Vec<String>,
}

/// A check of one secret-keeper, with the results of the games so far.
pub struct Examination {
    rules: Rules,
    codes: Vec<Code>,
    games: Vec<Vec<Turn>>,
    /// The contradiction with the fewest turns so far.
    contradiction: Option<Contradiction>,
    /// The secrets of the games whose feedback left just one possible code.
    secrets: Vec<Code>,
    /// The plans for games up to the turn limit that have not been carried out yet.
    plans: Vec<Plan>,
    findings: Findings,
}

impl Examination {
    /// Starts a check. Fails if the rules belong to another game, or have too many codes to list.
    pub fn new(rules: &dyn std::any::Any) -> Result<Self> {
        let Some(rules) = rules.downcast_ref::<Rules>() else {
            invalid!("--secret-keeper is for Mastermind; drop --game");
        };
        check_size(rules, "--secret-keeper", MAX_CODES)?;
        Ok(Self {
            rules: rules.clone(),
            codes: (0..rules.code_count() as u32).map(|index| rules.nth_code(index)).collect(),
            games: Vec::new(),
            contradiction: None,
            secrets: Vec::new(),
            plans: vec![Plan::WinInLastTurn, Plan::Lose],
            findings: Findings::default(),
        })
    }

    /// Whether the program's output cannot be read, so that more games would show nothing.
    pub fn is_stuck(&self) -> bool {
        self.findings.start.is_some() || self.findings.transcript.is_some()
    }

    /// Whether all known secrets are the same, in too many games for that to be chance. A program that seeds from the
    /// clock behaves like this until the next second begins.
    pub fn has_seen_one_secret_only(&self) -> bool {
        variety::are_all_the_same(&self.rules, &self.secrets)
    }

    /// Plays one game with a program that has just been started.
    pub fn play(&mut self, screen: &mut dyn Screen) -> Result<()> {
        let number = self.games.len();
        // Every other game is short, so that a win is seen even if the long ones never go as planned.
        let plan = self.plans.last().copied().filter(|_| number.is_multiple_of(2)).unwrap_or(Plan::Win);
        let rules = self.rules.clone();
        let guesser = Guesser::new(&rules, &self.codes, Seed::new("check").stream("guess", number as u64));
        let mut game = Game { rules: &rules, reader: Reader::new(screen), guesser };
        let ending = game.play(plan)?;
        let Guesser { turns, possible, .. } = game.guesser;

        let has_gone_as_planned = match ending {
            Ending::Won => plan == Plan::WinInLastTurn && turns.len() == rules.max_turns() as usize,
            Ending::Lost => plan == Plan::Lose && turns.len() + 1 >= rules.max_turns() as usize,
            _ => false,
        };
        if has_gone_as_planned {
            self.findings.has_seen_the_limit = true;
            self.plans.pop();
        }
        match possible[..] {
            [] => self.note_contradiction(&turns, &game.reader),
            [secret] => self.secrets.push(secret),
            _ => {}
        }
        self.note_ending(ending, turns.len(), &mut game.reader);
        self.games.push(turns);
        Ok(())
    }

    /// Records a game that no secret fits, if its contradiction has the fewest turns so far.
    fn note_contradiction(&mut self, turns: &[Turn], reader: &Reader) {
        let places = smallest_contradiction(&self.codes, turns);
        if self.contradiction.as_ref().is_none_or(|shortest| places.len() < shortest.places.len()) {
            let transcript = last_lines(reader.transcript());
            self.contradiction = Some(Contradiction { game: self.games.len(), places, transcript });
        }
    }

    /// Records the problem that a game's ending shows, unless that step of the check already has a problem.
    fn note_ending(&mut self, ending: Ending, answered: usize, reader: &mut Reader) {
        let allowed = count(self.rules.max_turns().into(), "turn");
        let Findings { start, transcript, win, turns, has_seen_a_win, .. } = &mut self.findings;
        *has_seen_a_win |= ending == Ending::Won;
        let is_silent = reader.screen.text().trim().is_empty();
        let (step, mut details) = match &ending {
            Ending::Won | Ending::Lost => return,
            Ending::UnexpectedText(_) if is_silent => (start, vec!["it printed nothing".into()]),
            Ending::UnexpectedText(expected) if expected.is_empty() => {
                let fix = "fix: end after `You win!`, and print nothing more".into();
                (transcript, [reader.side_by_side(expected), vec![fix]].concat())
            }
            Ending::UnexpectedText(expected) => (transcript, reader.side_by_side(expected)),
            Ending::NoWin => {
                (win, vec!["all pegs were exact, and the game did not end with `You win!`".into()])
            }
            Ending::FalseWin => (win, vec!["it said `You win!` although not all pegs were exact".into()]),
            Ending::TooFewTurns => (
                turns,
                vec![format!("it answered only {answered} of the {allowed}; check the loop's bounds")],
            ),
            Ending::TooManyTurns => {
                (turns, vec![format!("it went on after the {allowed}; check the loop's bounds")])
            }
        };
        if ending != Ending::TooManyTurns {
            details.extend(reader.screen.evidence());
        }
        let transcript =
            if let Ending::UnexpectedText(_) = ending { Vec::new() } else { last_lines(reader.transcript()) };
        step.get_or_insert(Problem { details, transcript });
    }

    /// Ends the check, and returns what it found.
    pub fn findings(mut self) -> Findings {
        let Some(Contradiction { game, places, transcript }) = self.contradiction else {
            let details = variety::warnings(&self.rules, &self.secrets);
            self.findings.secrets = (!details.is_empty()).then(|| Problem { details, ..Problem::default() });
            return self.findings;
        };
        let turns = &self.games[game];
        let describe = |&place: &usize| {
            let Turn { guess, answer: (exact, misplaced) } = turns[place];
            format!("  turn {}: {guess} got {exact} exact and {misplaced} misplaced", place + 1)
        };
        let mut details = vec![format!(
            "no secret fits {} of one game:",
            if places.len() == 1 { "this answer" } else { "these answers" }
        )];
        details.extend(places.iter().map(describe));
        if self.games.iter().flatten().all(|turn| turn.answer == (0, 0)) {
            details.push(
                "no guess ever matched anything; a guess is one word in lower case, with no spaces".into(),
            );
        } else if let Some(mistake) = likely_mistake(&self.codes, &self.games, turns) {
            details.extend(mistake);
            // Wrong feedback also causes wrong wins, so those are not reported separately.
            self.findings.win = None;
        }
        Findings { feedback: Some(Problem { details, transcript }), ..self.findings }
    }
}

fn last_lines(mut lines: Vec<String>) -> Vec<String> {
    lines.split_off(lines.len().saturating_sub(MAX_LINES))
}

#[cfg(test)]
mod tests;
