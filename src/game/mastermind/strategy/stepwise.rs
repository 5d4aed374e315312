//! `builtin:stepwise`, which lists no codes and so can play under any rules.
//!
//! The bot builds its guesses from *layers*. There are as many layers as colours, and each peg is right in exactly one
//! layer. With repeats the layers are `rrrr`, `oooo` and so on; without repeats they are `royg`, `oygb` and so on. A
//! layer's *hits* are the pegs that are right in it.
//!
//! The bot first counts the hits of each layer. Then it locates them by binary search: it guesses the layer up to some
//! peg, and from that peg on the next layer, whose hits it already knows.
//!
//! The bot keeps no state. On each turn it runs the whole algorithm again, and looks up the feedback for each guess in
//! the history. The first guess that is not in the history is its next move.

use crate::game::builtins::Strategy;
use crate::game::mastermind::{Clue, Code, Guess, Rules, View};

/// The `builtin:stepwise` bot.
pub struct Stepwise {
    pub rules: Rules,
    pub opening: Option<Code>,
}

/// The result of a step of the algorithm. `Err` holds a guess that must be played before the step can finish.
type Step<T> = Result<T, Code>;

impl Strategy<Rules> for Stepwise {
    fn choose(&self, View { history }: &View, _seed: u32) -> Option<Guess> {
        let rules = &self.rules;
        let mut deduction = Deduction { rules, history, next_clue: 0, layer_of: vec![None; rules.pegs()] };
        let uses_every_color = !rules.repeats() && rules.pegs() == rules.colors().len();
        let (Ok(guess) | Err(guess)) = match self.opening {
            Some(opening) if history.is_empty() => Err(opening),
            _ if uses_every_color => deduction.by_swaps(),
            _ => deduction.by_layers(),
        };
        // The guess can be illegal only if no secret fits the feedback.
        rules.allows(&guess).then_some(Guess { guess })
    }
}

/// One run of the algorithm against the history.
struct Deduction<'a> {
    rules: &'a Rules,
    history: &'a [Clue],
    /// The index in the history at which to start looking for the next guess. If this bot made the history, the guess
    /// is there.
    next_clue: usize,
    /// For each peg, the layer in which it is right, once that is known.
    layer_of: Vec<Option<usize>>,
}

