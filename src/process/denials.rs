//! Works out whether the sandbox may have made a process fail, and suggests a fix.

use std::path::{Path, PathBuf};

use super::Sandbox;
use super::os::OpenAttempt;
use crate::util::files::resolve;
use crate::util::problem::Problem;
use crate::util::text::shell_word;

/// Phrases that runtimes print when they are denied access, in lower case.
const REFUSALS: [&str; 5] = ["permission denied", "not permitted", "accessdenied", "eacces", "eperm"];

/// Runtimes probe many files in these folders and work without them, so a failed open there is not evidence.
const OPTIONAL_FOLDERS: [&str; 7] = ["/etc", "/proc", "/sys", "/dev", "/run", "/var", "/usr"];

/// Every Java program looks for its user's performance counters here, and runs without them.
const JAVA_COUNTERS: &str = "/tmp/hsperfdata_";

fn is_optional(path: &Path) -> bool {
    OPTIONAL_FOLDERS.iter().any(|folder| path.starts_with(folder))
        || path.to_string_lossy().starts_with(JAVA_COUNTERS)
}

fn is_refusal(line: &str) -> bool {
    let line = line.to_lowercase();
    REFUSALS.iter().any(|sign| line.contains(sign))
}

/// Returns evidence that the sandbox caused a failure, with a fix. The problem is empty if nothing points to the
/// sandbox. `folder` is the process's working directory, and `attempts` are the opens that may have been denied.
pub fn explain(sandbox: &Sandbox, folder: &Path, attempts: &[OpenAttempt], stderr: &str) -> Problem {
    let refusals: Vec<&str> = stderr.lines().filter(|line| is_refusal(line)).collect();
    // Whether one of those lines of stderr names the file that the process tried to open.
    let is_named =
        |attempt: &&OpenAttempt| refusals.iter().any(|line| line.contains(&*attempt.path.to_string_lossy()));
    let resolved = |path: &Path| resolve(&folder.join(path));
    let is_unreadable = |path: &PathBuf| path.exists() && !sandbox.can_read(path);

    // A C program does not print which file it failed to create, so suspect any write to the bot's own folder.
    // `__pycache__` is exempt, because Python works without it.
    let is_in_own_folder = |attempt: &&OpenAttempt| {
        let path = resolved(&attempt.path);
        path.starts_with(folder) && !path.iter().any(|name| name == "__pycache__")
    };
    let mut writes = attempts.iter().filter(|attempt| attempt.is_for_writing);
    if let Some(written) =
        writes.find(|attempt| is_named(attempt) || refusals.is_empty() && is_in_own_folder(attempt))
    {
        return Problem::default()
            .with_evidence([format!("the sandbox does not let it write {}", written.path.display())])
            .author_can("if that is the cause, write in the folder that $TMPDIR names");
    }
    let named = attempts.iter().filter(is_named).map(|attempt| resolved(&attempt.path));
    // A denied exec is not among the open attempts, so look for the program's path in the error lines.
    let words = refusals.iter().flat_map(|line| line.split([' ', ':', '\'', '"']));
    let programs = words
        .filter(|word| word.starts_with('/'))
        .map(|word| resolved(word.as_ref()))
        .filter(|path| path.is_file());
    // If stderr reports no denial, suspect any denied read: a C program may print nothing, and Python only says that a
    // module is missing.
    let unnamed = attempts
        .iter()
        .filter(|attempt| !attempt.is_for_writing && refusals.is_empty())
        .map(|attempt| resolved(&attempt.path));
    let unnamed = unnamed.filter(|path| !is_optional(path) && !folder.starts_with(path));

    match named.chain(programs).chain(unnamed).find(is_unreadable) {
        Some(path) => unreadable(sandbox, &path),
        None if refusals.is_empty() => Problem::default(),
        None => Problem::default().with_evidence([
            "the sandbox may have refused that: there a bot has no network, can write only in $TMPDIR, and can \
             signal only its own processes",
        ]),
    }
}

/// Returns the evidence and the fix for a path that the sandbox does not let the process read.
pub fn unreadable(sandbox: &Sandbox, path: &Path) -> Problem {
    let name = path.to_string_lossy();
    let refusal = format!("the sandbox does not let it read {name}");
    if sandbox.is_kept_secret(path) || path.starts_with("/proc") {
        return Problem::default().with_evidence([format!("{refusal}, which belongs to someone else")]);
    }
    Problem::default()
        .with_evidence([refusal])
        .operator_can(format!("if it needs that, add --allow-read {}", shell_word(&name)))
}
