//! `keeper new`: writes a starter bot into a new or empty folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Verdict, console};
use crate::game::Parts;
use crate::game::starters::{Example, StarterLanguage};
use crate::games::{GameName, with_game};
use crate::submission::toolchain;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::text::{join, printable, shell_word};

/// The text that marks the function for a student to improve, in a starter's source.
const MARK: &str = "IMPROVE THIS";

/// Write a working starter bot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keeper new python mybot
  keeper new java noughts --game tictactoe")]
pub struct Args {
    /// The language to write it in
    #[arg(ignore_case = true)]
    language: StarterLanguage,
    /// A new or empty folder
    dir: PathBuf,
    /// The game that it plays
    #[arg(long, default_value = GameName::DEFAULT.profile().name, ignore_case = true)]
    game: GameName,
}

/// Returns the starter bot for a game and a language, or an error that lists the languages that the game has.
fn starter(game: GameName, language: StarterLanguage) -> Result<Example> {
    let starter_in = |language| with_game!(game.default_rules(), _: G => G::STARTERS.starter(language));
    let Some(example) = starter_in(language) else {
        let available =
            StarterLanguage::value_variants().iter().filter(|&&other| starter_in(other).is_some());
        let names =
            available.filter_map(ValueEnum::to_possible_value).map(|value| value.get_name().to_owned());
        invalid!(
            "{} has no starter in that language; choose {}",
            game.profile().in_sentence,
            join(names, " or ")
        );
    };
    Ok(example)
}

/// Returns the file name and the source that an example has in the student's folder.
fn as_own_bot(Example { file_name, source, .. }: Example) -> (String, String) {
    match file_name.rsplit_once('.').unwrap_or_default() {
        // A Java class must have the same name as its file.
        (class, "java") => ("Bot.java".into(), source.replace(class, "Bot")),
        (_, extension) => (format!("bot.{extension}"), source),
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Verdict> {
        let example = starter(self.game, self.language)?;
        let knows_the_rules = example.knows_the_rules;
        let (name, source) = as_own_bot(example);
        let path = self.dir.join(name);
        refuse_occupied(&self.dir)?;
        fs::create_dir_all(&self.dir).at("create the folder", &self.dir)?;
        create(&path, &source)?;
        let manifest = format!("game = \"{}\"\n", self.game.profile().name);
        create(&self.dir.join("bot.toml"), &manifest).inspect_err(|_| drop(fs::remove_file(&path)))?;

        let tools = toolchain::of_file(&path).map(|language| language.tools).unwrap_or_default();
        if !tools.iter().any(|tool| which::which(tool).is_ok()) {
            console::warn(format!(
                "this bot needs {}, which is not installed or not on PATH",
                tools.join(" or ")
            ));
        }
        if !knows_the_rules {
            console::warn(
                "this bot always makes the same move, so it may fail `keeper check` until you improve it",
            );
        }
        let line = 1 + source.lines().take_while(|line| !line.contains(MARK)).count();
        let folder = self.dir.to_string_lossy();
        // In the suggested commands, a leading dash would be read as an option.
        let folder = if folder.starts_with('-') { format!("./{folder}").into() } else { folder };
        let bot = shell_word(&folder);
        console::print(|out| {
            writeln!(
                out,
                "Wrote {}. The function to improve is marked at line {line}.\n",
                printable(&path.to_string_lossy())
            )?;
            writeln!(out, "Next, test it and score it:\n  keeper check {bot}\n  keeper run {bot}")
        })?;
        Ok(Verdict::Passed)
    }
}

/// Writes `text` to a file that must not exist yet. Removes the file again if the write fails.
fn create(path: &Path, text: &str) -> Result<()> {
    let mut file = File::create_new(path).at("create", path)?;
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path))).at("write", path)
}

/// Fails unless `folder` is new or empty. Hidden files, such as `.git`, do not count.
fn refuse_occupied(folder: &Path) -> Result<()> {
    if folder.as_os_str().is_empty() || folder.is_file() {
        invalid!("\"{}\" cannot be a folder for the bot; choose a new name", folder.display());
    }
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    if let Some(name) = names.filter(|name| !name.to_string_lossy().starts_with('.')).min() {
        invalid!(
            "{} already exists and holds {}; nothing is overwritten, so choose a new or empty folder",
            folder.display(),
            name.display()
        );
    }
    Ok(())
}
