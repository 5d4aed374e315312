//! Looks among a bot's own files for one that it, or its compiler, did not find.

use std::fs;
use std::path::{Path, PathBuf};

use super::bot_files::BotFiles;
use super::letter_case::Slip;
use super::listing::{self, name_of, relative};
use super::{source, toolchain};
use crate::util::problem::{Kind, Problem};

/// How runtimes, shells and compilers say that a file is not there, in lower case.
const SIGNS: &[&str] = &[
    "no such file",
    "nosuchfile",
    "filenotfound",
    "not found",
    "does not exist",
    "cannot open",
    "can't open",
    "no rule to make",
];

/// What they say before the name of a missing module, and what that name may lack to be its file's.
const MODULE_SIGNS: &[(&str, &[&str])] = &[
    ("Cannot find module ", &[".js", ".cjs", ".mjs", ".json", ""]),
    ("Cannot find package ", &[".js", ".mjs"]),
    ("cannot load such file -- ", &[".rb", ""]),
    ("Can't locate ", &[""]),
    ("file not found for module ", &[".rs", "/mod.rs"]),
];
const PYTHON_ENDINGS: &[&str] = &[".py", ""];

/// What stands around a path in a message.
const AROUND_PATHS: [char; 9] = ['\'', '"', '`', '‘', '’', ':', '(', ')', ','];

const SYSTEM_HEADERS: &str = "/usr/include";

/// No more strings of one source file are taken for paths than this.
const MAX_STRINGS: usize = 200;

/// One search for what a bot did not find.
pub struct Search<'a> {
    pub files: &'a BotFiles,
    /// Where it ran.
    pub folder: &'a Path,
    /// A file that is not the bot's to read is never named.
    pub may_read: &'a dyn Fn(&Path) -> bool,
}

impl Search<'_> {
    /// The cause of a failed build, if its output names a file in the wrong case.
    pub(super) fn after_build(&self, output: &[String]) -> Option<Problem> {
        let for_cpp = fs::read_dir(Path::new(SYSTEM_HEADERS).join("c++")).into_iter().flatten().flatten();
        let system: Vec<PathBuf> = for_cpp.map(|entry| entry.path()).chain([SYSTEM_HEADERS.into()]).collect();
        let folders = [self.folders(), system.iter().map(PathBuf::as_path).collect()].concat();
        let slip = output
            .iter()
            .find_map(|line| self.misspelt_module(line).or_else(|| self.misspelt_path(line, &folders)));
        slip.map(|slip| slip.as_cause())
    }

    /// What is wrong, if the last thing that a process says it lacks is not a package to install.
    pub fn after_run(&self, stderr: &str) -> Option<Problem> {
        let line = stderr.lines().rfind(|line| tells_of_something_missing(line))?;
        if is_relative_import(line) {
            return Some(self.wrong_start());
        }
        // A file that is in the traceback was found: `Numpy.py` may import `numpy`.
        let misspelt_module =
            self.misspelt_module(line).filter(|slip| !stderr.contains(&name_of(&slip.file)));
        match misspelt_module.or_else(|| self.misspelt_path(line, &[self.folder])) {
            Some(slip) => Some(slip.as_cause()),
            None => self.about_own_module(line).or_else(|| toolchain::beyond_pip(line)),
        }
    }

    /// For a program that does not say what it failed to open: a string in its code that names a file in the
    /// wrong case.
    pub fn in_code(&self) -> Problem {
        let search = || {
            let folders = self.folders();
            let mut sources = self.files.sources();
            sources.retain(|file| (self.may_read)(file) && !source::is_binary_program(file));
            sources.iter().find_map(|file| {
                let code = source::text_of(file);
                // Code that has both spellings tries both.
                let slip = paths_in_code(&code)
                    .filter_map(|path| self.slip(&folders, path.as_ref()))
                    .find(|slip| !paths_in_code(&code).any(|path| slip.file.ends_with(path)))?;
                Some(slip.as_suspicion(&name_of(file)))
            })
        };
        self.files.suspicion.get_or_init(|| search().unwrap_or_default()).clone()
    }

    fn folders(&self) -> Vec<&Path> {
        [self.folder].into_iter().chain(self.files.folders()).collect()
    }

    fn slip(&self, folders: &[&Path], path: &Path) -> Option<Slip> {
        if folders.iter().any(|folder| folder.join(path).exists()) {
            return None;
        }
        folders.iter().filter_map(|folder| Slip::find(folder, path)).find(|slip| (self.may_read)(&slip.file))
    }

    fn misspelt_path(&self, line: &str, folders: &[&Path]) -> Option<Slip> {
        if !has_sign(line) {
            return None;
        }
        // The folder's own path may have any sign in it.
        let line = line.replace(&format!("{}/", self.folder.display()), "");
        paths_in_message(&line).find_map(|path| self.slip(folders, path.as_ref()))
    }

    fn misspelt_module(&self, line: &str) -> Option<Slip> {
        let (module, endings) = module_in(line)?;
        let folders = self.folders();
        let with_ending = |ending: &&'static str| {
            let mut slip = self.slip(&folders, format!("{module}{ending}").as_ref())?;
            slip.unwritten_ending = ending;
            Some(slip)
        };
        endings.iter().filter_map(with_ending).find(|slip| is_module(&slip.file))
    }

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
        // The message says enough of a module that the bot's own package lacks.
        let package = module.split('/').next().filter(|name| !name.is_empty())?;
        self.own_module(package, endings).map(|_| Problem::default())
    }

    /// The bot's folder may itself be the package that the module's name starts with.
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
    has_sign(line) || is_relative_import(line) || module_in(line).is_some()
}

fn has_sign(line: &str) -> bool {
    let line = line.to_lowercase();
    SIGNS.iter().any(|sign| line.contains(sign))
}

fn is_relative_import(line: &str) -> bool {
    line.starts_with("ImportError: attempted relative import")
}

/// A folder of data is none, whatever it is called.
fn is_module(path: &Path) -> bool {
    path.is_file()
        || path.is_dir() && listing::own_files(path).any(|file| toolchain::of_file(&file).is_some())
}

/// The module that a line says is missing, as a path, with the endings that its file may have.
fn module_in(line: &str) -> Option<(String, &'static [&'static str])> {
    let name_after = |sign: &str| {
        let rest = line.split_once(sign)?.1;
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
        || MODULE_SIGNS.iter().find_map(|(sign, endings)| Some((name_after(sign)?.into(), *endings)));
    in_python.map(|module| (module.replace('.', "/"), PYTHON_ENDINGS)).or_else(in_others)
}

/// What may be a path in a message. A path may have spaces, so each piece is tried from each of its words on.
fn paths_in_message(line: &str) -> impl Iterator<Item = &str> {
    line.split(AROUND_PATHS).map(str::trim).flat_map(|piece| {
        let starts = [0].into_iter().chain(piece.match_indices(' ').map(|(at, _)| at + 1));
        starts.map(|start| &piece[start..]).filter(|path| !path.is_empty())
    })
}

/// The strings that look like a file's name, outside comments. Java's resources start with a slash.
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
                prop_assert!(has_sign(&line) && paths_in_message(&line).any(|found| found == path), "{line}");
            }
        }

        #[test]
        fn a_module_has_a_name(sign in prop::sample::select(MODULE_SIGNS), rest in "[é'`( ./]{0,8}") {
            let found = module_in(&format!("{}{rest}", sign.0));
            prop_assert!(found.is_none_or(|(module, _)| !module.is_empty() && rest.contains(&module)));
        }
    }
}
