//! Builds Go programs and modules.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;

use super::definition::{
    BuiltPrograms, EntryPoint, Idioms, Project, Toolchain, built_programs, program_path,
};
use crate::process::{self, Launch};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::BuildInfo;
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
    needs_source_as_cwd: false,
    accepts: source::is_utf8,
    may_be_entry_point: has_main,
    build,
    project: Some(Project {
        is_build_file: |file| file.ends_with("go.mod"),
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

/// A package in the output of `go list -json`.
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
    /// Returns the package's files, and the folders in which a new file could match a `go:embed` pattern.
    fn inputs(&self) -> BTreeSet<PathBuf> {
        let lists =
            [&self.go_files, &self.cgo_files, &self.c_files, &self.cxx_files, &self.h_files, &self.s_files];
        let sources = lists.into_iter().flatten().map(PathBuf::as_path);
        let embedded = self.embed_files.iter().flat_map(|file| file.ancestors());
        sources.chain(embedded).map(|path| self.dir.join(path)).collect()
    }
}

/// Describes what to build.
struct Request<'a> {
    /// The source files of one program. Empty to build every program in a module.
    files: &'a [PathBuf],
    /// The folder in which `go` runs.
    root: &'a Path,
    /// The bot's working directory.
    folder: &'a Path,
    /// A mended copy, which Go reads in place of the first of the `files`.
    substitute: Option<&'a Path>,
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
    let programs =
        if entry.is_lone { build_lone(builder, entry)? } else { build_with_helpers(builder, entry)? };
    Ok(programs.into_iter().map(|(_, launch)| launch).collect())
}

/// Builds a bot that was given as a single file.
///
/// `go:embed` does not follow links, so a mended copy could not embed the files beside the original. The build
/// therefore always runs in the original folder, and Go reads the mended copy as a substitute.
fn build_lone(builder: &Builder, entry: &EntryPoint) -> BuildResult<BuiltPrograms> {
    let files = [entry.folder.join(name_of(entry.file))];
    let substitute = (entry.file != files[0]).then_some(entry.file);
    compile(builder, &Request { files: &files, root: entry.folder, folder: entry.folder, substitute })
}

/// Builds an entry point outside a module, together with the files beside it that have no main. If that fails, the
/// entry point is built alone.
fn build_with_helpers(builder: &Builder, entry: &EntryPoint) -> BuildResult<BuiltPrograms> {
    let root = entry.file.parent().unwrap_or(entry.root);
    let is_helper = |file: &PathBuf| {
        file.parent() == Some(root) && !stem_of(file).ends_with("_test") && !has_main(&source::text_of(file))
    };
    let mut files = vec![entry.file.to_owned()];
    files.extend(builder.files_with(&["go"], root).into_iter().filter(is_helper));
    let compile_files =
        |files| compile(builder, &Request { files, root, folder: entry.folder, substitute: None });
    if files.len() == 1 {
        return compile_files(&files);
    }
    or_else_try(compile_files(&files), || compile_files(&files[..1]))
}

fn build_module(builder: &Builder, root: &Path, folder: &Path) -> BuildResult<BuiltPrograms> {
    compile(builder, &Request { files: &[], root, folder, substitute: None })
}

fn compile(builder: &Builder, request: &Request) -> BuildResult<BuiltPrograms> {
    let go = find_tool(TOOLS)?;
    let mut key = builder.key("go");
    key.add_file_metadata(&go);
    key.add((request.files, request.root, request.substitute));
    if request.files.is_empty() {
        key.add(builder.files_in(request.root));
    }
    let built = builder.cached(key, |out| {
        // Go's usual package cache is shared, so a sandboxed build gets a private cache.
        let mut cache_key = builder.key("go cache");
        cache_key.add(request.files.first().map_or(request.folder, PathBuf::as_path));
        let workspace = cache_key.workspace(builder.cancel, |_| Ok(()))?;
        Job { builder, go: &go, request, out, cache: &workspace.folder }.build_programs()
    })?;
    Ok(built_programs(builder, &built, request.folder))
}

