//! Decides what a bot may touch under `--sandbox`.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::cache;
use super::language::Language;
use super::spec::{Bot, Spec};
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

/// The sandbox of one of a run's `bots`, for its build and its play.
pub fn sandbox_for(spec: &Spec, bots: &[Bot], confidential: &[PathBuf]) -> Sandbox {
    let own_files: Vec<PathBuf> = spec.paths().into_iter().map(resolve).collect();
    let own_folders: Vec<PathBuf> = own_files.iter().map(|path| home_of(path)).collect();
    // A rival's folder is hidden whole, unless this bot lives in it too.
    let rivals =
        bots.iter().flat_map(|bot| bot.spec.paths()).map(resolve).flat_map(|path| [home_of(&path), path]);
    let rivals =
        rivals.filter(|path| !own_files.iter().any(|own| own.starts_with(path)) && !is_runtime(path));
    let hidden = rivals.chain(confidential.iter().cloned()).chain([cache::root()]).collect();

    let variables = KEPT_VARIABLES.iter().filter_map(|&name| Some((name, env::var_os(name)?)));
    let environment = variables.chain(rustup_home().map(|home| ("RUSTUP_HOME", home.into()))).collect();
    let mut sandbox = Sandbox::new(hidden, environment);
    for path in runtimes() {
        sandbox.allow_around_hidden(resolve(&path));
    }
    for folder in own_folders {
        sandbox.allow_around_hidden(folder.clone());
        sandbox.allow_listing(folder);
    }
    sandbox
}

fn home_of(path: &Path) -> PathBuf {
    if path.is_dir() { path.into() } else { folder_of(path) }
}

/// Whether this is a folder on PATH or a tool in one, as when a rival's command starts with /usr/bin/python3.
fn is_runtime(path: &Path) -> bool {
    // This is asked for every pair of bots.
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
    for tool in Language::all_tools()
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
    paths.retain(|path| path.exists());
    paths.sort();
    paths.dedup();
    paths
}
