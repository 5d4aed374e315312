use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::{PERSON, keyboard};
use crate::arena::{Pace, Referee};
use crate::cli::contest::{self, Contest};
use crate::cli::{Verdict, coach, console};
use crate::game::tictactoe::strategy::coach::review;
use crate::game::tictactoe::{Board, Cell, Mark, Rules, View};
use crate::game::{Game, Outcome};
use crate::player::spec::Bot;
use crate::player::{Answer, Player};
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::record::{BotFault, Header};
use crate::util::error::{Error, Result};
use crate::util::text::{excerpt, printable};

struct Person {
    side: Mark,
    board: Board,
    /// Both sides' moves, as far as the person has seen them.
    moves: Vec<Cell>,
}

impl Person {
    fn see(&mut self, board: &Board) {
        let taken = self.board.empty_cells().filter(|&cell| board.get(cell).is_some());
        let mut new: Vec<Cell> = taken.collect();
        new.sort_by_key(|&cell| board.get(cell) != Some(self.board.to_move()));
        self.moves.extend(new);
        self.board.clone_from(board);
    }

    fn write_position(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(cell) = self.moves.last().filter(|&&cell| self.board.get(cell) != Some(self.side)) {
            writeln!(out, "{} plays {cell}.", self.side.other())?;
        }
        writeln!(out, "\n{}\n", coach::tictactoe::board(&self.board))
    }

    fn read_move(&self, text: &str) -> Result<Cell, String> {
        let mut numbers: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || ",;()\u{feff}".contains(c)).collect();
        numbers.retain(|number| !number.is_empty());
        if let [both] = numbers[..]
            && let Some((row, col)) =
                both.split_at_checked(1).filter(|_| both.len() == 2 && self.board.size() <= 10)
        {
            numbers = vec![row, col];
        }
        let [Ok(row), Ok(col)] = numbers.iter().map(|number| number.parse()).collect::<Vec<_>>()[..] else {
            return Err(format!("\"{}\" is not a move: type a row and a column, such as 0 2", excerpt(text)));
        };
        let cell = Cell { row, col };
        self.board.after(cell).map(|_| cell).map_err(|rule| format!("You cannot play {cell}: {rule}"))
    }
}

impl Player<Rules> for Person {
    fn send(&mut self, turn: &Turn<&View>) {
        self.see(&turn.view.board);
    }

    fn recv(&mut self) -> Result<Answer<Cell>> {
        console::print(|out| self.write_position(out))?;
        keyboard::ask(&format!("Your move, {} (row column): ", self.side), |text| self.read_move(text))
            .map(Ok)
    }

    fn end(&mut self, ending: &Ending<Rules>) {
        self.see(&Rules::view(ending.state).board);
    }
}

/// `header` has the seed, the limits and the opponent's name.
pub(super) fn play(
    rules: &Rules,
    header: &Header,
    opponent: Bot,
    seed_file: Option<&Path>,
    build_time: Option<Duration>,
    side: Mark,
    is_coached: bool,
) -> Result<Verdict> {
    let (name, bots, pace) = (opponent.name.clone(), [opponent], Pace { jobs: 1, window: 1 });
    let mut contest = Contest::new(rules, header, &bots, pace, build_time, false)?;
    contest.guard(seed_file.as_slice(), None, None)?;
    contest.build()?;
    let mut rival = match contest.entrants[0].player(rules)? {
        Ok(rival) => rival,
        Err(failure) => {
            contest::explain_fault(1, &BotFault { bot: name, fault: failure.fault }, &failure.evidence);
            return Ok(Verdict::Failed);
        }
    };
    console::say("Type a row and a column, such as 0 2. They count from 0, and Ctrl-D gives up.\n");
    console::print(|out| writeln!(out, "{rules}. You are {side}, against {}.", printable(&name)))?;

    let mut person = Person { side, board: rules.empty_board(), moves: Vec::new() };
    let (mut players, mut names): ([&mut dyn Player<Rules>; 2], _) =
        ([&mut person, &mut *rival], [PERSON.into(), name]);
    players.rotate_left(side.seat());
    names.rotate_left(side.seat());
    let result = Referee::new(rules, &header.seed, &header.games).play_one(&mut players, 1, names.into());
    rival.finish()?;

    let verdict = match result {
        Err(Error::PlayerLeft) => {
            console::print(|out| writeln!(out, "Goodbye!")).map(|()| Verdict::Passed)?
        }
        Err(error) => return Err(error),
        Ok(played) => {
            for (fault, evidence) in played.game.faults.iter().zip(&played.evidence) {
                contest::explain_fault(1, fault, evidence);
            }
            let ending = match rules.outcome(played.game.scores[side.seat()]) {
                Outcome::Win => "You win!",
                Outcome::Draw => "It is a draw.",
                Outcome::Loss => "You lost.",
            };
            console::print(|out| person.write_position(out).and_then(|()| writeln!(out, "{ending}")))?;
            Verdict::passed_if(played.game.faults.is_empty())
        }
    };
    if is_coached && !person.moves.is_empty() {
        let remarks = coach::tictactoe::game(rules, &review(rules, person.moves.into_iter()));
        console::print(|out| write!(out, "\n{remarks}"))?;
    }
    Ok(verdict)
}
