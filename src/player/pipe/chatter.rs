//! Remembers the lines that were no answer, to explain them.

use crate::player::advice::Advice;
use crate::player::{BotContext, Topic};
use crate::protocol::reply::Chatter;
use crate::submission::toolchain::Toolchain;
use crate::util::problem::Problem;
use crate::util::text::excerpt;

/// What a process has printed besides its answers.
pub struct Heard {
    pub language: Option<&'static Toolchain>,
    has_warned: bool,
    /// Why the last line since the current question was no answer, and what an answer looks like.
    last: Option<(Chatter, String)>,
    last_line: Vec<u8>,
    pub line_count: u64,
}

impl Heard {
    pub fn new(language: Option<&'static Toolchain>) -> Self {
        Self { language, has_warned: false, last: None, last_line: Vec::new(), line_count: 0 }
    }

    #[inline]
    pub fn forget_last(&mut self) {
        if self.line_count > 0 {
            self.last = None;
            self.line_count = 0;
        }
    }

    #[cold]
    pub fn chatter(&mut self, line: &[u8], why: Chatter, form: &dyn Fn() -> String, context: &BotContext) {
        let form = self.last.take().map_or_else(form, |(_, form)| form);
        self.last_line.clear();
        self.last_line.extend(line.iter().take(1024));
        self.last = Some((why, form));
        self.line_count += 1;
        if !std::mem::replace(&mut self.has_warned, true)
            && let Some(problem) = self.describe("a line on stdout was ignored")
        {
            context.warn(Topic::Chatter, problem);
        }
    }

    /// Whether the last line that was no answer was probably meant as one.
    pub fn was_last_an_attempt(&self) -> Option<bool> {
        self.last.as_ref().map(|(why, _)| why.is_attempt())
    }

    /// The last line that was no answer, with the reason and the fix.
    pub fn describe(&self, lead: &str) -> Option<Problem> {
        let (why, form) = self.last.as_ref()?;
        let fix = if !why.is_attempt() {
            Advice::LogToStderr.text(self.language)
        } else if form.is_empty() {
            "answer each hello and each turn once, and nothing else".into()
        } else {
            format!("the reply that is due looks like {form}")
        };
        let quoted = format!("  | {}", excerpt(&self.last_line));
        Some(Problem::new(format!("{lead}, because {why}:")).with_evidence([quoted]).author_can(fix))
    }
}
