//! What to tell a beginner about talking through pipes.

use crate::submission::language::Language::{self, *};

/// A fix, in the bot's language where that is known.
#[derive(Clone, Copy)]
pub enum Advice {
    Flush,
    EndLine,
    LogToStderr,
    ExitAtEnd,
    ReadByLine,
}

impl Advice {
    pub fn text(self, language: Option<Language>) -> String {
        let general = match self {
            Self::Flush => "flush stdout after every reply, or it stays in the bot's own buffer",
            Self::EndLine => "end every reply with a newline, then flush",
            Self::LogToStderr => "print debug text to stderr, which --trace and --logs show",
            Self::ExitAtEnd => "leave the read loop and exit when stdin ends",
            Self::ReadByLine => "read stdin one line at a time, and answer each line before reading the next",
        };
        match language {
            Some(language) => format!("{general}: {}", self.code(language)),
            None => general.into(),
        }
    }

    fn code(self, language: Language) -> &'static str {
        let (reply, log, read) = match language {
            Python => (
                "print(json.dumps(reply), flush=True)",
                "print(..., file=sys.stderr)",
                "for line in sys.stdin:",
            ),
            JavaScript => (
                "console.log(JSON.stringify(reply))",
                "console.error(...)",
                "readline.createInterface({ input: process.stdin }).on(\"line\", ...)",
            ),
            Java => (
                "System.out.println(reply); System.out.flush();",
                "System.err.println(...)",
                "while ((line = in.readLine()) != null)",
            ),
            C => (
                "printf(\"%s\\n\", reply); fflush(stdout);",
                "fprintf(stderr, ...)",
                "while (fgets(line, sizeof line, stdin))",
            ),
            Cpp => (
                "std::cout << reply << std::endl;",
                "std::cerr << ...",
                "while (std::getline(std::cin, line))",
            ),
            Rust => (
                "writeln!(out, \"{reply}\")?; out.flush()?;",
                "eprintln!(...)",
                "for line in std::io::stdin().lines()",
            ),
            Shell => (
                "printf '%s\\n' \"$reply\", not through a pipe to sed, grep or awk",
                "echo ... >&2",
                "while read -r line; do",
            ),
            Ruby => ("puts reply; $stdout.flush", "warn ...", "$stdin.each_line do |line|"),
            Perl => ("$| = 1; print \"$reply\\n\";", "print STDERR ...", "while (my $line = <STDIN>)"),
        };
        match self {
            Self::Flush | Self::EndLine => reply,
            Self::LogToStderr => log,
            Self::ExitAtEnd | Self::ReadByLine => read,
        }
    }
}
