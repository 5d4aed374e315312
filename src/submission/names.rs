//! Gives each bot that the user did not name the shortest name that tells it from the others.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::archive::is_archive;
use super::bot::{Bot, Spec};
use super::mend;
use crate::plan::MAX_NAME;
use crate::util::error::{Result, invalid};
use crate::util::{files, text};

pub fn default_name(bot: &Bot) -> String {
    possible_names(bot).swap_remove(0)
}

/// Lists a bot's possible names, from the shortest to the most specific.
fn possible_names(bot: &Bot) -> Vec<String> {
    let names = match &bot.spec {
        Spec::Builtin(name) => vec![name.split(':').next().unwrap_or(name).into(), name.clone()],
        Spec::Strategy(path) | Spec::File(path) | Spec::Folder(path) => path_names(path),
        Spec::Broken(_) => vec!["bot".into()],
        Spec::Command(words) => match words[1..].iter().map(Path::new).find(|path| path.is_file()) {
            Some(script) => path_names(script),
            None => path_names(Path::new(&words[0])),
        },
    };
    // Before the options are applied, an entry can only be the `:FUNCTION` that was typed.
    let function = bot.choice.entry.as_deref().unwrap_or_default();
    let revision = bot.revision.as_ref().map(|revision| format!("@{revision}")).unwrap_or_default();
    names.iter().map(|name| shortened(&format!("{name}{revision}{function}"))).collect()
}

/// Cuts a long name short, and leaves room for a suffix such as `-2`.
fn shortened(name: &str) -> String {
    name.chars().take(MAX_NAME - 5).collect()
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
    names
}

/// Returns a file's name without its extensions: `bot` for `bot.py`, and also for `bot.py.txt` and `bot.tar.gz`.
fn stem_without_packing(file: &Path) -> String {
    let inner = file.with_extension("");
    let is_packed_twice = is_archive(file) && is_archive(&inner);
    let named = if is_packed_twice { inner } else { mend::proper_name(file) };
    named.file_stem().map_or("bot".into(), |stem| stem.to_string_lossy().into())
}

/// Renames the bots whose default names clash: by their paths, as in `one/bot`; then by their arguments, as in
/// `bot --depth 2`; and last by a number, as in `bot-2`.
pub fn make_distinct(bots: &mut [Bot]) -> Result<()> {
    let mut taken = HashSet::new();
    if let Some(bot) = bots.iter().filter(|bot| bot.is_named).find(|bot| !taken.insert(bot.name.clone())) {
        invalid!("two bots are named {}; give each its own NAME=", bot.name);
    }
    namesakes(bots).for_each(|mut group| name_by_paths(&mut group, &taken));
    namesakes(bots).for_each(|mut group| name_by_arguments(&mut group));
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

/// Groups the bots that the user did not name by the names that they have now.
fn namesakes(bots: &mut [Bot]) -> impl Iterator<Item = Vec<&mut Bot>> {
    let mut groups: HashMap<String, Vec<&mut Bot>> = HashMap::new();
    for bot in bots.iter_mut().filter(|bot| !bot.is_named) {
        groups.entry(bot.name.clone()).or_default().push(bot);
    }
    groups.into_values()
}

/// Gives a group the shortest form of name that tells the most of its bots apart.
fn name_by_paths(group: &mut [&mut Bot], taken: &HashSet<String>) {
    let choices: Vec<Vec<String>> = group.iter().map(|bot| possible_names(bot)).collect();
    let at_level = |level: usize| choices.iter().map(move |names| &names[level.min(names.len() - 1)]);
    let free_names =
        |level| at_level(level).filter(|name| !taken.contains(*name)).collect::<HashSet<_>>().len();
    let levels = 0..choices.iter().map(Vec::len).max().unwrap_or(1);
    let level = levels.min_by_key(|&level| std::cmp::Reverse(free_names(level))).unwrap_or(0);
    group.iter_mut().zip(at_level(level)).for_each(|(bot, name)| bot.name.clone_from(name));
}

/// Adds to each name in a group the arguments that the other bots do not all have in the same place.
fn name_by_arguments(group: &mut [&mut Bot]) {
    let lists: Vec<Vec<String>> = group.iter().map(|bot| settings_of(bot)).collect();
    for (bot, own) in group.iter_mut().zip(&lists) {
        let is_shared = |(place, setting): &(usize, &String)| {
            let from_end = own.len() - 1 - place;
            lists.iter().all(|other| other.get(*place) == Some(setting))
                || lists.iter().all(|other| other.iter().nth_back(from_end) == Some(setting))
        };
        let differing =
            own.iter().enumerate().filter(|setting| !is_shared(setting)).map(|(_, setting)| setting);
        bot.name = shortened(&text::join([&bot.name].into_iter().chain(differing), " "));
    }
}

/// Lists a bot's arguments. An option and the value after it, such as `--depth 2`, count as one.
fn settings_of(bot: &Bot) -> Vec<String> {
    let words = if let Spec::Command(words) = &bot.spec { words } else { &bot.arguments };
    let is_option = |word: &str| word.starts_with('-') && word.parse::<f64>().is_err();
    let takes_value = |word: &str| is_option(word) && !word.contains('=');
    words
        .chunk_by(|word, next| takes_value(word) && !is_option(next))
        .map(|setting| setting.join(" "))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(arguments: &[&str]) -> Vec<String> {
        let bot = |argument: &&str| {
            let mut words = argument.split(' ').map(String::from);
            let bot = Bot::named("", Spec::File(words.next().unwrap().into()));
            Bot { name: default_name(&bot), is_named: false, arguments: words.collect(), ..bot }
        };
        let mut bots: Vec<Bot> = arguments.iter().map(bot).collect();
        make_distinct(&mut bots).unwrap();
        bots.into_iter().map(|bot| bot.name).collect()
    }

    #[test]
    fn names_grow_only_as_far_as_they_must() {
        assert_eq!(names(&["x/a.py", "x/a.js", "x/b.c 1"]), ["a.py", "a.js", "b"]);
        assert_eq!(names(&["s/one/bot.py", "s/two/bot.py"]), ["one/bot", "two/bot"]);
        assert_eq!(names(&["a.py 1", "a.py 1"]), ["a", "a-2"]);
    }

    #[test]
    fn a_sweep_is_named_by_the_arguments_that_differ() {
        assert_eq!(
            names(&["a.py -q --depth 1 x=3", "a.py -q --depth -2 x=3"]),
            ["a --depth 1", "a --depth -2"]
        );
        assert_eq!(names(&["a.py 1 2 0", "a.py 2 1 0"]), ["a 1 2", "a 2 1"]);
        assert_eq!(names(&["a.py --fast --n 2", "a.py --n 2"]), ["a --fast", "a"]);
    }
}
