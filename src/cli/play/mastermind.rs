use std::io::{self, Write};

use super::{PERSON, keyboard};
use crate::arena::Referee;
use crate::cli::{Verdict, coach, console};
use crate::game::Game;
use crate::game::mastermind::strategy::coach::review;
use crate::game::mastermind::{COLOR_NAMES, Clue, Code, Guess, PALETTE, Rules, View};
use crate::player::{Answer, Player};
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::record::Selection;
use crate::seed::Seed;
use crate::util::error::{Error, Result};
use crate::util::text::{count, excerpt, join};

const NUMBERS: [&str; 16] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen",
];

struct Person<'a> {
    rules: &'a Rules,
    history: Vec<Clue>,
}

impl Player<Rules> for Person<'_> {
    fn send(&mut self, turn: &Turn<&View>) {
        self.history.clone_from(&turn.view.history);
    }

    fn recv(&mut self) -> Result<Answer<Guess>> {
        console::print(|out| {
            write_feedback(&self.history, out)?;
            writeln!(out, "\nTurn #{}:", self.history.len() + 1)
        })?;
        let pegs = self.rules.pegs();
        let prompt = format!("Enter {} color{}: ", NUMBERS[pegs - 1], if pegs == 1 { "" } else { "s" });
        let guess = keyboard::ask(&prompt, |text| {
            self.rules
                .typed_code(text)
                .map_err(|rule| format!("\"{}\" is not a guess: {rule}", excerpt(text)))
        })?;
        let earlier = self.history.iter().filter(|clue| clue.guess == guess).count() as u64;
        if earlier > 0 {
            console::say(format!(
                "  You have now tried {guess} {} times ({} before).",
                earlier + 1,
                count(earlier, "time")
            ));
        }
        Ok(Ok(Guess { guess }))
    }

    fn end(&mut self, ending: &Ending<Rules>) {
        self.history.clone_from(&Rules::view(ending.state).history);
    }
}

fn write_feedback(history: &[Clue], out: &mut dyn Write) -> io::Result<()> {
    let Some(Clue { exact, misplaced, .. }) = history.last() else { return Ok(()) };
    writeln!(out, "  Exact matches:     {exact}\n  Misplaced matches: {misplaced}")
}

fn help(rules: &Rules) -> String {
    let colors = match PALETTE.starts_with(rules.colors()) {
        true => join(
            rules.colors().chars().zip(COLOR_NAMES).map(|(symbol, name)| format!("{symbol} {name}")),
            ", ",
        ),
        false => join(rules.colors().chars(), " "),
    };
    format!(
        "Colors: {colors}.\nType a guess such as {}; colors may{} repeat. You have {}, and Ctrl-D gives up.\n\
         An exact match is the right color in the right place, and a misplaced one is in the wrong place.\n",
        rules.secret(&Seed::new("example"), 1),
        if rules.repeats() { "" } else { " not" },
        count(rules.max_turns().into(), "turn")
    )
}

pub(super) fn play(rules: &Rules, secret: Code, is_coached: bool) -> Result<Verdict> {
    console::say(help(rules));
    let length = count(rules.pegs() as u64, "color");
    console::print(|out| {
        writeln!(out, "Welcome to Mastermind!\nI have chosen a secret sequence of {length}. Try to guess it.")
    })?;
    let games = Selection { count: 1, secrets: Some([secret].into()), ..Selection::default() };
    let mut person = Person { rules, history: Vec::new() };
    match Referee::new(rules, &Seed::new(""), &games).play_one(&mut [&mut person], 1, [PERSON.into()].into())
    {
        Err(Error::PlayerLeft) => console::print(|out| writeln!(out, "Goodbye! The secret was {secret}."))?,
        Err(error) => return Err(error),
        Ok(_) => console::print(|out| {
            write_feedback(&person.history, out)?;
            match person.history.last().is_some_and(Clue::is_win) {
                true => writeln!(out, "  You win!"),
                false => writeln!(out, "  You lost: no turns are left. The secret was {secret}."),
            }
        })?,
    }
    if is_coached && !person.history.is_empty() {
        let remarks = coach::mastermind::turns(&review(rules, &person.history, false));
        console::print(|out| write!(out, "\n{remarks}"))?;
    }
    Ok(Verdict::Passed)
}
