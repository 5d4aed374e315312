//! Sorts a position's candidates into parts, by the feedback that a guess gets from each.

use super::guess_queue::GuessQueue;
use super::node::Node;
use crate::game::deduction::Class;
use crate::game::deduction::kernel::{Demands, Key, NO_DEMANDS};

/// One of the parts into which a guess splits a set.
#[derive(Clone, Copy)]
pub struct Part {
    /// The index in [`Split::codes`] at which the part's codes start.
    start: u32,
    pub size: u32,
    demands: Demands,
    /// The cache key of the part's position.
    pub key: Key,
    /// A lower bound on the part's cost. If `is_exact`, this is the cost itself.
    pub cost: u32,
    pub is_exact: bool,
    /// Whether `cost` came from the cache, so that looking one guess ahead would add nothing.
    pub has_looked_ahead: bool,
}

impl Part {
    /// Returns this part's position. `codes` is [`Split::codes`].
    #[inline]
    pub fn node<'a>(&self, parent: Node<'a>, codes: &'a [u32]) -> Node<'a> {
        parent.child(&codes[self.start as usize..][..self.size as usize], self.demands)
    }
}

/// The parts of one guess, with all their codes in one buffer. A split is reused from guess to guess, to avoid
/// allocations.
pub struct Split {
    /// The parts that have three codes or more, smallest first.
    pub parts: Vec<Part>,
    pub codes: Vec<u32>,
    /// How many parts have one code, and how many have two. The win is not counted.
    pub tiny_parts: [u32; 2],
    /// The class of each candidate.
    classes: Vec<Class>,
    /// The classes that have candidates.
    present: Vec<u64>,
    /// For each class, a count or an index in `codes`. All are 0 between two guesses.
    counters: Vec<u32>,
}

impl Split {
    pub fn new(win: Class) -> Self {
        Self {
            parts: Vec::new(),
            codes: Vec::new(),
            tiny_parts: [0; 2],
            classes: Vec::new(),
            present: Vec::new(),
            counters: vec![0; usize::from(win) + 1],
        }
    }

    /// Replaces the parts with those of `guess`.
    #[inline]
    pub fn fill(&mut self, GuessQueue { node, rows, .. }: &GuessQueue, guess: u32) {
        let Self { parts, codes, tiny_parts, classes, present, counters } = self;
        let space = node.table.space;
        classes.resize(rows.len(), 0);
        present.resize(rows.len() + 1, 0);
        let (classes, present, counters) = (&mut classes[..], &mut present[..], &mut counters[..]);
        // These loops have no branches, since the processor could not predict them.
        let mut found = 0;
        for (noted, row) in classes.iter_mut().zip(rows) {
            let class = space.class_at(row, guess);
            *noted = class;
            present[found] = class.into();
            found += usize::from(counters[usize::from(class)] == 0);
            counters[usize::from(class)] += 1;
        }
        *tiny_parts = [0; 2];
        let mut large = 0;
        let wins = counters[usize::from(space.shape.win)];
        for index in 0..found {
            let class = present[index];
            let size = std::mem::take(&mut counters[class as usize]);
            *tiny_parts = [tiny_parts[0] + u32::from(size == 1), tiny_parts[1] + u32::from(size == 2)];
            present[large] = u64::from(size) << 32 | class;
            large += usize::from(size > 2);
        }
        tiny_parts[0] -= wins;
        let large = &mut present[..large];
        large.sort_unstable();

        // The codes of tiny parts are not needed, and all go to index 0.
        let mut end = 1;
        parts.clear();
        for &entry in &*large {
            let (size, class) = ((entry >> 32) as u32, entry as Class);
            counters[usize::from(class)] = end;
            let demands = if space.shape.has_demands {
                space.demands(node.table.number(guess), class)
            } else {
                NO_DEMANDS
            };
            parts.push(Part {
                start: end,
                size,
                demands,
                key: 0,
                cost: 0,
                is_exact: false,
                has_looked_ahead: false,
            });
            end += size;
        }
        codes.resize(end as usize, 0);
        let codes = &mut codes[..];
        for (&class, &code) in classes.iter().zip(node.candidates) {
            let next = &mut counters[usize::from(class)];
            codes[*next as usize] = code;
            *next += u32::from(*next != 0);
        }
        for (part, &entry) in parts.iter_mut().zip(&*large) {
            counters[usize::from(entry as Class)] = 0;
            let child = part.node(*node, codes);
            part.key = child.key(node.table.set_key(child.candidates));
        }
    }

    /// Returns a hash that is the same for two guesses whose parts differ only in which codes the tiny parts have.
    #[inline]
    pub fn signature(&self) -> Key {
        let tiny = Key::from(self.tiny_parts[0]) << 32 | Key::from(self.tiny_parts[1]);
        self.parts
            .iter()
            .fold(tiny, |sum, part| sum.wrapping_add(part.key.wrapping_mul(part.key.rotate_left(64))))
    }
}
