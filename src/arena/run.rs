//! [`Run`] describes a run, and [`Run::play`] takes it through checks, builds and games to its results.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::engine::{self, Engine, Member};
use super::outputs;
use super::record_file::{OpenRecord, RecordFile};
use super::recorder::{Listener, Recorder};
use super::sequencer::Finished;
use super::workers::{Pace, PreparedRun, budgets};
use crate::player::logs::{self, Log};
use crate::player::{AskOnce, Entrant, Failure, Observer, RunSettings, Usage};
use crate::process::os::OwnPipes;
use crate::process::{self, os};
use crate::record::{Header, Writer};
use crate::submission::spec::{Bot, Spec};
use crate::submission::{Surroundings, cache};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{cores, lock};

/// The full description of a run. Creating a `Run` has no side effects, and one process can play any number of runs.
#[derive(Clone)]
pub struct Run {
    /// The games, the limits and the bots' names.
    pub header: Header,
    /// The bots, in the order of their names in the header.
    pub bots: Vec<Bot>,
    /// Under `keeper serve`, the pipes to the header's first bot. That bot is then not in `bots`.
    pub served: Option<OwnPipes>,
    pub pace: Pace,
    /// Whether other runs play at the same time, so that no core is spare.
    pub shares_cores: bool,
    pub build_time: Option<Duration>,
    /// In a grading, a digest of the installed tools. The digest is part of each build's cache key, so a changed tool
    /// causes a rebuild. A run with a digest does not clean the cache, since the grading does that once for all its
    /// runs.
    pub machine: Option<String>,
    /// The files that the header was made from. They are hidden from sandboxed bots, and no output may replace them.
    pub inputs: Vec<PathBuf>,
    /// `--allow-read`: what sandboxed bots may read besides their own files.
    pub readable: Vec<PathBuf>,
    /// The path of the record.
    pub out: Option<PathBuf>,
    /// Whether the games that `out` already holds are kept.
    pub resume: bool,
    /// The folder for each bot's stderr.
    pub logs: Option<PathBuf>,
    pub cancel: Cancel,
}

impl Run {
    /// Returns a run that plays one game at a time, writes no files, and has no time limit on builds.
    pub fn new(header: Header, bots: Vec<Bot>) -> Self {
        Self {
            header,
            bots,
            served: None,
            pace: Pace { jobs: 1, window: 1 },
            shares_cores: false,
            build_time: None,
            machine: None,
            inputs: Vec::new(),
            readable: Vec::new(),
            out: None,
            resume: false,
            logs: None,
            cancel: Cancel::default(),
        }
    }

    /// Plays the run. Returns the time and memory that each bot used, in the order of the header's bots.
    pub fn play(&self, observer: Arc<dyn Observer>, listener: &mut dyn Listener) -> Result<Vec<Usage>> {
        // Do all the checks before touching the record, so that a refused run leaves the file unchanged.
        let file = self.record_file();
        let unfinished =
            file.as_ref().filter(|_| self.resume).map(RecordFile::unfinished).transpose()?.flatten();
        self.header.check().map_err(Error::Invalid)?;
        let settings = self.settings(observer);
        let (mut entrants, engine) =
            engine::enter(&self.header, self.served.as_ref(), &self.bots, &settings)?;
        let logs = self.open_logs()?;

        let (record, kept, versions) = match &file {
            Some(file) => {
                let OpenRecord { writer, kept, versions } = file.open(unfinished, listener, &self.cancel)?;
                (Some(writer), kept, versions)
            }
            None => (None, None, Vec::new()),
        };
        listener.started(kept.as_ref().map(Finished::count));
        let finished = kept.unwrap_or_default();
        prepare_system(&entrants, listener);
        attach_logs(&mut entrants, logs, finished.count() > 0)?;

        let mut recorder = Recorder { record, listener };
        if let Err(error) = self.build(&mut entrants) {
            recorder.end_before_play(finished, &error)?;
            return Err(error);
        }
        let (header, engine, cancel) = (&self.header, &*engine, &settings.cancel);
        let (schedule, budgets) = (&header.schedule(), &budgets(header));
        let played =
            PreparedRun { header, schedule, entrants: &entrants, engine, budgets, pace: self.pace, cancel }
                .play(finished, &mut recorder);

        // Flush the finished games even if the run failed.
        let flushed = recorder.flush();
        if let Some(file) = &file {
            file.note_bots_output(versions);
        }
        let is_whole = played?.is_continue();
        flushed?;
        recorder.record.filter(|_| is_whole).map(Writer::finish).transpose()?;
        Ok(usage_of(&entrants, engine))
    }

