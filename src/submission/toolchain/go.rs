use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use super::definition::{EntryPoint, Idioms, Made, Project, Toolchain, made, program_path};
use crate::process::{self, Launch};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::Findings;
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{name_of, relative, stem_of};
use crate::submission::source;
use crate::util::error::IoContext;
use crate::util::files;
use crate::util::problem::Problem;
use crate::util::text::shell_word;

const TOOLS: &[&str] = &["go"];

pub const GO: Toolchain = Toolchain {
    extensions: &["go"],
    tools: TOOLS,
    other_tools: &[],
    is_compiled: true,
    runs_among_its_sources: false,
    accepts: source::is_utf8,
    may_start_here: has_main,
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
    c_files: Vec<PathBuf>,
    #[serde(rename = "CXXFiles")]
    cxx_files: Vec<PathBuf>,
    h_files: Vec<PathBuf>,
    s_files: Vec<PathBuf>,
}

impl Package {
    /// Its files, and the folders in which a new file could match one of its `go:embed` patterns.
    fn inputs(&self) -> BTreeSet<PathBuf> {
        let lists =
            [&self.go_files, &self.cgo_files, &self.c_files, &self.cxx_files, &self.h_files, &self.s_files];
        let sources = lists.into_iter().flatten().map(PathBuf::as_path);
        let embedded = self.embed_files.iter().flat_map(|file| file.ancestors());
        sources.chain(embedded).map(|path| self.dir.join(path)).collect()
    }
}

/// What one `go build` is to make.
struct Order<'a> {
    /// The files of one program, or none for every program of a module.
    files: &'a [PathBuf],
    /// Where Go runs.
    root: &'a Path,
    /// Where the bot is to run.
    folder: &'a Path,
    /// A mended copy, which Go is to read in place of the first file.
    stand_in: Option<&'a Path>,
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

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let made = if entry.is_lone { build_lone(builder, entry)? } else { build_with_helpers(builder, entry)? };
    Ok(made.into_iter().map(|(_, launch)| launch).collect())
}

/// Go embeds nothing through a link, so even a mended file is built among its real neighbours.
fn build_lone(builder: &Builder, entry: &EntryPoint) -> BuildResult<Made> {
    let files = [entry.folder.join(name_of(entry.file))];
    let stand_in = (entry.file != files[0]).then_some(entry.file);
    compile(builder, &Order { files: &files, root: entry.folder, folder: entry.folder, stand_in })
}

/// With no module, a program is its entry point and the files beside it that have no main of their own.
fn build_with_helpers(builder: &Builder, entry: &EntryPoint) -> BuildResult<Made> {
    let root = entry.file.parent().unwrap_or(entry.root);
    let is_helper = |file: &PathBuf| {
        file.parent() == Some(root) && !stem_of(file).ends_with("_test") && !has_main(&source::text_of(file))
    };
    let mut files = vec![entry.file.to_owned()];
    files.extend(builder.files_with(&["go"], root).into_iter().filter(is_helper));
    let of_files = |files| compile(builder, &Order { files, root, folder: entry.folder, stand_in: None });
    if files.len() == 1 {
        return of_files(&files);
    }
    or_else_try(of_files(&files), || of_files(&files[..1]))
}

fn build_module(builder: &Builder, root: &Path, folder: &Path) -> BuildResult<Made> {
    compile(builder, &Order { files: &[], root, folder, stand_in: None })
}

fn compile(builder: &Builder, order: &Order) -> BuildResult<Made> {
    let go = find_tool(TOOLS)?;
    let mut key = builder.key("go");
    key.add_tool(&go);
    key.add((order.files, order.root, order.stand_in));
    if order.files.is_empty() {
        key.add(builder.files_in(order.root));
    }
    let built = builder.cached(key, |out| {
        // Go's own cache of compiled packages is shared, so a confined build gets one for itself.
        let mut place = builder.key("go cache");
        place.add(order.files.first().map_or(order.folder, PathBuf::as_path));
        let workspace = place.workspace(builder.cancel, |_| Ok(()))?;
        Job { builder, go: &go, order, out, cache: &workspace.folder }.build_programs()
    })?;
    Ok(made(builder, &built, order.folder))
}

