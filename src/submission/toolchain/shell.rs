//! Runs shell scripts.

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
    needs_source_as_cwd: true,
    accepts: has_unix_lines,
    may_be_entry_point: |_| true,
    build,
    project: None,
    install_command: |_| None,
    idioms: Idioms {
        reply: "printf '%s\\n' \"$reply\", not through a pipe to sed, grep or awk",
        log: "echo ... >&2",
        read: "while read -r line; do",
    },
};

/// Whether the bytes have neither a BOM nor CRLF line endings. A shell would read either as part of a word.
pub fn has_unix_lines(bytes: &[u8]) -> bool {
    !source::has_bom(bytes) && memchr::memmem::find(bytes, b"\r\n").is_none()
}

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let script = source::text_of(entry.file);
    let first_line = script.lines().next().unwrap_or_default();
    let wants_bash = first_line.starts_with("#!") && first_line.contains("bash")
        || entry.file.extension().is_some_and(|extension| extension == "bash");
    let mut ways = interpret(if wants_bash { &["bash"] } else { TOOLS }, builder, entry)?;
    // The script uses bash syntax. That works where `sh` is bash, as on macOS, so also try bash itself.
    if !wants_bash && ["=(", "[[", "<<<"].iter().any(|sign| script.contains(sign)) {
        ways.extend(interpret(&["bash"], builder, entry).unwrap_or_default());
    }
    Ok(ways)
}
