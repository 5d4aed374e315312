//! Plays one game against the program.

use super::guesser::{Guesser, Turn};
use super::reader::Reader;
use crate::game::mastermind::{Code, Rules, script};
use crate::util::error::Result;

/// How many guesses of an ordinary game only test the feedback, and do not try to win. There are fewer under a low turn
/// limit, to leave room for a win.
const PROBES: usize = 6;

/// How the checker tries to make a game end.
#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    Win,
    WinInLastTurn,
    Lose,
}

/// How a game ended.
#[derive(Clone, PartialEq)]
pub enum Ending {
    Won,
    Lost,
    /// The program did not print this expected text. An empty text means that no more output was expected.
    UnexpectedText(String),
    /// All pegs were exact, but the program did not announce a win, or went on after it.
    NoWin,
    /// The program announced a win although not all pegs were exact.
    FalseWin,
    TooFewTurns,
    TooManyTurns,
}

/// One game against a newly started program.
pub struct Game<'a> {
    pub rules: &'a Rules,
    pub reader: Reader<'a>,
    pub guesser: Guesser<'a>,
}

impl Game<'_> {
    pub fn play(&mut self, plan: Plan) -> Result<Ending> {
        let last_turn = self.rules.max_turns() as usize;
        for turn in 1..=last_turn {
            let probes = match plan {
                Plan::Win => PROBES.min(last_turn * 3 / 5),
                Plan::WinInLastTurn => last_turn - 1,
                Plan::Lose => last_turn,
            };
            let guess = if turn <= probes { self.guesser.for_probing() } else { self.guesser.for_winning() };
            if let Some(ending) = self.play_turn(turn, guess)? {
                return Ok(ending);
            }
            // More guesses at random would show nothing new.
            if self.guesser.possible.is_empty() && turn >= 2 * PROBES && turn < last_turn {
                return Ok(Ending::Lost);
            }
        }
        self.try_one_turn_more()
    }

    /// Plays one turn, and returns the ending if the game is over. The guess is typed before its prompt appears, since
    /// a prompt with no newline may still be in the program's output buffer.
    fn play_turn(&mut self, turn: usize, guess: Code) -> Result<Option<Ending>> {
        self.reader.screen.type_line(guess.as_str());
        let welcome = if turn == 1 { script::welcome(self.rules) } else { String::new() };
        let prompt = welcome + &script::heading(turn) + &script::prompt(self.rules);
        if !self.reader.consume(&prompt)? {
            return self.without_prompt(turn, prompt).map(Some);
        }
        self.reader.consume_echo(guess.as_str())?;
        let Some(exact) = self.reader.consume_number(script::EXACT)? else {
            return self.without_feedback(turn, guess).map(Some);
        };
        let Some(misplaced) = self.reader.consume_number(script::MISPLACED)? else {
            return self.unexpected_text(format!("  {} N", script::MISPLACED)).map(Some);
        };
        self.guesser.record(Turn { guess, answer: (exact, misplaced) });
        if exact == self.rules.pegs() as i64 { self.after_win(turn).map(Some) } else { Ok(None) }
    }

    fn unexpected_text(&mut self, expected: String) -> Result<Ending> {
        self.reader.screen.settle()?;
        Ok(Ending::UnexpectedText(expected))
    }

    /// Decides how the game ended when the expected prompt did not appear.
    fn without_prompt(&mut self, turn: usize, prompt: String) -> Result<Ending> {
        self.reader.screen.settle()?;
        Ok(match turn {
            1 => Ending::UnexpectedText(prompt),
            _ if self.reader.is_next(script::WIN)? => Ending::FalseWin,
            _ if self.reader.rest_has(script::EXACT) => Ending::UnexpectedText(prompt),
            _ => Ending::TooFewTurns,
        })
    }

    /// Decides how the game ended when the feedback did not appear. In the last turn a program may skip the feedback
    /// and announce the loss, unless the guess must have been right.
    fn without_feedback(&mut self, turn: usize, guess: Code) -> Result<Ending> {
        self.reader.screen.settle()?;
        let is_last = turn == self.rules.max_turns() as usize;
        if !is_last || self.reader.rest_has(script::EXACT) || self.reader.rest_has(script::WIN) {
            return Ok(Ending::UnexpectedText(script::feedback("N", "N")));
        }
        Ok(if self.guesser.possible == [guess] { Ending::TooFewTurns } else { Ending::Lost })
    }

    /// Checks that the program announces the win and then prints nothing more.
    fn after_win(&mut self, turn: usize) -> Result<Ending> {
        self.reader.screen.end_input();
        if !self.reader.consume(script::WIN)? || self.reader.is_next(&script::heading(turn + 1))? {
            self.reader.screen.settle()?;
            return Ok(Ending::NoWin);
        }
        if self.reader.rest().trim().is_empty() {
            Ok(Ending::Won)
        } else {
            self.unexpected_text(String::new())
        }
    }

    /// Types one more guess after the last turn, to check that the program has stopped.
    fn try_one_turn_more(&mut self) -> Result<Ending> {
        let guess = self.guesser.for_probing();
        self.reader.screen.type_line(guess.as_str());
        self.reader.screen.end_input();
        if self.reader.is_next(script::WIN)? {
            return Ok(Ending::FalseWin);
        }
        let prompt = script::heading(self.rules.max_turns() as usize + 1) + &script::prompt(self.rules);
        Ok(if self.reader.consume(&prompt)? { Ending::TooManyTurns } else { Ending::Lost })
    }
}
