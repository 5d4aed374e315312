//! Tests the conversion of IPython cells into Python.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn python(cell: &str) -> String {
    match read_cell(cell, &|name| name == "mine.py", &mut Vec::new()) {
        Cell::Python(python) => python,
        file => panic!("{file:?}"),
    }
}

/// Lines in IPython's syntax, which the conversion must remove.
const IPYTHON_LINES: &[&str] = &[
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

/// Plain Python that resembles IPython's syntax, which the conversion must keep.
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
        ("\n%%time\n%%capture out\nx = 1", "\n\n\nx = 1\n"),
        ("%%bash\nls", ""),
        ("%%writefile?", ""),
        ("pip install numpy==2", "\n"),
        ("%env A = b=c", "__import__('os').environ[\"A\"] = \"b=c\"\n"),
        ("%set_env A b\n%env A", "__import__('os').environ[\"A\"] = \"b\"\n\n"),
        ("%time x = f()", "x = f()\n"),
        ("x = %time f()", "x = f()\n"),
        ("x, y = %timeit -o \\\n f()\nz", "x, y = None\n\nz\n"),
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
    for line in ["%run mine.py", "! pip install x", "%matplotlib inline", "?len", "x = %pwd", "%env A=b"] {
        assert_eq!(noted(line), [""; 0], "{line}");
    }
}

/// Returns as many empty lines as the text has lines.
fn blank(text: &str) -> String {
    "\n".repeat(text.lines().count())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn only_ipythons_own_lines_go(
        pairs in prop::collection::vec((prop::sample::select(LOOKALIKES), prop::sample::select(IPYTHON_LINES)), 1..6)
    ) {
        let join = |each: fn(&(&str, &str)) -> String| pairs.iter().map(each).collect::<String>();
        let plain = join(|(code, _)| format!("{code}\n"));
        prop_assert_eq!(&python(&plain), &plain);
        prop_assert_eq!(
            python(&join(|(code, own)| format!("{code}\n{own}\n"))),
            join(|(code, own)| format!("{code}\n{}", blank(own)))
        );
        prop_assert_eq!(
            python(&join(|(code, own)| format!("if x:\n  {own}\n{code}\n"))),
            join(|(code, own)| format!("if x:\n  pass{}{code}\n", blank(own)))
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
