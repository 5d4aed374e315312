//! Finds the files that a bot consists of, without building it.
//!
//! A bot that is a folder owns every file in the folder. A lone file may share its folder with anything, so only the
//! neighbouring files that it may use count. In both cases, files that the code names in the parent folder count too.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::is_archive;
use super::listing::{self, extension_of, name_of, relative, stem_of};
use super::manifest::is_manifest;
use super::mend::is_source;
use super::spec::{Bot, Spec};
use super::{foreign, source, toolchain};
use crate::util::files::{folder_of, resolve};

/// The extensions of languages in which a file may be built with its neighbours without naming them.
const LINKED_EXTENSIONS: [&str; 5] = ["c", "cc", "cpp", "cxx", "go"];

/// Functions that list a folder. Code that calls them may open files that it does not name.
const LIST_CALLS: [&str; 10] = [
    "glob",
    "listdir",
    "scandir",
    "iterdir",
    "opendir",
    "readdir",
    "readdirSync",
    "read_dir",
    "listFiles",
    "ReadDir",
];

/// Signs of a recursive folder walk. Code that has them may open files at any depth.
const WALK_CALLS: [&str; 5] = [".walk(", ".Walk(", "WalkDir", ".rglob(", "*/*"];

/// Words with which code can reach its parent folder without writing `..`.
const PARENT_WORDS: [&str; 4] = ["parent", "parents", "dirname", "getParent"];

/// A data file up to this size may hold settings, and is searched for the names of other files.
const MAX_SETTINGS: u64 = 64 << 10;

/// The files that are loaded when code imports their folder.
const PACKAGE_FILES: [&str; 3] = ["__init__.py", "index.js", "mod.rs"];

/// Whether a file is a program or an input to a build, as opposed to data that a bot might write while it plays.
pub fn is_code(file: &Path) -> bool {
    let is_part_of_build =
        is_manifest(file) || toolchain::is_project_file(file) || extension_of(file) == "jar";
    is_source(file)
        || foreign::is_source(file)
        || is_part_of_build
        || is_archive(file)
        || source::is_runnable(file)
}

/// Whether a file is a log, which a bot writes but which does not affect its play.
pub fn is_log(file: &Path) -> bool {
    extension_of(file) == "log"
}

