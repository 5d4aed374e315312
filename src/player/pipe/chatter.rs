//! Tracks chatter, the lines on a bot's stdout that are not the expected answer, to warn of it and to explain faults.

use crate::player::advice::Advice;
use crate::player::{BotContext, Topic};
use crate::protocol::reply::Chatter;
use crate::submission::Program;
use crate::submission::toolchain::Toolchain;
use crate::util::problem::Problem;
use crate::util::text::excerpt;

/// The chatter that a process has printed, and the facts about the bot that are needed to explain it.
pub struct ChatterLog {
    pub language: Option<&'static Toolchain>,
    /// The bot's program, or `None` if the bot is at the other end of the keeper's own stdin and stdout.
    pub program: Option<Program>,
    has_warned: bool,
    /// Whether the bot has answered `hello`.
    pub is_ready: bool,
    /// Whether any ignored line was probably meant as an answer.
    pub has_tried: bool,
    /// The first line of ordinary text before `ready`, and why it was ignored. A blank line is kept only until text
    /// follows. The warning waits for `ready`, because until then the program may not be a bot at all.
    pub first_line: Option<(Chatter, String)>,
    /// Why the last line since the current question was ignored, and an example of a valid answer.
    last: Option<(Chatter, String)>,
    last_line: Vec<u8>,
    /// The number of lines ignored since the current question.
    pub line_count: u64,
}

impl ChatterLog {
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

    /// Resets the record of ignored lines when a new question is asked.
    #[inline]
    pub fn forget_last(&mut self) {
        if self.line_count > 0 {
            self.last = None;
            self.line_count = 0;
        }
    }

    /// Records an ignored line, and warns once for each process. `form` returns an example of a valid answer.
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

    /// Records that the bot has answered `hello`, and gives the warning for any text that it printed before.
    pub fn ready(&mut self, context: &BotContext) {
        self.is_ready = true;
        if let Some((why, line)) = self.first_line.take().filter(|_| !self.has_warned) {
            self.warn(why, &line, "", context);
        }
    }

    fn warn(&mut self, why: Chatter, line: &str, form: &str, context: &BotContext) {
        self.has_warned = true;
        let fix =
            if why.is_attempt() { advice_on_form(form) } else { Advice::LogToStderr.text(self.language) };
        let problem = Problem::new(format!("a line on stdout was ignored, because {why}:"));
        context.warn(Topic::Chatter, problem.with_evidence([format!("  | {line}")]).author_can(fix));
    }

    /// Whether the last ignored line was probably meant as an answer. False if no line was ignored.
    pub fn was_last_an_attempt(&self) -> bool {
        self.last.as_ref().is_some_and(|(why, _)| why.is_attempt())
    }

    /// Returns the last ignored line as evidence for a missing reply, with a fix. `lead` starts the evidence's first
    /// sentence.
    pub fn describe(&self, lead: &str) -> Problem {
        let Some((why, form)) = &self.last else { return Problem::default() };
        let lines = [format!("{lead}, because {why}:"), format!("  | {}", excerpt(&self.last_line))];
        let found = Problem::default().with_evidence(lines);
        match why {
            _ if why.is_attempt() => found.author_can(advice_on_form(form)),
            Chatter::Blank => found,
            _ => found
                .author_can(format!("if that was meant as its reply, write one like {form} alone on a line")),
        }
    }
}

/// Returns advice that shows what a valid reply looks like. `form` is the example, and is empty if no reply is due.
fn advice_on_form(form: &str) -> String {
    if form.is_empty() {
        return "answer each hello and each turn once, and nothing else".into();
    }
    format!("the reply that is due looks like {form}")
}
