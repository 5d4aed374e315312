//! What is wrong with a bot, from where that is found to where it is shown.

use serde::{Deserialize, Serialize};

use super::text::printable;

/// A fault or a warning in full. Code goes by its `kind`, and never by its words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: Kind,
    /// A fault's message goes into the record, so it has no paths or measured times.
    pub message: String,
    /// The one line that says most, such as a compiler's first error.
    pub cause: Option<String>,
    /// Lines that are safe to print.
    pub evidence: Vec<String>,
    pub fixes: Vec<Fix>,
}

/// The kinds of problem that the keeper treats differently.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// The same files would have it on any machine.
    #[default]
    Mistake,
    /// The program did not answer `hello` in all the time that it had.
    SlowStart,
    /// The files are past a limit on their size.
    TooLarge,
    /// The archive has a password, or is packed in a way that the keeper cannot undo.
    UnsupportedArchive,
    /// The program did not find a module of its own, or ended well before it answered `hello`. Another way to
    /// start it may get further.
    WrongStart,
    /// A build failed, or a module or a file was not found. Installing something may mend that.
    MissingPart,
    /// This machine lacks the compiler or the interpreter.
    MissingTool,
    /// A notebook failed, and has a line that the keeper does not run as Jupyter does.
    NeedsJupyter,
    /// The keeper could not read the files.
    Unreadable,
    /// It is not known which code was meant. These are the entry points that would settle it, if any would.
    Ambiguous(Vec<String>),
    /// The bot was luckier than chance allows.
    KnowsSecrets,
}

/// One way to mend a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub by: Fixer,
    /// The advice, and then any lines to copy. They are safe to print.
    pub lines: Vec<String>,
}

/// Who can make a fix. Outside a grading, one person is usually both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fixer {
    /// Whoever wrote the bot.
    Author,
    /// Whoever runs the keeper, and so chooses its options and its machine.
    Operator,
}

impl Kind {
    /// Whether the problem leaves open how well the bot plays.
    pub fn leaves_doubt(&self) -> bool {
        matches!(
            self,
            Self::MissingTool
                | Self::NeedsJupyter
                | Self::Unreadable
                | Self::Ambiguous(_)
                | Self::KnowsSecrets
        )
    }

    /// Whether the problem may go away while the bot's files stay the same.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::MissingPart | Self::MissingTool | Self::NeedsJupyter | Self::Unreadable)
    }
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    pub fn with_evidence(mut self, lines: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.evidence.extend(lines.into_iter().map(|line| printable(line.as_ref()).into_owned()));
        self
    }

    /// Adds a line of evidence that is the cause.
    pub fn because(self, cause: impl AsRef<str>) -> Self {
        Self { cause: Some(printable(cause.as_ref()).into()), ..self }.with_evidence([cause])
    }

    pub fn author_can(self, advice: impl AsRef<str>) -> Self {
        self.with_fix(Fixer::Author, [advice])
    }

    pub fn operator_can(self, advice: impl AsRef<str>) -> Self {
        self.with_fix(Fixer::Operator, [advice])
    }

    pub fn with_fix(mut self, by: Fixer, lines: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let lines = lines.into_iter().map(|line| printable(line.as_ref()).into_owned()).collect();
        self.fixes.push(Fix { by, lines });
        self
    }

    /// Adds all that was found out in `more`, except its message.
    pub fn and(mut self, more: Self) -> Self {
        if more.kind != Kind::Mistake {
            self.kind = more.kind;
        }
        self.cause = self.cause.or(more.cause);
        self.evidence.extend(more.evidence);
        self.fixes.extend(more.fixes);
        self
    }

    /// Changes each line but the message.
    pub fn rewrite(mut self, change: impl Fn(&str) -> String) -> Self {
        let fixes = self.fixes.iter_mut().flat_map(|fix| &mut fix.lines);
        self.cause.iter_mut().chain(&mut self.evidence).chain(fixes).for_each(|line| *line = change(line));
        self
    }

    /// Leaves out the fixes that only someone else can make.
    pub fn for_fixer(mut self, fixer: Fixer) -> Self {
        self.fixes.retain(|fix| fix.by == fixer);
        self
    }

    /// The cause, or else the message.
    pub fn headline(&self) -> &str {
        self.cause.as_ref().unwrap_or(&self.message)
    }

    /// The lines to show below the message: the evidence, and then the fixes.
    pub fn details(&self) -> Vec<String> {
        self.evidence.iter().cloned().chain(self.fix_lines()).collect()
    }

    /// The message, and then the details.
    pub fn lines(&self) -> Vec<String> {
        [printable(&self.message).into_owned()].into_iter().chain(self.details()).collect()
    }

    pub fn fix_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for fix in &self.fixes {
            let label = if fix.by == Fixer::Operator && !lines.is_empty() { "or" } else { "fix" };
            let Some((advice, to_copy)) = fix.lines.split_first() else { continue };
            lines.push(format!("{label}: {advice}"));
            lines.extend(to_copy.iter().map(|line| format!("  {line}")));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_author_is_shown_only_the_fixes_that_an_author_can_make() {
        let problem =
            Problem::new("late").author_can("hurry").operator_can("wait").with_evidence(["it\x1bslept"]);
        assert_eq!(problem.lines(), ["late", r"it\u{1b}slept", "fix: hurry", "or: wait"]);
        assert_eq!(problem.for_fixer(Fixer::Author).fix_lines(), ["fix: hurry"]);
    }
}
