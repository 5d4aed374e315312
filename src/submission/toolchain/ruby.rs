//! Runs Ruby scripts.

use super::definition::{Idioms, Toolchain, interpret, package_after};
use crate::submission::source;

const TOOLS: &[&str] = &["ruby"];

pub const RUBY: Toolchain = Toolchain {
    extensions: &["rb"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: false,
    needs_source_as_cwd: false,
    accepts: source::is_not_utf16,
    may_be_entry_point: |_| true,
    build: |builder, entry| interpret(TOOLS, builder, entry),
    project: None,
    install_command,
    idioms: Idioms {
        reply: "puts reply; $stdout.flush",
        log: "warn ...",
        read: "$stdin.each_line do |line|",
    },
};

fn install_command(line: &str) -> Option<String> {
    let gem = package_after("cannot load such file -- ", line)?.split('/').next()?;
    Some(format!("gem install {gem}"))
}
