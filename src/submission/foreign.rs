//! Advice about unsupported languages, unsupported archives and missing tools.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::builder::missing_tool;
use super::listing::{extension_of, name_of, relative};
use super::toolchain;
use crate::util::problem::{Fixer, Problem};
use crate::util::text;

/// A language that the keeper cannot build by itself.
struct UnsupportedLanguage {
    name: &'static str,
    extension: &'static str,
    /// The lines of a suggested `bot.toml`. [`manifest_for`] fills in the placeholders, which are in capitals.
    manifest: &'static [&'static str],
}

/// The note for `tsc --noCheck`. Type checking is skipped because it needs `@types/node`, which is seldom handed in.
const TYPESCRIPT_VERSION_NOTE: &str = "# This needs TypeScript 5.6 or newer.";

const LANGUAGES: &[UnsupportedLanguage] = &[
    UnsupportedLanguage {
        name: "Kotlin",
        extension: "kt",
        manifest: &[
            r#"build = ["kotlinc", SOURCES, "-include-runtime", "-d", "bot.jar"]"#,
            r#"run = ["java", "-jar", "bot.jar"]"#,
        ],
    },
    UnsupportedLanguage {
        name: "C#",
        extension: "cs",
        manifest: &[
            "# This needs .NET 10 or newer.",
            r#"build = ["dotnet", "build", FILE, "-c", "Release", "-o", "out", "-p:AssemblyName=bot", "-p:PublishAot=false"]"#,
            r#"run = ["dotnet", "out/bot.dll"]"#,
        ],
    },
    UnsupportedLanguage {
        name: "TypeScript",
        extension: "ts",
        manifest: &[
            TYPESCRIPT_VERSION_NOTE,
            r#"build = ["tsc", "--noCheck", "--target", "es2022", "--module", "nodenext", "--outDir", "out", "--rootDir", ".", FILE]"#,
            r#"run = ["node", SCRIPT]"#,
        ],
    },
    UnsupportedLanguage {
        name: "Haskell",
        extension: "hs",
        manifest: &[r#"build = ["ghc", "-O", "-o", "bot", FILE, SEARCH]"#, r#"run = ["./bot"]"#],
    },
    UnsupportedLanguage {
        name: "Swift",
        extension: "swift",
        manifest: &[r#"build = ["swiftc", "-O", "-o", "bot", FILE]"#, r#"run = ["./bot"]"#],
    },
    UnsupportedLanguage { name: "Scala", extension: "scala", manifest: &[r#"run = ["scala", FILE]"#] },
    UnsupportedLanguage { name: "OCaml", extension: "ml", manifest: &[r#"run = ["ocaml", FILE]"#] },
    UnsupportedLanguage { name: "PHP", extension: "php", manifest: &[r#"run = ["php", FILE]"#] },
    UnsupportedLanguage { name: "Lua", extension: "lua", manifest: &[r#"run = ["lua", FILE]"#] },
    UnsupportedLanguage { name: "Julia", extension: "jl", manifest: &[r#"run = ["julia", FILE]"#] },
    UnsupportedLanguage { name: "R", extension: "r", manifest: &[r#"run = ["Rscript", FILE]"#] },
];

/// The suggested `bot.toml` for folders that have a project file. Each row has the language's extension, the end of the
/// project file's name, and the lines to suggest.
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
            TYPESCRIPT_VERSION_NOTE,
            r#"build = ["tsc", "-p", PROJECT, "--noCheck", "--noEmit", "false", "--outDir", "out", "--rootDir", "."]"#,
            r#"run = ["node", SCRIPT]"#,
        ],
    ),
];

/// The words with which shells, `env` and `make` report a missing program.
const NOT_FOUND: [&str; 3] = ["not found", "command not found", "No such file or directory"];

const CANNOT_RUN: &str = "it is neither source in a known language nor an executable";

const OTHER_ARCHIVES: &[&str] = &[".rar", ".7z", ".tar.bz2", ".tar.xz", ".tar.zst"];

/// Whether the name is that of a compiler or an interpreter, for a supported or an unsupported language.
pub fn is_tool(name: &str) -> bool {
    let mut lines = LANGUAGES.iter().flat_map(|language| language.manifest);
    toolchain::of_tool(name).is_some() || lines.any(|line| line.split('"').nth(1) == Some(name))
}

/// Whether the file is source in one of the unsupported [`LANGUAGES`].
pub fn is_source(file: &Path) -> bool {
    LANGUAGES.iter().any(|language| language.extension == extension_of(file))
}

/// Whether the file is an archive that the keeper cannot unpack.
pub fn is_archive(file: &Path) -> bool {
    OTHER_ARCHIVES.iter().any(|ending| name_of(file).to_lowercase().ends_with(ending))
}

/// Returns the problem of a file whose type the keeper does not recognise.
pub fn unknown_kind() -> Problem {
    Problem::new(CANNOT_RUN)
        .author_can(format!("hand in source ({}), a notebook, a .jar or a .zip", toolchain::extensions()))
}

/// Explains why an unsupported source file or archive cannot play, and how to fix that. Returns `None` for any other
/// file. `files` are the files that were handed in with `file`.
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

/// Returns the lines of a `bot.toml` that builds and runs `file` from the top of `folder`.
fn manifest_for(
    language: &UnsupportedLanguage,
    file: &Path,
    folder: &Path,
    files: &[PathBuf],
) -> Vec<String> {
    let parents = || file.ancestors().skip(1).take_while(|parent| parent.starts_with(folder));
    let project = PROJECTS.iter().filter(|(extension, ..)| *extension == language.extension).find_map(
        |&(_, ending, lines)| {
            let inside = parents().filter_map(|parent| parent.read_dir().ok()).flatten().flatten();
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

/// Returns a "not installed" problem if the line is a shell's report of a missing tool.
pub fn missing_tool_in(line: &str) -> Option<Problem> {
    let (before, _) = line.rsplit_once(": ").filter(|(_, why)| NOT_FOUND.contains(&why.trim_end()))?;
    let (by, name) = before.rsplit_once(": ")?;
    let name = name.trim_matches(['\'', '"', '‘', '’']);
    // Any other unknown command may just be the author's typo.
    let is_program = is_tool(name) || by.ends_with("env") || by.ends_with("exec");
    (is_program && !name.contains(['/', '.']) && which::which(name).is_err()).then(|| missing_tool(&[name]))
}
