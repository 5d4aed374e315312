use super::builder::{Builder, Program, find_tool};
use super::entry::{self, Entry};
use super::error::BuildError;
use super::language::Language;
use super::spec::Spec;
use crate::util::error::Attempt;
use crate::util::files::{self, folder_of};

impl Builder<'_> {
    /// Finds the bot's entry point, and builds it unless the cache has it.
    pub fn prepare(&self, spec: &Spec) -> Result<Program, BuildError> {
        let (folder, entry) = match spec {
            Spec::Command(words) => {
                return self
                    .command(words, &std::env::current_dir().attempt(|| "find the current folder".into())?);
            }
            Spec::Folder(folder) => (files::resolve(folder), entry::in_folder(&files::resolve(folder))?),
            Spec::File(file) => (folder_of(file), entry::of_file(files::resolve(file))?),
            Spec::Builtin(_) | Spec::Strategy(_) => unreachable!("these run inside the keeper"),
        };
        match entry {
            Entry::Executable(program) => Ok(self.launch(program, Vec::new(), &folder, None)),
            Entry::Manifest { run, build: None } => self.command(&run, &folder),
            Entry::Manifest { run, build: Some(build) } => self.build_by_manifest(&run, &build, &folder),
            Entry::Source(language, file) if language.is_compiled() => {
                self.compile(language, &file, &folder, matches!(spec, Spec::Folder(_)))
            }
            Entry::Source(language, file) => {
                let tools = if language == Language::Shell && entry::wants_bash(&file) {
                    &["bash"]
                } else {
                    language.tools()
                };
                Ok(self.launch(find_tool(tools)?, vec![file.into()], &folder, Some(language)))
            }
        }
    }
}