/// A Go build in progress.
struct Job<'a> {
    builder: &'a Builder<'a>,
    go: &'a Path,
    request: &'a Request<'a>,
    out: &'a Path,
    cache: &'a Path,
}

impl Job<'_> {
    /// Builds each `main` package into `out`.
    fn build_programs(&self) -> BuildResult<BuildInfo> {
        let root = self.request.root;
        let mut info = BuildInfo { inputs: vec![root.join("go.mod")], ..BuildInfo::default() };
        for package in self.packages()?.into_iter().filter(|package| !package.standard) {
            info.inputs.extend(package.inputs());
            if package.name == "main" {
                let program = program_path(self.out, info.products.len());
                self.run("build", vec!["-o".into(), program.into()], &package.import_path)?;
                let inner = relative(&package.dir, root).to_string_lossy();
                info.products.push(if inner.is_empty() { "main".into() } else { inner.into() });
            }
        }
        Ok(info)
    }

    /// Lists the packages to build and all their dependencies.
    fn packages(&self) -> BuildResult<Vec<Package>> {
        let list = |format: &str| self.run("list", vec!["-deps".into(), format.into()], "./...");
        // On failure, run again without the JSON, so that the report shows only the errors.
        let listing = list("-json").or_else(|error| list(r#"-f={{""}}"#).and(Err(error)))?;
        Ok(serde_json::Deserializer::from_str(&listing).into_iter().map_while(Result::ok).collect())
    }

    /// Runs a `go` subcommand on the request's files, or on `packages` if the request has no files.
    fn run(&self, command: &str, options: Vec<OsString>, packages: &str) -> BuildResult<String> {
        let mut arguments: Vec<OsString> = vec![command.into(), "-buildvcs=false".into()];
        arguments.extend(options);
        if let Some(substitute) = self.request.substitute {
            let overlay = self.out.join("overlay.json");
            let replaced = self.request.files[0].to_string_lossy();
            let json = serde_json::json!({ "Replace": { replaced: substitute.to_string_lossy() } });
            fs::write(&overlay, json.to_string()).at("write", &overlay)?;
            arguments.extend(["-overlay".into(), overlay.into()]);
        }
        if self.request.files.is_empty() {
            arguments.push(packages.into());
        }
        arguments.extend(self.request.files.iter().map(OsString::from));
        let tool = adapt_to_sandbox(self.builder.launch(self.go, arguments, self.request.root), self.cache);
        self.builder.run_tool_with_advice(tool, &[self.out, self.cache], |failure, output| {
            self.with_fix(failure, output)
        })
    }

    /// Adds advice to a build failure that was caused by a missing `go.sum` or by modules that are not downloaded.
    fn with_fix(&self, failure: Problem, output: &str) -> Problem {
        let place = shell_word(&self.request.folder.to_string_lossy());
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

/// Sets up a sandboxed `go` command to work offline with a private cache. An unconfined command is returned unchanged.
fn adapt_to_sandbox(mut tool: Launch, cache: &Path) -> Launch {
    let Some(sandbox) = &mut tool.sandbox else { return tool };
    for folder in [&FOLDERS.goroot, &FOLDERS.gomodcache].into_iter().filter(|folder| folder.is_absolute()) {
        sandbox.allow_except_hidden(files::resolve(folder));
    }
    // The module cache does not exist until a module is fetched, and a sandboxed Go could not create it.
    let modules =
        if FOLDERS.gomodcache.is_dir() { FOLDERS.gomodcache.clone() } else { cache.join("modules") };
    tool.with_variable("GOCACHE", cache)
        .with_variable("GOROOT", &FOLDERS.goroot)
        .with_variable("GOMODCACHE", modules)
        .with_variable("GOPROXY", "off")
        .with_variable("GOTOOLCHAIN", "local")
}
