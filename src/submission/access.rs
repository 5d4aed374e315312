//! Decides what a bot may touch under `--sandbox`.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::archive::is_archive;
use super::cache;
use super::spec::{Bot, Spec};
use super::toolchain::{self, python_installation};
use crate::process::Sandbox;
use crate::util::files::{folder_of, resolve};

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

/// The entries of /etc that runtimes need, by the start of their names.
const SETTINGS: &[&str] = &[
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

/// The parts of a runtime that is installed under a prefix of its own.
const RUNTIME_PARTS: &[&str] =
    &["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"];

const KEPT_VARIABLES: &[&str] = &["PATH", "JAVA_HOME", "RUSTUP_TOOLCHAIN", "PYENV_VERSION"];

/// What else is in a run, which its bots are to be kept from. It is worked out once for all of them.
pub struct Surroundings {
    entrants: HashSet<PathBuf>,
    confidential: Vec<PathBuf>,
    /// What every bot's sandbox starts from, if the run has one.
    common: Option<Sandbox>,
}

impl Surroundings {
    /// `confidential` are the files that no bot is to read, wherever they are.
    pub fn new(bots: &[Bot], confidential: Vec<PathBuf>, is_sandboxed: bool) -> Self {
        let entrants: HashSet<PathBuf> = bots.iter().flat_map(|bot| bot.spec.paths()).map(resolve).collect();
        let confidential: Vec<PathBuf> = confidential.iter().map(|path| resolve(path)).collect();
        let common = is_sandboxed.then(|| {
            // A rival's folder is hidden whole, except from the bots that live in it too.
            let rivals = entrants
                .iter()
                .filter(|path| !is_runtime(path))
                .flat_map(|path| [home_of(path), path.clone()]);
            let secrets = confidential.iter().cloned().chain([cache::root()]);
            let mut sandbox = Sandbox::new(secrets.collect(), rivals.collect(), environment());
            runtimes().iter().for_each(|path| sandbox.allow_around_hidden(resolve(path)));
            sandbox
        });
        Self { entrants, confidential, common }
    }

    /// Whether the path is one that a bot of the run was entered by.
    pub fn is_entrant(&self, path: &Path) -> bool {
        self.entrants.contains(path)
    }

    pub fn is_confidential(&self, path: &Path) -> bool {
        self.confidential.iter().any(|secret| path.starts_with(secret))
    }

    /// The sandbox of one of the run's bots, for its build and its play.
    pub fn sandbox_for(&self, spec: &Spec) -> Option<Sandbox> {
        let own_files: Vec<PathBuf> = spec.paths().into_iter().map(resolve).collect();
        let mut sandbox = self.common.as_ref()?.for_owner_of(own_files.clone());
        // All that an archive has is in it.
        for folder in
            own_files.iter().filter(|path| path.is_dir() || !is_archive(path)).map(|path| home_of(path))
        {
            sandbox.allow_around_hidden(folder.clone());
            sandbox.allow_listing(folder);
        }
        Some(sandbox)
    }
}

fn environment() -> Vec<(&'static str, OsString)> {
    let mut variables: Vec<_> =
        KEPT_VARIABLES.iter().filter_map(|&name| Some((name, env::var_os(name)?))).collect();
    variables.extend(rustup_home().map(|home| ("RUSTUP_HOME", home.into())));
    variables.extend(python_installation().user_base.as_ref().map(|base| ("PYTHONUSERBASE", base.into())));
    variables
}

fn home_of(path: &Path) -> PathBuf {
    if path.is_dir() { path.into() } else { folder_of(path) }
}

/// Whether this is a folder on PATH or a tool in one, as when a rival's command starts with /usr/bin/python3.
fn is_runtime(path: &Path) -> bool {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let folders = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .filter(|folder| folder.is_absolute())
            .map(|folder| resolve(&folder))
            .collect()
    });
    FOLDERS.contains(&home_of(path))
}

fn rustup_home() -> Option<PathBuf> {
    env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".rustup")))
        .filter(|home| home.is_dir())
}

/// The system's programs and libraries, and those of the language tools on PATH, wherever they are installed.
fn runtimes() -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        SYSTEM.iter().chain(SSL_SETTINGS).map(PathBuf::from).chain(rustup_home()).collect();
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    paths.extend(
        settings
            .filter(|entry| {
                SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
            })
            .map(|entry| entry.path()),
    );
    for tool in toolchain::all_tools()
        .filter_map(|name| which::which(name).ok())
        .flat_map(|tool| [resolve(&tool), tool])
    {
        let prefix = tool.ancestors().nth(2).filter(|prefix| Some(*prefix) != dirs::home_dir().as_deref());
        match (tool.parent().and_then(Path::file_name).and_then(|name| name.to_str()), prefix) {
            // pyenv and its kin keep their versions beside their shims.
            (Some("shims"), Some(prefix)) => paths.push(prefix.into()),
            (Some("bin"), Some(prefix)) => paths.extend(RUNTIME_PARTS.iter().map(|part| prefix.join(part))),
            _ => paths.push(tool),
        }
    }
    let python = python_installation();
    paths
        .extend(python.prefixes.iter().flat_map(|prefix| RUNTIME_PARTS.iter().map(|part| prefix.join(part))));
    paths.extend(python.user_site.clone());
    paths.retain(|path| path.exists());
    paths.sort();
    paths.dedup();
    paths
}
