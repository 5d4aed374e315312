//! Remembers the lines that were no answer, to explain them.

use crate::player::advice::Advice;
use crate::player::{BotContext, Topic};
use crate::protocol::reply::Chatter;
use crate::submission::Program;
use crate::submission::toolchain::Toolchain;
use crate::util::problem::Problem;
use crate::util::text::excerpt;

/// What a process has printed besides its answers, and what is known of the bot that helps to explain it.
pub struct Heard {
    pub language: Option<&'static Toolchain>,
    /// The keeper's own pipes have none.
    pub program: Option<Program>,
    has_warned: bool,
    /// Whether it has answered `hello`.
    pub is_ready: bool,
    /// Whether a line before that was probably meant as the answer.
    pub has_tried: bool,
    /// The first line with any text. Its warning waits for `ready`, since only a bot has debug text.
    pub first_line: Option<(Chatter, String)>,
    /// Why the last line since the current question was no answer, and what an answer looks like.
    last: Option<(Chatter, String)>,
    last_line: Vec<u8>,
    pub line_count: u64,
}

impl Heard {
    pub fn new(language: Option<&'static Toolchain>) -> Self {
        Self {
            language,
            program: None,
            has_warned: false,
            is_ready: false,
            has_tried: false,
            first_line: None,
            last: None,
            last_line: Vec::new(),
            line_count: 0,
        }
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
        self.has_tried |= why.is_attempt();
        if !self.is_ready && !why.is_attempt() {
            if self.first_line.as_ref().is_none_or(|(first, _)| *first == Chatter::Blank) {
                self.first_line = Some((why, excerpt(line)));
            }
        } else if !self.has_warned {
            self.warn(why, &excerpt(line), &form, context);
        }
        self.last = Some((why, form));
        self.line_count += 1;
    }

    /// The process has answered `hello`.
    pub fn ready(&mut self, context: &BotContext) {
        self.is_ready = true;
        if let Some((why, line)) = self.first_line.take().filter(|_| !self.has_warned) {
            self.warn(why, &line, "", context);
        }
    }

    fn warn(&mut self, why: Chatter, line: &str, form: &str, context: &BotContext) {
        self.has_warned = true;
        let fix = if why.is_attempt() { right_form(form) } else { Advice::LogToStderr.text(self.language) };
        let problem = Problem::new(format!("a line on stdout was ignored, because {why}:"));
        context.warn(Topic::Chatter, problem.with_evidence([format!("  | {line}")]).author_can(fix));
    }

    /// Whether there was a line that was no answer, and the last one was probably meant as one.
    pub fn was_last_an_attempt(&self) -> bool {
        self.last.as_ref().is_some_and(|(why, _)| why.is_attempt())
    }

    /// The last line that was no answer, as evidence for a reply that is missing.
    pub fn describe(&self, lead: &str) -> Problem {
        let Some((why, form)) = &self.last else { return Problem::default() };
        let lines = [format!("{lead}, because {why}:"), format!("  | {}", excerpt(&self.last_line))];
        let found = Problem::default().with_evidence(lines);
        match why {
            _ if why.is_attempt() => found.author_can(right_form(form)),
            Chatter::Blank => found,
            _ => found
                .author_can(format!("if that was meant as its reply, write one like {form} alone on a line")),
        }
    }
}

/// The `form` is empty when no reply is due.
fn right_form(form: &str) -> String {
    if form.is_empty() {
        return "answer each hello and each turn once, and nothing else".into();
    }
    format!("the reply that is due looks like {form}")
}
