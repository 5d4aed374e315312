//! Decides which bots have exact results. A result is exact if the bot played every secret and made no random choice.

use rustc_hash::FxHashMap;

use crate::game::builtins::uses_seed;
use crate::games::{Playable, Rules, with_game};
use crate::player::AskOnce;
use crate::record::{GameRecord, Header};

/// The fewest games in which `builtin:random` can be recognised by its moves. In fewer games, a deterministic bot could
/// make the same moves by accident.
const MIN_GAMES_TO_DETECT_RANDOM: u32 = 50;

/// Tests whether `builtin:random` would have made every move of a game. The first move is not tested, since a name such
/// as `builtin:random:rroo` fixes it.
type RandomBotTest = Box<dyn Fn(&GameRecord) -> bool>;

/// Checks whether each bot always makes the same move in the same position.
pub struct Exactness {
    rules: Rules,
    bots: Vec<Findings>,
    /// The bot whose games are being added.
    current: usize,
    /// The move that the current bot made in each position. Both are hashes.
    choices: FxHashMap<u64, u64>,
    /// Set only under `--ask-once`. No position comes up twice there, so randomness shows only in the moves themselves.
    random_bot_test: Option<RandomBotTest>,
}

/// What is known so far about one bot.
#[derive(Clone)]
struct Findings {
    may_be_exact: bool,
    has_played_like_random: bool,
    is_deterministic: bool,
}

impl Exactness {
    pub fn new(header: &Header) -> Self {
        let is_exhaustive = header.games.is_exhaustive();
        let can_test = is_exhaustive && header.ask_once && header.games.count >= MIN_GAMES_TO_DETECT_RANDOM;
        let random_bot_test =
            can_test.then(|| with_game!(&header.rules, game => random_bot_test(game, header))).flatten();
        let findings = Findings {
            may_be_exact: is_exhaustive,
            has_played_like_random: random_bot_test.is_some(),
            is_deterministic: false,
        };
        Self {
            rules: header.rules.clone(),
            bots: vec![findings; header.bots.len()],
            current: 0,
            choices: FxHashMap::default(),
            random_bot_test,
        }
    }

    /// Records that a bot is a built-in, which settles whether it is deterministic. `name` is what follows `builtin:`.
    pub fn note_builtin(&mut self, bot: usize, name: &str) {
        self.bots[bot].is_deterministic = !uses_seed(name);
        self.bots[bot].may_be_exact &= !uses_seed(name);
    }

    /// Checks one game of a bot. All of a bot's games must be added one after another, as they are in a record.
    #[inline]
    pub fn add(&mut self, bot: usize, game: &GameRecord) {
        let findings = &mut self.bots[bot];
        if !findings.may_be_exact {
            return;
        }
        if std::mem::replace(&mut self.current, bot) != bot {
            self.choices.clear();
        }
        // A game that was never played says nothing of the bot.
        findings.may_be_exact = game.faults.iter().all(|entry| entry.fault.kind.was_played());
        // A game whose coach lists no decisions cannot show that a bot plays without chance.
        let decisions = self.rules.decisions(&game.transcript);
        findings.may_be_exact &= decisions.is_some();
        for decision in decisions.into_iter().flatten() {
            findings.may_be_exact &=
                *self.choices.entry(decision.position).or_insert(decision.choice) == decision.choice;
        }
        findings.has_played_like_random = findings.has_played_like_random
            && self.random_bot_test.as_ref().is_some_and(|is_random| is_random(game));
    }

    /// Notes that the run is unfinished, so that no result is exact.
    pub fn rule_out(&mut self) {
        self.bots.iter_mut().for_each(|findings| findings.may_be_exact = false);
    }

    /// Whether the bot's result is exact, going by the games added so far.
    pub fn is_exact(&self, bot: usize) -> bool {
        self.bots[bot].may_be_exact && !self.bots[bot].has_played_like_random
    }

    /// Whether the bot is a built-in that is known to be deterministic.
    pub fn is_deterministic(&self, bot: usize) -> bool {
        self.bots[bot].is_deterministic
    }
}

fn random_bot_test<G: Playable>(game: &G, header: &Header) -> Option<RandomBotTest> {
    let random = G::BUILTINS.strategy(game, "random").ok()?;
    let (game, dealer) = (game.clone(), game.dealer(&header.seed, G::own_settings(&header.games.deal)));
    let seeds = AskOnce::new(&header.seed, 1);
    Some(Box::new(move |record| {
        let mut state = game.start(dealer(record.id));
        while let Some(due) = game.due(&state) {
            let Some(played) = G::recorded_move(G::own_transcript(&record.transcript), due.turn) else {
                return false;
            };
            let view = G::view(&state);
            let is_random =
                due.turn == 1 || random.choose(view, seeds.identify::<G>(view).0).as_ref() == Some(&played);
            if !is_random || game.play(&mut state, played).is_err() {
                return false;
            }
        }
        true
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Score, mastermind, tictactoe};
    use crate::games::{DealSettings, Transcript};
    use crate::record::Selection;
    use crate::seed::Seed;

    /// Whether a bot is exact after one game, in a run that is said to deal every setup.
    fn is_exact_after(rules: Rules, transcript: Transcript) -> bool {
        let deal = DealSettings::Mastermind(mastermind::Settings { all: true, secrets: None });
        let games = Selection { deal, ..Selection::first(1, &rules) };
        let header = Header::new(Seed::new("1"), rules, games).with_bots(["bot"], &[]);
        let bots = header.bots.clone().into();
        let mut exactness = Exactness::new(&header);
        exactness.add(
            0,
            &GameRecord { id: 1, bots, transcript, scores: vec![Score::whole(1)], faults: Vec::new() },
        );
        exactness.is_exact(0)
    }

    #[test]
    fn no_bot_is_exact_in_a_game_whose_coach_lists_no_decisions() {
        let guesses = mastermind::Transcript { secret: "rrrr".parse().unwrap(), history: Vec::new() };
        assert!(is_exact_after(Rules::Mastermind(Default::default()), guesses.into()));
        let marks = tictactoe::Transcript { moves: Vec::new() };
        assert!(!is_exact_after(Rules::TicTacToe(Default::default()), marks.into()));
    }
}
