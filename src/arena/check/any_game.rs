//! Lets the check's steps play any game. Views and moves reach the steps as JSON text, so the steps are compiled once.

use crate::arena::{Played, Referee};
use crate::game::options::GivenOptions;
use crate::game::wire::{Wire, to_json};
use crate::game::{Game, Illegal, Parts};
use crate::games::{Playable, Rules, with_game};
use crate::player::builtin::BuiltinPlayer;
use crate::player::{Answer, BotContext, Failure, Player};
use crate::protocol::Turn;
use crate::protocol::lines::Line;
use crate::protocol::reply::{self, Chatter, Question};
use crate::protocol::wire::{self, Ending};
use crate::seed::Seed;
use crate::util::error::Result;

/// A turn whose view is JSON text: the view's keys, exactly as they appear in the `turn` line.
pub type JsonTurn = Turn<Vec<u8>>;

/// A move as a JSON object.
pub type JsonMove = String;

/// A player that takes turns and gives moves as JSON, and so works for any game.
pub trait JsonPlayer {
    fn answer(&mut self, turn: JsonTurn) -> Result<Answer<JsonMove>>;

    /// Takes the `end` line of a game.
    fn end(&mut self, line: &[u8]);
}

/// Plays the check's game number `id`. If the game needs an opponent and none is given, that is `builtin:random`.
pub fn play_game(
    rules: &Rules,
    player: &mut dyn JsonPlayer,
    opponent: Option<&mut dyn JsonPlayer>,
    id: u32,
    context: &BotContext,
) -> Result<Played> {
    with_game!(rules, game => play_one(game, player, opponent, id, context))
}

fn play_one<G: Playable>(
    game: &G,
    player: &mut dyn JsonPlayer,
    opponent: Option<&mut dyn JsonPlayer>,
    id: u32,
    context: &BotContext,
) -> Result<Played> {
    let seed = Seed::new("check");
    let settings = game.apply_deal_options(Default::default(), &GivenOptions::default(), None)?;
    let referee = Referee::new(game.clone(), game.dealer(&seed, &settings), &seed);
    let needs_random = game.profile().is_duel() && opponent.is_none();
    let strategy = needs_random.then(|| G::BUILTINS.strategy(game, "random")).transpose()?;
    let mut random = strategy.as_deref().map(|strategy| BuiltinPlayer::new(game, strategy, context));
    let mut opponent = opponent.map(|player| Adapter { game, player, open: None });
    let mut adapter = Adapter { game, player, open: None };
    let mut players: Vec<&mut dyn Player<G>> = vec![&mut adapter];
    players.extend(opponent.iter_mut().map(|opponent| opponent as &mut dyn Player<G>));
    players.extend(random.iter_mut().map(|random| random as &mut dyn Player<G>));
    let names = ["the bot", "its opponent"].map(String::from);
    referee.play_one(&mut players, id, names[..referee.seats()].into())
}

/// Wraps a [`JsonPlayer`] as a [`Player`] of the game `G`.
struct Adapter<'a, G> {
    game: &'a G,
    player: &'a mut dyn JsonPlayer,
    /// The turn that has been sent and not answered yet.
    open: Option<JsonTurn>,
}

impl<G: Wire> Player<G> for Adapter<'_, G> {
    fn send(&mut self, turn: &Turn<&G::View>) {
        self.open = Some(turn.with_view(keys_of::<G>(turn.view)));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let turn = self.open.take().expect("recv follows send");
        Ok(self.player.answer(turn)?.map(|choice| parse_move::<G>(&choice)))
    }

    fn end(&mut self, ending: &Ending<G>) {
        let mut line = Vec::new();
        wire::write_end(self.game, ending, &mut line);
        self.player.end(&line);
    }
}

fn keys_of<G: Wire>(view: &G::View) -> Vec<u8> {
    let mut keys = Vec::new();
    G::write_view(view, &mut keys);
    keys
}

fn parse_move<G: Game>(choice: &str) -> G::Move {
    serde_json::from_str(choice).expect("the game wrote this move itself")
}

/// Reads a bot's line as the reply that is `due`. Returns the reply's move, or why the line is no reply.
pub fn read_reply(rules: &Rules, due: Question, line: &Line) -> Result<Result<JsonMove, Illegal>, Chatter> {
    with_game!(rules, game => Ok(reply::read_reply(game, due, line)?.map(|choice| to_json(&choice))))
}

/// Returns an example of the reply that is `due`.
pub fn example_reply(rules: &Rules, due: Question) -> String {
    with_game!(rules, game => to_json(&due.reply(game.example_move())))
}

/// Lists the alternative rules under which the check also tests a bot.
pub fn other_rules(rules: &Rules) -> Vec<Rules> {
    with_game!(rules, _: G => G::PROBES.other_rules().iter().map(G::rules).collect())
}

/// A position whose `turn` line is as long as it can get.
pub struct LongPosition {
    pub rules: Rules,
    pub turn: JsonTurn,
    /// Plays a move in the position, to see whether the move is legal.
    pub play: Box<dyn FnOnce(JsonMove) -> Result<Answer<()>>>,
}

/// Lists the game's longest positions, with the shortest of them first.
pub fn long_positions(rules: &Rules) -> Vec<LongPosition> {
    with_game!(rules, game: G => G::PROBES.longest(game).into_iter().map(long_position).collect())
}

fn long_position<G: Playable>((game, mut state): (G, G::State)) -> LongPosition {
    let number = game.due(&state).map_or(1, |due| due.turn);
    let turn = Turn { id: 1, turn: number, seed: 1, view: keys_of::<G>(G::view(&state)), time_left_ms: None };
    let rules = game.rules();
    let play = move |choice: JsonMove| Failure::of_move(game.play(&mut state, parse_move::<G>(&choice)));
    LongPosition { rules, turn, play: Box::new(play) }
}
