//! Finds the guesses that are worth trying, by the questions that each guess asks about the secret.
//!
//! A guess's marks answer two questions for each of its letters, and say nothing more. For the second `e` of `speed`
//! they are "is letter 4 an e?" and "are there at least two e's?". A question is *open* if the candidates do not all give
//! the same answer. A guess that cannot win is not worth trying if another guess asks all of its open questions.

use super::marks::MAX_LENGTH;
use crate::game::deduction::Code;

const LETTERS: usize = 26;
/// The number of questions: one for each letter and place, and one for each letter and count.
const QUESTIONS: usize = 2 * MAX_LENGTH * LETTERS;
/// Stands in for a question that is not open. Every guess asks it.
const SETTLED: u16 = QUESTIONS as u16;

/// The questions that each word asks as a guess. As the secret, a word answers yes to just those questions.
pub struct Questions {
    /// The number of questions that a word asks.
    per_word: usize,
    asked: Vec<u16>,
}

impl Questions {
    pub fn new(words: &[Code]) -> Self {
        let mut asked = Vec::new();
        for letters in words.iter().map(Code::as_bytes) {
            for (place, letter) in letters.iter().enumerate() {
                let copies_before = letters[..place].iter().filter(|other| *other == letter).count();
                let question = |row: usize| (row * LETTERS + usize::from(letter - b'a')) as u16;
                asked.extend([question(place), question(MAX_LENGTH + copies_before)]);
            }
        }
        Self { per_word: asked.len() / words.len(), asked }
    }

    fn of(&self, word: u32) -> &[u16] {
        &self.asked[word as usize * self.per_word..][..self.per_word]
    }

    /// Returns those of the `guesses` that are worth trying besides the candidates. The guesses with the most open
    /// questions come first.
    ///
    /// In hard mode each yes is also a demand, so more questions are not always better. There a question is open if any
    /// candidate says yes, and a guess is left out only for one with exactly the same open questions.
    pub fn worthwhile(&self, guesses: &[u32], candidates: &[u32], is_hard: bool) -> Vec<u32> {
        let mut yeses = [0; QUESTIONS];
        for &question in candidates.iter().flat_map(|&word| self.of(word)) {
            yeses[usize::from(question)] += 1;
        }
        let if_open: [u16; QUESTIONS] = std::array::from_fn(|question| {
            let is_open = yeses[question] > 0 && (is_hard || yeses[question] < candidates.len());
            if is_open { question as u16 } else { SETTLED }
        });
        let open_questions = |word| self.of(word).iter().map(|&question| if_open[usize::from(question)]);
        let count_open = |word| open_questions(word).filter(|&question| question != SETTLED).count();

        let mut by_count = vec![Vec::new(); self.per_word + 1];
        guesses.iter().for_each(|&word| by_count[count_open(word)].push(word));
        let mut kept = Kept::default();
        let mut worthwhile = Vec::new();
        for (count, words) in by_count.iter().enumerate().rev() {
            if is_hard {
                kept = Kept::default();
            }
            for &word in candidates.iter().filter(|&&word| count_open(word) == count) {
                kept.add(open_questions(word));
            }
            for &word in words {
                if !kept.has_one_that_asks(open_questions(word)) {
                    kept.add(open_questions(word));
                    worthwhile.push(word);
                }
            }
        }
        worthwhile
    }
}

/// How many 64-bit numbers are tested at once.
const WIDTH: usize = 8;

/// The guesses that have been kept, indexed by the questions that they ask.
#[derive(Default)]
struct Kept {
    count: usize,
    /// For each batch of guesses and each question, a bit for each guess that asks it.
    batches: Vec<Vec<[u64; WIDTH]>>,
}

impl Kept {
    fn add(&mut self, questions: impl Iterator<Item = u16>) {
        let (batch, index) = (self.count / (64 * WIDTH), self.count % (64 * WIDTH));
        self.batches.resize_with(batch + 1, || vec![[0; WIDTH]; QUESTIONS + 1]);
        for question in questions.chain([SETTLED]) {
            self.batches[batch][usize::from(question)][index / 64] |= 1 << (index % 64);
        }
        self.count += 1;
    }

    fn has_one_that_asks(&self, questions: impl Iterator<Item = u16> + Clone) -> bool {
        self.batches.iter().any(|askers| {
            let mut common = [u64::MAX; WIDTH];
            for question in questions.clone() {
                common
                    .iter_mut()
                    .zip(askers[usize::from(question)])
                    .for_each(|(common, askers)| *common &= askers);
            }
            common.iter().fold(0, |any, bits| any | bits) != 0
        })
    }
}
