//! What to say about files that the keeper cannot make a bot of, and about tools that are not there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::builder::missing_tool;
use super::listing::{extension_of, name_of, relative};
use super::toolchain;
use crate::util::problem::{Fixer, Problem};
use crate::util::text;

/// A language that the keeper cannot build by itself.
struct Foreign {
    name: &'static str,
    extension: &'static str,
    /// The lines of a `bot.toml`, in which `manifest_for` fills in the words in capitals.
    manifest: &'static [&'static str],
}

/// Checking types would need `@types/node`, which is seldom handed in.
const NEEDS_NO_CHECK: &str = "# This needs TypeScript 5.6 or newer.";

const LANGUAGES: &[Foreign] = &[
    Foreign {
        name: "Kotlin",
        extension: "kt",
        manifest: &[
            r#"build = ["kotlinc", SOURCES, "-include-runtime", "-d", "bot.jar"]"#,
            r#"run = ["java", "-jar", "bot.jar"]"#,
        ],
    },
    Foreign {
        name: "C#",
        extension: "cs",
        manifest: &[
            "# This needs .NET 10 or newer.",
            r#"build = ["dotnet", "build", FILE, "-c", "Release", "-o", "out", "-p:AssemblyName=bot", "-p:PublishAot=false"]"#,
            r#"run = ["dotnet", "out/bot.dll"]"#,
        ],
    },
    Foreign {
        name: "TypeScript",
        extension: "ts",
        manifest: &[
            NEEDS_NO_CHECK,
            r#"build = ["tsc", "--noCheck", "--target", "es2022", "--module", "nodenext", "--outDir", "out", "--rootDir", ".", FILE]"#,
            r#"run = ["node", SCRIPT]"#,
        ],
    },
    Foreign {
        name: "Haskell",
        extension: "hs",
        manifest: &[r#"build = ["ghc", "-O", "-o", "bot", FILE, SEARCH]"#, r#"run = ["./bot"]"#],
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

/// A language's extension, how the name of its project file ends, and the `bot.toml` for a folder that has one.
const PROJECTS: &[(&str, &str, &[&str])] = &[
    (
        "cs",
        ".csproj",
        &[
            r#"build = ["dotnet", "build", PROJECT, "-c", "Release", "-o", "out", "-p:AssemblyName=bot"]"#,
            r#"run = ["dotnet", "out/bot.dll"]"#,
        ],
    ),
    (
        "ts",
        "tsconfig.json",
        &[
            NEEDS_NO_CHECK,
            r#"build = ["tsc", "-p", PROJECT, "--noCheck", "--noEmit", "false", "--outDir", "out", "--rootDir", "."]"#,
            r#"run = ["node", SCRIPT]"#,
        ],
    ),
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

pub fn is_source(file: &Path) -> bool {
    LANGUAGES.iter().any(|language| language.extension == extension_of(file))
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
/// `files` are those that were handed in with it.
pub fn problem_with(file: &Path, folder: &Path, files: &[PathBuf]) -> Option<Problem> {
    if is_archive(file) {
        let problem = Problem::new(CANNOT_RUN).because(format!("the keeper cannot unpack {}", name_of(file)));
        return Some(problem.author_can("pack the bot as a .zip or a .tar.gz"));
    }
    let bare = if extension_of(file) == "txt" { file.with_extension("") } else { file.into() };
    let language = LANGUAGES.iter().find(|language| language.extension == extension_of(&bare))?;
    let source = if bare == file {
        "the source".into()
    } else {
        format!("the source, renamed to {},", name_of(&bare))
    };
    let advice = format!("hand in a folder that has {source} and a bot.toml such as this:");
    let lines = manifest_for(language, &bare, folder, files);
    let problem = Problem::new(CANNOT_RUN).because(format!(
        "{} is {}, which the keeper cannot build by itself",
        name_of(file),
        language.name
    ));
    Some(problem.with_fix(Fixer::Author, [advice].into_iter().chain(lines)))
}

/// The lines of a `bot.toml` at the top of the folder that builds and runs this file.
fn manifest_for(language: &Foreign, file: &Path, folder: &Path, files: &[PathBuf]) -> Vec<String> {
    let holders = || file.ancestors().skip(1).take_while(|holder| holder.starts_with(folder));
    let project = PROJECTS.iter().filter(|(extension, ..)| *extension == language.extension).find_map(
        |&(_, ending, lines)| {
            let inside = holders().filter_map(|holder| holder.read_dir().ok()).flatten().flatten();
            Some((inside.map(|entry| entry.path()).find(|path| name_of(path).ends_with(ending))?, lines))
        },
    );
    let (project, lines) = project.unwrap_or((PathBuf::new(), language.manifest));
    let source = relative(file, folder);
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy().replace('\\', "/")).to_string();
    let filled = |word: &str| match word {
        "FILE" => quoted(source),
        // Some releases of kotlinc refuse `.`, so the files and folders at the top are named.
        "SOURCES" => {
            let others = files.iter().filter(|other| extension_of(other) == language.extension);
            let all = others.map(|other| relative(other, folder)).chain([source]);
            let tops: BTreeSet<&Path> = all.filter_map(|path| path.iter().next()).map(Path::new).collect();
            text::join(tops.into_iter().map(quoted), ", ")
        }
        "PROJECT" => quoted(relative(&project, folder)),
        "SCRIPT" => quoted(&Path::new("out").join(source).with_extension("js")),
        "SEARCH" => quoted(format!("-i./{}", source.parent().unwrap_or(source).display()).as_ref()),
        _ => word.into(),
    };
    let fill = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        filled(word) + &piece[word.len()..]
    };
    lines.iter().map(|line| line.split_inclusive(' ').map(fill).collect()).collect()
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
