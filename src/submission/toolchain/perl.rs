//! Runs Perl scripts.

use super::definition::{EntryPoint, Idioms, Toolchain, interpret, package_after};
use crate::process::Launch;
use crate::submission::builder::Builder;
use crate::submission::error::BuildResult;
use crate::submission::source;
use crate::util::files::folder_of;

const TOOLS: &[&str] = &["perl"];

pub const PERL: Toolchain = Toolchain {
    extensions: &["pl"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: false,
    needs_source_as_cwd: false,
    accepts: source::is_not_utf16,
    may_be_entry_point: |_| true,
    build,
    project: None,
    install_command,
    idioms: Idioms {
        reply: "$| = 1; print \"$reply\\n\";",
        log: "print STDERR ...",
        read: "while (my $line = <STDIN>)",
    },
};

/// Returns the ways to run a script. Older versions of Perl found modules in the script's working directory, so a
/// submission with modules is also tried with the script's folder in `PERL5LIB`.
fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let mut ways = interpret(TOOLS, builder, entry)?;
    if !entry.is_lone && !builder.files_with(&["pm"], entry.root).is_empty() {
        let with_modules = ways[0].clone().with_variable("PERL5LIB", folder_of(entry.file));
        ways.push(with_modules);
    }
    Ok(ways)
}

fn install_command(line: &str) -> Option<String> {
    let module = package_after("Can't locate ", line)?.strip_suffix(".pm")?;
    Some(format!("cpan {}", module.replace('/', "::")))
}
