//! Implements [`Player`] for a person at the keyboard.

use super::keyboard;
use crate::cli::console;
use crate::game::deal::Deal;
use crate::game::person::Dialogue;
use crate::player::{Answer, Player};
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::util::error::Result;

/// The player at the keyboard. All the text that the person sees comes from the game's [`Dialogue`].
pub struct Person<'a, G: Deal> {
    pub dialogue: Box<dyn Dialogue<G>>,
    pub opponents: &'a [String],
    /// Whether the referee has started this player, which prints the welcome text.
    pub has_started: bool,
}

impl<G: Deal> Player<G> for Person<'_, G> {
    fn start(&mut self) -> Result<Answer<()>> {
        self.has_started = true;
        console::say(self.dialogue.help());
        console::print(|out| write!(out, "{}", self.dialogue.welcome(self.opponents)))?;
        Ok(Ok(()))
    }

    fn send(&mut self, turn: &Turn<&G::View>) {
        self.dialogue.see(turn.view);
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let dialogue = &self.dialogue;
        console::print(|out| write!(out, "{}", dialogue.position()))?;
        let choice = keyboard::ask(
            &dialogue.prompt(),
            |text| dialogue.read_move(text),
            |choice| dialogue.echo(choice),
        )?;
        if let Some(remark) = dialogue.aside(&choice) {
            console::say(remark);
        }
        Ok(Ok(choice))
    }

    fn end(&mut self, ending: &Ending<G>) {
        self.dialogue.see(G::view(ending.state));
    }
}
