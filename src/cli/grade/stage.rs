//! Resolves each stage's options from the contest file and the command line.

use std::ffi::OsString;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::cli::options::{
    self, Clocks, EntryOption, GameChoice, PaceOptions, Restrictions, RuleOptions, SeedOptions,
};
use crate::cli::{console, help};
use crate::game::Parts;
use crate::games::{GameName, OptionKind, Playable, Rules, with_game};
use crate::grade::contest::{Contest, Section, WrittenMark};
use crate::grade::settings::{Setting, Settings};
use crate::grade::{Folder, Mark, Stage, Target};
use crate::player::Limits;
use crate::process::os;
use crate::record::{Header, Selection};
use crate::seed::Seed;
use crate::stats::By;
use crate::submission::spec::{self, Bot, Spec};
use crate::util::error::{Error, Result, invalid};
use crate::util::text::{join, shell_option};

const GAMES: u32 = 500;
const SEED_OPTIONS: &[&str] = &["seed", "seed-file"];

/// The options that a contest file may set too.
#[derive(Args)]
struct StageOptions {
    #[command(flatten)]
    entry: EntryOption,
    #[command(flatten)]
    rules: RuleOptions,
    #[arg(help = help::against("the bot that every student plays"))]
    #[arg(long, value_name = "BOT", help_heading = "Rules")]
    against: Option<OsString>,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    games: GameChoice,
    /// What ranks and marks go by [default: skill where there is one]
    #[arg(long, value_name = "WHAT", ignore_case = true, help_heading = "Which games")]
    by: Option<By>,
    #[command(flatten)]
    pace: PaceOptions,
    /// Ask a bot about each position once, and play that answer whenever the position comes again
    #[arg(long, help_heading = "Speed")]
    ask_once: bool,
    #[command(flatten)]
    clocks: Clocks,
    #[command(flatten)]
    restrictions: Restrictions,
    /// Start a new process for each game, so that a bot remembers nothing
    #[arg(long, help_heading = "Limits")]
    fresh: bool,
}

/// The stage options that were given on the command line.
pub struct CommandLineSettings(Vec<Setting>);

impl Args for CommandLineSettings {
    fn augment_args(command: Command) -> Command {
        let about = command.get_about().cloned();
        StageOptions::augment_args(command)
            .about(about.unwrap_or_default())
            .mut_arg("game", |option| {
                option.help(format!("The game [default: {}]", GameName::DEFAULT.profile().name))
            })
            .mut_arg("games", |option| option.help("Games for each student [default: 500]"))
            .mut_arg("jobs", |option| option.help("Students who play at once; or auto").default_value("auto"))
            .mut_arg("move_time", |option| option.help("Time for each reply; 0 for no limit [default: 2s]"))
            .mut_arg("only", |option| option.hide(true))
            .mut_arg("shard", |option| option.hide(true))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for CommandLineSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(Setting::all_on_command_line(&options(), matches)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|settings| *self = settings)
    }
}

/// Returns a parser for the options that a stage may set.
pub fn options() -> Command {
    CommandLineSettings::augment_args(Command::new(""))
        .no_binary_name(true)
        .args_override_self(true)
        .disable_help_flag(true)
}

/// Returns the results folder's seed, and the contest's stages. A stage that sets no seed uses the folder's.
pub fn all(
    contest: &Contest,
    CommandLineSettings(command_line): &CommandLineSettings,
    folder: &Folder,
) -> Result<(Seed, Vec<Stage>)> {
    let mut options = options();
    let sections = contest.stages();
    let settings_of = |section| Settings::layered(&[&contest.top.settings, section, command_line]);
    let all_settings: Vec<Settings> = sections.iter().map(|section| settings_of(&section.settings)).collect();
    let with_line = |error: Error, settings: &Settings, section: &Section| {
        if let Error::Referee(_) = error {
            return error;
        }
        let blamed =
            if let Error::BadOptions { options, .. } = &error { settings.last_of(options) } else { None };
        contest.error_at(blamed.map_or(section.line, |setting| setting.line), error)
    };

    // If every stage sets its own seed, the first stage's seed becomes the folder's.
    let common = settings_of(&[]);
    let has_only_own_seeds = common.last_of(SEED_OPTIONS).is_none()
        && all_settings.iter().all(|it| it.last_of(SEED_OPTIONS).is_some());
    let for_folder = if has_only_own_seeds { &all_settings[0] } else { &common };
    let given = for_folder.to_options::<StageOptions>(&mut options)?.given_seed();
    let seed = folder.seed(given.map_err(|error| with_line(error, for_folder, &contest.top))?)?;
    let line_of_seed = |settings: &Settings| settings.last_of(SEED_OPTIONS).map(|setting| setting.line);

    let mut stages = Vec::new();
    for (section, settings) in sections.iter().zip(&all_settings) {
        let own: StageOptions = settings.to_options(&mut options)?;
        // A seed file may be a pipe, which can be read only once.
        let own_seed =
            if line_of_seed(settings) == line_of_seed(for_folder) { Ok(None) } else { own.given_seed() };
        let stage =
            own_seed.and_then(|own_seed| own.into_stage(&section.name, own_seed.unwrap_or(seed.clone())));
        let mut stage = stage.map_err(|error| with_line(error, settings, section))?;
        refuse_lacking_sandbox(&stage)?;
        for mark in section.marks.iter().flatten() {
            let read = read_mark(mark, &stage.header.rules);
            stage.marks.push(read.map_err(|error| contest.error_at(Some(mark.line), error))?);
        }
        stages.push(stage);
    }
    if let Err(why) = os::check_process_limit() {
        console::warn(format!(
            "the default --total-memory and --processes are dropped, as they cannot be enforced: {why}"
        ));
    } else if let Err(why) = os::check_total_memory_limit() {
        console::warn(format!(
            "the default --total-memory becomes --memory, as it cannot be enforced: {why}"
        ));
    }
    Ok((seed, stages))
}

