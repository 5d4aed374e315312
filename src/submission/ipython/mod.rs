//! Converts a cell in IPython's syntax into plain Python.
//!
//! IPython's syntax counts only at the start of a statement or of an assigned value, so nothing inside a string or
//! brackets is changed.

mod commands;
mod statements;

pub use commands::python_for_run;
use commands::{first_word, is_bare_magic, is_harmless, statement_for, value_of};
use statements::{Statement, continued_line, statement_in};

/// The cell magics whose body is Python.
const PYTHON_MAGICS: &[&str] = &["time", "timeit", "capture", "prun", "python", "python3"];

/// What a code cell does.
#[derive(Debug, PartialEq)]
pub enum Cell {
    /// The cell runs this Python code.
    Python(String),
    /// The cell writes a file with `%%writefile`.
    File { name: String, appends: bool, content: String },
}

/// Converts one code cell. Each line keeps its number, for the sake of tracebacks.
///
/// `has_written` tells whether an earlier cell wrote the named file. Each line that is skipped or only imitated, and
/// that may matter to the bot, is added to `inexact`.
pub fn read_cell(source: &str, has_written: &dyn Fn(&str) -> bool, inexact: &mut Vec<String>) -> Cell {
    let is_wrapper = |line: &&str| {
        let magic = line.trim().strip_prefix("%%");
        line.trim().is_empty() || magic.is_some_and(|magic| PYTHON_MAGICS.contains(&first_word(magic).0))
    };
    let cell = without_indent_and_prompts(&Vec::from_iter(source.lines().skip_while(is_wrapper)));
    let Some(magic) = cell.strip_prefix("%%") else {
        let skipped = "\n".repeat(source.lines().take_while(is_wrapper).count());
        return Cell::Python(skipped + &python_of(&cell, has_written, inexact));
    };
    let (first_line, body) = magic.split_once('\n').unwrap_or((magic, ""));
    let (name, arguments) = first_word(first_line);
    if !["writefile", "file"].contains(&name) {
        let command = format!("%%{first_line}");
        if !is_harmless(&command) {
            inexact.push(command);
        }
        return Cell::Python(String::new());
    }
    let words = shell_words::split(arguments).unwrap_or_default();
    let (options, names): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word.starts_with('-'));
    let appends = options.iter().any(|option| option == "-a" || option == "--append");
    Cell::File { name: names.into_iter().next().unwrap_or_default(), appends, content: body.into() }
}

/// Joins the lines, after removing their common indent and any pasted prompts such as `>>>`.
fn without_indent_and_prompts(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| indent_of(line).len()).min().unwrap_or(0);
    let lines = lines.iter().map(|line| &line[margin.min(indent_of(line).len())..]);
    let is_pasted = lines.clone().next().is_some_and(|line| line != "..." && after_prompt(line).is_some());
    lines.map(|line| after_prompt(line).filter(|_| is_pasted).unwrap_or(line).to_owned() + "\n").collect()
}

/// Returns the rest of a line that starts with a Python or IPython prompt, or `None` if the line has no prompt.
fn after_prompt(line: &str) -> Option<&str> {
    let numbered = || line.strip_prefix("In [")?.trim_start_matches(char::is_numeric).strip_prefix("]:");
    let rest = (line.trim_start().strip_prefix("...:").or_else(numbered))
        .or_else(|| line.strip_prefix(">>>"))
        .or_else(|| line.strip_prefix("..."))?;
    rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Translates a cell without a cell magic into Python, statement by statement.
fn python_of(cell: &str, has_written: &dyn Fn(&str) -> bool, inexact: &mut Vec<String>) -> String {
    if is_bare_magic(cell) {
        return python_of(&format!("%{cell}"), has_written, inexact);
    }
    let mut python = String::new();
    let mut rest = cell;
    while !rest.is_empty() {
        let indent = indent_of(rest);
        let code = &rest[indent.len()..];
        let (statement, length) = match statement_in(code) {
            Statement::Python { length } => {
                let lines = &code[..length];
                (Some(lines.strip_suffix('\n').unwrap_or(lines).to_owned()), length)
            }
            Statement::Help { length } => (None, length),
            Statement::Escaped { at } => {
                let (command, length) = continued_line(&code[at..]);
                let statement = match at {
                    0 => statement_for(&command, has_written),
                    _ => Some(format!("{}{}", &code[..at], value_of(&command))),
                };
                let is_exact = match at {
                    0 => statement.is_some() || is_harmless(&command),
                    _ => ["%time", "%pwd"].contains(&first_word(&command).0),
                };
                if !is_exact {
                    inexact.push(format!("{}{command}", &code[..at]));
                }
                (statement, at + length)
            }
        };
        // A skipped line may be the only statement in its block, so an indented line becomes `pass`.
        let statement = statement.unwrap_or_else(|| if indent.is_empty() { "" } else { "pass" }.into());
        let dropped_lines =
            code[..length].matches('\n').count().saturating_sub(1 + statement.matches('\n').count());
        python += &format!("{indent}{statement}\n{}", "\n".repeat(dropped_lines));
        rest = &code[length..];
    }
    python
}

#[cfg(test)]
mod tests;
