//! Explains a "not found" error from a bot or its compiler, by searching the bot's own files for what was meant.

use std::fs;
use std::path::{Path, PathBuf};

use super::bot_files::BotFiles;
use super::letter_case::CaseMismatch;
use super::listing::{self, name_of, relative};
use super::{source, toolchain};
use crate::util::problem::{Kind, Problem};

/// The phrases, in lower case, with which runtimes, shells and compilers report a missing file.
const NOT_FOUND_PHRASES: &[&str] = &[
    "no such file",
    "nosuchfile",
    "filenotfound",
    "not found",
    "does not exist",
    "cannot open",
    "can't open",
    "no rule to make",
];

/// The phrases that come before the name of a missing module, each with the endings that turn the name into a file
/// name.
const MODULE_PHRASES: &[(&str, &[&str])] = &[
    ("Cannot find module ", &[".js", ".cjs", ".mjs", ".json", ""]),
    ("Cannot find package ", &[".js", ".mjs"]),
    ("cannot load such file -- ", &[".rb", ""]),
    ("Can't locate ", &[""]),
    ("file not found for module ", &[".rs", "/mod.rs"]),
];
const PYTHON_ENDINGS: &[&str] = &[".py", ""];

/// The characters that may delimit a path in an error message.
const PATH_DELIMITERS: [char; 9] = ['\'', '"', '`', '‘', '’', ':', '(', ')', ','];

const SYSTEM_HEADERS: &str = "/usr/include";

/// The limit on how many string literals of one source file are tried as paths.
const MAX_STRINGS: usize = 200;

/// A search for a file or a module that a bot did not find.
pub struct Search<'a> {
    pub files: &'a BotFiles,
    /// The folder in which the bot or its build ran.
    pub folder: &'a Path,
    /// Tells whether the bot may read a file. Advice never names a file that the bot may not read.
    pub may_read: &'a dyn Fn(&Path) -> bool,
}

