//! Converts a Jupyter notebook into a Python script, plus the files that its cells write with `%%writefile`.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use super::builder::Builder;
use super::copy::write_file;
use super::error::BuildResult;
use super::ipython::{self, Cell};
use super::listing::{extension_of, stem_of};
use super::source;
use super::toolchain::EntryPoint;
use crate::process::os;
use crate::util::error::IoContext;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

/// The size limit for a notebook, which is generous because notebooks embed images.
const MAX_FILE: u64 = 64 << 20;

/// A stub for `display`, which Jupyter provides without an import. A bot has nowhere to display anything.
const DISPLAY: &str = "def display(*values, **options): pass\n";

#[derive(Deserialize)]
struct Json {
    cells: Vec<JsonCell>,
}

#[derive(Deserialize)]
struct JsonCell {
    cell_type: String,
    source: Source,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

/// A notebook's code cells. A `%%writefile` cell is dropped if a later cell overwrites its file.
pub struct Notebook {
    cells: Vec<Cell>,
    /// The place of each Python cell among all the notebook's cells, counted from 1.
    numbers: Vec<usize>,
    /// The lines that the keeper skips or only imitates, and that may matter to the bot.
    inexact_lines: Vec<String>,
}

impl Notebook {
    pub fn read(file: &Path) -> BuildResult<Self> {
        let damaged = |problem: String| {
            Problem::new("its notebook is damaged")
                .with_evidence([text::excerpt(problem)])
                .author_can("open it in Jupyter and save it again, or hand in a .py file")
        };
        let json = files::read_text(file, MAX_FILE).map_err(|error| damaged(error.to_string()))?;
        let json: Json = serde_json::from_str(&json).map_err(|error| damaged(error.to_string()))?;
        let mut cells: Vec<Cell> = Vec::new();
        let mut inexact_lines = Vec::new();
        let mut numbers = Vec::new();
        for (cell, number) in json.cells.into_iter().zip(1..).filter(|(cell, _)| cell.cell_type == "code") {
            let source = match cell.source {
                Source::Whole(text) => text,
                Source::Lines(lines) => lines.concat(),
            };
            let has_written = |name: &str| cells.iter().any(|cell| writes(cell, name));
            let cell = ipython::read_cell(&source, &has_written, &mut inexact_lines);
            match &cell {
                Cell::Python(_) => numbers.push(number),
                Cell::File { name, appends: false, .. } => cells.retain(|earlier| !writes(earlier, name)),
                Cell::File { .. } => {}
            }
            cells.push(cell);
        }
        Ok(Self { cells, numbers, inexact_lines })
    }

    /// Explains why the notebook may fail here but work in Jupyter. Returns `None` if there are no inexact lines.
    pub fn excuse(&self) -> Option<Problem> {
        let lines = text::few(self.inexact_lines.iter().map(|line| format!("`{}`", text::excerpt(line))));
        (!self.inexact_lines.is_empty()).then(|| {
            Problem::default()
                .with_evidence([format!("it may work in Jupyter, as the keeper skips or simplifies {lines}")])
                .author_can(
                    "if the bot needs such a line, write it in plain Python; otherwise mend the error",
                )
                .of_kind(Kind::NeedsJupyter)
        })
    }

    /// Returns the folder that the notebook's bot runs in. `copy` is where the notebook was written out. A notebook
    /// that writes files runs in that copy, so that it finds them.
    pub fn working_folder(&self, copy: &EntryPoint) -> PathBuf {
        if self.writes_files() { files::folder_of(copy.file) } else { copy.folder.into() }
    }

