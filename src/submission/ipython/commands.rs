//! Translates IPython's magics and shell commands into Python, and tells which of them a bot can do without.

use crate::util::text;

/// Magics that are often typed without their `%`, which IPython allows in a cell of one line.
const BARE_MAGICS: &[&str] = &[
    "cat",
    "cd",
    "conda",
    "cp",
    "env",
    "history",
    "ll",
    "load_ext",
    "ls",
    "mamba",
    "matplotlib",
    "mkdir",
    "mv",
    "pip",
    "pwd",
    "rm",
    "run",
    "timeit",
    "uv",
    "who",
    "whos",
];

/// Commands and magics that are safe to skip. Skipping them changes nothing, or shows up as a missing package.
const HARMLESS: &[&str] = &[
    "autoreload",
    "cat",
    "conda",
    "history",
    "html",
    "keeper",
    "latex",
    "ll",
    "load_ext",
    "ls",
    "mamba",
    "markdown",
    "matplotlib",
    "nvidia-smi",
    "pip",
    "pip3",
    "pwd",
    "time",
    "timeit",
    "uv",
    "who",
    "whos",
];

/// Splits a text into its first word and the trimmed rest.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// Whether an IPython command is safe to skip. A command with a shell operator such as `>` is not, as it may write a
/// file.
pub fn is_harmless(command: &str) -> bool {
    let (name, arguments) = first_word(command.trim_start_matches(['!', '%', ' ']));
    command.starts_with('?')
        || name.ends_with('?')
        || arguments == "--version"
        || HARMLESS.contains(&name) && !arguments.contains(['>', ';', '&', '|'])
}

/// Whether a cell is a single magic without its `%`, such as `pip install numpy`.
pub fn is_bare_magic(cell: &str) -> bool {
    let (name, arguments) = first_word(cell.trim_end());
    let goes_on_as_python = first_word(arguments).0.contains(['=', '(', '[', ',', ':']);
    cell.trim_end().lines().count() == 1 && BARE_MAGICS.contains(&name) && !goes_on_as_python
}

/// Translates a line that starts with an IPython escape character, such as `%` or `!`, into Python. Returns `None` if
/// the line is skipped, as most are.
pub fn statement_for(command: &str, has_written: &dyn Fn(&str) -> bool) -> Option<String> {
    let (sign, rest) = command.split_at(1);
    let (name, arguments) = first_word(rest);
    let words = arguments.split_whitespace();
    match (sign, name) {
        ("%", "time") if !arguments.is_empty() && !arguments.starts_with(['!', '%']) => {
            Some(arguments.into())
        }
        ("%", "run") if has_written(arguments) => Some(python_for_run(arguments)),
        ("%", "env" | "set_env") if !arguments.contains(['$', '{']) => {
            let (variable, value) = arguments.split_once('=').or_else(|| arguments.split_once(' '))?;
            Some(format!("__import__('os').environ[{}] = {}", quoted(variable.trim()), quoted(value.trim())))
        }
        ("/", _) => Some(format!("{name}({})", text::join(words, ", "))),
        (",", _) => Some(format!("{name}({})", text::join(words.map(quoted), ", "))),
        (";", _) => Some(format!("{name}({})", quoted(arguments))),
        _ => None,
    }
}

/// Returns the Python for `%run file`.
pub fn python_for_run(file: &str) -> String {
    format!("exec(open({}, 'rb').read())", quoted(file))
}

/// Returns the Python expression for the right-hand side of `name = !command` or `name = %magic`.
pub fn value_of(command: &str) -> String {
    // `input=''` stops the command from reading the keeper's messages on stdin.
    let output_of = |command: &str| {
        let options = "shell=True, input='', capture_output=True, text=True";
        format!("__import__('subprocess').run({}, {options}).stdout.splitlines()", quoted(command))
    };
    match first_word(command) {
        ("%time", expression) if !expression.is_empty() => expression.into(),
        ("%pwd", _) => "__import__('os').getcwd()".into(),
        ("%sx" | "%system", command) => output_of(command),
        _ => command.strip_prefix('!').map_or("None".into(), output_of),
    }
}

/// Returns the text as a Python string literal. A JSON string is also valid Python.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
