//! Computes digests of what a run depends on besides the student's files, so that any change invalidates the cached
//! run.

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

/// The most bytes that are read from one folder. Files that do not fit are identified by size and date.
const MAX_READ: u64 = 64 << 20;
/// How many levels of each library folder are scanned. Installing a package or a header changes a name or a date
/// within this depth.
const LIBRARY_DEPTH: usize = 3;
/// The paths that change when a system package or a header is installed.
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
/// The environment variables that give a language more folders to search for libraries.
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
/// Virtual file systems, which change all the time and hold no bot's files.
const VIRTUAL_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Computes the digests for one grading, and remembers those of folders.
pub struct Fingerprints {
    /// The paths that no digest covers, because bots cannot read them or they change during a grading.
    left_out: Vec<PathBuf>,
    tree_digests: HashMap<PathBuf, String>,
}

/// Lists the absolute folders in a variable such as PATH. Relative folders are skipped, since they resolve from each
/// bot's own folder.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

impl Fingerprints {
    pub fn new(confidential: &[PathBuf]) -> Self {
        let left_out =
            confidential.iter().cloned().chain([cache::root()]).chain(VIRTUAL_FOLDERS.map(PathBuf::from));
        Self { left_out: left_out.collect(), tree_digests: HashMap::new() }
    }

    fn walk(&self, root: &Path, depth: usize) -> impl Iterator<Item = DirEntry> {
        let is_wanted = |entry: &DirEntry| {
            !is_leftover(entry.path()) && !self.left_out.iter().any(|path| path == entry.path())
        };
        let walk = WalkDir::new(resolve(root)).max_depth(depth).follow_links(true).sort_by_file_name();
        walk.into_iter().filter_entry(is_wanted).flatten()
    }

    /// Returns a digest of Keeper's executable, the programs on PATH, and the installed packages and headers.
    pub fn of_machine(&self) -> String {
        let mut key = Key::default();
        key.add_contents(&env::current_exe().unwrap_or_default());
        let programs =
            folders_in("PATH").into_iter().flat_map(|folder| Vec::from_iter(self.walk(&folder, 1)));
        programs
            .filter(|entry| os::is_executable(entry.path()))
            .for_each(|program| key.add_file_metadata(program.path()));

        let python = python_installation().search_path.iter().cloned();
        let searched = SEARCH_PATHS.iter().flat_map(|variable| folders_in(variable));
        for library in LIBRARIES.iter().map(PathBuf::from).chain(python).chain(searched) {
            for entry in self.walk(&library, LIBRARY_DEPTH) {
                // Ignore a folder's date, which changes whenever Python writes compiled modules there.
                if entry.file_type().is_dir() {
                    key.add(entry.path())
                } else {
                    key.add_file_metadata(entry.path())
                }
            }
        }
        key.name()
    }

    /// Returns a digest of a file, or of everything in a folder.
    pub fn of_tree(&mut self, root: &Path) -> String {
        let root = resolve(root);
        if let Some(digest) = self.tree_digests.get(&root) {
            return digest.clone();
        }
        let mut key = Key::default();
        let mut budget = MAX_READ;
        for file in self.walk(&root, usize::MAX).filter(|entry| entry.file_type().is_file()) {
            let size = file.metadata().map_or(0, |found| found.len());
            key.add((relative(file.path(), &root), size, os::is_executable(file.path())));
            // Opening a file costs about as much as reading 4 KiB of it.
            match budget.checked_sub(size.max(4096)) {
                Some(left) => {
                    budget = left;
                    key.add_contents(file.path());
                }
                None => key.add_file_metadata(file.path()),
            }
        }
        self.tree_digests.entry(root).or_insert(key.name()).clone()
    }

    /// Returns a digest of a baseline or an opponent. For a single file the digest covers the file's whole folder,
    /// since the bot may use its neighbours. For a command it also covers the current folder.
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
