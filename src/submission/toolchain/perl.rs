use super::definition::{Idioms, Toolchain, interpret, package_after};
use crate::submission::source;

const TOOLS: &[&str] = &["perl"];

pub const PERL: Toolchain = Toolchain {
    extensions: &["pl"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: false,
    is_classic: true,
    runs_among_its_sources: false,
    accepts: source::is_not_utf16,
    may_start_here: |_| true,
    signs: &["STDIN", "$stdin"],
    build: |builder, entry| interpret(TOOLS, builder, entry),
    project: None,
    install_command,
    idioms: Idioms {
        reply: "$| = 1; print \"$reply\\n\";",
        log: "print STDERR ...",
        read: "while (my $line = <STDIN>)",
    },
};

fn install_command(line: &str) -> Option<String> {
    let module = package_after("Can't locate ", line)?.strip_suffix(".pm")?;
    Some(format!("cpan {}", module.replace('/', "::")))
}
