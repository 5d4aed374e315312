//! Reads BOT arguments: `[NAME=]SPEC`.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::archive::is_archive;
use super::builder::EntryChoice;
use super::{mend, toolchain};
use crate::game::Profile;
use crate::plan::{MAX_BOTS, MAX_NAME};
use crate::process::os;
use crate::util::error::{Result, invalid};
use crate::util::files;
use crate::util::problem::Problem;

/// What a BOT argument stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Spec {
    /// What follows `builtin:`.
    Builtin(String),
    /// A strategy in a JSON file, such as `keeper solve` writes.
    Strategy(PathBuf),
    File(PathBuf),
    Folder(PathBuf),
    Command(Vec<String>),
    /// A submission that is already known not to start.
    Broken(Box<Problem>),
}

/// A BOT argument that has been read and given a name.
#[derive(Clone, Debug)]
pub struct Bot {
    /// The argument as the user typed it.
    pub argument: String,
    pub name: String,
    /// Whether the name was given explicitly, as in `NAME=BOT`, and not derived from the spec.
    pub is_named: bool,
    pub spec: Spec,
    /// The words after a file or a folder, which the bot gets as its arguments.
    pub arguments: Vec<String>,
    pub choice: EntryChoice,
}

impl Bot {
    /// Makes a bot from a name and a spec, for a bot that does not come from a command-line argument.
    pub fn named(name: &str, spec: Spec) -> Self {
        let choice = EntryChoice::default();
        Self { argument: name.into(), name: name.into(), is_named: true, spec, arguments: Vec::new(), choice }
    }
}

/// Parses all of a command's BOT arguments, and gives each bot a distinct name.
pub fn parse_all(arguments: &[OsString]) -> Result<Vec<Bot>> {
    if arguments.len() > MAX_BOTS {
        invalid!("a run takes at most {MAX_BOTS} bots, not {}; split them into groups", arguments.len());
    }
    let mut bots = arguments.iter().map(parse).collect::<Result<Vec<_>>>()?;
    make_names_distinct(&mut bots)?;
    Ok(bots)
}

pub fn parse(argument: &OsString) -> Result<Bot> {
    let text = argument.to_string_lossy();
    let (name, (spec, arguments)) = match (Spec::of_path(Path::new(argument)), text.split_once('=')) {
        (Some(spec), _) => (None, (spec, Vec::new())),
        (None, Some((name, rest))) if is_name(name) => (Some(name.to_owned()), Spec::parse(rest)?),
        (None, _) => (None, Spec::parse(&text)?),
    };
    let is_named = name.is_some();
    let name = name.unwrap_or_else(|| spec.names().swap_remove(0));
    if name.chars().count() > MAX_NAME {
        invalid!("a bot's name has at most {MAX_NAME} characters; give a shorter one with NAME=BOT");
    }
    Ok(Bot { argument: text.into(), name, is_named, spec, arguments, choice: EntryChoice::default() })
}

/// Parses the value of `--referee`, which has the form of a BOT argument.
pub fn parse_referee(argument: &OsStr) -> Result<Bot> {
    let text = argument.to_string_lossy();
    let program = split_command(&text, os::BACKSLASH_IS_SEPARATOR).unwrap_or_default().into_iter().next();
    let is_found = |program: &String| {
        program.starts_with("builtin:") || Path::new(program).exists() || which::which(program).is_ok()
    };
    if !Path::new(argument).exists() && !program.is_some_and(|program| is_found(&program)) {
        invalid!("the referee `{text}` is no file, folder or program; check the path and the quotes");
    }
    parse(&argument.into())
}

/// Splits a program's argument `--words=FILE` after the `=`. The first part is empty for any other argument.
pub fn split_option(argument: &str) -> (&str, &str) {
    let value_start = argument.find('=').filter(|_| argument.starts_with('-')).map_or(0, |place| place + 1);
    argument.split_at(value_start)
}

/// Whether an `argument` of a referee stands for `path`. A bare word such as `easy` does not stand for a folder that
/// happens to have that name.
pub fn is_meant_as_path(argument: &str, path: &Path) -> bool {
    path.is_file() || path.is_dir() && argument.contains(std::path::is_separator)
}

