//! A run, from a plain description to its results.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::origin::Origin;
use super::outputs;
use super::recorder::{Listener, Recorder};
use super::resume::UnfinishedRecord;
use super::sequencer::Finished;
use super::workers::{Field, Pace};
use crate::games::{Playable, with_game};
use crate::player::logs::{self, Log};
use crate::player::{AskOnce, Entrant, Failure, Observer, RunSettings, Start, Usage};
use crate::process::os::OwnPipes;
use crate::process::{self, os};
use crate::record::{Header, Writer};
use crate::submission::spec::{Bot, Spec};
use crate::submission::version::Version;
use crate::submission::{Surroundings, cache};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{cores, files, lock};

/// All that says how a run is to be played. Making one changes nothing, and a process can play any number.
pub struct Run {
    /// The games, the limits and the bots' names.
    pub header: Header,
    /// In the order of the header's names.
    pub bots: Vec<Bot>,
    /// If present, the header's first bot is at the other end of these, and is not among `bots`.
    pub served: Option<OwnPipes>,
    pub pace: Pace,
    /// Whether other runs play at the same time, so that no core is spare.
    pub has_company: bool,
    pub build_time: Option<Duration>,
    /// In a grading, a digest of what is installed: builds from before a change are not used. The grading then
    /// tidies the cache, once for all its runs.
    pub machine: Option<String>,
    /// Files that went into the header. They are hidden from sandboxed bots, and no output may replace them.
    pub inputs: Vec<PathBuf>,
    /// `--allow-read`: what sandboxed bots may read besides their own files.
    pub readable: Vec<PathBuf>,
    /// Where the record goes.
    pub out: Option<PathBuf>,
    /// Whether the games that `out` already holds are kept.
    pub resume: bool,
    /// The folder for each bot's stderr.
    pub logs: Option<PathBuf>,
    pub cancel: Cancel,
}

impl Run {
    /// One game at a time, with no files and no limit on builds.
    pub fn new(header: Header, bots: Vec<Bot>) -> Self {
        Self {
            header,
            bots,
            served: None,
            pace: Pace { jobs: 1, window: 1 },
            has_company: false,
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

    /// Refuses what it can before it touches a file. The results are in the order of the header's bots.
    pub fn play(&self, observer: Arc<dyn Observer>, listener: &mut dyn Listener) -> Result<Vec<Usage>> {
        with_game!(&self.header.rules, game => self.play_game(game, observer, listener))
    }

    fn play_game<G: Playable>(
        &self,
        game: &G,
        observer: Arc<dyn Observer>,
        listener: &mut dyn Listener,
    ) -> Result<Vec<Usage>> {
        let unfinished = self.unfinished_record()?;
        self.header.check().map_err(Error::Invalid)?;
        let settings = self.settings(observer);
        let mut entrants = self.enter(game, &settings)?;
        let logs = self.open_logs()?;

        // The record repeats what is in the files of the seed and the secrets.
        let is_private = !self.inputs.is_empty();
        let versions = self.versions();
        let (record, kept) = match (unfinished, &self.out) {
            (Some(unfinished), _) => {
                let (record, kept) =
                    unfinished.take_over(&self.bots, &versions, is_private, listener, &self.cancel)?;
                (Some(record), Some(kept))
            }
            (None, Some(path)) => (Some(Writer::create(path, &self.header, is_private)?), None),
            (None, None) => (None, None),
        };
        self.save_origin(&versions);
        listener.started(kept.as_ref().map(Finished::count));
        if entrants.iter().any(|entrant| !entrant.is_builtin()) {
            os::tree_warning().into_iter().for_each(|warning| listener.warning(warning));
            process::sweep_abandoned_scratch();
        }
        let mut finished = kept.unwrap_or_default();
        for (entrant, log) in entrants.iter_mut().zip(logs) {
            if finished.count() == 0 {
                log.clear()?;
            }
            entrant.log_to(log);
        }

        let mut recorder = Recorder { record, listener };
        let built = self.build(game, &mut entrants);
        if let Err(error) = built {
            let count = finished.count();
            recorder.keep(&finished.take_early())?;
            if let Error::Interrupted = error {
                recorder.listener.interrupted(count);
            }
            return Err(error);
        }
        let field = Field {
            game,
            header: &self.header,
            entrants: &entrants,
            pace: self.pace,
            cancel: &settings.cancel,
        };
        let played = field.play(finished, &mut recorder);
        // Whatever went wrong, the finished games belong on the disk.
        let flushed = recorder.flush();
        self.note_own_output(versions);
        played?;
        flushed?;
        recorder.record.map(Writer::finish).transpose()?;

        Ok(entrants.iter().map(Entrant::usage).collect())
    }

    /// Builds the first bot and greets it, without playing. Returns its `no_start`, if that is what it would get.
    pub fn try_first_bot(&self, observer: Arc<dyn Observer>) -> Result<Option<Box<Failure>>> {
        with_game!(&self.header.rules, game => {
            let mut entrant = Entrant::new(game, &self.bots[0], &self.settings(observer))?;
            entrant.build(game)?;
            match entrant.start(game, None)? {
                Start::Ready(mut seated) => seated.player.finish().map(|()| None),
                // A signal to the whole process group may have killed it.
                Start::Never(failure) => self.cancel.check().map(|()| Some(failure)),
                Start::NotNow => unreachable!("only one copy is started"),
            }
        })
    }

    /// Refuses a path for another output if that would replace one of the run's inputs, or its record.
    pub fn refuse_further_output(&self, path: &Path) -> Result<()> {
        outputs::refuse_clashes(self.out.as_deref(), &[path.into()], &self.inputs, &self.bots)
    }

    /// The record, if it is a file that can be resumed.
    fn resumable_record(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| self.served.is_none() && (path.is_file() || !path.exists()))
    }

    /// The bots as they are now. Empty unless the run can be resumed.
    fn versions(&self) -> Vec<Version> {
        let outputs: Vec<PathBuf> = self.out.iter().chain(&self.logs).cloned().collect();
        self.resumable_record().map(|_| Version::of_all(&self.bots, &outputs)).unwrap_or_default()
    }

    fn save_origin(&self, versions: &[Version]) {
        if let Some(record) = self.resumable_record() {
            let readable = self.readable.iter().map(|path| files::resolve(path)).collect();
            Origin { versions: versions.into(), readable }.save(record, &self.header);
        }
    }

    /// What a bot writes while it plays does not make it another bot. In the sandbox it can write none of its files.
    fn note_own_output(&self, mut at_start: Vec<Version>) {
        let at_end = if self.header.limits.sandbox { at_start.clone() } else { self.versions() };
        at_start.iter_mut().zip(at_end).for_each(|(version, end)| version.note_own_output(&end));
        self.save_origin(&at_start);
    }

    fn unfinished_record(&self) -> Result<Option<UnfinishedRecord<'_>>> {
        let Some(path) = self.out.as_deref().filter(|_| self.resume) else { return Ok(None) };
        let Some(unfinished) = UnfinishedRecord::open(path)? else { return Ok(None) };
        unfinished.refuse_contradiction(&self.header)?;
        Ok(Some(unfinished))
    }

