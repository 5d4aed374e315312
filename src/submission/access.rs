//! Decides which files a bot may access under `--sandbox`.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use super::archive::is_archive;
use super::cache::Key;
use super::spec::{Bot, Spec, split_option};
use super::surroundings::Surroundings;
use super::toolchain::{self, python_installation};
use super::{cache, runtime};
use crate::games::refereed::RefereeFiles;
use crate::process::Sandbox;
use crate::util::files::{folder_of, resolve};
use crate::util::lock;

/// The system paths that every bot may read.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// The name prefixes of the entries in /etc that language runtimes need.
const ETC_PREFIXES: &[&str] = &[
    "ld.so",
    "ld-musl",
    "alternatives",
    "java",
    "python",
    "perl",
    "localtime",
    "timezone",
    "crypto-policies",
];
const SSL_SETTINGS: &[&str] = &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

/// The environment variables that a sandboxed bot inherits.
const KEPT_VARIABLES: &[&str] = &["PATH", "JAVA_HOME", "RUSTUP_TOOLCHAIN", "PYENV_VERSION"];

impl Surroundings {
    /// Works out the surroundings for a run's bots. `confidential` lists the files that no bot may read, wherever they
    /// are, and `readable` lists the paths from `--allow-read`.
    pub fn new(
        bots: &[Bot],
        confidential: Vec<PathBuf>,
        referee: &RefereeFiles,
        readable: &[PathBuf],
        is_sandboxed: bool,
    ) -> Self {
        let entrants: HashSet<PathBuf> = bots.iter().flat_map(|bot| own_paths(&bot.spec)).collect();
        let confidential: Vec<PathBuf> = confidential.iter().map(|path| resolve(path)).collect();
        let student_user =
            env::var("KEEPER_STUDENT_USER").ok().filter(|name| !name.is_empty() && !is_sandboxed);
        let base_sandbox = (is_sandboxed || student_user.is_some()).then(|| {
            // A bot's folder is hidden from the bots outside that folder. The bot itself is hidden from its neighbours
            // in the folder too.
            let rivals = entrants
                .iter()
                .filter(|path| !is_runtime(path))
                .flat_map(|path| [bot_folder(path), path.clone()]);
            // Any file beside a referee may be the referee's, so a bot that is a file there reads only itself. A folder
            // that is itself a bot stays open to that bot.
            let referees =
                referee.folders.iter().filter(|folder| !entrants.contains(*folder)).chain(&referee.named);
            let secrets = confidential.iter().chain(referees).cloned().chain([cache::root()]);
            let mut sandbox = Sandbox::new(secrets.collect(), rivals.collect(), environment());
            runtimes().iter().chain(readable).for_each(|path| sandbox.allow_except_hidden(resolve(path)));
            sandbox
        });
        let mut build_key = Key::default();
        build_key.add_file_metadata(&env::current_exe().unwrap_or_default());
        Self {
            build_key,
            entrants,
            confidential,
            base_sandbox,
            student_user,
            readable_by_folder: Mutex::default(),
        }
    }

    /// Returns the sandbox in which a bot is built and plays, or `None` if the bot runs unconfined.
    pub fn sandbox_for(&self, spec: &Spec) -> Option<Sandbox> {
        let base_sandbox = self.base_sandbox.as_ref()?;
        let own = own_paths(spec);
        let mut sandbox = base_sandbox.for_owner_of(own.clone());
        if let Some(user) = &self.student_user {
            // A grading runs each student's bot from a copy in the cache. Any other bot is the teacher's, and runs
            // unconfined.
            spec.paths().into_iter().find(|path| path.starts_with(cache::root()))?;
            sandbox = sandbox.run_by(user.clone());
        }
        let interpreter_parts = interpreter_of(spec).into_iter().flat_map(runtime::parts_of);
        interpreter_parts.for_each(|part| sandbox.allow_except_hidden(part));
        for path in own {
            let folder = bot_folder(&path);
            if path.is_file() {
                sandbox.allow_except_hidden(path.clone());
                // Keep the folder closed: an archive is self-contained, and the home folder has the user's files.
                if is_archive(&path) || user_home() == Some(&folder) {
                    continue;
                }
            }
            let mut known = lock(&self.readable_by_folder);
            let readable_paths =
                known.entry(folder.clone()).or_insert_with(|| readable_in(&folder, base_sandbox));
            readable_paths.iter().for_each(|path| sandbox.allow_reading(path.clone()));
            sandbox.allow_listing(folder);
        }
        Some(sandbox)
    }
}

