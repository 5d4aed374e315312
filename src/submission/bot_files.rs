//! Which files are a bot's own, for explaining why it failed. None is read before it does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::copy::neighbours_of;
use super::listing::{name_of, stem_of};
use super::{foreign, mend, source};
use crate::util::problem::Problem;

/// No more of a bot's code is searched than this many files.
const MAX_SOURCES: usize = 256;

/// The files of one bot.
#[derive(Default)]
pub struct BotFiles {
    /// The top of its folder, or the folder that holds its lone file.
    pub(super) root: PathBuf,
    files: Vec<PathBuf>,
    /// Whether the neighbours of its `files` may be anybody's.
    pub(super) is_lone: bool,
    /// What a search of its code for names in the wrong case gave. A bot may fail in every game.
    pub(super) suspicion: OnceLock<Problem>,
}

impl BotFiles {
    pub(super) fn of_folder(root: &Path, files: &[PathBuf]) -> Self {
        Self { root: root.into(), files: files.into(), ..Self::default() }
    }

    pub(super) fn of_lone(root: &Path, files: Vec<PathBuf>) -> Self {
        Self { root: root.into(), files, is_lone: true, ..Self::default() }
    }

    /// Its code, which for a lone file includes the neighbours that it names.
    pub(super) fn sources(&self) -> Vec<PathBuf> {
        let is_code = |file: &PathBuf| {
            file.is_file() && (mend::is_source(file) || foreign::is_source(file) || source::is_runnable(file))
        };
        let mut sources: Vec<PathBuf> =
            self.files.iter().filter(|file| is_code(file)).take(MAX_SOURCES).cloned().collect();
        let mut searched = 0;
        while self.is_lone && searched < sources.len().min(MAX_SOURCES) {
            let text = source::text_of(&sources[searched]);
            let mut named = neighbours_of(&sources[searched]);
            named.retain(|file| {
                let is_named = || text.contains(&name_of(file)) || source::imports(&text, &stem_of(file));
                !sources.contains(file) && is_named() && is_code(file)
            });
            sources.extend(named);
            searched += 1;
        }
        sources
    }

    /// The folders from which an import or an `#include` may start, the outermost first.
    pub(super) fn folders(&self) -> BTreeSet<&Path> {
        let inner = self.files.iter().flat_map(|file| {
            let is_own = |folder: &&Path| folder.starts_with(&self.root);
            file.parent().into_iter().chain(file.ancestors().skip(2).take_while(is_own))
        });
        inner.chain([&*self.root]).collect()
    }

    /// Whether its code has the key of the answer to `hello`. `None` if there is no code to see, as in a jar.
    pub fn mention_ready(&self) -> Option<bool> {
        let sources = self.sources();
        (!sources.is_empty()).then(|| sources.iter().any(|file| has_ready_as_key(&source::text_of(file))))
    }
}

/// True of `"ready"`, `ready: true` and `ready=True`, and not of "Are you ready?".
fn has_ready_as_key(code: &str) -> bool {
    code.match_indices("ready").any(|(at, word)| {
        let (before, after) = (&code[..at], &code[at + word.len()..]);
        let value = after.trim_start_matches([' ', ':', '=', '>']);
        before.ends_with(['"', '\'']) && after.starts_with(['"', '\'', '\\'])
            || !before.ends_with(char::is_alphanumeric)
                && ["true", "True", "bool"].iter().any(|word| value.starts_with(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ready_in_a_sentence_is_no_key() {
        for code in [r#"puts("{\"ready\":true}")"#, "{'ready': 1}", "{ ready: true }", "dict(ready=True)"] {
            assert!(has_ready_as_key(code), "{code}");
        }
        for code in ["input('Are you ready?')", r#"puts("Get ready")"#, "already = True", "if ready:"] {
            assert!(!has_ready_as_key(code), "{code}");
        }
    }
}
