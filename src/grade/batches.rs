//! Makes sure that no bot plays secrets that its author could have seen on a feedback page.
//!
//! A batch is a group of students who play the same games. Once any page shows a batch's games, new or changed
//! submissions go into the next batch, which has new secrets.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::seed::Seed;
use crate::submission::cache::Key;

/// Tracks the batches of one results folder, and the seeds that have been used. Seeds are stored as digests.
#[derive(Default, Serialize, Deserialize)]
pub struct Batches {
    folder_seed: String,
    /// The number of the newest batch, counted from 0.
    latest: usize,
    /// Whether any page has been written since the newest batch began.
    pub is_latest_shown: bool,
    /// The stage seeds that have been used with the folder's current seed.
    in_use: BTreeSet<String>,
    /// The stage seeds that were used before the folder's seed changed.
    retired: Vec<String>,
    /// The stage seeds of `--previous` and of the weeks before it. A seed is listed again for each week that used it.
    pub of_earlier_weeks: Vec<String>,
}

fn digest(seed: &Seed) -> String {
    let mut key = Key::default();
    key.add(seed.as_str().trim());
    key.name()
}

impl Batches {
    /// Records the seeds of a grading. Returns whether the folder's seed is new, in which case batches restart at 0.
    pub fn use_seeds<'s>(
        &mut self,
        folder_seed: &Seed,
        stage_seeds: impl IntoIterator<Item = &'s Seed>,
    ) -> bool {
        let is_new = self.folder_seed != digest(folder_seed);
        if is_new {
            self.retired.extend(std::mem::take(&mut self.in_use));
            (self.folder_seed, self.latest, self.is_latest_shown) = (digest(folder_seed), 0, false);
        }
        self.in_use.extend(stage_seeds.into_iter().map(digest));
        is_new
    }

    /// Returns the batch for a new or changed submission. Starts a new batch if a page has shown the newest one.
    pub fn for_new_submission(&mut self) -> usize {
        if std::mem::take(&mut self.is_latest_shown) {
            self.latest += 1;
        }
        self.latest
    }

    /// Lists every seed used so far, so that a later week can avoid repeating their games.
    pub fn all_seeds(&self) -> Vec<String> {
        self.of_earlier_weeks.iter().chain(&self.retired).chain(&self.in_use).cloned().collect()
    }

    /// Returns the seed for a batch's games in one stage. Batch 0 uses `stage_seed` itself if that seed has never
    /// been used before. In every other case a new seed is derived from `stage_seed`.
    pub fn seed_for(&self, batch: usize, stage_seed: &Seed) -> Seed {
        let stage_digest = digest(stage_seed);
        let earlier_uses =
            self.of_earlier_weeks.iter().chain(&self.retired).filter(|seed| **seed == stage_digest).count();
        if (earlier_uses, batch) == (0, 0) {
            return stage_seed.clone();
        }
        let mut stream = stage_seed.stream(&format!("batch-{earlier_uses}"), batch as u64);
        Seed::new([(); 4].map(|()| format!("{:08x}", stream.word())).concat())
    }
}
