//! Reconstructs the lines that a bot was sent in a recorded game, so that its author can feed them to it by hand.

use super::Referee;
use super::verify::Recorded;
use crate::games::{Playable, with_game};
use crate::player::{Answer, AskOnce, Player};
use crate::protocol::Turn;
use crate::protocol::wire::{self, Ending};
use crate::record::{GameRecord, Header};
use crate::util::error::Result;

/// A player that replays one seat of a recorded game, and keeps a copy of each line that it is sent.
struct LineCopier<'a, G> {
    rules: &'a G,
    recorded: Recorded<'a>,
    ask_once: Option<AskOnce>,
    time_left_ms: Option<u64>,
    lines: Vec<u8>,
}

impl<G: Playable> Player<G> for LineCopier<'_, G> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        let seed = self.ask_once.as_ref().map_or(turn.seed, |ask_once| ask_once.identify::<G>(turn.view).0);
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

/// Returns the lines that a seat was sent in a game: `hello`, its turns and the `end`. The game must follow the rules.
pub fn lines_sent(header: &Header, game: &GameRecord, seat: usize) -> Result<Vec<u8>> {
    with_game!(&header.rules, rules => replay_and_copy(rules, header, game, seat))
}

fn replay_and_copy<G: Playable>(
    rules: &G,
    header: &Header,
    game: &GameRecord,
    seat: usize,
) -> Result<Vec<u8>> {
    let copier = |seat| LineCopier {
        rules,
        recorded: Recorded::new(game, seat),
        ask_once: header.ask_once.then(|| AskOnce::new(&header.seed, 1)),
        time_left_ms: header.limits.game_time_ms,
        lines: Vec::new(),
    };
    let mut seats: Vec<LineCopier<G>> = (0..header.rules.seats()).map(copier).collect();
    let mut players: Vec<&mut dyn Player<G>> = seats.iter_mut().map(|player| player as _).collect();
    Referee::for_run(rules, header).play_seated(&mut players, game.id, game.bots.clone())?;

    let mut lines = wire::hello_line(&header.rules);
    lines.append(&mut seats[seat].lines);
    Ok(lines)
}
