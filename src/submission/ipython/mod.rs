//! Turns a cell in IPython's syntax into plain Python. That syntax counts only where a statement or an assigned value
//! starts, so nothing inside a string or brackets is touched.

mod commands;
mod statements;

pub use commands::running;
use commands::{first_word, is_bare_magic, is_harmless, statement_for, value_of};
use statements::{Statement, continued_line, statement_in};

/// The cell magics whose body is Python.
const PYTHON_MAGICS: &[&str] = &["time", "timeit", "capture", "prun", "python", "python3"];

/// What a code cell does.
#[derive(Debug, PartialEq)]
pub enum Cell {
    Python(String),
    /// `%%writefile`.
    File {
        name: String,
        appends: bool,
        content: String,
    },
}

/// `has_written` tells whether an earlier cell wrote the file of that name. The lines that may matter to a bot, and
/// that are left out or only imitated, are added to `inexact`.
pub fn read_cell(source: &str, has_written: &dyn Fn(&str) -> bool, inexact: &mut Vec<String>) -> Cell {
    let is_wrapper = |line: &&str| {
        let magic = line.trim().strip_prefix("%%");
        line.trim().is_empty() || magic.is_some_and(|magic| PYTHON_MAGICS.contains(&first_word(magic).0))
    };
    let cell = tidied(&Vec::from_iter(source.lines().skip_while(is_wrapper)));
    let Some(magic) = cell.strip_prefix("%%") else {
        return Cell::Python(python_of(&cell, has_written, inexact));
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

/// The lines without the indent that they all share, and without the prompts that were pasted with them.
fn tidied(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| indent_of(line).len()).min().unwrap_or(0);
    let lines = lines.iter().map(|line| &line[margin.min(indent_of(line).len())..]);
    let is_pasted = lines.clone().next().is_some_and(|line| line != "..." && after_prompt(line).is_some());
    lines.map(|line| after_prompt(line).filter(|_| is_pasted).unwrap_or(line).to_owned() + "\n").collect()
}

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
        // What is left out may be all that its block has.
        if let Some(statement) = statement.or_else(|| (!indent.is_empty()).then(|| "pass".into())) {
            python += &format!("{indent}{statement}\n");
        }
        rest = &code[length..];
    }
    python
}

#[cfg(test)]
mod tests;