impl Deduction<'_> {
    /// Looks up a guess in the history, and returns its number of exact matches.
    fn ask(&mut self, guess: Code) -> Step<usize> {
        let mut places = (self.next_clue..self.history.len()).chain(0..self.next_clue);
        let place = places.find(|&place| self.history[place].guess == guess).ok_or(guess)?;
        self.next_clue = place + 1;
        Ok(self.history[place].exact.into())
    }

    /// Builds the code that takes each peg from the layer that `layer_at` gives for that peg.
    fn code(&self, layer_at: impl Fn(usize) -> usize) -> Code {
        let colors = self.rules.colors().as_bytes();
        let shift = usize::from(!self.rules.repeats());
        Code::from_fn(self.rules.pegs(), |peg| colors[(layer_at(peg) + shift * peg) % colors.len()])
    }

    /// Returns the exact matches of the guess that follows `layer` before peg `end`, and the next layer from there on.
    /// Without repeats that guess is still legal, as long as there are more colours than pegs.
    fn ask_spliced(&mut self, layer: usize, end: usize) -> Step<usize> {
        self.ask(self.code(|peg| if peg < end { layer } else { layer + 1 }))
    }

    /// Finds the secret by locating the hits of one layer after another.
    fn by_layers(&mut self) -> Step<Code> {
        let hits = self.count_hits()?;
        let layers = hits.len();
        let known = hits.iter().position(|&hits| hits == 0).unwrap_or(0);
        let mut order = (1..layers).map(|back| (known + layers - back) % layers);
        if hits[known] > 0 {
            self.find_two_layers(layers - 1, hits[known])?;
            order.next();
        }
        for layer in order {
            let free: Vec<usize> =
                (0..self.rules.pegs()).filter(|&peg| self.layer_of[peg].is_none()).collect();
            self.find_hits(layer, &free, hits[layer], 0)?;
        }
        Ok(self.code(|peg| self.layer_of[peg].unwrap_or(0)))
    }

    /// Counts the hits of each layer. The last layer needs no guess, and nor does any layer once all pegs are accounted
    /// for.
    fn count_hits(&mut self) -> Step<Vec<usize>> {
        let mut left = self.rules.pegs();
        let mut hits = Vec::new();
        for layer in 0..self.rules.colors().len() - 1 {
            let count = if left == 0 { 0 } else { self.ask(self.code(|_| layer))?.min(left) };
            hits.push(count);
            left -= count;
        }
        hits.push(left);
        Ok(hits)
    }

    /// Locates the hits of `layer` and of the next layer together. This is needed when every layer has hits, so that no
    /// layer is known at the start.
    ///
    /// The splice between the two layers moves right by one peg for each guess. The exact matches rise at a hit of
    /// `layer`, and fall at a hit of the next layer.
    fn find_two_layers(&mut self, layer: usize, hits_of_next: usize) -> Step<()> {
        let mut before = hits_of_next;
        for peg in 0..self.rules.pegs() {
            let after = self.ask_spliced(layer, peg + 1)?;
            if after != before {
                self.layer_of[peg] = Some(if after > before { layer } else { self.next_layer(layer) });
            }
            before = after;
        }
        Ok(())
    }

    /// Returns the next layer, wrapping around after the last.
    fn next_layer(&self, layer: usize) -> usize {
        (layer + 1) % self.rules.colors().len()
    }

    /// Locates a layer's hits among the `free` pegs by binary search. `hits` of them are among those pegs, and
    /// `earlier` of them are to the left of those pegs.
    fn find_hits(&mut self, layer: usize, free: &[usize], hits: usize, earlier: usize) -> Step<()> {
        if hits >= free.len() {
            free.iter().for_each(|&peg| self.layer_of[peg] = Some(layer));
        } else if hits > 0 {
            let (left, right) = free.split_at(free.len() / 2);
            let next_layer_hits = self.layer_of[right[0]..]
                .iter()
                .filter(|known| **known == Some(self.next_layer(layer)))
                .count();
            let on_left =
                self.ask_spliced(layer, right[0])?.saturating_sub(next_layer_hits + earlier).min(hits);
            self.find_hits(layer, left, on_left, earlier)?;
            self.find_hits(layer, right, hits - on_left, earlier + on_left)?;
        }
        Ok(())
    }

    /// Finds the secret when every code has each colour exactly once. Tries each swap of two pegs, and keeps the swaps
    /// that raise the exact matches. Such a swap never moves a peg that was right.
    fn by_swaps(&mut self) -> Step<Code> {
        let mut symbols = self.rules.colors().as_bytes().to_vec();
        let spell = |symbols: &[u8]| Code::from_fn(symbols.len(), |peg| symbols[peg]);
        let mut best = self.ask(spell(&symbols))?;
        for peg in 0..symbols.len() {
            for other in peg + 1..symbols.len() {
                symbols.swap(peg, other);
                match self.ask(spell(&symbols))? {
                    exact if exact > best => best = exact,
                    _ => symbols.swap(peg, other),
                }
            }
        }
        Ok(spell(&symbols))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    const SYMBOLS: &str = "0123456789abcdefghijklmnopqrstuvwxyz";

    fn guesses_for(rules: &Rules, secret: Code) -> usize {
        let bot = Stepwise { rules: rules.clone(), opening: None };
        let mut view = View::default();
        while !view.history.last().is_some_and(Clue::is_win) {
            let guess = bot.choose(&view, 0).unwrap().guess;
            assert!(
                view.history.iter().all(|clue| clue.guess != guess),
                "{rules}: {secret} has it repeat {guess}"
            );
            view.history.push(Clue::new(guess, secret.feedback(&guess)));
        }
        view.history.len()
    }

    #[test]
    fn it_finds_every_secret_of_small_rules() {
        for (pegs, colors, repeats) in [
            (1, 2, true),
            (4, 7, true),
            (7, 2, true),
            (5, 3, true),
            (4, 6, false),
            (4, 5, false),
            (5, 5, false),
        ] {
            let rules = Rules::new(pegs, &SYMBOLS[..colors], repeats, 100).unwrap();
            let worst =
                (0..rules.code_count() as u32).map(|index| guesses_for(&rules, rules.nth_code(index))).max();
            assert!(worst <= Some(colors + 2 * pegs), "{rules}: {worst:?}");
        }
    }

    #[test]
    fn it_wins_on_the_largest_boards() {
        for (pegs, colors, repeats, most) in [
            (20, 25, false, 100),
            (32, 36, true, 170),
            (32, 2, true, 34),
            (20, 10, true, 80),
            (32, 32, false, 500),
        ] {
            let rules = Rules::new(pegs, &SYMBOLS[..colors], repeats, most).unwrap();
            assert!(
                (1..=10)
                    .all(|id| guesses_for(&rules, rules.secret(&Seed::new("large"), id)) <= most as usize),
                "{rules}"
            );
        }
    }
}
