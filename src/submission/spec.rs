//! Reads BOT arguments: `[NAME=]SPEC`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

pub use super::bot::{Bot, Spec};
use super::listing::own_files;
use super::{functions, names, revision, toolchain};
use crate::game::Profile;
use crate::plan::{MAX_BOTS, MAX_NAME};
use crate::process::os;
use crate::util::error::{Result, invalid};

/// Parses all of a command's BOT arguments, and gives each bot a distinct name.
pub fn parse_all(arguments: &[OsString]) -> Result<Vec<Bot>> {
    if arguments.len() > MAX_BOTS {
        invalid!("a run takes at most {MAX_BOTS} bots, not {}; split them into groups", arguments.len());
    }
    let mut bots = arguments.iter().map(parse).collect::<Result<Vec<_>>>()?;
    names::make_distinct(&mut bots)?;
    Ok(bots)
}

pub fn parse(argument: &OsString) -> Result<Bot> {
    let text = argument.to_string_lossy();
    let (name, bot) = match (Spec::of_path(Path::new(argument)), text.split_once('=')) {
        (Some(spec), _) => (None, Bot::named("", spec)),
        (None, Some((name, rest))) if is_name(name) => (Some(name.to_owned()), parse_spec(rest, &text)?),
        (None, _) => (None, parse_spec(&text, &text)?),
    };
    let is_named = name.is_some();
    let name = name.unwrap_or_else(|| names::default_name(&bot));
    if name.chars().count() > MAX_NAME {
        invalid!("a bot's name has at most {MAX_NAME} characters; give a shorter one with NAME=BOT");
    }
    Ok(Bot { argument: text.into(), name, is_named, ..bot })
}

/// Parses the SPEC part of an `argument` into a bot that has no name yet.
fn parse_spec(text: &str, argument: &str) -> Result<Bot> {
    if let Some(name) = text.strip_prefix("builtin:").filter(|_| !Path::new(text).exists()) {
        return Ok(Bot::named("", Spec::Builtin(name.into())));
    }
    let is_program = |word: &str| which::which(word).is_ok();
    if (Path::new(text).exists() || !is_program(text))
        && let Some(bot) = parse_path(text)?
    {
        return Ok(bot);
    }
    let Some(words) = split_command(text, os::BACKSLASH_IS_SEPARATOR) else {
        invalid!("the bot `{text}` is not a path that exists, and as a command it has an unclosed quote");
    };
    let Some(program) = words.first() else {
        invalid!("a bot is empty; give a file, a folder, a command or builtin:NAME")
    };
    if !is_program(program) {
        if let Some(bot @ Bot { spec: Spec::File(_) | Spec::Folder(_), .. }) = parse_path(program)? {
            return Ok(Bot { arguments: words[1..].to_vec(), ..bot });
        }
        match words.len() {
            1 if program.contains(['*', '?']) => {
                invalid!("no file matches the bot `{text}`; check the folder and the pattern")
            }
            1 if argument.contains('=') || text.parse::<f64>().is_ok() => invalid!(
                "the bot `{text}` is no file, folder or program; check the path, or if this is an argument for a bot, \
                 put both in quotes, as in 'mybot {argument}'"
            ),
            1 if text.contains(':') => invalid!(
                "the bot `{text}` is no file, folder or program; check the path, or name a function as in \
                 bot.py:choose, or a built-in bot as in builtin:NAME"
            ),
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
    Ok(Bot::named("", Spec::Command(words)))
}

/// Parses a path, which `@REVISION` and `:FUNCTION` may follow in either order. Returns `None` for any other text.
fn parse_path(text: &str) -> Result<Option<Bot>> {
    if let Some(spec) = Spec::of_path(text.as_ref()) {
        return Ok(Some(Bot::named("", spec)));
    }
    if let Some((path, function)) = functions::split(text) {
        let Some(mut bot) = parse_path(path)? else { return Ok(None) };
        let files = bot.spec.paths().into_iter().flat_map(|path| match path.is_dir() {
            true => own_files(path).collect(),
            false => vec![path.to_owned()],
        });
        functions::refuse_missing(function, path, &Vec::from_iter(files))?;
        bot.choice.entry = Some(format!(":{function}"));
        return Ok(Some(bot));
    }
    let Some((path, revision)) = revision::split(text) else { return Ok(None) };
    if let Some((file, function)) = functions::split(path) {
        return parse_path(&format!("{file}@{revision}:{function}"));
    }
    let spec = Spec::of_path(&revision::copy_of(path, revision)?);
    Ok(spec.map(|spec| Bot { revision: Some(revision.into()), ..Bot::named("", spec) }))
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

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split_command(r#"py "C:\My Bots\a.py" ..\b 'c\'"#, true).unwrap();
        assert_eq!(words, ["py", r"C:\My Bots\a.py", r"..\b", r"c\"]);
    }
}
