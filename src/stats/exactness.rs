//! Finds whose results are exact. Playing every secret is not enough if the bot itself leaves things to chance.

use rustc_hash::FxHashMap;

use crate::game::builtins::uses_dice;
use crate::games::{Playable, Rules, with_game};
use crate::player::AskOnce;
use crate::record::{GameRecord, Header};

/// In fewer games, a bot without dice could make the same moves as `builtin:random` by accident.
const GAMES_TO_KNOW_DICE: u32 = 50;

/// Says whether `builtin:random` would have made all of a game's moves after the first, which its name may fix.
type DiceTest = Box<dyn Fn(&GameRecord) -> bool>;

/// Watches whether each bot always meets the same position with the same move.
pub struct Exactness {
    rules: Rules,
    bots: Vec<Findings>,
    /// The bot whose games are going by, and what it has done so far.
    current: usize,
    choices: FxHashMap<u64, u64>,
    /// Under `--ask-once` no position comes twice, so dice show only in the moves themselves.
    dice_test: Option<DiceTest>,
}

/// What is known of one bot.
#[derive(Clone)]
struct Findings {
    may_be_exact: bool,
    has_played_like_random: bool,
    has_no_dice: bool,
}

impl Exactness {
    pub fn new(header: &Header) -> Self {
        let is_exhaustive = header.games.is_exhaustive();
        let can_test = is_exhaustive && header.ask_once && header.games.count >= GAMES_TO_KNOW_DICE;
        let dice_test =
            can_test.then(|| with_game!(&header.rules, game => dice_test(game, header))).flatten();
        let findings = Findings {
            may_be_exact: is_exhaustive,
            has_played_like_random: dice_test.is_some(),
            has_no_dice: false,
        };
        Self {
            rules: header.rules.clone(),
            bots: vec![findings; header.bots.len()],
            current: 0,
            choices: FxHashMap::default(),
            dice_test,
        }
    }

    /// `name` is what follows `builtin:`.
    pub fn note_builtin(&mut self, bot: usize, name: &str) {
        self.bots[bot].has_no_dice = !uses_dice(name);
        self.bots[bot].may_be_exact &= !uses_dice(name);
    }

    /// A bot's games must come one after another, as in a record.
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
        for decision in self.rules.decisions(&game.transcript) {
            findings.may_be_exact &=
                *self.choices.entry(decision.position).or_insert(decision.choice) == decision.choice;
        }
        findings.has_played_like_random = findings.has_played_like_random
            && self.dice_test.as_ref().is_some_and(|is_random| is_random(game));
    }

    pub fn holds_for(&self, bot: usize) -> bool {
        self.bots[bot].may_be_exact && !self.bots[bot].has_played_like_random
    }

    pub fn has_no_dice(&self, bot: usize) -> bool {
        self.bots[bot].has_no_dice
    }
}

fn dice_test<G: Playable>(game: &G, header: &Header) -> Option<DiceTest> {
    let random = game.builtin("random").ok()?;
    let (game, dealer) = (game.clone(), game.dealer(&header.seed, &header.games));
    let seeds = AskOnce::new(&header.seed, 1);
    Some(Box::new(move |record| {
        let mut state = game.start(dealer(record.id));
        while let Some(due) = game.due(&state) {
            let Some(played) = G::recorded_move(G::own(&record.transcript), due.turn) else { return false };
            let view = G::view(&state);
            let is_random = due.turn == 1 || random.choose(view, seeds.identify::<G>(view).0) == Some(played);
            if !is_random || game.play(&mut state, played).is_err() {
                return false;
            }
        }
        true
    }))
}
