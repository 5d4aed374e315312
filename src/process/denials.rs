//! Says whether the sandbox may be why a process failed, and what would help.

use std::path::{Path, PathBuf};

use super::Sandbox;
use super::os::Opening;
use crate::util::files::resolve;
use crate::util::problem::Problem;
use crate::util::text::shell_word;

/// What runtimes say when they are refused something, in lower case.
const REFUSALS: [&str; 5] = ["permission denied", "not permitted", "accessdenied", "eacces", "eperm"];

/// Runtimes try many files here, and do without them.
const OPTIONAL_FOLDERS: [&str; 7] = ["/etc", "/proc", "/sys", "/dev", "/run", "/var", "/usr"];

fn is_refusal(line: &str) -> bool {
    let line = line.to_lowercase();
    REFUSALS.iter().any(|sign| line.contains(sign))
}

/// Evidence and a fix, or neither if nothing points to the sandbox. `folder` is where the process ran.
pub fn explain(sandbox: &Sandbox, folder: &Path, openings: &[Opening], stderr: &str) -> Problem {
    let refusals: Vec<&str> = stderr.lines().filter(|line| is_refusal(line)).collect();
    let is_named =
        |opening: &&Opening| refusals.iter().any(|line| line.contains(&*opening.path.to_string_lossy()));
    let found = |path: &Path| resolve(&folder.join(path));
    let is_unreadable = |path: &PathBuf| path.exists() && !sandbox.can_read(path);

    // A program in C does not say which file it could not make. Python does without its compiled modules.
    let is_in_own_folder = |opening: &&Opening| {
        let path = found(&opening.path);
        path.starts_with(folder) && !path.iter().any(|name| name == "__pycache__")
    };
    let mut writings = openings.iter().filter(|opening| opening.is_for_writing);
    if let Some(written) =
        writings.find(|opening| is_named(opening) || refusals.is_empty() && is_in_own_folder(opening))
    {
        return Problem::default()
            .with_evidence([format!("the sandbox does not let it write {}", written.path.display())])
            .author_can("if that is the cause, write in the folder that $TMPDIR names");
    }
    let named = openings.iter().filter(is_named).map(|opening| found(&opening.path));
    // A program that could not be run was never opened.
    let words = refusals.iter().flat_map(|line| line.split([' ', ':', '\'', '"']));
    let programs = words
        .filter(|word| word.starts_with('/'))
        .map(|word| found(word.as_ref()))
        .filter(|path| path.is_file());
    // A program in C may say nothing, and Python only that a module is missing.
    let unnamed = openings
        .iter()
        .filter(|opening| !opening.is_for_writing && refusals.is_empty())
        .map(|opening| found(&opening.path));
    let unnamed = unnamed.filter(|path| {
        !OPTIONAL_FOLDERS.iter().any(|optional| path.starts_with(optional)) && !folder.starts_with(path)
    });

    match named.chain(programs).chain(unnamed).find(is_unreadable) {
        Some(path) => unreadable(sandbox, &path),
        None if refusals.is_empty() => Problem::default(),
        None => Problem::default().with_evidence([
            "the sandbox may have refused that: there a bot has no network, can write only in $TMPDIR, and can \
             signal only its own processes",
        ]),
    }
}

/// The evidence and the fix for a path that the sandbox does not grant.
pub fn unreadable(sandbox: &Sandbox, path: &Path) -> Problem {
    let name = path.to_string_lossy();
    let refusal = format!("the sandbox does not let it read {name}");
    if sandbox.is_kept_secret(path) || path.starts_with("/proc") {
        return Problem::default().with_evidence([format!("{refusal}, which is another's")]);
    }
    Problem::default()
        .with_evidence([refusal])
        .operator_can(format!("if it needs that, add --allow-read {}", shell_word(&name)))
}