    fn writes_files(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::File { .. }))
    }

    /// Returns the path for the script that the cells become.
    ///
    /// The path is `usual`, such as `bot.py` for `bot.ipynb`. A notebook that writes files may write that very file, so
    /// its script is called `bot-cells.py` instead.
    pub fn script_path(&self, usual: &Path) -> PathBuf {
        if self.writes_files() {
            usual.with_file_name(format!("{}-cells.py", stem_of(usual)))
        } else {
            usual.into()
        }
    }

    /// Returns the paths of the Python files that the notebook writes, given the folder that it was written out to.
    pub fn python_files(&self, folder: &Path) -> Vec<PathBuf> {
        let written = self.cells.iter().filter_map(|cell| match cell {
            Cell::File { name, .. } => inner_path(name),
            Cell::Python(_) => None,
        });
        let scripts: BTreeSet<PathBuf> = written.filter(|path| extension_of(path) == "py").collect();
        scripts.iter().map(|path| folder.join(path)).collect()
    }

    fn python_cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(|cell| match cell {
            Cell::Python(code) => Some(&**code),
            Cell::File { .. } => None,
        })
    }

    /// Lists the code to run in order, each part with its name in a traceback, such as `hw.ipynb, cell 3`.
    pub fn named_cells(&self, label: &str) -> Vec<(String, &str)> {
        let names = self.numbers.iter().map(|number| format!("{label}, cell {number}"));
        [(label.into(), DISPLAY)].into_iter().chain(names.zip(self.python_cells())).collect()
    }

    /// Joins the Python cells and the Python files that the notebook writes, to be searched.
    pub fn all_code(&self) -> String {
        let parts = self.cells.iter().filter_map(|cell| match cell {
            Cell::Python(code) => Some(code),
            Cell::File { name, content, .. } => name.ends_with(".py").then_some(content),
        });
        text::join(parts, "\n")
    }

    /// Joins the Python cells into one script.
    fn code(&self) -> String {
        let code = text::join(self.python_cells(), "\n");
        // Any cell may start with a `__future__` import, but a script allows them only at its top.
        let (futures, rest): (Vec<_>, Vec<_>) = code
            .split_inclusive('\n')
            .partition(|line| line.starts_with("from __future__ ") && !line.contains('('));
        let display = if source::has_word(&code, "display") { DISPLAY } else { "" };
        [&futures.concat(), display, &rest.concat()].concat()
    }

    /// Writes the notebook's script and files into the folder of `usual`, which must be in a copy of the submission.
    /// `usual` is as in [`Self::script_path`].
    pub fn write_out(&self, usual: &Path, builder: &Builder) -> BuildResult<()> {
        let folder = files::folder_of(usual);
        for cell in &self.cells {
            let Cell::File { name, appends, content } = cell else { continue };
            let Some(inner) = inner_path(name) else { continue };
            let path = folder.join(&inner);

            let written = make_own_folders(&folder, &inner, builder).and_then(|()| {
                let before = if *appends && (!path.is_symlink() || builder.may_read(&path)) {
                    fs::read(&path).unwrap_or_default()
                } else {
                    Vec::new()
                };
                write_file(&path, &[&before, content.as_bytes()].concat()[..], false, None)
            });
            written.map_err(|error| {
                Problem::new("a file that its notebook writes cannot be made")
                    .because(format!("%%writefile {}: {error}", text::excerpt(name)))
                    .of_kind(Kind::MissingPart)
            })?;
        }
        let script = self.script_path(usual);
        Ok(write_file(&script, self.code().as_bytes(), false, None).at("write", &script)?)
    }
}

/// Whether the cell writes this file.
fn writes(cell: &Cell, file: &str) -> bool {
    matches!(cell, Cell::File { name, .. } if inner_path(name).is_some_and(|path| Some(path) == inner_path(file)))
}

/// Returns a written file's path relative to the notebook's folder, or `None` if the file is outside that folder. In
/// Colab, the notebook's folder is `/content`.
fn inner_path(name: &str) -> Option<PathBuf> {
    let parts = Path::new(name.strip_prefix("/content/").unwrap_or(name)).components();
    let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    (path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_))))
        .then_some(path)
}

/// Creates the parent folders of `file` below `root`. A link to one of the student's folders is replaced by a real
/// folder of links, so that nothing is written into the student's files.
fn make_own_folders(root: &Path, file: &Path, builder: &Builder) -> io::Result<()> {
    let mut folder = root.to_owned();
    for part in file.parent().into_iter().flatten() {
        folder.push(part);
        if folder.is_symlink() {
            let target = files::resolve(&folder);
            fs::remove_file(&folder).or_else(|_| fs::remove_dir(&folder))?;
            fs::create_dir(&folder)?;
            for entry in fs::read_dir(target)?.flatten().filter(|entry| builder.may_read(&entry.path())) {
                os::link(&entry.path(), &folder.join(entry.file_name()))?;
            }
        }
        fs::create_dir_all(&folder)?;
    }
    Ok(())
}
