//! Runtimes that reserve far more memory than they use, by their version and the machine.

use std::path::Path;

/// Node 24 reserves 512M as it starts, and Java a 64th of the machine's memory unless it is told otherwise.
pub fn is_lavish_runtime(program: &Path) -> bool {
    program.file_stem().is_some_and(|stem| ["java", "node", "nodejs"].iter().any(|name| stem == *name))
}
