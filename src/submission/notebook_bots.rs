//! Finds the bot in a notebook. The cells together are one entry point, and each Python file that they write is
//! another.

use std::path::Path;
use std::sync::Arc;

use super::choose::Preparation;
use super::entries::{Entry, EntryKind, Place};
use super::error::BuildResult;
use super::listing::relative;
use super::notebook::Notebook;
use super::program::Program;
use super::toolchain::{EntryPoint, Toolchain};
use crate::util::problem::{Kind, Problem};

impl Preparation<'_> {
    /// Returns the ways to run a `file` that was written out from a notebook.
    pub(super) fn build_part_of_notebook(
        self,
        notebook: &Notebook,
        file: &Path,
        language: &'static Toolchain,
        copy: &EntryPoint,
    ) -> BuildResult<Vec<Program>> {
        let excuse = notebook.excuse().map(Arc::new);
        let ways = self
            .build_source(language, &EntryPoint { file, folder: &notebook.working_folder(copy), ..*copy })?;
        Ok(ways.into_iter().map(|way| Program { excuse: excuse.clone(), ..way }).collect())
    }

    /// Returns the ways to run a notebook's bot. `copy` is where the notebook was written out.
    pub(super) fn build_notebook(
        self,
        notebook: &Notebook,
        label: &str,
        language: &'static Toolchain,
        copy: &EntryPoint,
    ) -> BuildResult<Vec<Program>> {
        let folder = &notebook.working_folder(copy);
        let ways_to_run = |file: &Path| self.build_part_of_notebook(notebook, file, language, copy);
        let script = notebook.script_path(copy.file);
        let written = notebook.python_files(folder);
        if written.is_empty() {
            return ways_to_run(&script);
        }
        let place = Place::of_files(folder, written.clone());
        let cells = place.entry(&script, EntryKind::Cells(ways_to_run(&script)?));
        let cells_label = format!("{label}:cells");
        let mut entries = vec![Entry { label: cells_label.clone(), ..cells }];
        for file in &written {
            let entry = place.entry(file, EntryKind::Written(ways_to_run(file)?));
            entries.push(Entry { label: format!("{label}:{}", entry.label), ..entry });
        }

        let usual = self.builder.choice.default_entry.as_deref().map(Path::new);
        let is_usual = |entry: &&Entry| usual == Some(relative(&entry.file, folder));
        let named = self.chosen_part(&entries).or_else(|| entries.iter().find(is_usual));
        match self.choose(named.map_or(&entries, std::slice::from_ref)) {
            // If the cells are the bot, drop the `:cells` label, so that the notebook's plain name is shown.
            Ok(program) => {
                Ok(vec![Program { entry: program.entry.filter(|it| *it != cells_label), ..program }])
            }
            Err(error) => Err(reword_for_notebook(error.into_problem()?).into()),
        }
    }
}

/// Rewords an `Ambiguous` problem for a notebook, since the usual advice is about the files in a folder.
fn reword_for_notebook(problem: Problem) -> Problem {
    if !matches!(problem.kind, Kind::Ambiguous(_)) {
        return problem;
    }
    Problem { fixes: Vec::new(), ..problem }
        .with_message("its notebook has more than one bot")
        .author_can("delete the cells of the others")
}
