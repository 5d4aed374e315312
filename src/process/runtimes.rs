//! Recognises language runtimes that reserve far more memory than they use.

use std::path::Path;

/// Whether the program is Java or Node. How much they reserve depends on the version and the machine: Node 24 reserves
/// 512M at start-up, and Java by default a 64th of the machine's memory.
pub fn over_reserves_memory(program: &Path) -> bool {
    program.file_stem().is_some_and(|stem| ["java", "node", "nodejs"].iter().any(|name| stem == *name))
}