/// The carrying out of an order.
struct Job<'a> {
    builder: &'a Builder<'a>,
    go: &'a Path,
    order: &'a Order<'a>,
    out: &'a Path,
    cache: &'a Path,
}

impl Job<'_> {
    fn build_programs(&self) -> BuildResult<Findings> {
        let root = self.order.root;
        let mut findings = Findings { inputs: vec![root.join("go.mod")], ..Findings::default() };
        for package in self.packages()?.into_iter().filter(|package| !package.standard) {
            findings.inputs.extend(package.inputs());
            if package.name == "main" {
                let program = program_path(self.out, findings.products.len());
                self.run("build", vec!["-o".into(), program.into()], &package.import_path)?;
                let inner = relative(&package.dir, root).to_string_lossy();
                findings.products.push(if inner.is_empty() { "main".into() } else { inner.into() });
            }
        }
        Ok(findings)
    }

    fn packages(&self) -> BuildResult<Vec<Package>> {
        let list = |format: &str| self.run("list", vec!["-deps".into(), format.into()], "./...");
        // A failure is shown from a run that prints nothing else.
        let listing = list("-json").or_else(|error| list(r#"-f={{""}}"#).and(Err(error)))?;
        Ok(serde_json::Deserializer::from_str(&listing).into_iter().map_while(Result::ok).collect())
    }

    /// Runs a command on the order's files, or on the `packages` if it has none.
    fn run(&self, command: &str, options: Vec<OsString>, packages: &str) -> BuildResult<String> {
        let mut arguments: Vec<OsString> = vec![command.into(), "-buildvcs=false".into()];
        arguments.extend(options);
        if let Some(stand_in) = self.order.stand_in {
            let overlay = self.out.join("overlay.json");
            let replaced = self.order.files[0].to_string_lossy();
            let json = serde_json::json!({ "Replace": { replaced: stand_in.to_string_lossy() } });
            fs::write(&overlay, json.to_string()).at("write", &overlay)?;
            arguments.extend(["-overlay".into(), overlay.into()]);
        }
        if self.order.files.is_empty() {
            arguments.push(packages.into());
        }
        arguments.extend(self.order.files.iter().map(OsString::from));
        let tool = confined(self.builder.launch(self.go, arguments, self.order.root), self.cache);
        self.builder.run_tool_with_advice(tool, &[self.out, self.cache], |failure, output| {
            self.with_fix(failure, output)
        })
    }

    fn with_fix(&self, failure: Problem, output: &str) -> Problem {
        let place = shell_word(&self.order.folder.to_string_lossy());
        let tried_to_fetch = self.builder.is_sandboxed() && output.contains("go: downloading");
        if output.contains("missing go.sum entry") {
            failure.author_can(format!("hand in go.sum too; to make it, run: cd {place} && go mod tidy"))
        } else if tried_to_fetch || output.contains("GOPROXY=off") {
            failure.operator_can(format!(
                "the sandbox has no network, so first run: cd {place} && go mod download"
            ))
        } else {
            failure
        }
    }
}

fn confined(mut tool: Launch, cache: &Path) -> Launch {
    let Some(sandbox) = &mut tool.sandbox else { return tool };
    for folder in [&FOLDERS.goroot, &FOLDERS.gomodcache].into_iter().filter(|folder| folder.is_absolute()) {
        sandbox.allow_around_hidden(files::resolve(folder));
    }
    // Until a module has been fetched there is no such folder, and Go would fail to make it.
    let modules =
        if FOLDERS.gomodcache.is_dir() { FOLDERS.gomodcache.clone() } else { cache.join("modules") };
    tool.with_variable("GOCACHE", cache)
        .with_variable("GOROOT", &FOLDERS.goroot)
        .with_variable("GOMODCACHE", modules)
        .with_variable("GOPROXY", "off")
        .with_variable("GOTOOLCHAIN", "local")
}