/// Returns the opponents of a lone player. A game for one has none. A duel has the `chosen` bot, or else the game's
/// default opponent. The opponent is renamed if the player has `taken` its name.
pub fn opponents(game: &Profile, chosen: Option<&OsString>, taken: &str) -> Result<Vec<Bot>> {
    let Some(builtin) = game.default_opponent() else { return Ok(Vec::new()) };
    let mut bot = parse(chosen.unwrap_or(&format!("builtin:{builtin}").into()))?;
    bot.name = opponents_name(&bot.name, taken);
    Ok(vec![bot])
}

/// Returns an opponent's `own` name, with `-2` appended if the lone player has `taken` that name.
pub fn opponents_name(own: &str, taken: &str) -> String {
    if own == taken { format!("{}-2", taken.chars().take(100).collect::<String>()) } else { own.into() }
}

/// Whether the text can be the NAME of `NAME=BOT`.
pub fn is_name(text: &str) -> bool {
    (1..=MAX_NAME).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
}

impl Spec {
    /// Returns the spec for a file or a folder, or `None` if nothing exists at the path.
    pub fn of_path(path: &Path) -> Option<Self> {
        // A dangling link is a broken submission, not a typing mistake.
        path.symlink_metadata().ok()?;
        Some(match path.extension() {
            _ if path.is_dir() => Self::Folder(path.into()),
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Strategy(path.into()),
            _ => Self::File(path.into()),
        })
    }

    /// Parses the SPEC part of an argument. Also returns the words after a file or a folder, which are the bot's
    /// arguments.
    fn parse(text: &str) -> Result<(Self, Vec<String>)> {
        if let Some(spec) = Self::of_path(Path::new(text)) {
            return Ok((spec, Vec::new()));
        }
        if let Some(name) = text.strip_prefix("builtin:") {
            return Ok((Self::Builtin(name.into()), Vec::new()));
        }
        let Some(words) = split_command(text, os::BACKSLASH_IS_SEPARATOR) else {
            invalid!("the bot `{text}` is not a path that exists, and as a command it has an unclosed quote");
        };
        let Some(program) = words.first() else {
            invalid!("a bot is empty; give a file, a folder, a command or builtin:NAME")
        };
        if which::which(program).is_err() {
            if let Some(spec @ (Self::File(_) | Self::Folder(_))) = Self::of_path(Path::new(program)) {
                return Ok((spec, words[1..].to_vec()));
            }
            match words.len() {
                1 if program.contains(['*', '?']) => {
                    invalid!("no file matches the bot `{text}`; check the folder and the pattern")
                }
                1 => invalid!(
                    "the bot `{text}` is no file, folder or program; check the path, or write \
                     builtin:NAME for a built-in bot"
                ),
                _ => invalid!(
                    "the bot `{text}` is not a path that exists, and there is no program `{program}` to \
                     run; check the path, or install the program"
                ),
            }
        }
        let script = words[1..].iter().find(|word| *word != "-u").map(Path::new);
        if let Some(script) = script.filter(|script| {
            toolchain::of_tool(program).is_some() && toolchain::of_file(script).is_some() && !script.exists()
        }) {
            invalid!("the bot `{text}` runs {}, which does not exist; check the path", script.display());
        }
        Ok((Self::Command(words), Vec::new()))
    }

    /// Returns the files and folders that the argument names.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Builtin(_) | Self::Broken(_) => Vec::new(),
            Self::Strategy(path) | Self::File(path) | Self::Folder(path) => vec![path],
            Self::Command(words) => words.iter().map(Path::new).filter(|path| path.exists()).collect(),
        }
    }

    /// Lists the possible default names, from the shortest to the most specific.
    fn names(&self) -> Vec<String> {
        match self {
            Self::Builtin(name) => vec![name.split(':').next().unwrap_or(name).into(), name.clone()],
            Self::Strategy(path) | Self::File(path) | Self::Folder(path) => path_names(path),
            Self::Broken(_) => vec!["bot".into()],
            Self::Command(words) => match words[1..].iter().map(Path::new).find(|path| path.is_file()) {
                Some(script) => path_names(script),
                None => path_names(Path::new(&words[0])),
            },
        }
    }
}

