//! Turns a Jupyter notebook into the Python script that its code cells make.

use std::path::Path;

use serde::Deserialize;

use super::error::BuildResult;
use crate::util::problem::Problem;
use crate::util::{files, text};

/// A notebook keeps its pictures.
const MAX_FILE: u64 = 64 << 20;

/// The cell magics that leave a cell's body as Python.
const PYTHON_MAGICS: &[&str] =
    &["time", "timeit", "capture", "writefile", "file", "prun", "python", "python3"];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Source,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

pub fn script_of(notebook: &Path) -> BuildResult<String> {
    let damaged = |problem: String| {
        Problem::new("its notebook is damaged")
            .with_evidence([text::excerpt(problem)])
            .author_can("open it in Jupyter and save it again, or hand in a .py file")
    };
    let json = files::read_text(notebook, MAX_FILE).map_err(|error| damaged(error.to_string()))?;
    let Notebook { cells } = serde_json::from_str(&json).map_err(|error| damaged(error.to_string()))?;
    let code = cells.into_iter().filter(|cell| cell.cell_type == "code").map(|cell| match cell.source {
        Source::Whole(text) => python_of(&text),
        Source::Lines(lines) => python_of(&lines.concat()),
    });
    Ok(text::join(code, "\n"))
}

fn python_of(cell: &str) -> String {
    if let Some(rest) = cell.trim_start().strip_prefix("%%")
        && !PYTHON_MAGICS.contains(&rest.split_whitespace().next().unwrap_or_default())
    {
        return String::new();
    }
    let mut python = String::new();
    for line in cell.lines() {
        let code = line.trim_start();
        let indent = &line[..line.len() - code.len()];
        if !is_for_jupyter(code) {
            python += &format!("{line}\n");
        } else if !indent.is_empty() {
            // It may be all that its block has.
            python += &format!("{indent}pass\n");
        }
    }
    python
}

/// A long expression may go on with `% 2` or `!= 0` at the start of a line.
fn is_for_jupyter(code: &str) -> bool {
    let is_magic =
        code.strip_prefix('%').is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '%'));
    is_magic || code.starts_with('!') && !code.starts_with("!=")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jupyters_own_lines_are_dropped() {
        let cell = "%%time\n!ls\ntry:\n    %pip install x\nx = (1\n  % 2\n  != 0)";
        assert_eq!(python_of(cell), "try:\n    pass\nx = (1\n  % 2\n  != 0)\n");
        assert_eq!(python_of("%%bash\nls"), "");
    }
}
