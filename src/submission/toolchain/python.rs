//! Runs Python scripts and packages, and gives advice about missing modules.

use std::collections::HashSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;
use walkdir::WalkDir;

use super::definition::{EntryPoint, Idioms, Toolchain, package_after};
use crate::process::{self, Launch, os};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::BuildInfo;
use crate::submission::copy::{neighbours_of, write_file};
use crate::submission::error::BuildResult;
use crate::submission::listing::{self, extension_of, name_of, relative, stem_of};
use crate::submission::source;
use crate::util::error::IoContext;
use crate::util::problem::{Kind, Problem};
use crate::util::{files, text};

pub const PYTHON: Toolchain = Toolchain {
    extensions: &["py"],
    tools: os::PYTHONS,
    other_tools: &["python", "pypy"],
    is_compiled: false,
    needs_source_as_cwd: false,
    accepts,
    may_be_entry_point: |_| true,
    build,
    project: None,
    install_command,
    idioms: Idioms {
        reply: "print(json.dumps(reply), flush=True)",
        log: "print(..., file=sys.stderr)",
        read: "for line in sys.stdin:",
    },
};

/// Common modules whose pip package has another name, as pairs of module and package.
const PACKAGES: [(&str, &str); 5] = [
    ("bs4", "beautifulsoup4"),
    ("cv2", "opencv-python"),
    ("PIL", "pillow"),
    ("sklearn", "scikit-learn"),
    ("yaml", "pyyaml"),
];

/// Facts about the Python on PATH, as reported by [`DESCRIBE_SCRIPT`].
#[derive(Default, Deserialize)]
pub struct Installation {
    /// The modules that `import` finds outside the bot's folder.
    modules: HashSet<String>,
    /// The standard library's modules, including those that exist only on other systems. Empty before Python 3.10.
    standard_modules: HashSet<String>,
    /// The installation prefixes of the active environment and of its base Python.
    pub prefixes: Vec<PathBuf>,
    /// The folder that `pip install --user` installs into.
    pub user_base: Option<PathBuf>,
    /// The folder of packages below `user_base`.
    pub user_site: Option<PathBuf>,
    /// The folders in which `import` looks.
    pub search_path: Vec<PathBuf>,
}

/// A script that prints an [`Installation`] as JSON.
const DESCRIBE_SCRIPT: &str = r#"
import sys
sys.path = [folder for folder in sys.path if folder]
import json, pkgutil, site
print(json.dumps({
    "modules": [module[1] for module in pkgutil.iter_modules()],
    "standard_modules": list(getattr(sys, "stdlib_module_names", [])),
    "prefixes": [sys.prefix, sys.base_prefix],
    "user_base": site.getuserbase(),
    "user_site": site.getusersitepackages(),
    "search_path": sys.path,
}))"#;

/// Returns the facts about the Python on PATH, which is asked only once. All fields are empty if there is no Python.
pub fn installation() -> &'static Installation {
    static ANSWER: LazyLock<Installation> = LazyLock::new(|| {
        let answer = find_tool(os::PYTHONS)
            .ok()
            .and_then(|python| process::ask(&python, &["-E", "-c", DESCRIBE_SCRIPT]));
        answer.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    });
    &ANSWER
}

/// Whether Python can read the file: it is UTF-8, or declares an encoding other than UTF-16 in its first two lines.
fn accepts(bytes: &[u8]) -> bool {
    let names_encoding =
        |line: &str| line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
    source::is_utf8(bytes)
        || source::is_not_utf16(bytes) && source::decode(bytes).lines().take(2).any(names_encoding)
}

fn install_command(line: &str) -> Option<String> {
    let module = package_after("No module named ", line)?.split('.').next()?;
    let package = PACKAGES.iter().find(|(name, _)| *name == module).map_or(module, |(_, package)| package);
    Some(format!("{} -m pip install {package}", os::PYTHONS[0]))
}

/// Explains why pip cannot install the module that a line of stderr reports as missing. Returns `None` if pip may help.
pub fn beyond_pip(line: &str) -> Option<Problem> {
    let module = line.split_once("No module named '")?.1.split('\'').next()?;
    let top = module.split('.').next()?;
    let Installation { modules, standard_modules, .. } = installation();
    let problem = Problem::default().author_can(format!("do without {module}"));
    if ["google", "google.colab"].contains(&module) {
        let problem =
            problem.with_evidence(["google.colab, if that is what it imports, works only in Colab"]);
        return Some(problem.of_kind(Kind::MissingPart));
    }
    if standard_modules.contains(top) {
        let lack =
            format!("the standard library of this machine's Python has no {module}, and pip cannot add it");
        return Some(problem.with_evidence([lack]).of_kind(Kind::MissingPart));
    }
    let namesakes = standard_modules.iter().chain(modules).filter(|name| name.eq_ignore_ascii_case(top));
    let real = namesakes.min().filter(|_| !modules.contains(top))?;
    Some(Problem::default().author_can(format!("write {real}, not {top}: letter case matters in an import")))
}

