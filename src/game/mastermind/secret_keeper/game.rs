//! Plays one game against the program.

use super::guesser::{Guesser, Turn};
use super::reader::Reader;
use crate::game::mastermind::{Code, Rules, script};
use crate::util::error::Result;

/// An ordinary game has so many guesses that only probe, if the rules leave room to win after them.
const PROBES: usize = 6;

/// How a game is to go.
#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    Win,
    WinInLastTurn,
    Lose,
}

/// How a game went.
#[derive(Clone, PartialEq)]
pub enum Ending {
    Won,
    Lost,
    /// This text was due.
    OtherText(String),
    /// All pegs were exact, and it did not say so, or went on.
    NoWin,
    /// It said so without that.
    FalseWin,
    TooFewTurns,
    TooManyTurns,
}

/// One start of the program.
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

    /// The guess is typed before its prompt has come, since a prompt with no newline may wait in a buffer.
    fn play_turn(&mut self, turn: usize, guess: Code) -> Result<Option<Ending>> {
        self.reader.screen.type_line(guess.as_str());
        let welcome = if turn == 1 { script::welcome(self.rules) } else { String::new() };
        let prompt = welcome + &script::heading(turn) + &script::prompt(self.rules);
        if !self.reader.take(&prompt)? {
            return self.without_prompt(turn, prompt).map(Some);
        }
        self.reader.take_echo(guess.as_str())?;
        let Some(exact) = self.reader.take_number(script::EXACT)? else {
            return self.without_feedback(turn, guess).map(Some);
        };
        let Some(misplaced) = self.reader.take_number(script::MISPLACED)? else {
            return self.other_text(format!("  {} N", script::MISPLACED)).map(Some);
        };
        self.guesser.hear(Turn { guess, answer: (exact, misplaced) });
        if exact == self.rules.pegs() as i64 { self.after_win(turn).map(Some) } else { Ok(None) }
    }

    fn other_text(&mut self, due: String) -> Result<Ending> {
        self.reader.screen.settle()?;
        Ok(Ending::OtherText(due))
    }

    fn without_prompt(&mut self, turn: usize, prompt: String) -> Result<Ending> {
        self.reader.screen.settle()?;
        Ok(match turn {
            1 => Ending::OtherText(prompt),
            _ if self.reader.is_next(script::WIN)? => Ending::FalseWin,
            _ if self.reader.rest_has(script::EXACT) => Ending::OtherText(prompt),
            _ => Ending::TooFewTurns,
        })
    }

    /// In the last turn a program may go straight to its words on a loss, but not for a guess that must be right.
    fn without_feedback(&mut self, turn: usize, guess: Code) -> Result<Ending> {
        self.reader.screen.settle()?;
        let is_last = turn == self.rules.max_turns() as usize;
        if !is_last || self.reader.rest_has(script::EXACT) || self.reader.rest_has(script::WIN) {
            return Ok(Ending::OtherText(script::feedback("N", "N")));
        }
        Ok(if self.guesser.possible == [guess] { Ending::TooFewTurns } else { Ending::Lost })
    }

    fn after_win(&mut self, turn: usize) -> Result<Ending> {
        self.reader.screen.end_input();
        if !self.reader.take(script::WIN)? || self.reader.is_next(&script::heading(turn + 1))? {
            self.reader.screen.settle()?;
            return Ok(Ending::NoWin);
        }
        if self.reader.rest().trim().is_empty() { Ok(Ending::Won) } else { self.other_text(String::new()) }
    }

    fn try_one_turn_more(&mut self) -> Result<Ending> {
        let guess = self.guesser.for_probing();
        self.reader.screen.type_line(guess.as_str());
        self.reader.screen.end_input();
        if self.reader.is_next(script::WIN)? {
            return Ok(Ending::FalseWin);
        }
        let prompt = script::heading(self.rules.max_turns() as usize + 1) + &script::prompt(self.rules);
        Ok(if self.reader.take(&prompt)? { Ending::TooManyTurns } else { Ending::Lost })
    }
}
