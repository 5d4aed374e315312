//! `--ask-once`: caches a bot's answer in each position, and reuses it whenever the position comes up again.

use std::sync::{Condvar, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Answer, Failure, Player};
use crate::game::wire::Wire;
use crate::protocol::Turn;
use crate::protocol::wire::Ending;
use crate::seed::Seed;
use crate::util::cancel::{Cancel, TICK};
use crate::util::error::Result;
use crate::util::lock;

/// The most answers that are cached for all of a run's bots together. Once a bot's share is full, the bot is asked
/// about each uncached position every time.
const MAX_ANSWERS: usize = 1 << 21;

/// A run's settings for `--ask-once`.
#[derive(Clone)]
pub struct AskOnce {
    seed: Seed,
    answers_per_bot: usize,
}

impl AskOnce {
    pub fn new(seed: &Seed, bots: usize) -> Self {
        Self { seed: seed.clone(), answers_per_bot: MAX_ANSWERS / bots }
    }

    /// Returns settings under which a bot gets the same turn seeds, but is asked in every turn.
    pub fn without_reuse(&self) -> Self {
        Self { answers_per_bot: 0, ..self.clone() }
    }

    /// Returns the turn seed and the cache key of a position. Both depend only on the view and the run's seed.
    pub fn identify<G: Wire>(&self, view: &G::View) -> (u32, u128) {
        let mut purpose = b"position".to_vec();
        G::write_view(view, &mut purpose);
        let mut words = self.seed.stream(&String::from_utf8_lossy(&purpose), 0);
        (words.word() >> 1, (0..4).fold(0, |key, _| key << 32 | u128::from(words.word())))
    }
}

/// One bot's cached answers, shared by all its copies. An entry of `None` means that a copy is being asked about that
/// position right now.
pub struct Answers<M> {
    by_position: Mutex<FxHashMap<u128, Option<M>>>,
    settled: Condvar,
}

impl<M> Default for Answers<M> {
    fn default() -> Self {
        Self { by_position: Mutex::default(), settled: Condvar::new() }
    }
}

impl<M: Clone> Answers<M> {
    /// Returns the cached answer, after waiting for any copy that is being asked about the position. `None` means that
    /// the caller has claimed the position, and must ask its bot and then call `settle`.
    fn find_or_claim(&self, position: u128, cancel: &Cancel) -> Result<Option<M>> {
        let mut answers = lock(&self.by_position);
        while let Some(None) = answers.get(&position) {
            cancel.check()?;
            answers = self.settled.wait_timeout(answers, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(answers.entry(position).or_default().clone())
    }

    /// Ends a claim, and wakes the waiting copies. The `answer` is cached unless there are more than `most` entries.
    fn settle(&self, position: u128, answer: Option<M>, most: usize) {
        let mut answers = lock(&self.by_position);
        if answer.is_some() && answers.len() <= most {
            answers.insert(position, answer);
        } else {
            answers.remove(&position);
        }
        self.settled.notify_all();
    }
}

/// Wraps a player, and asks it only about positions that are not cached. Only one game may be open at a time.
pub struct AskOncePlayer<'a, G: Wire> {
    player: Box<dyn Player<G> + 'a>,
    settings: AskOnce,
    answers: &'a Answers<G::Move>,
    cancel: &'a Cancel,
    /// The turn that has been sent and not answered yet.
    due: Option<Turn<G::View>>,
    /// The position that this copy has claimed, and the bot's answer. The answer is cached once it has proved legal.
    claim: Option<(u128, Option<G::Move>)>,
    was_asked_in_this_game: bool,
}

impl<'a, G: Wire> AskOncePlayer<'a, G> {
    pub fn new(
        player: Box<dyn Player<G> + 'a>,
        settings: AskOnce,
        answers: &'a Answers<G::Move>,
        cancel: &'a Cancel,
    ) -> Self {
        Self { player, settings, answers, cancel, due: None, claim: None, was_asked_in_this_game: false }
    }

    fn release_claim(&mut self, is_legal: bool) {
        if let Some((position, answer)) = self.claim.take() {
            self.answers.settle(position, answer.filter(|_| is_legal), self.settings.answers_per_bot);
        }
    }
}

impl<G: Wire> Player<G> for AskOncePlayer<'_, G> {
    fn start(&mut self) -> Result<Answer<()>> {
        self.player.start()
    }

    fn send(&mut self, turn: &Turn<&G::View>) {
        self.due = Some(turn.with_view(turn.view.clone()));
    }

    fn recv(&mut self) -> Result<Answer<G::Move>> {
        let turn = self.due.take().expect("recv follows send");
        let (seed, position) = self.settings.identify::<G>(&turn.view);
        if let Some(known) = self.answers.find_or_claim(position, self.cancel)? {
            return Ok(Ok(known));
        }
        self.claim = Some((position, None));
        self.was_asked_in_this_game = true;
        self.player.send(&Turn { seed, ..turn.with_view(&turn.view) });
        let answer = self.player.recv()?;
        self.claim = Some((position, answer.as_ref().ok().cloned()));
        Ok(answer)
    }

    fn move_was_legal(&mut self) {
        self.release_claim(true);
    }

    fn end(&mut self, ending: &Ending<G>) {
        self.release_claim(false);
        if std::mem::take(&mut self.was_asked_in_this_game) {
            self.player.end(ending);
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.player.finish()
    }

    fn retirement(&self) -> Option<Box<Failure>> {
        self.player.retirement()
    }
}

impl<G: Wire> Drop for AskOncePlayer<'_, G> {
    fn drop(&mut self) {
        self.release_claim(false);
    }
}
