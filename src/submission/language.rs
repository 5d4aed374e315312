//! The languages that the keeper can run from source.

use std::path::Path;

/// A language that the keeper can run from source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Java,
    C,
    Cpp,
    Rust,
    Shell,
    Ruby,
    Perl,
}

use Language::*;

const ALL: [Language; 9] = [Python, JavaScript, Java, C, Cpp, Rust, Shell, Ruby, Perl];

impl Language {
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        ALL.into_iter().find(|language| language.extensions().contains(&&*extension))
    }

    /// The language that a command such as `python3 -u bot.py` runs, as far as its words tell.
    pub fn of_command(words: &[String]) -> Option<Self> {
        let by_file = words.iter().rev().find_map(|word| Self::of_file(Path::new(word)));
        by_file.or_else(|| Self::of_tool(words.first()?))
    }

    pub fn of_tool(program: &str) -> Option<Self> {
        match Path::new(program).file_stem()?.to_str()?.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "java" => Some(Java),
            "python" | "pypy" => Some(Python),
            "cargo" => Some(Rust),
            stem => ALL.into_iter().find(|language| language.tools().contains(&stem)),
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Python => &["py"],
            JavaScript => &["js", "mjs", "cjs"],
            Java => &["java"],
            C => &["c"],
            Cpp => &["cpp", "cc", "cxx"],
            Rust => &["rs"],
            Shell => &["sh", "bash"],
            Ruby => &["rb"],
            Perl => &["pl"],
        }
    }

    /// The names of its interpreter or compiler, in order of preference.
    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Python => crate::process::os::PYTHONS,
            JavaScript => &["node", "nodejs"],
            Java => &["javac"],
            C => &["cc", "gcc", "clang"],
            Cpp => &["c++", "g++", "clang++"],
            Rust => &["rustc"],
            Shell => &["sh", "bash"],
            Ruby => &["ruby"],
            Perl => &["perl"],
        }
    }

    pub fn all_tools() -> impl Iterator<Item = &'static str> {
        ALL.into_iter().flat_map(Self::tools).copied().chain(["java", "cargo"])
    }

    pub fn is_compiled(self) -> bool {
        matches!(self, Java | C | Cpp | Rust)
    }

    /// Whether this source has a main function, or in a script a sign of being run directly.
    pub fn has_main(self, source: &str) -> bool {
        let packed: String = source.split_whitespace().collect();
        let signs: &[&str] = match self {
            Java => &["voidmain("],
            C | Cpp => &["intmain(", "voidmain("],
            Rust => &["fnmain("],
            Python => &["__name__==", "sys.stdin", "input()"],
            JavaScript => &["process.stdin", "readFileSync(0", "readSync(0"],
            Shell => &["whileread", "read-r"],
            Ruby | Perl => &["STDIN", "$stdin"],
        };
        signs.iter().any(|sign| packed.contains(sign))
    }
}
