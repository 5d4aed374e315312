//! Finds what a program needs from where it is installed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::util::files::resolve;

/// The parts of a runtime that is installed under a prefix of its own.
const PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"];

/// A program with its libraries, both where it is and where its links lead. The paths have no links.
pub fn parts_of(tool: &Path) -> Vec<PathBuf> {
    let tool = std::path::absolute(tool).unwrap_or(tool.into());
    let mut parts = vec![resolve(&tool)];
    for place in [resolve(&tool), tool] {
        let Some(prefix) = place.ancestors().nth(2).filter(|prefix| !is_home(prefix)) else { continue };
        if place.starts_with(prefix.join("bin")) {
            parts.extend(parts_under(prefix));
        } else if place.starts_with(prefix.join("shims")) {
            // pyenv and its kin keep their versions beside their shims.
            parts.push(resolve(prefix));
        }
    }
    parts
}

/// The same for all that is installed under a prefix.
pub fn parts_under(prefix: &Path) -> Vec<PathBuf> {
    if prefix.join("conda-meta").is_dir() {
        return vec![resolve(prefix)];
    }
    let mut names = PARTS.to_vec();
    // There, `share` is where all of a user's programs keep their data.
    if !prefix.ends_with(".local") && !is_home(prefix) {
        names.push("share");
    }
    let prefixes = [Some(prefix.to_owned()), base_of_environment(prefix)].into_iter().flatten();
    let parts = prefixes.flat_map(|prefix| names.iter().map(move |name| prefix.join(name)));
    parts.filter(|part| part.exists()).map(|part| resolve(&part)).collect()
}

/// The prefix of the Python that a virtual environment was made from.
fn base_of_environment(prefix: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).ok()?;
    let tools = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    let base = Path::new(tools).parent()?;
    let is_python = Path::new(tools).join("python3").is_file();
    (is_python && !is_home(base) && !base.ends_with(".local")).then(|| base.into())
}

fn is_home(folder: &Path) -> bool {
    dirs::home_dir().is_some_and(|home| resolve(&home) == resolve(folder))
}
