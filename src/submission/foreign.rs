//! What to say about files that the keeper cannot make a bot of, and about tools that are not there.

use std::path::Path;

use super::builder::missing_tool;
use super::listing::{extension_of, name_of, relative};
use super::toolchain;
use crate::util::problem::{Fixer, Problem};

/// A language that the keeper cannot build by itself.
struct Foreign {
    name: &'static str,
    extension: &'static str,
    /// The lines of a `bot.toml`, in which FILE stands for the source.
    manifest: &'static [&'static str],
}

const LANGUAGES: &[Foreign] = &[
    Foreign {
        name: "Kotlin",
        extension: "kt",
        manifest: &[
            r#"build = ["kotlinc", ".", "-include-runtime", "-d", "bot.jar"]"#,
            r#"run = ["java", "-jar", "bot.jar"]"#,
        ],
    },
    Foreign {
        name: "C#",
        extension: "cs",
        manifest: &[
            r#"build = ["dotnet", "build", "-c", "Release", "-o", "out", "-p:AssemblyName=bot"]"#,
            r#"run = ["dotnet", "out/bot.dll"]"#,
        ],
    },
    Foreign {
        name: "TypeScript",
        extension: "ts",
        manifest: &[
            r#"build = ["tsc", "--outDir", "out", "--rootDir", ".", FILE]"#,
            r#"run = ["node", SCRIPT]"#,
        ],
    },
    Foreign {
        name: "Haskell",
        extension: "hs",
        manifest: &[r#"build = ["ghc", "-O", "-o", "bot", FILE]"#, r#"run = ["./bot"]"#],
    },
    Foreign {
        name: "Swift",
        extension: "swift",
        manifest: &[r#"build = ["swiftc", "-O", "-o", "bot", FILE]"#, r#"run = ["./bot"]"#],
    },
    Foreign { name: "Scala", extension: "scala", manifest: &[r#"run = ["scala", FILE]"#] },
    Foreign { name: "OCaml", extension: "ml", manifest: &[r#"run = ["ocaml", FILE]"#] },
    Foreign { name: "PHP", extension: "php", manifest: &[r#"run = ["php", FILE]"#] },
    Foreign { name: "Lua", extension: "lua", manifest: &[r#"run = ["lua", FILE]"#] },
    Foreign { name: "Julia", extension: "jl", manifest: &[r#"run = ["julia", FILE]"#] },
    Foreign { name: "R", extension: "r", manifest: &[r#"run = ["Rscript", FILE]"#] },
];

/// How shells, `env` and `make` say that a program is not there.
const NOT_FOUND: [&str; 3] = ["not found", "command not found", "No such file or directory"];

const CANNOT_RUN: &str = "it is neither source in a known language nor an executable";

const OTHER_ARCHIVES: &[&str] = &[".rar", ".7z", ".tar.bz2", ".tar.xz", ".tar.zst"];

/// Whether a program builds or runs some language, be it one that the keeper knows or one of these.
pub fn is_tool(name: &str) -> bool {
    let mut lines = LANGUAGES.iter().flat_map(|language| language.manifest);
    toolchain::of_tool(name).is_some() || lines.any(|line| line.split('"').nth(1) == Some(name))
}

/// Whether the file is an archive that the keeper cannot unpack.
pub fn is_archive(file: &Path) -> bool {
    OTHER_ARCHIVES.iter().any(|ending| name_of(file).to_lowercase().ends_with(ending))
}

/// The problem of a file that is of no kind that the keeper knows of.
pub fn unknown_kind() -> Problem {
    Problem::new(CANNOT_RUN)
        .author_can(format!("hand in source ({}), a notebook, a .jar or a .zip", toolchain::extensions()))
}

/// Why a file in a folder does not play, and the fix. `None` if it is not a kind that the keeper knows of.
pub fn problem_with(file: &Path, folder: &Path) -> Option<Problem> {
    if is_archive(file) {
        let problem = Problem::new(CANNOT_RUN).because(format!("the keeper cannot unpack {}", name_of(file)));
        return Some(problem.author_can("pack the bot as a .zip or a .tar.gz"));
    }
    let bare = if extension_of(file) == "txt" { file.with_extension("") } else { file.into() };
    let language = LANGUAGES.iter().find(|language| language.extension == extension_of(&bare))?;
    let source = relative(&bare, folder);
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy().replace('\\', "/")).to_string();
    let script = quoted(&Path::new("out").join(source).with_extension("js"));
    let lines =
        language.manifest.iter().map(|line| line.replace("SCRIPT", &script).replace("FILE", &quoted(source)));
    let advice = "hand in a folder that has the source and a bot.toml such as this:".to_owned();
    let problem = Problem::new(CANNOT_RUN).because(format!(
        "{} is {}, which the keeper cannot build by itself",
        name_of(file),
        language.name
    ));
    Some(problem.with_fix(Fixer::Author, [advice].into_iter().chain(lines)))
}

/// The problem, if this line is a shell's complaint that a language's tool is not there.
pub fn missing_tool_in(line: &str) -> Option<Problem> {
    let (before, _) = line.rsplit_once(": ").filter(|(_, why)| NOT_FOUND.contains(&why.trim_end()))?;
    let (by, name) = before.rsplit_once(": ")?;
    let name = name.trim_matches(['\'', '"', '‘', '’']);
    // Any other word that a shell does not know may be a slip of the author's.
    let is_program = is_tool(name) || by.ends_with("env") || by.ends_with("exec");
    (is_program && !name.contains(['/', '.']) && which::which(name).is_err()).then(|| missing_tool(&[name]))
}
