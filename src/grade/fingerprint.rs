//! Digests of what a run depends on besides the student's files, so that no result outlives a change to it.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::process::os;
use crate::submission::cache::{self, Key};
use crate::submission::listing::{is_leftover, relative};
use crate::submission::spec::{Bot, Spec};
use crate::submission::toolchain::python_installation;
use crate::util::files::{folder_of, resolve};

/// Of one folder, so much is read. Beyond that a file is known by its size and date.
const MAX_READ: u64 = 64 << 20;
/// Installing a package or a header changes a name or a date within so many levels of one of the places below.
const LIBRARY_DEPTH: usize = 3;
const LIBRARIES: [&str; 11] = [
    "/usr/include",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/share/perl",
    "/opt/homebrew/Cellar",
    "/etc/ld.so.cache",
    "/var/lib/dpkg/status",
    "/var/lib/rpm",
    "/var/lib/pacman/local",
    "/lib/apk/db",
    "/var/lib/gems",
];
/// The variables that tell a language where else to look.
const SEARCH_PATHS: [&str; 11] = [
    "PYTHONPATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "NODE_PATH",
    "CLASSPATH",
    "RUBYLIB",
    "GEM_HOME",
    "PERL5LIB",
];
/// These change all the time, and hold no bot's files.
const NO_FILES: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Makes the digests for one grading.
pub struct Fingerprints {
    /// What no bot may read, or a grading writes.
    left_out: Vec<PathBuf>,
    of_trees: HashMap<PathBuf, String>,
}

/// The folders in a variable such as PATH. A relative one starts at each bot's own folder.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

impl Fingerprints {
    pub fn new(confidential: &[PathBuf]) -> Self {
        let left_out = confidential.iter().cloned().chain([cache::root()]).chain(NO_FILES.map(PathBuf::from));
        Self { left_out: left_out.collect(), of_trees: HashMap::new() }
    }

    fn walk(&self, root: &Path, depth: usize) -> impl Iterator<Item = DirEntry> {
        let is_wanted = |entry: &DirEntry| {
            !is_leftover(entry.path()) && !self.left_out.iter().any(|path| path == entry.path())
        };
        let walk = WalkDir::new(resolve(root)).max_depth(depth).follow_links(true).sort_by_file_name();
        walk.into_iter().filter_entry(is_wanted).flatten()
    }

    /// Of the keeper itself, the programs on PATH, and the installed packages and headers.
    pub fn of_machine(&self) -> String {
        let mut key = Key::default();
        key.add_contents(&env::current_exe().unwrap_or_default());
        let programs =
            folders_in("PATH").into_iter().flat_map(|folder| Vec::from_iter(self.walk(&folder, 1)));
        programs
            .filter(|entry| os::is_executable(entry.path()))
            .for_each(|program| key.add_tool(program.path()));

        let python = python_installation().search_path.iter().cloned();
        let searched = SEARCH_PATHS.iter().flat_map(|variable| folders_in(variable));
        for library in LIBRARIES.iter().map(PathBuf::from).chain(python).chain(searched) {
            for entry in self.walk(&library, LIBRARY_DEPTH) {
                // A folder's date changes when Python leaves its compiled modules there.
                if entry.file_type().is_dir() { key.add(entry.path()) } else { key.add_tool(entry.path()) }
            }
        }
        key.name()
    }

    /// Of a file, or of all that is in a folder.
    pub fn of_tree(&mut self, root: &Path) -> String {
        let root = resolve(root);
        if let Some(digest) = self.of_trees.get(&root) {
            return digest.clone();
        }
        let mut key = Key::default();
        let mut room = MAX_READ;
        for file in self.walk(&root, usize::MAX).filter(|entry| entry.file_type().is_file()) {
            let size = file.metadata().map_or(0, |found| found.len());
            key.add((relative(file.path(), &root), size, os::is_executable(file.path())));
            // Opening a file costs about as much as reading this much of it.
            match room.checked_sub(size.max(4096)) {
                Some(left) => {
                    room = left;
                    key.add_contents(file.path());
                }
                None => key.add_tool(file.path()),
            }
        }
        self.of_trees.entry(root).or_insert(key.name()).clone()
    }

    /// Of one of the teacher's bots. A lone file may use any of its neighbours, and a command the current folder.
    pub fn of_bot(&mut self, bot: &Bot) -> String {
        let mut key = Key::default();
        key.add((&bot.spec, &bot.arguments));
        let on_path = folders_in("PATH");
        let mut trees: Vec<PathBuf> = Vec::new();
        for path in bot.spec.paths() {
            let stands_alone =
                path.is_dir() || matches!(bot.spec, Spec::Strategy(_)) || on_path.contains(&folder_of(path));
            trees.push(if stands_alone { path.into() } else { folder_of(path) });
        }
        if let Spec::Command(_) = bot.spec {
            trees.push(".".into());
        }
        trees.iter().for_each(|tree| key.add(self.of_tree(tree)));
        key.name()
    }
}
