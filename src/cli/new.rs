//! `keeper new`: writes a starter bot, or a starter referee with a bot, into a new or empty folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::{Verdict, console};
use crate::game::Parts;
use crate::game::starters::{Example, StarterLanguage};
use crate::games::refereed::STARTER_FILES;
use crate::games::{GameName, with_game};
use crate::submission::toolchain;
use crate::util::error::{IoContext, Result, invalid};
use crate::util::text::{join, printable, shell_word};

/// The text that marks the function for a student to improve, in a starter's source.
const MARK: &str = "IMPROVE THIS";

/// Write a working starter bot, or a referee for your own game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  keeper new python mybot
  keeper new java noughts --game tictactoe
  keeper new referee mygame")]
pub struct Args {
    /// The bot's language, or `referee` for a game of your own with a bot for it
    #[arg(ignore_case = true, value_name = "LANGUAGE")]
    subject: Subject,
    /// A new or empty folder
    dir: PathBuf,
    #[arg(long, ignore_case = true)]
    #[arg(help = format!("The game that it plays [default: {}]", GameName::DEFAULT.profile().name))]
    game: Option<GameName>,
}

/// What `keeper new` writes.
#[derive(Clone, Copy)]
enum Subject {
    Bot(StarterLanguage),
    Referee,
}

impl ValueEnum for Subject {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Subject>> = LazyLock::new(|| {
            StarterLanguage::value_variants()
                .iter()
                .copied()
                .map(Subject::Bot)
                .chain([Subject::Referee])
                .collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Bot(language) => language.to_possible_value(),
            Self::Referee => Some(PossibleValue::new("referee")),
        }
    }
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
        match (self.subject, self.game) {
            (Subject::Bot(language), game) => self.write_bot(game.unwrap_or(GameName::DEFAULT), language)?,
            (Subject::Referee, None) => self.write_referee()?,
            (Subject::Referee, Some(_)) => invalid!("a referee holds a game of its own; drop --game"),
        }
        Ok(Verdict::Passed)
    }

    fn write_bot(&self, game: GameName, language: StarterLanguage) -> Result<()> {
        let example = starter(game, language)?;
        let knows_the_rules = example.knows_the_rules;
        let (name, source) = as_own_bot(example);
        let manifest = format!("game = \"{}\"\n", game.profile().name);
        self.create_all([(&name, &source), ("bot.toml", &manifest)])?;
        let path = self.dir.join(name);
        warn_of_missing_tools("bot", &path);
        if !knows_the_rules {
            console::warn(
                "this bot always makes the same move, so it may fail `keeper check` until you improve it",
            );
        }
        let line = 1 + source.lines().take_while(|line| !line.contains(MARK)).count();
        let bot = as_argument(&self.dir);
        console::print(|out| {
            writeln!(
                out,
                "Wrote {}. The function to improve is marked at line {line}.\n",
                printable(&path.to_string_lossy())
            )?;
            writeln!(out, "Next, test it and score it:\n  keeper check {bot}\n  keeper run {bot}")
        })
    }

    fn write_referee(&self) -> Result<()> {
        self.create_all(STARTER_FILES)?;
        let paths = STARTER_FILES.map(|(name, _)| self.dir.join(name));
        warn_of_missing_tools("referee", &paths[0]);
        let [referee, bot] = paths.map(|path| as_argument(&path));
        console::print(|out| {
            writeln!(
                out,
                "Wrote {referee}, which holds the rules of a small game,\nand {bot}, which plays it.\n"
            )?;
            writeln!(out, "Next, test the referee, play its game, and score the bot:")?;
            writeln!(out, "  keeper check --referee {referee}\n  keeper play --referee {referee}")?;
            writeln!(out, "  keeper run {bot} --referee {referee}")
        })
    }

    /// Creates the folder with both `files`, each given by its name and its text. On failure, neither file is left.
    fn create_all(&self, files: [(&str, &str); 2]) -> Result<()> {
        refuse_occupied(&self.dir)?;
        fs::create_dir_all(&self.dir).at("create the folder", &self.dir)?;
        let [(first, first_text), (second, second_text)] =
            files.map(|(name, text)| (self.dir.join(name), text));
        create(&first, first_text)?;
        create(&second, second_text).inspect_err(|_| drop(fs::remove_file(&first)))
    }
}

/// Warns if no tool that runs the `source` file is installed. `what` says what the file is.
fn warn_of_missing_tools(what: &str, source: &Path) {
    let tools = toolchain::of_file(source).map(|language| language.tools).unwrap_or_default();
    if !tools.iter().any(|tool| which::which(tool).is_ok()) {
        console::warn(format!(
            "this {what} needs {}, which is not installed or not on PATH",
            tools.join(" or ")
        ));
    }
}

/// Writes a path as an argument of a suggested command, where a leading dash would be read as an option.
fn as_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.into() })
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
