//! Turns a Jupyter notebook into the Python script that its code cells make, and the files that they write.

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
use crate::process::os;
use crate::util::error::IoContext;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

/// A notebook keeps its pictures.
const MAX_FILE: u64 = 64 << 20;

/// Jupyter has `display` without an import. A bot has nowhere to display anything.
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

/// A notebook's code cells, without those whose file a later cell replaces.
pub struct Notebook {
    cells: Vec<Cell>,
    /// The lines that may matter to a bot, and that are not run as Jupyter runs them.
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
        for cell in json.cells.into_iter().filter(|cell| cell.cell_type == "code") {
            let source = match cell.source {
                Source::Whole(text) => text,
                Source::Lines(lines) => lines.concat(),
            };
            let has_written = |name: &str| cells.iter().any(|cell| writes(cell, name));
            let cell = ipython::read_cell(&source, &has_written, &mut inexact_lines);
            if let Cell::File { name, appends: false, .. } = &cell {
                cells.retain(|earlier| !writes(earlier, name));
            }
            cells.push(cell);
        }
        Ok(Self { cells, inexact_lines })
    }

    /// Why it may fail here and work in Jupyter, if it may.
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

    pub fn writes_files(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::File { .. }))
    }

    /// Where its cells go as a script. `bot.ipynb` may well write `bot.py`, which is that script's `usual` place.
    pub fn script_path(&self, usual: &Path) -> PathBuf {
        if self.writes_files() {
            usual.with_file_name(format!("{}-cells.py", stem_of(usual)))
        } else {
            usual.into()
        }
    }

    /// The Python files that it writes, once it has been written out in this folder.
    pub fn python_files(&self, folder: &Path) -> Vec<PathBuf> {
        let written = self.cells.iter().filter_map(|cell| match cell {
            Cell::File { name, .. } => inner_path(name),
            Cell::Python(_) => None,
        });
        let scripts: BTreeSet<PathBuf> = written.filter(|path| extension_of(path) == "py").collect();
        scripts.iter().map(|path| folder.join(path)).collect()
    }

    fn code(&self) -> String {
        let parts = self.cells.iter().filter_map(|cell| match cell {
            Cell::Python(code) => Some(code),
            Cell::File { .. } => None,
        });
        let code = text::join(parts, "\n");
        // Any cell may start with such an import, but only the top of a script.
        let (futures, rest): (Vec<_>, Vec<_>) = code
            .split_inclusive('\n')
            .partition(|line| line.starts_with("from __future__ ") && !line.contains('('));
        let display = if source::has_word(&code, "display") { DISPLAY } else { "" };
        [&futures.concat(), display, &rest.concat()].concat()
    }

    /// Writes its script and its files beside the `usual` place of its script, which is in a copy.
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

fn writes(cell: &Cell, file: &str) -> bool {
    matches!(cell, Cell::File { name, .. } if inner_path(name).is_some_and(|path| Some(path) == inner_path(file)))
}

/// A written file's path from the notebook's folder, unless it is outside. In Colab that folder is `/content`.
fn inner_path(name: &str) -> Option<PathBuf> {
    let parts = Path::new(name.strip_prefix("/content/").unwrap_or(name)).components();
    let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    (path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_))))
        .then_some(path)
}

/// Makes the folders above a file. A link to one of the student's own becomes a folder of links, so that nothing is
/// written through it.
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