    /// Builds the first bot and greets it, without playing. Returns the bot's `no_start`, if it cannot start.
    pub fn try_first_bot(&self, observer: Arc<dyn Observer>) -> Result<Option<Box<Failure>>> {
        let (mut entrants, engine) =
            engine::enter(&self.header, None, &self.bots[..1], &self.settings(observer))?;
        entrants[0].build(&self.header.rules)?;
        let failure = engine.try_start(&Member { bot: 0, entrant: &entrants[0], budget: None })?;
        // A signal to the whole process group may have killed the bot, which would not be the bot's fault.
        if failure.is_some() {
            self.cancel.check()?;
        }
        Ok(failure)
    }

    /// Fails if writing an extra output to `path` would overwrite one of the run's inputs, or its record.
    pub fn refuse_further_output(&self, path: &Path) -> Result<()> {
        self.refuse_clashes(&[path.into()])
    }

    fn refuse_clashes(&self, other_outputs: &[PathBuf]) -> Result<()> {
        let inputs = [self.inputs.clone(), self.header.rules.files()].concat();
        outputs::refuse_clashes(self.out.as_deref(), other_outputs, &inputs, &self.bots)
    }

    fn record_file(&self) -> Option<RecordFile<'_>> {
        Some(RecordFile {
            path: self.out.as_deref()?,
            header: &self.header,
            bots: self.served.is_none().then_some(&self.bots),
            logs: self.logs.as_deref(),
            readable: &self.readable,
            // The record repeats what is in the files of the seed and the secrets.
            is_private: !self.inputs.is_empty(),
        })
    }

    pub(super) fn settings(&self, observer: Arc<dyn Observer>) -> RunSettings {
        let confidential = self.inputs.iter().chain(&self.out).chain(&self.logs).cloned().collect();
        let referee = self.header.rules.referee_files();
        let mut surroundings =
            Surroundings::new(&self.bots, confidential, &referee, &self.readable, self.header.limits.sandbox);
        self.machine.iter().for_each(|machine| surroundings.build_key.add(machine));
        RunSettings {
            limits: self.header.limits,
            fresh: self.header.fresh,
            ask_once: self.header.ask_once.then(|| AskOnce::new(&self.header.seed, self.header.bots.len())),
            build_time: self.build_time,
            may_spin: !self.shares_cores && 2 * self.pace.jobs <= cores(),
            surroundings: surroundings.into(),
            observer,
            cancel: self.cancel.child(),
        }
    }

    /// Opens each bot's log without emptying it. Fails if a log or the record would overwrite an input.
    pub(super) fn open_logs(&self) -> Result<Vec<Arc<Log>>> {
        let paths =
            self.logs.as_ref().map(|folder| logs::paths(folder, &self.header.bots)).unwrap_or_default();
        self.refuse_clashes(&paths)?;
        paths.into_iter().map(|path| Log::open(path).map(Arc::new)).collect()
    }

    /// Builds the bots that need it, several at a time.
    pub(super) fn build(&self, entrants: &mut [Entrant]) -> Result<()> {
        let builders = cores().min(entrants.len());
        let queue = Mutex::new(entrants.iter_mut());
        let next = || lock(&queue).next();
        let build = || std::iter::from_fn(next).try_for_each(|entrant| entrant.build(&self.header.rules));
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..builders)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, build).ok())
                .collect();
            let mut result = build();
            for helper in helpers {
                result = result.and(helper.join().unwrap_or(Err(Error::Bug)));
            }
            result
        })?;
        // Clean the cache only after building, since building marks the entries that are still in use.
        let uses_cache = self.out.is_some()
            || self.bots.iter().any(|bot| matches!(bot.spec, Spec::File(_) | Spec::Folder(_)));
        if uses_cache && self.machine.is_none() {
            cache::drop_stale_builds();
        }
        Ok(())
    }
}

/// If any bot runs as a process, warns about what this system cannot enforce, and removes the scratch folders that
/// killed keepers left behind.
pub(super) fn prepare_system(entrants: &[Entrant], listener: &mut dyn Listener) {
    if entrants.iter().any(|entrant| !entrant.is_builtin()) {
        os::tree_warning().into_iter().for_each(|warning| listener.warning(warning));
        process::sweep_abandoned_scratch();
    }
}

/// Gives each entrant its log. A resumed run adds to the logs, and any other run empties them first.
pub(super) fn attach_logs(entrants: &mut [Entrant], logs: Vec<Arc<Log>>, is_resumed: bool) -> Result<()> {
    for (entrant, log) in entrants.iter_mut().zip(logs) {
        if !is_resumed {
            log.clear()?;
        }
        entrant.log_to(log);
    }
    Ok(())
}

fn usage_of(entrants: &[Entrant], engine: &dyn Engine) -> Vec<Usage> {
    let usage =
        |(bot, entrant): (usize, &Entrant)| Usage { positions: engine.memory_use(bot), ..entrant.usage() };
    entrants.iter().enumerate().map(usage).collect()
}

#[cfg(test)]
mod tests;
