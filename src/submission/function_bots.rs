//! Turns a Python function into a bot. The function's file is prepared as any script is, and `function_bot.py` runs it.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::bot_files::{BotFiles, has_ready_as_key};
use super::cache::BuildInfo;
use super::choose::Preparation;
use super::error::BuildResult;
use super::listing::relative;
use super::notebook::Notebook;
use super::program::Program;
use super::toolchain::{EntryPoint, Toolchain};
use super::{functions, mend, source};
use crate::game::wire::to_json;
use crate::util::error::IoContext;

const ADAPTER: &str = include_str!("function_bot.py");

/// What `function_bot.py` needs to know, apart from the script's path.
#[derive(Serialize)]
struct Plan<'a> {
    function: &'a str,
    /// What a traceback calls the file.
    file: &'a str,
    /// The name and the code of each cell of a notebook. They are run in place of the script.
    cells: Option<Vec<(String, &'a str)>>,
    move_keys: &'a [String],
    /// Whether the code may read the command line itself. If not, each argument must set a parameter.
    reads_arguments: bool,
}

impl<'a> Preparation<'a> {
    /// Returns the function that `--entry` asks for, if a `file` that is to play has it and does not speak the protocol.
    /// If none of the bot's `files` speaks the protocol, the function is the only way to play, so it is tried anyway.
    pub(super) fn function_for(self, file: &Path, files: &BotFiles) -> Option<&'a str> {
        let name = functions::named_by(&self.builder.choice.default_entry)?;
        let code = functions::code_of(file);
        let is_function = functions::code_defines(&code, name) && !has_ready_as_key(&code)
            || functions::is_python(file) && files.mention_ready() == Some(false);
        is_function.then_some(name)
    }

    /// Returns the ways to play a `function` of the `original` file. `copy` is that file, or its mended copy.
    pub(super) fn build_function(
        self,
        function: &str,
        original: &Path,
        label: &str,
        language: &'static Toolchain,
        copy: &EntryPoint,
    ) -> BuildResult<Vec<Program>> {
        let code = functions::code_of(original);
        let reads_arguments = ["argv", "argparse"].iter().any(|word| source::has_word(&code, word));
        let plan = Plan { function, file: label, cells: None, move_keys: self.move_keys, reads_arguments };
        if !mend::is_notebook(original) {
            return self.through_adapter(&plan, self.build_source(language, copy)?);
        }
        let notebook = Notebook::read(original)?;
        let folder = &notebook.working_folder(copy);
        let cells = notebook.named_cells(label);
        let is_in_cells = cells.iter().any(|(_, code)| functions::code_defines(code, function));
        let mut written = notebook.python_files(folder);
        written.retain(|file| functions::defines(file, function));
        match &written[..] {
            [file] if !is_in_cells => {
                let name = relative(file, folder).to_string_lossy();
                let ways = self.build_part_of_notebook(&notebook, file, language, copy)?;
                self.through_adapter(&Plan { file: &name, ..plan }, ways)
            }
            _ => {
                let script = notebook.script_path(copy.file);
                let ways = self.build_part_of_notebook(&notebook, &script, language, copy)?;
                self.through_adapter(&Plan { cells: Some(cells), ..plan }, ways)
            }
        }
    }

    /// Changes each of the `ways` to run a script, so that Python runs the adapter, and the adapter the script.
    fn through_adapter(self, plan: &Plan, mut ways: Vec<Program>) -> BuildResult<Vec<Program>> {
        let files = [("function_bot.py", ADAPTER), ("plan.json", &to_json(plan))];
        let mut key = self.builder.key("python function");
        key.add(files);
        let built = self.builder.cached(key, |out| {
            files.iter().try_for_each(|(name, text)| fs::write(out.join(name), text)).at("write", out)?;
            Ok(BuildInfo::default())
        })?;
        for Program { launch, .. } in &mut ways {
            launch.arguments.insert(0, built.folder.join(files[0].0).into());
            launch.sandbox.iter_mut().for_each(|sandbox| sandbox.allow_reading(built.folder.clone()));
        }
        Ok(ways)
    }
}
