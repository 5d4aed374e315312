use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use super::definition::{EntryPoint, Idioms, Made, Project, Toolchain, made, program_path};
use crate::process::{self, Launch};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::Findings;
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{relative, stem_of};
use crate::submission::source;
use crate::util::files;
use crate::util::text::shell_word;

const TOOLS: &[&str] = &["go"];

pub const GO: Toolchain = Toolchain {
    extensions: &["go"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: true,
    is_classic: false,
    runs_among_its_sources: false,
    accepts: source::is_utf8,
    may_start_here: has_main,
    signs: &["funcmain("],
    build,
    project: Some(Project {
        is_its_file: |file| file.ends_with("go.mod"),
        is_optional: false,
        build: build_module,
    }),
    install_command: |_| None,
    idioms: Idioms {
        reply: "fmt.Println(reply), or Flush after it on a bufio.Writer",
        log: "fmt.Fprintln(os.Stderr, ...)",
        read: "for scanner.Scan() {",
    },
};

/// An object of `go list -json`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    dir: PathBuf,
    import_path: String,
    name: String,
    standard: bool,
    go_files: Vec<PathBuf>,
    cgo_files: Vec<PathBuf>,
    embed_files: Vec<PathBuf>,
}

/// Where Go is installed, and where it keeps the modules that it has fetched.
#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Folders {
    goroot: PathBuf,
    gomodcache: PathBuf,
}

static FOLDERS: LazyLock<Folders> = LazyLock::new(|| {
    let answer =
        find_tool(TOOLS).ok().and_then(|go| process::ask(&go, &["env", "-json", "GOROOT", "GOMODCACHE"]));
    answer.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
});

fn has_main(source: &str) -> bool {
    source::tokens(source).windows(3).any(|words| words == ["func", "main", "("])
}

/// With no module, a program is its entry point and the files beside it that have no main of their own.
fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let mut sources = vec![entry.file.to_owned()];
    let alone = sources.clone();
    let directory = entry.file.parent().unwrap_or(entry.root);
    if !entry.is_lone {
        let is_helper = |file: &PathBuf| {
            file.parent() == Some(directory)
                && !stem_of(file).ends_with("_test")
                && !has_main(&source::text_of(file))
        };
        sources.extend(builder.files_with(&["go"], directory).into_iter().filter(is_helper));
    }
    let compile = |sources: &[PathBuf]| compile(builder, sources, directory, entry.folder);
    let made =
        if sources == alone { compile(&alone) } else { or_else_try(compile(&sources), || compile(&alone)) };
    Ok(made?.into_iter().map(|(_, launch)| launch).collect())
}

fn build_module(builder: &Builder, root: &Path, folder: &Path) -> BuildResult<Made> {
    compile(builder, &["./...".into()], root, folder)
}

/// Builds each program among `wanted`, which is what `go build` takes: some files, or a pattern of packages.
fn compile(builder: &Builder, wanted: &[PathBuf], root: &Path, folder: &Path) -> BuildResult<Made> {
    let go = find_tool(TOOLS)?;
    let mut key = builder.key("go");
    key.add_tool(&go);
    key.add((wanted, root));
    if wanted[0].is_relative() {
        builder.files_in(root).iter().for_each(|file| key.add(file));
    }
    let built = builder.cached(key, |out| {
        // Go's own cache of compiled packages is shared, so a confined build gets one for itself.
        let mut place = builder.key("go cache");
        place.add(if wanted[0].is_relative() { folder } else { &wanted[0] });
        let workspace = place.workspace(builder.cancel, |_| Ok(()))?;
        let run = |options: &[&str], subjects: Vec<OsString>| {
            let arguments = options.iter().map(OsString::from).chain(subjects);
            let tool = confined(builder.launch(&go, arguments, root), &workspace.folder);
            builder.run_tool(tool, &[out, &workspace.folder]).map_err(|error| {
                let place = shell_word(&folder.to_string_lossy());
                let fix =
                    format!("fix: the sandbox has no network, so first run: cd {place} && go mod download");
                let is_unfetched = error.mentions("GOPROXY=off")
                    || builder.is_sandboxed() && error.mentions("go: downloading");
                error.with_evidence(is_unfetched.then_some(fix))
            })
        };
        let subjects = || wanted.iter().map(OsString::from).collect::<Vec<_>>();
        let listing = run(&["list", "-buildvcs=false", "-deps", "-json"], subjects())?;
        let packages =
            serde_json::Deserializer::from_str(&listing).into_iter::<Package>().map_while(Result::ok);

        let mut findings = Findings { inputs: vec![root.join("go.mod")], ..Findings::default() };
        for package in packages.filter(|package| !package.standard) {
            let sources = package.go_files.iter().chain(&package.cgo_files).chain(&package.embed_files);
            findings.inputs.extend(sources.map(|file| package.dir.join(file)));
            if package.name == "main" {
                let mut arguments = vec![program_path(out, findings.products.len()).into()];
                arguments.extend(if wanted[0].is_relative() {
                    vec![package.import_path.into()]
                } else {
                    subjects()
                });
                run(&["build", "-buildvcs=false", "-o"], arguments)?;
                let inner = relative(&package.dir, root).to_string_lossy();
                findings.products.push(if inner.is_empty() { "main".into() } else { inner.into() });
            }
        }
        Ok(findings)
    })?;
    Ok(made(builder, &built, folder))
}

fn confined(mut tool: Launch, cache: &Path) -> Launch {
    let Some(sandbox) = &mut tool.sandbox else { return tool };
    for folder in [&FOLDERS.goroot, &FOLDERS.gomodcache].into_iter().filter(|folder| folder.is_absolute()) {
        sandbox.allow_around_hidden(files::resolve(folder));
    }
    tool.with_variable("GOCACHE", cache)
        .with_variable("GOROOT", &FOLDERS.goroot)
        .with_variable("GOMODCACHE", &FOLDERS.gomodcache)
        .with_variable("GOPROXY", "off")
        .with_variable("GOTOOLCHAIN", "local")
}
