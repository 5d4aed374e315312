//! Settles each stage's options, from the contest file and the command line.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser};

use crate::cli::console;
use crate::cli::options::{self, Clocks, GameChoice, PaceOptions, Restrictions, RuleOptions, SeedOptions};
use crate::game::builtins::Builtins;
use crate::games::{Rules, with_game};
use crate::grade::contest::{Contest, Section, Spellings, WrittenMark};
use crate::grade::settings::{Setting, Value, layered};
use crate::grade::{Mark, Stage, Target};
use crate::player::Limits;
use crate::process::os;
use crate::record::{Header, Selection};
use crate::seed::Seed;
use crate::stats::By;
use crate::submission::spec::{self, Bot, Spec};
use crate::util::error::{Error, Result, invalid};

const GAMES: u32 = 500;

/// The options that a contest file may set too.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct StageOptions {
    #[command(flatten)]
    rules: RuleOptions,
    /// Tic-tac-toe: the bot that every student plays [default: builtin:heuristic]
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

/// Those of them that are on the command line.
pub struct TypedSettings(Vec<Setting>);

impl Args for TypedSettings {
    fn augment_args(command: Command) -> Command {
        let about = command.get_about().cloned();
        StageOptions::augment_args(command)
            .about(about.unwrap_or_default())
            .no_binary_name(false)
            .disable_help_flag(false)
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

impl FromArgMatches for TypedSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let setting = |option: &clap::Arg| {
            let id = option.get_id().as_str();
            let words =
                matches.get_raw(id).filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine))?;
            let words = words.map(|word| word.to_string_lossy().into()).collect();
            let value =
                if option.get_action().takes_values() { Value::Words(words) } else { Value::Switch(true) };
            Some(Setting { key: option.get_long()?.into(), value, line: None })
        };
        Ok(Self(StageOptions::command().get_arguments().filter_map(setting).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|settings| *self = settings)
    }
}

pub fn spellings() -> Vec<Spellings> {
    let spellings = |option: &clap::Arg| {
        let names = option.get_long().into_iter().chain(option.get_all_aliases().unwrap_or_default());
        names.map(String::from).collect()
    };
    StageOptions::command().get_arguments().map(spellings).collect()
}

/// A stage that names no seed has the `kept` one.
pub fn all(contest: &Contest, TypedSettings(typed): &TypedSettings, kept: Seed) -> Result<Vec<Stage>> {
    let auto = [Setting { key: "jobs".into(), value: Value::Words(vec!["auto".into()]), line: None }];
    let sections = contest.stages();
    for setting in sections.iter().chain([&contest.top]).flat_map(|section| &section.settings) {
        // Even a setting that is overridden, or that turns nothing on, must be one that could be typed.
        let value =
            if let Value::Switch(_) = setting.value { Value::Switch(true) } else { setting.value.clone() };
        parse(&[Setting { value, ..setting.clone() }])
            .map_err(|error| contest.mistake(setting.line, error))?;
    }
    let mut stages = Vec::new();
    for section in &sections {
        let settings = layered(&[&auto, &contest.top.settings, &section.settings, typed]);
        let settle = |settings: &[Setting]| parse(settings)?.into_stage(&section.name, &kept);
        let mut stage = settle(&settings)
            .map_err(|error| contest.mistake(line_to_blame(&settings, section, &error, settle), error))?;
        refuse_lacking_sandbox(&stage)?;
        for mark in section.marks.iter().flatten() {
            stage.marks.push(
                read_mark(mark, &stage.header.rules)
                    .map_err(|error| contest.mistake(Some(mark.line), error))?,
            );
        }
        stages.push(stage);
    }
    if let Err(why) = os::check_tree_limits() {
        console::warn(format!(
            "the default --total-memory and --processes are dropped, as they cannot be enforced: {why}"
        ));
    }
    Ok(stages)
}

fn parse(settings: &[Setting]) -> Result<StageOptions> {
    StageOptions::try_parse_from(settings.iter().flat_map(Setting::arguments)).map_err(|error| {
        let text = error.to_string();
        let problem: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
        Error::Invalid(problem.join(" ").trim_start_matches("error: ").into())
    })
}

/// The line of the last setting without which the `error` would not be, or else that of the stage.
fn line_to_blame(
    settings: &[Setting],
    section: &Section,
    error: &Error,
    settle: impl Fn(&[Setting]) -> Result<Stage>,
) -> Option<usize> {
    let outcome_without = |place: usize| settle(&[&settings[..place], &settings[place + 1..]].concat()).err();
    let places = || (0..settings.len()).rev();
    let cure = places().find(|&place| outcome_without(place).is_none());
    let cause = cure.or_else(|| {
        places()
            .find(|&place| outcome_without(place).is_some_and(|other| other.to_string() != error.to_string()))
    });
    cause.map_or(section.line, |place| settings[place].line)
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
    fn into_stage(self, name: &str, kept: &Seed) -> Result<Stage> {
        let rules = self.rules.rules(None)?;
        let games =
            self.games.selection(&rules, Some(&Selection { count: GAMES, ..Selection::default() }))?;
        if games.only.is_some() || games.shard.is_some() {
            invalid!("every student plays all of a stage's games; drop --only and --shard");
        }
        games.check(&rules).map_err(Error::Invalid)?;
        options::refuse_against_alone(self.against.is_some(), &rules)?;
        let against = spec::opponents(&rules.profile(), self.against.as_ref(), "")?.pop();
        against.iter().try_for_each(|bot| refuse_unknown_builtin(bot, &rules))?;
        let header = Header {
            fresh: self.fresh,
            ask_once: self.ask_once,
            limits: self.limits()?,
            ..Header::new(self.seed.given()?.unwrap_or(kept.clone()), rules, games, Vec::new())
        };
        let by = self.by.unwrap_or(if By::Skill.check(&header).is_ok() { By::Skill } else { By::Mean });
        by.check(&header)?;
        Ok(Stage {
            name: name.into(),
            pace: self.pace.pace(),
            build_time: self.clocks.build_time(),
            readable: self.restrictions.readable()?,
            inputs: self.seed.seed_file.iter().cloned().chain(self.games.file(&header.rules)?).collect(),
            by,
            against,
            marks: Vec::new(),
            check_command: format!("keeper check {}", RuleOptions::spell_with("mybot", &header.rules)),
            header,
        })
    }

    fn limits(&self) -> Result<Limits> {
        let can_limit_trees = os::check_tree_limits().is_ok();
        let defaults = Limits {
            move_time_ms: 2000,
            run_time_ms: Some(5 * 60 * 1000),
            total_memory: can_limit_trees.then_some(512 << 20),
            processes: can_limit_trees.then_some(512),
            sandbox: true,
            scratch: Some(256 << 20),
            ..Limits::default()
        };
        let limits = self.restrictions.wanted(self.clocks.limits(defaults))?;
        // A missing sandbox has a message of its own, and no line to blame.
        Restrictions::refuse_unenforceable(&Limits { sandbox: false, ..limits })?;
        Ok(limits)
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
            Target::Baseline(bot)
        }
    };
    Ok(Mark { target, points })
}

fn refuse_unknown_builtin(bot: &Bot, rules: &Rules) -> Result<()> {
    match &bot.spec {
        Spec::Builtin(name) => with_game!(rules, game => game.builtin(name).map(drop)),
        _ => Ok(()),
    }
}
