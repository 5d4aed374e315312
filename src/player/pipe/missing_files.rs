//! Explains faults that happen because a bot cannot find one of its own files or modules.

use std::path::Path;

use super::Link;
use crate::player::Failure;
use crate::submission::{Search, tells_of_something_missing};
use crate::util::files;
use crate::util::problem::{Kind, Problem};

/// The errors that Python raises when a value lacks an item or an attribute.
const LOOKUP_ERRORS: [&str; 3] = ["AttributeError", "IndexError", "KeyError"];

impl Link<'_> {
    /// Calls `look` with a search of the bot's files, limited to files that the bot may read. Returns `None` if the bot
    /// has no program.
    fn search<T>(&self, look: impl FnOnce(Search) -> T) -> Option<T> {
        let program = self.chatter_log.program.as_ref()?;
        let may_read = |path: &Path| {
            let path = files::resolve(path);
            program.launch.sandbox.as_ref().is_none_or(|sandbox| sandbox.can_read(&path))
                && !self.context.run.surroundings.is_confidential(&path)
        };
        Some(look(Search { files: &program.files, folder: &program.launch.folder, may_read: &may_read }))
    }

    /// Explains a missing file or module that the bot's stderr names. Returns `None` if stderr names nothing missing,
    /// or names a package that should be installed.
    pub(super) fn about_what_it_lacks(&self) -> Option<Problem> {
        let stderr = self.process.as_ref()?.stderr.last_text();
        self.search(|search| search.after_run(&stderr))?
    }

    /// Returns the program's excuse, such as a skipped line of a notebook, if that could have caused `error`. An excuse
    /// covers a missing file, module or name. Before `ready`, it also covers any failed lookup.
    pub(super) fn excuse_for(&self, error: &str) -> Option<Problem> {
        let lacks_something = tells_of_something_missing(error) || error.starts_with("NameError");
        let is_failed_lookup = LOOKUP_ERRORS.iter().any(|name| error.starts_with(name));
        let excuse = self.chatter_log.program.as_ref()?.excuse.as_deref()?;
        (lacks_something || is_failed_lookup && !self.chatter_log.is_ready).then(|| excuse.clone())
    }

    /// Searches the bot's code for a file name in the wrong letter case. The search is skipped if an interpreter has
    /// printed an error, because that error would name any missing file.
    fn about_names_in_its_code(&self) -> Problem {
        let is_interpreted = self.chatter_log.language.is_some_and(|language| !language.is_compiled);
        let has_error =
            || self.process.as_ref().is_some_and(|process| process.stderr.tail_as_evidence().cause.is_some());
        if is_interpreted && has_error() {
            return Problem::default();
        }
        self.search(|search| search.in_code()).unwrap_or_default()
    }

    /// Returns a hint that the bot names one of its files wrongly, such as in the wrong letter case. The hint is never
    /// given as the fault's cause, because a bot may carry on without a file.
    pub(super) fn about_letter_case(&self) -> Problem {
        let found = self.about_what_it_lacks().filter(|found| found.cause.is_some());
        Problem {
            cause: None,
            kind: Kind::Mistake,
            ..found.unwrap_or_else(|| self.about_names_in_its_code())
        }
    }

    /// Adds any hint about a wrongly named file to the fault for an illegal move.
    #[cold]
    pub fn explain_illegal(&self, failure: Failure) -> Box<Failure> {
        Failure::new(failure.kind, failure.problem.and(self.about_letter_case()))
    }
}
