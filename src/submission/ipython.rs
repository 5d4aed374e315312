//! Turns a cell in IPython's syntax into plain Python. That syntax counts only where a statement or an assigned value
//! starts, so nothing inside a string or brackets is touched.

use crate::util::text;

/// The cell magics whose body is Python.
const PYTHON_MAGICS: &[&str] = &["time", "timeit", "capture", "prun", "python", "python3"];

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

/// Commands and magics that change nothing for a bot, or whose lack shows as a missing package.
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
        inexact.extend(Some(format!("%%{first_line}")).filter(|command| !is_harmless(command)));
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

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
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

/// Whether a line of IPython's own can be left out. A shell's sign may make any command write a file.
fn is_harmless(command: &str) -> bool {
    let (name, arguments) = first_word(command.trim_start_matches(['!', '%', ' ']));
    command.starts_with('?')
        || name.ends_with('?')
        || arguments == "--version"
        || HARMLESS.contains(&name) && !arguments.contains(['>', ';', '&', '|'])
}

fn is_bare_magic(cell: &str) -> bool {
    let (name, arguments) = first_word(cell.trim_end());
    let goes_on_as_python = first_word(arguments).0.contains(['=', '(', '[', ',', ':']);
    cell.trim_end().lines().count() == 1 && BARE_MAGICS.contains(&name) && !goes_on_as_python
}

enum Statement {
    Python {
        length: usize,
    },
    /// Such as `len?`.
    Help {
        length: usize,
    },
    /// IPython's own from this byte on, as in `!ls` or `files = !ls`.
    Escaped {
        at: usize,
    },
}

