//! What to say about files that the keeper cannot make a bot of.

use std::path::{Path, PathBuf};

use super::choose::Rank;
use super::listing::{extension_of, is_side_file, name_of, relative};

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

const OTHER_ARCHIVES: &[&str] = &["rar", "7z", "gz", "bz2", "xz", "zst"];

/// Whether the file is in a language that the keeper knows of, and cannot build.
pub fn is_source(file: &Path) -> bool {
    LANGUAGES.iter().any(|language| language.extension == extension_of(file))
}

/// The [`advice`] for the one of a folder's files that is likeliest to be its entry point.
pub fn advice_for_folder(folder: &Path, files: &[PathBuf]) -> Option<Vec<String>> {
    let mut files: Vec<&PathBuf> = files.iter().collect();
    files.sort_by_cached_key(|file| {
        let inner = relative(file, folder);
        (is_side_file(inner), std::cmp::Reverse(Rank::by_name(inner)))
    });
    files.into_iter().find_map(|file| advice(file, folder))
}

/// Why a file in a folder does not play, and the fix. `None` if it is not a kind that the keeper knows of.
pub fn advice(file: &Path, folder: &Path) -> Option<Vec<String>> {
    let bare = if extension_of(file) == "txt" { file.with_extension("") } else { file.into() };
    let extension = extension_of(&bare);
    if OTHER_ARCHIVES.contains(&&*extension) {
        let problem = format!("the keeper cannot unpack {}", name_of(file));
        return Some(vec![problem, "fix: pack the bot as a .zip or a .tar.gz".into()]);
    }
    let language = LANGUAGES.iter().find(|language| language.extension == extension)?;
    let source = relative(&bare, folder);
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy().replace('\\', "/")).to_string();
    let script = quoted(&Path::new("out").join(source).with_extension("js"));
    let mut lines = vec![
        format!("{} is {}, which the keeper cannot build by itself", name_of(file), language.name),
        "fix: hand in a folder that has the source and a bot.toml such as this:".into(),
    ];
    for line in language.manifest {
        lines.push(format!("  {}", line.replace("SCRIPT", &script).replace("FILE", &quoted(source))));
    }
    Some(lines)
}
