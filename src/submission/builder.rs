//! What every step of preparing one bot needs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::{BuildError, broken};
use super::language::Language;
use crate::process::{Launch, Sandbox, os};
use crate::util::cancel::Cancel;

/// A command that plays a bot.
pub struct Program {
    pub launch: Launch,
    /// For advice in the bot's own language.
    pub language: Option<Language>,
}

/// Prepares one bot.
pub struct Builder<'a> {
    pub build_time: Option<Duration>,
    pub sandbox: Option<Sandbox>,
    /// Files that no copy of the bot's folder may hold.
    pub confidential: &'a [PathBuf],
    pub cancel: &'a Cancel,
    /// Called when the cache does not have the build.
    pub on_build: &'a dyn Fn(),
}

impl Builder<'_> {
    pub(super) fn launch(
        &self,
        program: PathBuf,
        arguments: Vec<OsString>,
        folder: &Path,
        language: Option<Language>,
    ) -> Program {
        let launch =
            Launch { program, arguments, folder: folder.into(), memory: None, sandbox: self.sandbox.clone() };
        Program { launch, language }
    }

    pub(super) fn command(&self, words: &[String], folder: &Path) -> Result<Program, BuildError> {
        let name = &words[0];
        let beside = folder.join(&words[0]);
        let program = which::which_in(name, std::env::var_os("PATH"), folder)
            .ok()
            .or_else(|| os::is_executable(&beside).then_some(beside));
        let Some(program) = program else {
            return Err(broken(
                "its program was not found",
                [format!("`{name}` is not on PATH, nor an executable file in {}", folder.display())],
            ));
        };
        Ok(self.launch(
            program,
            words[1..].iter().map(OsString::from).collect(),
            folder,
            Language::of_command(words),
        ))
    }
}

pub fn find_tool(names: &[&str]) -> Result<PathBuf, BuildError> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.ok_or_else(|| {
        broken(
            format!("it needs `{}`, which is not installed", names[0]),
            [format!("fix: install {}, and put it on PATH", names.join(" or "))],
        )
    })
}