/// The statement at the start of the code, with all the lines that brackets, strings and backslashes join to it.
fn statement_in(code: &str) -> Statement {
    let bytes = code.as_bytes();
    let (mut at, mut depth, mut last) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(at) {
        let mut length = 1;
        match byte {
            b'\n' if depth == 0 => break,
            b'!' | b'%' | b'?' | b',' | b';' | b'/' if at == 0 => return Statement::Escaped { at },
            b'!' | b'%' if depth == 0 && last == Some(b'=') => return Statement::Escaped { at },
            b'#' => length = code[at..].find('\n').unwrap_or(code.len() - at),
            b'"' | b'\'' => length = length_of_string(&bytes[at..]),
            b'\\' => length = 2,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !b" \t#\\".contains(&byte) {
            last = Some(byte);
        }
        at += length;
    }
    let length = code.len().min(at + 1);
    if last == Some(b'?') && depth == 0 { Statement::Help { length } } else { Statement::Python { length } }
}

/// A short string that is never closed ends with its line.
fn length_of_string(bytes: &[u8]) -> usize {
    let quotes = if bytes.starts_with(&[bytes[0]; 3]) { &bytes[..3] } else { &bytes[..1] };
    let mut at = quotes.len();
    while at < bytes.len() && (quotes.len() == 3 || bytes[at] != b'\n') {
        if bytes[at..].starts_with(quotes) {
            return at + quotes.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at
}

/// The first line with those that backslashes join to it, and the bytes that they take up.
fn continued_line(code: &str) -> (String, usize) {
    let end = code.match_indices('\n').find(|&(at, _)| !code[..at].ends_with('\\'));
    let length = end.map_or(code.len(), |(at, _)| at + 1);
    (code[..length].replace("\\\n", " ").trim_end().into(), length)
}

/// The Python for a line that starts with one of IPython's signs. Most do nothing that a bot needs.
fn statement_for(command: &str, has_written: &dyn Fn(&str) -> bool) -> Option<String> {
    let (sign, rest) = command.split_at(1);
    let (name, arguments) = first_word(rest);
    let words = arguments.split_whitespace();
    match (sign, name) {
        ("%", "time") if !arguments.is_empty() && !arguments.starts_with(['!', '%']) => {
            Some(arguments.into())
        }
        ("%", "run") if has_written(arguments) => Some(running(arguments)),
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

/// The Python for `%run file`.
pub fn running(file: &str) -> String {
    format!("exec(open({}, 'rb').read())", quoted(file))
}

/// The Python for what is assigned in `name = !command` or `name = %magic`.
fn value_of(command: &str) -> String {
    // The command must not read the keeper's lines.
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

/// A string in JSON is one in Python too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn python(cell: &str) -> String {
        match read_cell(cell, &|name| name == "mine.py", &mut Vec::new()) {
            Cell::Python(python) => python,
            file => panic!("{file:?}"),
        }
    }

    const OWN_LINES: &[&str] = &[
        "!ls",
        "!!ls",
        "!echo it's (",
        "!pip install \\\n  numpy",
        "%pip install x",
        "%timeit f()",
        "%run other.py",
        "len?",
        "str.split??",
        "np.*load*?",
        "a[0]?  # why",
        "?len",
        "??len",
        "?",
        "%time?",
    ];

    const LOOKALIKES: &[&str] = &[
        "x = (1\n  %n\n  != 0)",
        "x = 1 \\\n  %n",
        "x = '''\n!ls\n%time\nlen?\ny = !ls\n>>> 1\n'''",
        "x = \"a\\\"\\\n!b\"",
        "x = 'y = !ls'  # z = !ls, isn't it?",
        "# why?",
        "x = '?'",
        "x %= n",
        "x = y != z",
        "f(a\n, b\n/ c)",
        "x = f'{y=!r}'",
        "pip = 3",
        "cd += 1",
        "run (1)",
        "é = '\\é'",
    ];

    #[test]
    fn magics_keep_the_python_that_they_run() {
        for (cell, expected) in [
            ("\n%%time\n%%capture out\nx = 1", "x = 1\n"),
            ("%%bash\nls", ""),
            ("%%writefile?", ""),
            ("pip install numpy==2", ""),
            ("%env A = b=c", "__import__('os').environ[\"A\"] = \"b=c\"\n"),
            ("%set_env A b\n%env A", "__import__('os').environ[\"A\"] = \"b\"\n"),
            ("%time x = f()", "x = f()\n"),
            ("x = %time f()", "x = f()\n"),
            ("x, y = %timeit -o \\\n f()\nz", "x, y = None\nz\n"),
            ("%run mine.py", "exec(open(\"mine.py\", 'rb').read())\n"),
            ("/f 1 2\n,f a b\n;f a b", "f(1, 2)\nf(\"a\", \"b\")\nf(\"a b\")\n"),
            ("  if x:\n\n    y", "if x:\n\n  y\n"),
            (">>> if x:\n...   y", "if x:\n  y\n"),
            ("In [12]: if x:\n    ...:   y", "if x:\n  y\n"),
        ] {
            assert_eq!(python(cell), expected, "{cell}");
        }
    }

    #[test]
    fn a_written_file_is_kept_as_it_is() {
        let file = Cell::File { name: "my words.txt".into(), appends: true, content: "!a\n  b?\n".into() };
        assert_eq!(read_cell("%%writefile -a 'my words.txt'\n!a\n  b?", &|_| false, &mut Vec::new()), file);
    }

    #[test]
    fn only_lines_that_may_matter_are_noted_as_inexact() {
        let noted = |cell: &str| {
            let mut inexact = Vec::new();
            read_cell(cell, &|name| name == "mine.py", &mut inexact);
            inexact
        };
        for line in ["%run other.py", "%cd src", "!mv a b", "!ls > a", "x = !ls", "%env A=$b", "%%bash"] {
            assert_eq!(noted(line), [line]);
        }
        for line in ["%run mine.py", "! pip install x", "%matplotlib inline", "?len", "x = %pwd", "%env A=b"]
        {
            assert_eq!(noted(line), [""; 0], "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_ipythons_own_lines_go(
            pairs in prop::collection::vec((prop::sample::select(LOOKALIKES), prop::sample::select(OWN_LINES)), 1..6)
        ) {
            let join = |each: fn(&(&str, &str)) -> String| pairs.iter().map(each).collect::<String>();
            let plain = join(|(code, _)| format!("{code}\n"));
            prop_assert_eq!(&python(&plain), &plain);
            prop_assert_eq!(python(&join(|(code, own)| format!("{code}\n{own}\n"))), plain);
            prop_assert_eq!(
                python(&join(|(code, own)| format!("if x:\n  {own}\n{code}\n"))),
                join(|(code, _)| format!("if x:\n  pass\n{code}\n"))
            );
        }

        #[test]
        fn a_cell_without_ipythons_signs_is_unchanged(cell in r#"x[aé'"()\\#= \n]{0,40}x\n"#) {
            prop_assert_eq!(python(&cell), cell);
        }

        #[test]
        fn any_cell_gives_whole_lines(cell in r#"[aé!%?,;/'"()\\#=>. \t\r\n\u{a0}]{0,40}"#) {
            let python = python(&cell);
            prop_assert!(python.is_empty() || python.ends_with('\n'));
        }
    }
}
