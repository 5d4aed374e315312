//! Guesses why a process ended. Advice that is not true is worse than none, so each guess needs a sign.

use crate::process::os::{self, Caps, Exit};
use crate::submission::missing_tool_in;
use crate::submission::toolchain::Toolchain;
use crate::util::error::{Result, invalid};
use crate::util::problem::{Kind, Problem};
use crate::util::text;

/// What runtimes say when they are refused memory, in lower case.
const OUT_OF_MEMORY: &[&str] = &[
    "memoryerror",
    "out of memory",
    "bad_alloc",
    "allocation",
    "allocate",
    "failed to map",
    "can't start new thread",
    "insufficient memory",
    "could not reserve",
    "pthread_create",
];

/// A shell's exit status when a command is not there.
const COMMAND_NOT_FOUND: i32 = 127;

/// The evidence and the fixes that a process's last words point to. It is an error if they point to the machine.
pub fn likely(
    exit: Option<Exit>,
    stderr: &str,
    language: Option<&Toolchain>,
    caps: &Caps,
) -> Result<Problem> {
    let lower_case = stderr.to_lowercase();
    let says_any = |signs: &[&str]| signs.iter().any(|sign| lower_case.contains(sign));
    if let Some(limit) = exit.and_then(|exit| os::hard_limit_behind(exit, caps, says_any(OUT_OF_MEMORY))) {
        invalid!(
            "a bot ended as it would for a limit of this machine's, so it cannot be judged here: {limit}; start the \
             keeper from a shell without that limit"
        );
    }
    let mut found = Problem::default();
    if let Some(command) =
        language.and_then(|language| stderr.lines().rev().find_map(language.install_command))
    {
        found = found
            .of_kind(Kind::MissingPart)
            .author_can("hand in that file if it is the bot's own, or do without that package")
            .operator_can(format!("if it is a package, install it here: {command}"));
    }
    if exit.is_some_and(|exit| exit.status.code() == Some(COMMAND_NOT_FOUND)) {
        let missing_tool = missing_tool_in(stderr.lines().last().unwrap_or_default());
        found = found.of_kind(Kind::MissingPart).and(missing_tool.unwrap_or_default());
    }
    // A program in C that is refused memory just follows a null pointer.
    let died_without_a_word =
        exit.is_some_and(|exit| exit.status.code().is_none()) && stderr.trim().is_empty();
    if let Some(bytes) = caps.memory
        && (says_any(OUT_OF_MEMORY) || died_without_a_word && !caps.counts_only_use)
    {
        found.evidence.push(format!("it may have run out of memory: --memory allows {}", text::size(bytes)));
    }
    let is_file_too_large = says_any(&["file too large", "efbig"])
        || exit.is_some_and(|exit| exit.to_string().contains("SIGXFSZ"));
    if let Some(bytes) = caps.scratch.filter(|_| is_file_too_large) {
        found
            .evidence
            .push(format!("it tried to write a file far larger than --scratch {} allows", text::size(bytes)));
    }
    Ok(found)
}