/// Finds the paths that belong to a referee, so that they can be hidden from bots.
pub fn referee_files(referee: &Bot) -> RefereeFiles {
    let mut named = own_paths(&referee.spec);
    named.retain(|path| !is_runtime(path));
    let mut folders: Vec<PathBuf> = named.iter().map(|path| bot_folder(path)).collect();
    let mut words = referee.arguments.clone();
    if let Spec::Command(command) = &referee.spec {
        folders.push(resolve(Path::new(".")));
        words.extend(command.iter().filter(|word| word.starts_with('-')).cloned());
    }
    let values = words.iter().map(|word| split_option(word).1).filter(|value| !value.is_empty());
    let possible = values.flat_map(|value| folders.iter().map(move |folder| folder.join(value)));
    named.extend(possible.filter(|path| path.exists()).map(|path| resolve(&path)));
    RefereeFiles { named, folders }
}

/// Returns the resolved paths that a BOT argument names, except for its interpreter.
fn own_paths(spec: &Spec) -> Vec<PathBuf> {
    let paths = spec.paths().into_iter().filter(|path| Some(*path) != interpreter_of(spec));
    paths.map(resolve).collect()
}

/// Returns the interpreter that a command names by its path, as in `/opt/env/bin/python bot.py`.
fn interpreter_of(spec: &Spec) -> Option<&Path> {
    let Spec::Command(words) = spec else { return None };
    let program = Path::new(&words[0]);
    let is_installed = program.is_file() && program.parent().is_some_and(|folder| folder.ends_with("bin"));
    let runs_a_file = words[1..].iter().any(|word| Path::new(word).is_file());
    (is_installed && (runs_a_file || toolchain::of_tool(&words[0]).is_some())).then_some(program)
}

/// Returns the paths in a folder that the bots in that folder may read.
fn readable_in(folder: &Path, base_sandbox: &Sandbox) -> Vec<PathBuf> {
    let sandbox = base_sandbox.for_owner_of(vec![folder.into()]);
    let mut readable_paths = sandbox.paths_except_hidden(folder.into());
    let Some(home) = user_home().filter(|home| home.starts_with(folder)) else { return readable_paths };
    // This folder is the home folder, or holds it. Replace each path that covers the home folder with its entries, and
    // then drop what is inside the home folder. Only a bot that is the home folder itself keeps those entries, and even
    // that bot loses the hidden ones.
    while let Some(index) = readable_paths.iter().position(|path| home.starts_with(path)) {
        let parent = readable_paths.swap_remove(index);
        let entries = fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path());
        readable_paths.extend(entries.filter(|path| !path.is_symlink()));
    }
    readable_paths.retain(|path| match path.strip_prefix(home) {
        Ok(inner) => folder == home && !inner.to_string_lossy().starts_with('.'),
        Err(_) => true,
    });
    readable_paths
}

fn user_home() -> Option<&'static PathBuf> {
    static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| dirs::home_dir().map(|home| resolve(&home)));
    HOME.as_ref()
}

/// Returns the environment variables of a sandboxed bot.
fn environment() -> Vec<(&'static str, OsString)> {
    let mut variables: Vec<_> =
        KEPT_VARIABLES.iter().filter_map(|&name| Some((name, env::var_os(name)?))).collect();
    variables.extend(rustup_home().map(|home| ("RUSTUP_HOME", home.into())));
    variables.extend(python_installation().user_base.as_ref().map(|base| ("PYTHONUSERBASE", base.into())));
    variables
}

/// Returns the path itself if it is a folder, or else the folder that holds it.
fn bot_folder(path: &Path) -> PathBuf {
    if path.is_dir() { path.into() } else { folder_of(path) }
}

/// Whether the path is a folder on PATH or a tool in such a folder, as when a bot's command starts with
/// /usr/bin/python3.
fn is_runtime(path: &Path) -> bool {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .filter(|folder| folder.is_absolute())
            .map(|folder| resolve(&folder))
            .collect()
    });
    FOLDERS.contains(&bot_folder(path))
}

fn rustup_home() -> Option<PathBuf> {
    env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".rustup")))
        .filter(|home| home.is_dir())
}

/// Returns the paths of the system's programs and libraries, and of the language tools on PATH with their
/// installations.
fn runtimes() -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        SYSTEM.iter().chain(SSL_SETTINGS).map(PathBuf::from).chain(rustup_home()).collect();
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    paths.extend(
        settings
            .filter(|entry| {
                ETC_PREFIXES.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
            })
            .map(|entry| entry.path()),
    );
    let tools = toolchain::all_tools().filter_map(|name| which::which(name).ok());
    paths.extend(tools.flat_map(|tool| runtime::parts_of(&tool)));
    // A bot may be `keeper bot`.
    paths.extend(env::current_exe());
    let python = python_installation();
    paths.extend(python.prefixes.iter().flat_map(|prefix| runtime::parts_under(prefix)));
    paths.extend(python.user_site.clone());
    paths.retain(|path| path.exists());
    paths.sort();
    paths.dedup();
    paths
}
