//! Finds the files that a bot consists of, without building it.
//!
//! A folder's files are all its own. A lone file shares its folder with anything at all, so only the neighbours that it
//! may use count. For both, so does what their code names in the folder above.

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

/// A file in one of these languages is built with its neighbours, whether or not it names them.
const LINKED: [&str; 5] = ["c", "cc", "cpp", "cxx", "go"];

/// Code that calls one of these may open files that it does not name.
const LISTERS: [&str; 10] = [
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

/// Code that has one of these may open files at any depth below it.
const WALKERS: [&str; 5] = [".walk(", ".Walk(", "WalkDir", ".rglob(", "*/*"];

/// Code that has one of these may reach the folder above its own without a `..`.
const CLIMBERS: [&str; 4] = ["parent", "parents", "dirname", "getParent"];

/// Data that is larger than this holds no settings, and is not searched for the names of other files.
const MAX_SETTINGS: u64 = 64 << 10;

/// To name a folder is to name these in it.
const PACKAGE_FILES: [&str; 3] = ["__init__.py", "index.js", "mod.rs"];

/// Whether a file is a program or goes into one, and so is nothing that a bot writes while it plays.
pub fn is_code(file: &Path) -> bool {
    let is_part_of_build =
        is_manifest(file) || toolchain::is_project_file(file) || extension_of(file) == "jar";
    is_source(file)
        || foreign::is_source(file)
        || is_part_of_build
        || is_archive(file)
        || source::is_runnable(file)
}

/// Whether a file is one that a bot writes to, and never plays by.
pub fn is_log(file: &Path) -> bool {
    extension_of(file) == "log"
}

/// Finds the files of one run's bots.
pub struct FileFinder {
    entrants: HashSet<PathBuf>,
    left_out: Vec<PathBuf>,
    /// For each folder, its entries by the first word of their names. A thousand bots may share one folder.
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

    /// Each under a name that stays the same if the whole bot is moved.
    pub fn of(&mut self, spec: &Spec) -> BTreeMap<String, PathBuf> {
        let mut starts: Vec<PathBuf> = spec.paths().into_iter().map(resolve).collect();
        let home = match starts.first() {
            Some(start) if start.is_dir() => start.clone(),
            Some(start) => folder_of(start),
            None => resolve(Path::new(".")),
        };
        let mut files = Vec::new();
        if let Spec::Command(words) = spec {
            starts.extend(self.named_in(&words.join(" "), &resolve(Path::new("."))));
            files.extend(which::which(&words[0]));
        }
        let mut seen: HashSet<PathBuf> = starts.iter().cloned().collect();
        while let Some(path) = starts.pop() {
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
            starts
                .extend(used.into_iter().filter(|used| !self.is_left_out(used) && seen.insert(used.clone())));
        }
        files.retain(|file| !self.is_left_out(file));
        files.into_iter().map(|file| (relative(&file, &home).to_string_lossy().into(), file)).collect()
    }

    fn is_left_out(&self, file: &Path) -> bool {
        self.left_out.iter().any(|output| file.starts_with(output))
    }

    /// What a folder's code and settings name, which may be hidden or lie in the folder above.
    fn named_by_contents(&mut self, files: &[PathBuf], folder: &Path) -> Vec<PathBuf> {
        let mut named = Vec::new();
        for file in files {
            if is_source(file) {
                let code = source::text_of(file);
                named
                    .extend(self.named_in(&code, folder).into_iter().filter(|path| listing::is_litter(path)));
                named.extend(self.named_above(&code, folder));
            } else {
                named.extend(self.named_by_settings(file));
            }
        }
        named
    }

    fn named_above(&mut self, code: &str, folder: &Path) -> Vec<PathBuf> {
        let climbs = has_as_folder(code, "..") || words(code).any(|word| CLIMBERS.contains(&word));
        if climbs { self.named_in(code, &folder_of(folder)) } else { Vec::new() }
    }

    /// The files whose paths stand in a small file of data, as a bot's settings may name its book.
    fn named_by_settings(&self, file: &Path) -> Vec<PathBuf> {
        let is_small = file.metadata().is_ok_and(|file| (1..=MAX_SETTINGS).contains(&file.len()));
        if !is_small || is_log(file) || self.is_left_out(file) {
            return Vec::new();
        }
        let (text, folder) = (source::text_of(file), folder_of(file));
        let values = text.split(['\n', '"', '\'', '=', ':', ',']).map(str::trim);
        let has_extension = |name: &&str| extension_of(name.as_ref()).starts_with(char::is_alphabetic);
        let names: HashSet<&str> = values.chain(text.split_whitespace()).filter(has_extension).collect();
        // Settings in a folder of their own give paths from the folder above.
        let paths = names.into_iter().flat_map(|name| [folder.join(name), folder_of(&folder).join(name)]);
        paths.filter(|path| path.is_file()).map(|path| resolve(&path)).collect()
    }

    /// The neighbours that a file may use.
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
        if LINKED.contains(&&*extension) {
            used.extend(self.entries_of(&folder).filter(|path| extension_of(path) == extension));
        }
        used
    }

    /// The data that code may open without naming it: by walking or listing its folder, or by working out a name.
    fn unnamed_data(&self, code: &str, folder: &Path) -> Vec<PathBuf> {
        if WALKERS.iter().any(|walker| code.contains(walker)) {
            return self.data_below(folder);
        }
        let lists_folder = code.contains("*.") || words(code).any(|word| LISTERS.contains(&word));
        let extensions = loose_extensions(code);
        let may_open = |path: &Path| lists_folder || extensions.contains(&*extension_of(path));
        self.entries_of(folder).filter(|path| may_open(path) && path.is_file() && !is_code(path)).collect()
    }

    /// Those that are neither hidden nor bots of the run. The folder must have been listed.
    fn entries_of(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let entries = self.listings[folder].values().flatten();
        entries.filter(|path| !self.entrants.contains(*path) && !listing::is_litter(path)).cloned()
    }

    /// The files at any depth that are neither code nor bots of the run.
    fn data_below(&self, folder: &Path) -> Vec<PathBuf> {
        listing::own_files(folder).filter(|file| !self.entrants.contains(file) && !is_code(file)).collect()
    }

    /// The files that a text names, in a folder or in those below it that it names too, and all the data in a folder
    /// that it has in a path.
    fn named_in(&mut self, text: &str, folder: &Path) -> Vec<PathBuf> {
        let words: HashSet<&str> = words(text).collect();
        let mut files = Vec::new();
        let mut folders = vec![folder.to_owned()];
        let mut data_folders = Vec::new();
        while let Some(current) = folders.pop() {
            let listing = self.listings.entry(current.clone()).or_insert_with(|| listing_of(&current));
            let candidates = words.iter().filter_map(|word| listing.get(*word)).flatten();
            for path in candidates.filter(|path| names(text, path, self.entrants.contains(*path))) {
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

/// The extensions that code puts after a name that it works out, as in `{pegs}.txt`, `%d.txt` or `name + ".txt"`.
fn loose_extensions(code: &str) -> HashSet<&str> {
    let follows_a_gap = |before: &str| {
        let before_word = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        before.ends_with(['"', '\'']) || before_word.ends_with(['}', '%', '$'])
    };
    let dots = code.match_indices('.').filter(|(at, _)| follows_a_gap(&code[..*at]));
    dots.filter_map(|(at, _)| code[at + 1..].split(|c: char| !c.is_alphanumeric()).next())
        .filter(|extension| !extension.is_empty())
        .collect()
}

/// Whether a text has this name as a part of a path: `data/`, `"data"` or `"../data"`.
fn has_as_folder(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        after.starts_with('/') || before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'', '\\'])
    })
}

/// A text names data by its whole name, and a module or a folder also without an extension.
fn names(text: &str, path: &Path, is_rival: bool) -> bool {
    let stem = stem_of(path);
    let has_whole_name = path.extension().is_some() && text.contains(&name_of(path));
    // A rival that is called `b` is not meant by every variable of that name.
    if is_rival {
        return has_whole_name || source::imports(text, &stem);
    }
    let is_module = is_source(path) || extension_of(path) == "class" || path.extension().is_none();
    has_whole_name || is_module && text.contains(&stem)
}

fn listing_of(folder: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut listing: HashMap<String, Vec<PathBuf>> = HashMap::new();
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // A bot may name a hidden file such as `.env`, but hidden folders belong to tools.
    for path in paths.filter(|path| !listing::is_litter(path) || path.is_file()) {
        let first_word = words(&name_of(&path)).next().unwrap_or_default().to_owned();
        listing.entry(first_word).or_default().push(path);
    }
    listing
}