/// Returns the ways to run a Python file: as a script, as a module with `-m`, and with any bundled packages.
fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let python = find_tool(os::PYTHONS)?;
    if entry.is_lone {
        return Ok(vec![builder.launch(&python, [unshadowed(builder, entry.file)?], entry.folder)]);
    }
    let mut ways = vec![builder.launch(&python, [entry.file], entry.folder)];
    let has_relative_import =
        source::text_of(entry.file).lines().any(|line| line.trim_start().starts_with("from ."));
    for (module, search_path) in module_names(builder, entry)? {
        let mut way = importing_from(builder.launch(&python, ["-m", &module], entry.folder), &search_path);
        // `-m` looks in the current folder first, where `guesser.py` would hide the package `guesser`.
        if module.split_once('.').is_some_and(|(top, _)| entry.folder.join(format!("{top}.py")).is_file()) {
            way = way.with_variable("PYTHONSAFEPATH", "1");
        }
        // With a relative import, try `-m` first: as a script, the file may answer `hello` and fail later.
        ways.insert(if has_relative_import { ways.len() - 1 } else { ways.len() }, way);
    }
    // A virtual environment from another machine has no working Python, but its pure Python modules work.
    if let Some(packages) = bundled_packages(entry.folder) {
        ways.extend(ways.clone().into_iter().map(|way| importing_from(way, &packages)));
    }
    Ok(ways)
}

/// Puts `folder` at the front of the command's `PYTHONPATH`.
fn importing_from(mut launch: Launch, folder: &Path) -> Launch {
    let inherited = if launch.sandbox.is_some() { None } else { env::var_os("PYTHONPATH") };
    let before = launch.environment.remove("PYTHONPATH").or(inherited).unwrap_or_default();
    let others = env::split_paths(&before).filter(|path| !path.as_os_str().is_empty());
    let search_path = env::join_paths([folder.into()].into_iter().chain(others)).unwrap_or_default();
    launch.with_variable("PYTHONPATH", search_path)
}

/// Returns the names under which a file in a package could be run with `-m`, each with the folder to put on
/// `PYTHONPATH`.
fn module_names(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<(String, PathBuf)>> {
    let module = entry.file.with_extension("");
    let dotted = |from: &Path| text::join(relative(&module, from).iter().map(|part| part.display()), ".");
    let inner_folders = entry.file.ancestors().skip(2).take_while(|folder| folder.starts_with(entry.root));
    let mut names: Vec<_> = inner_folders.map(|from| (dotted(from), from.to_owned())).collect();

    let root_name = name_of(entry.root);
    let source = source::text_of(entry.file);
    let imports = ["from .".to_owned(), format!("from {root_name}"), format!("import {root_name}")];
    let is_root_a_package =
        imports.iter().any(|import| source.contains(import)) || entry.root.join("__init__.py").is_file();
    if is_root_a_package && let Some(outside) = entry.root.parent() {
        // The bot may not see the submission's parent, so import from a folder that holds only a link to the root.
        let name = if root_name.contains('.') { "bot" } else { &root_name };
        let mut key = builder.key("python package");
        key.add(entry.root);
        let link_parent = builder.cached(key, |out| {
            os::link(entry.root, &out.join(name)).at("write", out)?;
            Ok(BuildInfo::default())
        })?;
        let from = if link_parent.folder.join(name).exists() { link_parent.folder } else { outside.into() };
        names.push((format!("{name}.{}", dotted(entry.root)), from));
    }
    Ok(names)
}

/// Returns the `site-packages` folder of a virtual environment that was handed in with the bot.
fn bundled_packages(folder: &Path) -> Option<PathBuf> {
    let mut inside = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let environment = inside.find(|path| !path.is_symlink() && listing::is_environment(path))?;
    let mut folders = WalkDir::new(environment).max_depth(3).sort_by_file_name().into_iter().flatten();
    Some(folders.find(|entry| entry.file_name() == "site-packages")?.into_path())
}

/// Returns a path from which a lone script can run without any bot shadowing an installed module.
///
/// Python looks for modules beside the script first, so a bot called `random.py` would replace `random` for itself and
/// its neighbours. In that case the script is copied to a folder with links to all the other neighbours.
fn unshadowed(builder: &Builder, script: &Path) -> BuildResult<PathBuf> {
    let is_module_name = |path: &Path| installation().modules.contains(&stem_of(path));
    let is_bot = |path: &Path| {
        builder.surroundings.is_entrant(&files::resolve(path))
            || path.is_file() && is_a_bot(&source::text_of(path))
    };
    let shadows = |path: &PathBuf| {
        is_module_name(path) && (path.is_dir() || extension_of(path) == "py") && is_bot(path)
    };
    let (shadowing, harmless): (Vec<_>, Vec<_>) = neighbours_of(script).into_iter().partition(shadows);
    if shadowing.is_empty() && !is_module_name(script) {
        return Ok(script.into());
    }
    // If the script itself shadows a module, add a dash to its name, so that `import` cannot find it.
    let name = if is_module_name(script) { format!("{}-bot.py", stem_of(script)) } else { name_of(script) };
    let mut key = builder.key("python script");
    key.add_file(script);
    key.add(&harmless);
    let copy = builder.cached(key, |out| {
        builder.link_neighbours(&harmless, out)?;
        write_file(&out.join(&name), File::open(script).at("read", script)?, false, None).at("write", out)?;
        Ok(BuildInfo::default())
    })?;
    Ok(copy.folder.join(name))
}

fn is_a_bot(source: &str) -> bool {
    source::has_word(source, "hello") && source::has_word(source, "ready")
}
