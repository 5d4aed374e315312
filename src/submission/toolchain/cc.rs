//! Calls the C and C++ compilers.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::definition::{EntryPoint, program_name};
use super::depfile;
use super::symbols::Symbols;
use crate::process;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{is_in_side_folder, is_named_as_old, relative};
use crate::submission::source;
use crate::util::files;
use crate::util::sort::Arrange;

pub const C_TOOLS: &[&str] = &["cc", "gcc", "clang"];
pub const CPP_TOOLS: &[&str] = &["c++", "g++", "clang++"];

/// The `-std` option for the newest C++ standard that the compiler supports.
static NEWEST_STANDARD: LazyLock<Option<&str>> = LazyLock::new(|| {
    let compiler = find_tool(CPP_TOOLS).ok()?;
    let is_known = |option: &&str| process::ask(&compiler, &[option, "-x", "c++", "-E", "-"]).is_some();
    ["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17"].into_iter().find(is_known)
});

pub fn is_cpp(source: &Path) -> bool {
    source.extension().is_some_and(|extension| extension != "c" && extension != "C")
}

pub fn find_compiler(is_cpp: bool) -> BuildResult<PathBuf> {
    find_tool(if is_cpp { CPP_TOOLS } else { C_TOOLS })
}

/// The object file that one source file was compiled to.
pub struct Object {
    pub source: PathBuf,
    /// All the files that the source includes, directly or indirectly.
    pub includes: Vec<PathBuf>,
    path: PathBuf,
    is_cpp: bool,
}

/// Compiles and links the files of one entry point, and records which files the compiler read.
pub struct Compiler<'a> {
    builder: &'a Builder<'a>,
    entry: &'a EntryPoint<'a>,
    out: &'a Path,
    /// The options that tell the compiler where to look for headers.
    search: Vec<OsString>,
    inputs: BTreeSet<PathBuf>,
    /// How many files have been compiled.
    count: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(builder: &'a Builder, entry: &'a EntryPoint, headers: &[PathBuf], out: &'a Path) -> Self {
        let search = search_options(entry.root, headers);
        Self { builder, entry, out, search, inputs: BTreeSet::new(), count: 0 }
    }

    pub fn compile(&mut self, source: &Path) -> BuildResult<Object> {
        self.count += 1;
        let as_c = || self.compile_as(source, false, None);
        // Each new standard removes a few old names, so fall back on the compiler's default standard.
        let as_cpp = || {
            or_else_try(self.compile_as(source, true, *NEWEST_STANDARD), || {
                self.compile_as(source, true, None)
            })
        };
        let object = if is_cpp(source) {
            as_cpp()?
        } else if source.extension().is_some_and(|extension| extension == "C") {
            // Compilers take `.C` for C++, but on Windows it is the same as `.c`, so try both.
            or_else_try(as_c(), as_cpp)?
        } else {
            as_c()?
        };
        self.inputs.extend(object.includes.iter().cloned());
        Ok(object)
    }

    fn compile_as(&self, source: &Path, is_cpp: bool, standard: Option<&str>) -> BuildResult<Object> {
        let path = self.out.join(format!("{}.o", self.count));
        let depfile = path.with_extension("d");
        let language = if is_cpp { "c++" } else { "c" };
        let mut arguments: Vec<OsString> = ["-O2", "-c", "-MD", "-x", language].map(Into::into).into();
        arguments.extend(standard.map(Into::into));
        // Rename any `main` in a helper, which may have its own for testing.
        if source != self.entry.file {
            arguments.push(format!("-Dmain=unused_main_{}", self.count).into());
        }
        arguments.extend(self.search.iter().cloned());
        arguments.extend(["-MF".into(), (&depfile).into(), "-o".into(), (&path).into(), source.into()]);
        self.run(&find_compiler(is_cpp)?, arguments)?;

        let includes = depfile::inputs(&depfile, self.entry.root);
        let includes = includes.iter().map(|file| files::resolve(file)).collect();
        Ok(Object { source: source.into(), includes, path, is_cpp })
    }

    pub fn symbols_of(&self, object: &Object) -> BuildResult<Symbols> {
        let listing = self.run(&find_tool(&["nm"])?, vec!["-gP".into(), (&object.path).into()])?;
        Ok(Symbols::parse(&listing))
    }

    pub fn link(&self, objects: &[&Object]) -> BuildResult<()> {
        let linker = find_compiler(objects.iter().any(|object| object.is_cpp))?;
        let mut arguments: Vec<OsString> = vec!["-o".into(), self.out.join(program_name()).into()];
        arguments.extend(objects.iter().map(|object| object.path.clone().into()));
        arguments.extend(["-lm".into(), "-pthread".into()]);
        self.run(&linker, arguments).map(drop)
    }

    fn run(&self, tool: &Path, arguments: Vec<OsString>) -> BuildResult<String> {
        self.builder.run_tool(self.builder.launch(tool, arguments, self.entry.root), &[self.out])
    }

    /// Returns the files that the build read, without the system's headers.
    pub fn into_inputs(self) -> Vec<PathBuf> {
        // The system's headers change together with the compiler, which is already in the cache key.
        let is_own = |file: &PathBuf| !file.starts_with("/usr/include") && !file.starts_with("/usr/lib");
        let mut inputs: Vec<PathBuf> = self.inputs.into_iter().filter(is_own).collect();
        // The depfile omits files that the assembler embeds with `.incbin`, so count every file as an input.
        if inputs.iter().any(|file| source::text_of(file).contains(".incbin")) {
            inputs.extend(self.builder.files_in(self.entry.root));
        }
        inputs
    }
}

/// Returns the options that let `#include` find the submission's headers, without shadowing the system's headers.
fn search_options(root: &Path, headers: &[PathBuf]) -> Vec<OsString> {
    let ancestors = headers.iter().flat_map(|header| header.ancestors().skip(1));
    let distinct: BTreeSet<&Path> = ancestors.filter(|folder| folder.starts_with(root)).collect();
    let mut folders = Vec::from_iter(distinct);
    folders.arrange_by_key(|folder| {
        let inner = relative(folder, root);
        (is_in_side_folder(inner) || is_named_as_old(inner), !folder.ends_with("include"))
    });
    let options = |folder: &Path| ["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()];
    folders.into_iter().flat_map(options).collect()
}
