//! Keeps bots from secrets that their authors could have seen. A batch is the students who play the same games, and
//! files that arrive once any page shows those go into the next one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::seed::Seed;
use crate::submission::cache::Key;

/// Which games have been drawn in one folder. Seeds are known by their digests.
#[derive(Default, Serialize, Deserialize)]
pub struct Batches {
    folder_seed: String,
    /// The number of the newest batch, from 0.
    latest: usize,
    /// Whether a page has been written since that batch was begun.
    pub is_latest_shown: bool,
    /// The stages' seeds.
    in_use: BTreeSet<String>,
    /// Those from before the folder got a new seed.
    retired: Vec<String>,
    /// Those of `--previous` and the weeks before it, once for each week.
    pub of_earlier_weeks: Vec<String>,
}

fn digest(seed: &Seed) -> String {
    let mut key = Key::default();
    key.add(seed.as_str().trim());
    key.name()
}

impl Batches {
    /// Notes the seeds of a grading. Returns whether the folder's is new, so that everyone starts afresh.
    pub fn use_seeds<'s>(&mut self, of_folder: &Seed, of_stages: impl IntoIterator<Item = &'s Seed>) -> bool {
        let is_new = self.folder_seed != digest(of_folder);
        if is_new {
            self.retired.extend(std::mem::take(&mut self.in_use));
            (self.folder_seed, self.latest, self.is_latest_shown) = (digest(of_folder), 0, false);
        }
        self.in_use.extend(of_stages.into_iter().map(digest));
        is_new
    }

    /// The batch for files that have just arrived.
    pub fn for_arrival(&mut self) -> usize {
        if std::mem::take(&mut self.is_latest_shown) {
            self.latest += 1;
        }
        self.latest
    }

    /// What a later week must not draw again.
    pub fn all_seeds(&self) -> Vec<String> {
        self.of_earlier_weeks.iter().chain(&self.retired).chain(&self.in_use).cloned().collect()
    }

    /// The seed of a batch's games. Only the first games that are ever drawn from a seed have that seed itself.
    pub fn seed_for(&self, batch: usize, stage_seed: &Seed) -> Seed {
        let own = digest(stage_seed);
        let earlier_uses =
            self.of_earlier_weeks.iter().chain(&self.retired).filter(|seed| **seed == own).count();
        if (earlier_uses, batch) == (0, 0) {
            return stage_seed.clone();
        }
        let mut stream = stage_seed.stream(&format!("batch-{earlier_uses}"), batch as u64);
        Seed::new([(); 4].map(|()| format!("{:08x}", stream.word())).concat())
    }
}