impl Search<'_> {
    /// Returns the cause of a failed build, if the build's output names a file in the wrong letter case.
    pub(super) fn after_build(&self, output: &[String]) -> Option<Problem> {
        let for_cpp = fs::read_dir(Path::new(SYSTEM_HEADERS).join("c++")).into_iter().flatten().flatten();
        let system: Vec<PathBuf> = for_cpp.map(|entry| entry.path()).chain([SYSTEM_HEADERS.into()]).collect();
        let folders = [self.folders(), system.iter().map(PathBuf::as_path).collect()].concat();
        let mismatch = output
            .iter()
            .find_map(|line| self.misspelt_module(line).or_else(|| self.misspelt_path(line, &folders)));
        mismatch.map(|mismatch| mismatch.as_cause())
    }

    /// Explains the last "not found" line of a bot's stderr. Returns `None` if there is no such line or no explanation,
    /// as when a package simply needs installing.
    pub fn after_run(&self, stderr: &str) -> Option<Problem> {
        let line = stderr.lines().rfind(|line| tells_of_something_missing(line))?;
        if is_relative_import(line) {
            return Some(self.wrong_start());
        }
        // A file in the traceback did load, so it is not the missing module: `Numpy.py` may import `numpy`.
        let misspelt_module =
            self.misspelt_module(line).filter(|mismatch| !stderr.contains(&name_of(&mismatch.file)));
        match misspelt_module.or_else(|| self.misspelt_path(line, &[self.folder])) {
            Some(mismatch) => Some(mismatch.as_cause()),
            None => self.about_own_module(line).or_else(|| toolchain::beyond_pip(line)),
        }
    }

    /// Searches the bot's code for a string that names a file in the wrong letter case. This helps when a program does
    /// not say which file it failed to open. Returns an empty problem if nothing is found.
    pub fn in_code(&self) -> Problem {
        let search = || {
            let folders = self.folders();
            let mut sources = self.files.sources();
            sources.retain(|file| (self.may_read)(file) && !source::is_binary_program(file));
            sources.iter().find_map(|file| {
                let code = source::text_of(file);
                // Code that also has the right spelling probably tries both spellings.
                let mismatch = paths_in_code(&code)
                    .filter_map(|path| self.find_mismatch(&folders, path.as_ref()))
                    .find(|mismatch| !paths_in_code(&code).any(|path| mismatch.file.ends_with(path)))?;
                Some(mismatch.as_suspicion(&name_of(file)))
            })
        };
        self.files.suspicion.get_or_init(|| search().unwrap_or_default()).clone()
    }

    fn folders(&self) -> Vec<&Path> {
        [self.folder].into_iter().chain(self.files.folders()).collect()
    }

    /// Finds a file that matches `path` except for letter case. Returns `None` if `path` exists in any of the folders.
    fn find_mismatch(&self, folders: &[&Path], path: &Path) -> Option<CaseMismatch> {
        if folders.iter().any(|folder| folder.join(path).exists()) {
            return None;
        }
        folders
            .iter()
            .filter_map(|folder| CaseMismatch::find(folder, path))
            .find(|mismatch| (self.may_read)(&mismatch.file))
    }

    /// Finds a path in the wrong letter case in a line that reports a missing file.
    fn misspelt_path(&self, line: &str, folders: &[&Path]) -> Option<CaseMismatch> {
        if !reports_missing_file(line) {
            return None;
        }
        // Remove the folder's own path first, because it may contain delimiters.
        let line = line.replace(&format!("{}/", self.folder.display()), "");
        paths_in_message(&line).find_map(|path| self.find_mismatch(folders, path.as_ref()))
    }

    /// Finds a module name in the wrong letter case in a line that reports a missing module.
    fn misspelt_module(&self, line: &str) -> Option<CaseMismatch> {
        let (module, endings) = module_in(line)?;
        let folders = self.folders();
        let with_ending = |ending: &&'static str| {
            let mut mismatch = self.find_mismatch(&folders, format!("{module}{ending}").as_ref())?;
            mismatch.implied_ending = ending;
            Some(mismatch)
        };
        endings.iter().filter_map(with_ending).find(|mismatch| is_module(&mismatch.file))
    }

    /// Explains a failed import of one of the bot's own modules. Returns `None` if the module is not the bot's.
    fn about_own_module(&self, line: &str) -> Option<Problem> {
        let (module, endings) = module_in(line)?;
        if let Some(file) = self.own_module(&module, endings) {
            let name = if file.is_dir() {
                name_of(&file)
            } else {
                relative(&file, &self.files.root).display().to_string()
            };
            let found = self
                .wrong_start()
                .with_evidence([format!("{name} is the bot's own, but that import does not lead to it")]);
            return Some(found);
        }
        // If the bot's own package lacks the module, the error message needs no further advice.
        let package = module.split('/').next().filter(|name| !name.is_empty())?;
        self.own_module(package, endings).map(|_| Problem::default())
    }

    /// Finds a module's file or folder among the bot's files. The bot's folder may itself be the module's top package.
    fn own_module(&self, module: &str, endings: &[&str]) -> Option<PathBuf> {
        let mut folders = self.folders();
        let packages: Vec<&Path> = folders
            .iter()
            .copied()
            .filter(|folder| module.split('/').next() == Some(&name_of(folder)))
            .collect();
        folders.extend(packages.into_iter().filter_map(Path::parent));
        let paths = folders
            .iter()
            .flat_map(|folder| endings.iter().map(|ending| folder.join(format!("{module}{ending}"))));
        paths.into_iter().find(|path| is_module(path) && (path == &self.files.root || (self.may_read)(path)))
    }

    /// Returns a `WrongStart` problem with advice on fixing an import.
    fn wrong_start(&self) -> Problem {
        let advice = if self.files.is_lone {
            "mend the import; or if the file is part of a package, give the keeper the whole folder"
        } else {
            "mend the import, so that it leads from the importing file to the other"
        };
        Problem::default().of_kind(Kind::WrongStart).author_can(advice)
    }
}

