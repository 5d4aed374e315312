//! Decides what a bot may touch under `--sandbox`. `os` enforces it.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::{cache, folder_of};
use crate::player::language::Language;
use crate::player::os::Access;
use crate::player::spec::{Bot, Spec};
use crate::util::files::resolve;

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

#[derive(Clone)]
pub struct Sandbox {
    access: Access,
    hidden: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(spec: &Spec, bots: &[Bot], confidential: &[PathBuf]) -> Self {
        let own_files: Vec<PathBuf> = spec.paths().into_iter().map(resolve).collect();
        let own_folders: Vec<PathBuf> = own_files.iter().map(|path| home_of(path)).collect();
        // A rival's folder is hidden whole, unless this bot lives in it too.
        let rivals =
            bots.iter().flat_map(|bot| bot.spec.paths()).map(resolve).flat_map(|path| [home_of(&path), path]);
        let rivals =
            rivals.filter(|path| !own_files.iter().any(|own| own.starts_with(path)) && !is_runtime(path));
        let hidden = rivals.chain(confidential.iter().cloned()).chain([cache::root()]).collect();

        let mut sandbox =
            Self { access: Access { write: vec!["/dev/null".into()], ..Access::default() }, hidden };
        for path in runtimes().iter().map(|path| resolve(path)).chain(own_folders.iter().cloned()) {
            sandbox.allow_around_hidden(path);
        }
        sandbox.access.list = own_folders;
        sandbox
    }

    pub fn hides(&self, path: &Path) -> bool {
        self.hidden.iter().any(|hidden| hidden == path)
    }

    pub fn reading(mut self, folder: PathBuf) -> Self {
        self.access.read.push(folder);
        self
    }

    pub fn building_in(mut self, folder: PathBuf) -> Self {
        self.access.write.push(folder);
        self.access.is_build = true;
        self
    }

    /// Gives a command a minimal environment and a new scratch folder, which lasts as long as the result.
    pub fn enclose(&self, command: &mut Command) -> io::Result<(Access, TempDir)> {
        let scratch = tempfile::Builder::new().prefix("keeper-scratch-").tempdir()?;
        crate::player::os::unlock_folder(scratch.path());
        command.env_clear().envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path()).env("LANG", "C.UTF-8");
        command.envs(rustup_home().map(|home| ("RUSTUP_HOME", home)));
        let mut access = self.access.clone();
        access.write.push(scratch.path().into());
        Ok((access, scratch))
    }

    /// Rights can only be granted, and hold for all below a folder. So a folder with something hidden in it is
    /// granted entry by entry. Links are left out, because a grant would go to what they lead to.
    fn allow_around_hidden(&mut self, path: PathBuf) {
        if !self.hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            self.access.read.push(path);
        } else if !self.hides(&path) {
            for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()) {
                    self.allow_around_hidden(entry.path());
                }
            }
        }
    }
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