/// Lists the possible names for a path. For `a/b/c.py` they are `c`, `c.py`, `b/c`, `b/c.py`, `a/b/c` and `a/b/c.py`.
fn path_names(path: &Path) -> Vec<String> {
    let path = if path.file_name().is_some() { path.into() } else { files::resolve(path) };
    let last = path.file_name().map_or("bot".into(), |name| name.to_string_lossy());
    let stem = if path.is_dir() { last.to_string() } else { stem_without_packing(&path) };
    let mut names = vec![stem.clone(), last.to_string()];
    let mut parents = String::new();
    for parent in path.ancestors().skip(1).filter_map(Path::file_name) {
        parents = format!("{}/{parents}", parent.to_string_lossy());
        names.extend([format!("{parents}{stem}"), format!("{parents}{last}")]);
    }
    // Leave room for a suffix such as `-2`.
    names.iter().map(|name| name.chars().take(MAX_NAME - 5).collect()).collect()
}

/// Returns a file's name without its extensions: `bot` for `bot.py`, and also for `bot.py.txt` and `bot.tar.gz`.
fn stem_without_packing(file: &Path) -> String {
    let inner = file.with_extension("");
    let is_packed_twice = is_archive(file) && is_archive(&inner);
    let named = if is_packed_twice { inner } else { mend::proper_name(file) };
    named.file_stem().map_or("bot".into(), |stem| stem.to_string_lossy().into())
}

/// Renames the bots whose default names clash. Each clashing group gets the shortest form of name that tells the most
/// of its bots apart, such as `one/bot` and `two/bot`. Names that still clash get a number, as in `bot-2`.
fn make_names_distinct(bots: &mut [Bot]) -> Result<()> {
    let mut taken = HashSet::new();
    if let Some(bot) = bots.iter().filter(|bot| bot.is_named).find(|bot| !taken.insert(bot.name.clone())) {
        invalid!("two bots are named {}; give each its own NAME=", bot.name);
    }
    let mut bots_by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, bot) in bots.iter().enumerate().filter(|(_, bot)| !bot.is_named) {
        bots_by_name.entry(bot.name.clone()).or_default().push(index);
    }
    for group in bots_by_name.values() {
        let choices: Vec<Vec<String>> = group.iter().map(|&index| bots[index].spec.names()).collect();
        let at_level = |level: usize| choices.iter().map(move |names| &names[level.min(names.len() - 1)]);
        let free_names =
            |level| at_level(level).filter(|name| !taken.contains(*name)).collect::<HashSet<_>>().len();
        let levels = 0..choices.iter().map(Vec::len).max().unwrap_or(1);
        let level = levels.min_by_key(|&level| std::cmp::Reverse(free_names(level))).unwrap_or(0);
        for (&index, name) in group.iter().zip(at_level(level)) {
            bots[index].name.clone_from(name);
        }
    }
    for bot in bots.iter_mut().filter(|bot| !bot.is_named) {
        let plain = bot.name.clone();
        for number in 2.. {
            if taken.insert(bot.name.clone()) {
                break;
            }
            bot.name = format!("{plain}-{number}");
        }
    }
    Ok(())
}

/// Splits a command line into words as a shell would. Returns `None` if a quote is not closed.
pub fn split_command(text: &str, keep_backslashes: bool) -> Option<Vec<String>> {
    if !keep_backslashes {
        return shell_words::split(text).ok();
    }
    // No argument can contain a NUL, so a NUL can stand in for each backslash while the words are split.
    let words = shell_words::split(&text.replace('\\', "\0")).ok()?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(paths: &[&str]) -> Vec<String> {
        let bot = |path: &&str| {
            let spec = Spec::File(path.into());
            Bot { is_named: false, ..Bot::named(&spec.names()[0], spec) }
        };
        let mut bots: Vec<Bot> = paths.iter().map(bot).collect();
        make_names_distinct(&mut bots).unwrap();
        bots.into_iter().map(|bot| bot.name).collect()
    }

    #[test]
    fn names_grow_only_as_far_as_they_must() {
        assert_eq!(names(&["x/a.py", "x/a.js", "x/b.c"]), ["a.py", "a.js", "b"]);
        assert_eq!(names(&["s/one/bot.py", "s/two/bot.py"]), ["one/bot", "two/bot"]);
        assert_eq!(names(&["a.py", "a.py"]), ["a", "a-2"]);
    }

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split_command(r#"py "C:\My Bots\a.py" ..\b 'c\'"#, true).unwrap();
        assert_eq!(words, ["py", r"C:\My Bots\a.py", r"..\b", r"c\"]);
    }
}
