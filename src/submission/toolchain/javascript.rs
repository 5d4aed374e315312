//! Runs JavaScript with Node.

use super::definition::{Idioms, Toolchain, interpret, package_after};
use crate::submission::source;

const TOOLS: &[&str] = &["node", "nodejs"];

pub const JAVASCRIPT: Toolchain = Toolchain {
    extensions: &["js", "mjs", "cjs"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: false,
    needs_source_as_cwd: false,
    accepts,
    may_be_entry_point: |_| true,
    build: |builder, entry| interpret(TOOLS, builder, entry),
    project: None,
    install_command,
    idioms: Idioms {
        reply: "console.log(JSON.stringify(reply))",
        log: "console.error(...)",
        read: "readline.createInterface({ input: process.stdin }).on(\"line\", ...)",
    },
};

/// Whether Node can read the file. Node rejects UTF-16, and accepts a UTF-8 BOM except before `#!`.
fn accepts(bytes: &[u8]) -> bool {
    source::is_not_utf16(bytes) && !bytes.starts_with("\u{feff}#!".as_bytes())
}

fn install_command(line: &str) -> Option<String> {
    let package =
        package_after("Cannot find module ", line).or_else(|| package_after("Cannot find package ", line))?;
    Some(format!("npm install {package}, in the bot's folder"))
}
