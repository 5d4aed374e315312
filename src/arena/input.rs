//! The lines that a bot was sent in a recorded game, to feed to it by hand.

use super::Referee;
use super::verify::Recorded;
use crate::games::Playable;
use crate::plan::member_at;
use crate::player::{Answer, AskOnce, Player};
use crate::protocol::Turn;
use crate::protocol::wire::{self, Ending};
use crate::record::{GameRecord, Header};
use crate::util::error::Result;

/// A recorded seat that writes down what it is told.
struct Stenographer<'a, G> {
    rules: &'a G,
    recorded: Recorded<'a>,
    ask_once: Option<AskOnce>,
    time_left_ms: Option<u64>,
    lines: Vec<u8>,
}

impl<G: Playable> Player<G> for Stenographer<'_, G> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        let seed = self.ask_once.as_ref().map_or(turn.seed, |terms| terms.identify::<G>(turn.view).0);
        wire::write_turn::<G>(&Turn { seed, time_left_ms: self.time_left_ms, ..*turn }, &mut self.lines);
        Player::<G>::send(&mut self.recorded, turn);
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        Player::<G>::recv(&mut self.recorded)
    }

    fn end(&mut self, ending: &Ending<G>) {
        wire::write_end(self.rules, ending, &mut self.lines);
    }
}

/// `hello`, the seat's turns and the `end`. The game must keep to the rules.
pub fn lines_sent<G: Playable>(
    rules: &G,
    header: &Header,
    game: &GameRecord,
    seat: usize,
) -> Result<Vec<u8>> {
    let stenographer = |seat| Stenographer {
        rules,
        recorded: Recorded::new(game, seat),
        ask_once: header.ask_once.then(|| AskOnce::new(&header.seed, 1)),
        time_left_ms: header.limits.game_time_ms,
        lines: Vec::new(),
    };
    let mut seats: Vec<Stenographer<G>> = (0..G::SEATS).map(stenographer).collect();
    let mut players: Vec<(usize, &mut dyn Player<G>)> =
        seats.iter_mut().map(|player| player as _).enumerate().collect();
    players.sort_by_key(|(seat, _)| member_at(*seat, game.id, G::SEATS));
    let mut players: Vec<_> = players.into_iter().map(|(_, player)| player).collect();
    Referee::for_run(rules, header).play_one(&mut players, game.id, game.bots.clone())?;

    let mut lines = Vec::new();
    wire::write_hello(rules, &mut lines);
    lines.append(&mut seats[seat].lines);
    Ok(lines)
}