    pub(super) fn settings(&self, observer: Arc<dyn Observer>) -> RunSettings {
        let confidential = self.inputs.iter().chain(&self.out).chain(&self.logs).cloned().collect();
        let mut surroundings =
            Surroundings::new(&self.bots, confidential, &self.readable, self.header.limits.sandbox);
        self.machine.iter().for_each(|machine| surroundings.build_key.add(machine));
        RunSettings {
            limits: self.header.limits,
            fresh: self.header.fresh,
            ask_once: self.header.ask_once.then(|| AskOnce::new(&self.header.seed, self.header.bots.len())),
            build_time: self.build_time,
            may_spin: !self.has_company && 2 * self.pace.jobs <= cores(),
            surroundings: surroundings.into(),
            observer,
            cancel: self.cancel.child(),
        }
    }

    pub(super) fn enter<G: Playable>(&self, game: &G, settings: &RunSettings) -> Result<Vec<Entrant<G>>> {
        let served = self
            .served
            .iter()
            .map(|pipes| Ok(Entrant::served(&self.header.bots[0], pipes.clone(), settings)));
        served.chain(self.bots.iter().map(|bot| Entrant::new(game, bot, settings))).collect()
    }

    /// Refuses an output that would replace an input, and leaves what the logs hold.
    fn open_logs(&self) -> Result<Vec<Arc<Log>>> {
        let paths =
            self.logs.as_ref().map(|folder| logs::paths(folder, &self.header.bots)).unwrap_or_default();
        outputs::refuse_clashes(self.out.as_deref(), &paths, &self.inputs, &self.bots)?;
        paths.into_iter().map(|path| Log::open(path).map(Arc::new)).collect()
    }

    /// Builds the bots that need it, several at a time.
    pub(super) fn build<G: Playable>(&self, game: &G, entrants: &mut [Entrant<G>]) -> Result<()> {
        let builders = cores().min(entrants.len());
        let queue = Mutex::new(entrants.iter_mut());
        let next = || lock(&queue).next();
        let build = || std::iter::from_fn(next).try_for_each(|entrant| entrant.build(game));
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
        // Only now has each build that is still in use been marked as such.
        let uses_cache = self.out.is_some()
            || self.bots.iter().any(|bot| matches!(bot.spec, Spec::File(_) | Spec::Folder(_)));
        if uses_cache && self.machine.is_none() {
            cache::drop_stale_builds();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