/// Finds the files of one run's bots.
pub struct FileFinder {
    /// The paths that the run's BOT arguments name.
    entrants: HashSet<PathBuf>,
    /// The files and folders that count for no bot, such as the run's own output.
    left_out: Vec<PathBuf>,
    /// Caches each folder's entries, indexed by the first word of their names. A thousand bots may share one folder.
    listings: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl FileFinder {
    pub fn new(bots: &[Bot], left_out: &[PathBuf]) -> Self {
        Self {
            entrants: bots.iter().flat_map(|bot| bot.spec.paths()).map(resolve).collect(),
            left_out: left_out.iter().map(|path| resolve(path)).collect(),
            listings: HashMap::new(),
        }
    }

    /// Returns a bot's files, keyed by their paths relative to the bot's folder, so that moving the bot changes no key.
    pub fn of(&mut self, spec: &Spec) -> BTreeMap<String, PathBuf> {
        let mut pending: Vec<PathBuf> = spec.paths().into_iter().map(resolve).collect();
        let home = match pending.first() {
            Some(start) if start.is_dir() => start.clone(),
            Some(start) => folder_of(start),
            None => resolve(Path::new(".")),
        };
        let mut files = Vec::new();
        if let Spec::Command(words) = spec {
            pending.extend(self.named_in(&words.join(" "), &resolve(Path::new("."))));
            files.extend(which::which(&words[0]));
        }
        let mut seen: HashSet<PathBuf> = pending.iter().cloned().collect();
        while let Some(path) = pending.pop() {
            let used = if path.is_dir() {
                let own = Vec::from_iter(listing::own_files(&path));
                seen.extend(own.iter().cloned());
                let used = self.named_by_contents(&own, &path);
                files.extend(own);
                used
            } else {
                let used = self.used_by(&path);
                files.push(path);
                used
            };
            pending
                .extend(used.into_iter().filter(|used| !self.is_left_out(used) && seen.insert(used.clone())));
        }
        files.retain(|file| !self.is_left_out(file));
        files.into_iter().map(|file| (relative(&file, &home).to_string_lossy().into(), file)).collect()
    }

    fn is_left_out(&self, file: &Path) -> bool {
        self.left_out.iter().any(|output| file.starts_with(output))
    }

    /// Returns the extra files that a folder's code and settings name: hidden files, and files in the parent folder.
    fn named_by_contents(&mut self, files: &[PathBuf], folder: &Path) -> Vec<PathBuf> {
        let mut named = Vec::new();
        for file in files {
            if is_source(file) {
                let code = source::text_of(file);
                named.extend(
                    self.named_in(&code, folder)
                        .into_iter()
                        .filter(|path| listing::is_hidden_or_leftover(path)),
                );
                named.extend(self.named_above(&code, folder));
            } else {
                named.extend(self.named_by_settings(file));
            }
        }
        named
    }

    /// Returns the files that the code names in the parent of `folder`, if the code shows any sign of looking there.
    fn named_above(&mut self, code: &str, folder: &Path) -> Vec<PathBuf> {
        let looks_in_parent =
            has_as_folder(code, "..") || words(code).any(|word| PARENT_WORDS.contains(&word));
        if looks_in_parent { self.named_in(code, &folder_of(folder)) } else { Vec::new() }
    }

    /// Returns the files that a small data file names, as when a settings file names an opening book.
    fn named_by_settings(&self, file: &Path) -> Vec<PathBuf> {
        let is_small = file.metadata().is_ok_and(|file| (1..=MAX_SETTINGS).contains(&file.len()));
        if !is_small || is_log(file) || self.is_left_out(file) {
            return Vec::new();
        }
        let (text, folder) = (source::text_of(file), folder_of(file));
        let values = text.split(['\n', '"', '\'', '=', ':', ',']).map(str::trim);
        let has_extension = |name: &&str| extension_of(name.as_ref()).starts_with(char::is_alphabetic);
        let names: HashSet<&str> = values.chain(text.split_whitespace()).filter(has_extension).collect();
        // A file such as `config/bot.ini` may give paths relative to the parent folder.
        let paths = names.into_iter().flat_map(|name| [folder.join(name), folder_of(&folder).join(name)]);
        paths.filter(|path| path.is_file()).map(|path| resolve(&path)).collect()
    }

    /// Returns the neighbouring files that a file may use.
    fn used_by(&mut self, file: &Path) -> Vec<PathBuf> {
        if !file.is_file() || is_archive(file) {
            return Vec::new();
        }
        if !is_code(file) {
            return self.named_by_settings(file);
        }
        let folder = folder_of(file);
        let code = source::text_of(file);
        let mut used = self.named_in(&code, &folder);
        if is_source(file) {
            used.extend(self.named_above(&code, &folder));
            used.extend(self.unnamed_data(&code, &folder));
        }
        let extension = extension_of(file);
        if LINKED_EXTENSIONS.contains(&&*extension) {
            used.extend(self.entries_of(&folder).filter(|path| extension_of(path) == extension));
        }
        used
    }

    /// Returns the data files that code may open without naming them, by listing a folder or by computing a name.
    fn unnamed_data(&self, code: &str, folder: &Path) -> Vec<PathBuf> {
        if WALK_CALLS.iter().any(|walker| code.contains(walker)) {
            return self.data_below(folder);
        }
        let lists_folder = code.contains("*.") || words(code).any(|word| LIST_CALLS.contains(&word));
        let extensions = computed_name_extensions(code);
        let may_open = |path: &Path| lists_folder || extensions.contains(&*extension_of(path));
        self.entries_of(folder).filter(|path| may_open(path) && path.is_file() && !is_code(path)).collect()
    }

    /// Yields a folder's entries, except hidden files and the run's bots. The folder must already be in `listings`.
    fn entries_of(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let entries = self.listings[folder].values().flatten();
        entries
            .filter(|path| !self.entrants.contains(*path) && !listing::is_hidden_or_leftover(path))
            .cloned()
    }

    /// Returns the files in a folder at any depth, except code and the run's bots.
    fn data_below(&self, folder: &Path) -> Vec<PathBuf> {
        listing::own_files(folder).filter(|file| !self.entrants.contains(file) && !is_code(file)).collect()
    }

    /// Returns the files that a text names in `folder`, or in a subfolder that the text also names. If the text uses a
    /// subfolder in a path, all the data in that subfolder is included.
    fn named_in(&mut self, text: &str, folder: &Path) -> Vec<PathBuf> {
        let words: HashSet<&str> = words(text).collect();
        let mut files = Vec::new();
        let mut folders = vec![folder.to_owned()];
        let mut data_folders = Vec::new();
        while let Some(current) = folders.pop() {
            let listing = self.listings.entry(current.clone()).or_insert_with(|| listing_of(&current));
            let candidates = words.iter().filter_map(|word| listing.get(*word)).flatten();
            for path in candidates.filter(|path| is_named_in(text, path, self.entrants.contains(*path))) {
                if path.is_file() {
                    files.push(path.clone());
                    continue;
                }
                if has_as_folder(text, &name_of(path)) {
                    data_folders.push(path.clone());
                }
                if !path.is_symlink() {
                    files.extend(
                        PACKAGE_FILES.map(|name| path.join(name)).into_iter().filter(|file| file.is_file()),
                    );
                    folders.push(path.clone());
                }
            }
        }
        files.extend(data_folders.iter().flat_map(|folder| self.data_below(folder)));
        files
    }
}

/// Returns the extensions that code appends to a computed name, as in `{pegs}.txt`, `%d.txt` or `name + ".txt"`.
fn computed_name_extensions(code: &str) -> HashSet<&str> {
    let follows_computed_name = |before: &str| {
        let before_word = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        before.ends_with(['"', '\'']) || before_word.ends_with(['}', '%', '$'])
    };
    let dots = code.match_indices('.').filter(|(at, _)| follows_computed_name(&code[..*at]));
    dots.filter_map(|(at, _)| code[at + 1..].split(|c: char| !c.is_alphanumeric()).next())
        .filter(|extension| !extension.is_empty())
        .collect()
}

/// Whether a text uses this name as part of a path: `data/`, `"data"` or `"../data"`.
fn has_as_folder(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        after.starts_with('/') || before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'', '\\'])
    })
}

/// Whether a text names the path. Data must be named in full, but a module or a folder needs no extension.
fn is_named_in(text: &str, path: &Path, is_rival: bool) -> bool {
    let stem = stem_of(path);
    let has_whole_name = path.extension().is_some() && text.contains(&name_of(path));
    // Another bot must be named in full or imported: a variable `b` does not refer to the rival `b.py`.
    if is_rival {
        return has_whole_name || source::imports(text).contains(&*stem);
    }
    let is_module = is_source(path) || extension_of(path) == "class" || path.extension().is_none();
    has_whole_name || is_module && text.contains(&stem)
}

/// Lists a folder's entries, indexed by the first word of their names.
fn listing_of(folder: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut listing: HashMap<String, Vec<PathBuf>> = HashMap::new();
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // A bot may name a hidden file such as `.env`, but hidden folders belong to tools.
    for path in paths.filter(|path| !listing::is_hidden_or_leftover(path) || path.is_file()) {
        let first_word = words(&name_of(&path)).next().unwrap_or_default().to_owned();
        listing.entry(first_word).or_default().push(path);
    }
    listing
}