fn refuse_lacking_sandbox(stage: &Stage) -> Result<()> {
    match os::check_sandbox() {
        Err(why) if stage.header.limits.sandbox => invalid!(
            "the sandbox cannot be enforced: {why}. With --no-sandbox the students' code can do all that you can, so \
             read it first, or grade in a virtual machine"
        ),
        _ => Ok(()),
    }
}

impl StageOptions {
    fn given_seed(&self) -> Result<Option<Seed>> {
        self.seed.given().map_err(|error| error.caused_by_options(SEED_OPTIONS))
    }

    fn into_stage(self, name: &str, seed: Seed) -> Result<Stage> {
        let rules = self.rules.rules(None)?;
        let games = self.selection(&rules).map_err(|error| caused_by_deal_options(error, &rules))?;
        let against = self.opponent(&rules).map_err(|error| error.caused_by_options(&["against"]))?;
        let header = Header {
            fresh: self.fresh,
            ask_once: self.ask_once,
            limits: self.limits()?,
            ..Header::new(seed, rules, games)
        };
        let by = By::chosen(self.by, &header).map_err(|error| error.caused_by_options(&["by"]))?;
        Ok(Stage {
            name: name.into(),
            pace: self.pace.pace(),
            build_time: self.clocks.build_time(),
            readable: self
                .restrictions
                .readable()
                .map_err(|error| error.caused_by_options(&["allow-read"]))?,
            inputs: self.seed.seed_file.iter().cloned().chain(self.games.file(&header.rules)?).collect(),
            by,
            default_entry: self.entry.path(),
            against,
            marks: Vec::new(),
            check_command: self.check_command(&header.rules),
            header,
        })
    }

    /// Returns the command with which students can try a bot as this stage plays it.
    fn check_command(&self, rules: &Rules) -> String {
        let entry = self.entry.path().map(|entry| shell_option("--entry", &entry));
        join(["keeper check mybot".into()].into_iter().chain(options_for_students(rules)).chain(entry), " ")
    }

    fn selection(&self, rules: &Rules) -> Result<Selection> {
        let games = self.games.selection(rules, Some(&Selection::first(GAMES, rules)))?;
        if games.only.is_some() || games.shard.is_some() {
            let problem = "every student plays all of a stage's games; drop --only and --shard";
            return Err(Error::Invalid(problem.into()).caused_by_options(&["only", "shard"]));
        }
        games.check(rules).map_err(Error::Invalid)?;
        Ok(games)
    }

    fn opponent(&self, rules: &Rules) -> Result<Option<Bot>> {
        options::refuse_against_in_solo_game(self.against.is_some(), rules)?;
        let opponent = spec::opponents(&rules.profile(), self.against.as_ref(), "")?.pop();
        opponent.iter().try_for_each(|bot| refuse_unknown_builtin(bot, rules))?;
        Ok(opponent)
    }

    fn limits(&self) -> Result<Limits> {
        let can_limit_trees = os::check_process_limit().is_ok();
        let can_add_up_memory = os::check_total_memory_limit().is_ok();
        let defaults = Limits {
            move_time_ms: 2000,
            run_time_ms: Some(5 * 60 * 1000),
            memory: (can_limit_trees && !can_add_up_memory).then_some(512 << 20),
            total_memory: can_add_up_memory.then_some(512 << 20),
            processes: can_limit_trees.then_some(512),
            sandbox: true,
            scratch: Some(256 << 20),
            ..Limits::default()
        };
        let limits = self.restrictions.wanted(self.clocks.limits(defaults))?;
        // A missing sandbox is reported separately, by `refuse_lacking_sandbox`, without a line number.
        Restrictions::refuse_unenforceable(&Limits { sandbox: false, ..limits })?;
        Ok(limits)
    }
}

/// Returns the options with which a student gets these rules. A referee's path and arguments are the teacher's secret.
fn options_for_students(rules: &Rules) -> Vec<String> {
    match rules.as_refereed() {
        Some(_) => vec!["--referee PATH/TO/REFEREE".into()],
        None => RuleOptions::as_options(
            &[],
            &with_game!(rules, game: G => G::OPTIONS.without_folders(game).rules()),
        ),
    }
}

fn read_mark(&WrittenMark { ref target, points, .. }: &WrittenMark, rules: &Rules) -> Result<Mark> {
    let [lowest, highest] = rules.score_bounds();
    let target = match target.trim().parse::<f64>() {
        Ok(result) if (lowest..=highest).contains(&result) => Target::Number(result),
        Ok(_) => invalid!(
            "no bot can get {target} here, where a game scores {lowest} to {highest}; the result comes before the ="
        ),
        Err(_) => {
            let bot = spec::parse(&target.into())?;
            refuse_unknown_builtin(&bot, rules)?;
            Target::Baseline(bot.into())
        }
    };
    Ok(Mark { target, points })
}

/// Blames an error on the options that choose the games, so that the contest file's line can be named.
fn caused_by_deal_options(error: Error, rules: &Rules) -> Error {
    let own_options = rules.game().options(OptionKind::Deal);
    let mut names = vec!["games"];
    names.extend(own_options.iter().filter_map(clap::Arg::get_long));
    error.caused_by_options(&names)
}

fn refuse_unknown_builtin(bot: &Bot, rules: &Rules) -> Result<()> {
    match &bot.spec {
        Spec::Builtin(name) => rules.check_builtin(name),
        _ => Ok(()),
    }
}