/// Whether a line of stderr says that a file or a module was not found.
pub fn tells_of_something_missing(line: &str) -> bool {
    reports_missing_file(line) || is_relative_import(line) || module_in(line).is_some()
}

fn reports_missing_file(line: &str) -> bool {
    let line = line.to_lowercase();
    NOT_FOUND_PHRASES.iter().any(|phrase| line.contains(phrase))
}

fn is_relative_import(line: &str) -> bool {
    line.starts_with("ImportError: attempted relative import")
}

/// Whether a path can be imported: a file, or a folder that contains source. A folder with only data cannot.
fn is_module(path: &Path) -> bool {
    path.is_file()
        || path.is_dir() && listing::own_files(path).any(|file| toolchain::of_file(&file).is_some())
}

/// Returns the module that a line reports as missing, as a path, with the endings that its file may have.
fn module_in(line: &str) -> Option<(String, &'static [&'static str])> {
    let name_after = |phrase: &str| {
        let rest = line.split_once(phrase)?.1;
        let name = match rest.strip_prefix(['\'', '`']) {
            Some(quoted) => quoted.split(['\'', '`']).next()?,
            None => rest.split(" (").next()?.split(" in @INC").next()?,
        };
        (!name.is_empty()).then_some(name)
    };
    let in_python = name_after("No module named ").map(String::from).or_else(|| {
        let package = name_after(" from partially initialized module ").or_else(|| name_after("' from "))?;
        Some(format!("{package}.{}", name_after("cannot import name ")?))
    });
    let in_others =
        || MODULE_PHRASES.iter().find_map(|(phrase, endings)| Some((name_after(phrase)?.into(), *endings)));
    in_python.map(|module| (module.replace('.', "/"), PYTHON_ENDINGS)).or_else(in_others)
}

/// Yields each part of a message that may be a path. A path may contain spaces, so the piece `open my file` yields
/// `open my file`, `my file` and `file`.
fn paths_in_message(line: &str) -> impl Iterator<Item = &str> {
    line.split(PATH_DELIMITERS).map(str::trim).flat_map(|piece| {
        let starts = [0].into_iter().chain(piece.match_indices(' ').map(|(at, _)| at + 1));
        starts.map(|start| &piece[start..]).filter(|path| !path.is_empty())
    })
}

/// Yields the string literals outside comments that look like file names. A leading slash is dropped, because Java's
/// resource names have it.
fn paths_in_code(code: &str) -> impl Iterator<Item = &str> {
    let lines = code
        .lines()
        .map(str::trim_start)
        .filter(|line| !line.starts_with(['/', '*']) && !line.starts_with("# "));
    let strings =
        lines.flat_map(|line| line.split(" //").next().unwrap_or(line).split(['"', '\'']).skip(1).step_by(2));
    strings
        .map(|string| string.trim_start_matches('/'))
        .filter(|string| Path::new(string).extension().is_some())
        .take(MAX_STRINGS)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_path_is_found_in_each_runtimes_message(path in "[A-Zé][a-z /]{0,9}[a-z]\\.txt") {
            for message in [
                "FileNotFoundError: [Errno 2] No such file or directory: 'PATH'",
                "Error: ENOENT: no such file or directory, open 'PATH'",
                "Exception in thread \"main\" java.io.FileNotFoundException: PATH (No such file or directory)",
                "bot.rb:1:in `read': No such file or directory @ rb_sysopen - PATH (Errno::ENOENT)",
                "panic: open PATH: no such file or directory",
            ] {
                let line = message.replace("PATH", &path);
                prop_assert!(reports_missing_file(&line), "{line}");
                prop_assert!(paths_in_message(&line).any(|found| found == path), "{line}");
            }
        }

        #[test]
        fn a_module_has_a_name(phrase in prop::sample::select(MODULE_PHRASES), rest in "[é'`( ./]{0,8}") {
            let found = module_in(&format!("{}{rest}", phrase.0));
            prop_assert!(found.is_none_or(|(module, _)| !module.is_empty() && rest.contains(&module)));
        }
    }
}
