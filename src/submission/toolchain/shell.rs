use super::definition::{EntryPoint, Idioms, Toolchain, interpret};
use crate::process::Launch;
use crate::submission::builder::Builder;
use crate::submission::error::BuildResult;
use crate::submission::source;

const TOOLS: &[&str] = &["sh", "bash"];

pub const SHELL: Toolchain = Toolchain {
    extensions: &["sh", "bash"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: false,
    runs_among_its_sources: true,
    accepts: has_unix_lines,
    may_start_here: |_| true,
    build,
    project: None,
    install_command: |_| None,
    idioms: Idioms {
        reply: "printf '%s\\n' \"$reply\", not through a pipe to sed, grep or awk",
        log: "echo ... >&2",
        read: "while read -r line; do",
    },
};

/// A shell takes a BOM or a carriage return for part of a word.
pub fn has_unix_lines(bytes: &[u8]) -> bool {
    !source::has_bom(bytes) && memchr::memmem::find(bytes, b"\r\n").is_none()
}

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let script = source::text_of(entry.file);
    let first_line = script.lines().next().unwrap_or_default();
    let wants_bash = first_line.starts_with("#!") && first_line.contains("bash")
        || entry.file.extension().is_some_and(|extension| extension == "bash");
    let mut ways = interpret(if wants_bash { &["bash"] } else { TOOLS }, builder, entry)?;
    // On a Mac and on many a Linux, `sh` is bash.
    if !wants_bash && ["=(", "[[", "<<<"].iter().any(|sign| script.contains(sign)) {
        ways.extend(interpret(&["bash"], builder, entry).unwrap_or_default());
    }
    Ok(ways)
}
