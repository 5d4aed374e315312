//! Finds the files that an installed tool needs in order to run, so that a sandbox can allow reading them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::util::files::resolve;

/// The entries of an installation prefix, such as `/opt/jdk`, that a runtime needs.
const PARTS: &[&str] = &["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"];

/// Returns the paths that a tool needs: the tool itself and the runtime folders of its installation. If the tool is a
/// link, the installations of both the link and its target count. All returned paths have their links resolved.
pub fn parts_of(tool: &Path) -> Vec<PathBuf> {
    let tool = std::path::absolute(tool).unwrap_or(tool.into());
    let mut parts = vec![resolve(&tool)];
    for place in [resolve(&tool), tool] {
        let Some(prefix) = place.ancestors().nth(2).filter(|prefix| !is_home(prefix)) else { continue };
        if place.starts_with(prefix.join("bin")) {
            parts.extend(parts_under(prefix));
        } else if place.starts_with(prefix.join("shims")) {
            // Version managers such as pyenv keep the installed versions beside their `shims` folder.
            parts.push(resolve(prefix));
        }
    }
    parts
}

/// Returns the runtime folders under an installation prefix, with links resolved. A conda environment is returned
/// whole, and a virtual environment includes its base Python.
pub fn parts_under(prefix: &Path) -> Vec<PathBuf> {
    if prefix.join("conda-meta").is_dir() {
        return vec![resolve(prefix)];
    }
    let mut names = PARTS.to_vec();
    // Under `~` and `~/.local`, `share` holds the private data of all the user's programs.
    if !prefix.ends_with(".local") && !is_home(prefix) {
        names.push("share");
    }
    let prefixes = [Some(prefix.to_owned()), base_of_environment(prefix)].into_iter().flatten();
    let parts = prefixes.flat_map(|prefix| names.iter().map(move |name| prefix.join(name)));
    parts.filter(|part| part.exists()).map(|part| resolve(&part)).collect()
}

/// Returns the prefix of the Python that a virtual environment was made from.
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
