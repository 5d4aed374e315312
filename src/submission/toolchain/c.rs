//! Decides which of a C or C++ submission's files make up its program.

use std::path::{Path, PathBuf};

use super::cc::{C_TOOLS, CPP_TOOLS, Compiler, Object, find_compiler, is_cpp};
use super::definition::{EntryPoint, Idioms, Toolchain, program_name, two_versions};
use super::{make, symbols};
use crate::process::Launch;
use crate::submission::builder::{Builder, build_failed};
use crate::submission::cache::BuildInfo;
use crate::submission::error::{BuildError, BuildResult, or_else_try};
use crate::submission::listing::{extension_of, is_named_as_old, is_side_file, relative, stem_of};
use crate::submission::source;

const SOURCES: &[&str] = &["c", "C", "cpp", "cc", "cxx"];
const HEADERS: &[&str] = &["h", "H", "hpp", "hh", "hxx", "inc"];

pub const C: Toolchain = Toolchain {
    extensions: &["c"],
    tools: C_TOOLS,
    other_tools: &[],
    is_compiled: true,
    needs_source_as_cwd: false,
    accepts: source::is_not_utf16,
    may_be_entry_point: source::mentions_main,
    build,
    project: Some(make::PROJECT),
    install_command: |_| None,
    idioms: Idioms {
        reply: "printf(\"%s\\n\", reply); fflush(stdout);",
        log: "fprintf(stderr, ...)",
        read: "while (fgets(line, sizeof line, stdin))",
    },
};

pub const CPP: Toolchain = Toolchain {
    extensions: &["cpp", "cc", "cxx"],
    tools: CPP_TOOLS,
    idioms: Idioms {
        reply: "std::cout << reply << std::endl;",
        log: "std::cerr << ...",
        read: "while (std::getline(std::cin, line))",
    },
    ..C
};

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let in_root =
        |extensions| if entry.is_lone { Vec::new() } else { builder.files_with(extensions, entry.root) };
    let mut others = in_root(SOURCES);
    // A set-aside file may be needed after all: `part-1.c` and `part-2.c` only look like repeated uploads.
    let mut set_aside = if entry.is_lone { Vec::new() } else { builder.set_aside_in(entry.root) };
    set_aside.retain(|file| SOURCES.contains(&&*extension_of(file)));
    others.extend(set_aside.iter().cloned());
    others.retain(|other| other != entry.file);
    let headers = in_root(HEADERS);

    let mut key = builder.key("c");
    key.add_file_metadata(&find_compiler(is_cpp(entry.file))?);
    key.add_file(entry.file);
    others.iter().for_each(|other| key.add_file(other));
    key.add(&headers);
    let built = builder.cached(key, |out| {
        let mut compiler = Compiler::new(builder, entry, &headers, out);
        let objects = vec![compiler.compile(entry.file)?];
        let mut job = Job { entry, compiler, objects, set_aside: &set_aside, failed: Vec::new() };
        job.make_program(&others)?;
        Ok(BuildInfo { inputs: job.compiler.into_inputs(), ..BuildInfo::default() })
    })?;
    Ok(vec![builder.launch_bare(&built.folder.join(program_name()), entry.folder)])
}

/// The build of one entry point.
struct Job<'a> {
    entry: &'a EntryPoint<'a>,
    compiler: Compiler<'a>,
    /// The objects compiled so far, with the entry point's object first.
    objects: Vec<Object>,
    set_aside: &'a [PathBuf],
    /// The plain helpers that did not compile.
    failed: Vec<PathBuf>,
}

impl Job<'_> {
    /// Compiles and links the program. Most folders hold a single program, so all the plain helpers are linked first.
    /// If that fails, the symbol tables decide which files belong to the program.
    fn make_program(&mut self, others: &[PathBuf]) -> BuildResult<()> {
        let (plain, doubtful): (Vec<_>, Vec<_>) =
            others.iter().partition(|other| self.is_plain_helper(other));
        let linked = self.link_all(&plain);
        if others.is_empty() {
            return linked;
        }
        or_else_try(linked, || self.link_what_is_used(&doubtful))
    }

    /// Whether a source file clearly belongs to the program: it is in the entry point's language, has no main, and is
    /// neither set aside nor a test or build output.
    fn is_plain_helper(&self, source: &Path) -> bool {
        is_cpp(source) == is_cpp(self.entry.file)
            && !self.set_aside.iter().any(|file| file == source)
            && !is_side_file(relative(source, self.entry.root))
            && !source::mentions_main(&source::text_of(source))
    }

    /// Whether another source file has an `#include` of this file, and so contains its code already.
    fn is_included(&self, source: &Path) -> bool {
        let mut others = self.objects.iter().filter(|object| object.source != source);
        others.any(|object| object.includes.iter().any(|included| included == source))
    }

    /// Compiles all the `helpers`, and links them with the entry point.
    fn link_all(&mut self, helpers: &[&PathBuf]) -> BuildResult<()> {
        let mut first_failure = None;
        for &source in helpers {
            if self.is_included(source) {
                continue;
            }
            match self.compiler.compile(source) {
                Ok(object) => self.objects.push(object),
                Err(error @ BuildError::Keeper(_)) => return Err(error),
                Err(error) => {
                    self.failed.push(source.clone());
                    first_failure.get_or_insert(error);
                }
            }
        }
        if let Some(error) = first_failure {
            return Err(error);
        }
        let whole: Vec<&Object> =
            self.objects.iter().filter(|object| !self.is_included(&object.source)).collect();
        self.compiler.link(&whole)
    }

    /// Also compiles the `doubtful` files, and then links only the objects whose symbols the program needs.
    fn link_what_is_used(&mut self, doubtful: &[&PathBuf]) -> BuildResult<()> {
        let plain_count = self.objects.len();
        for source in doubtful {
            match self.compiler.compile(source) {
                Ok(object) => self.objects.push(object),
                Err(error @ BuildError::Keeper(_)) => return Err(error),
                // Skip the file. If the program needs it, the link will fail.
                Err(BuildError::Broken(_)) => {}
            }
        }
        let symbols = self.objects.iter().map(|object| self.compiler.symbols_of(object));
        let symbols = symbols.collect::<BuildResult<Vec<_>>>()?;
        let rank = |index: usize| {
            let source = &self.objects[index].source;
            let is_beside_main = source.parent() == self.entry.file.parent();
            let is_current = !is_named_as_old(relative(source, self.entry.root));
            (is_current, index < plain_count, is_beside_main)
        };
        let name = |index: usize| relative(&self.objects[index].source, self.entry.root).display();
        let indices =
            symbols::needed(&symbols, rank).map_err(|rivals| two_versions(rivals.into_iter().map(name)))?;
        let used: Vec<&Object> = indices.into_iter().map(|index| &self.objects[index]).collect();

        // `pick_old.c` must not stand in for a `pick.c` that has a mistake.
        let is_replaced = |lost: &PathBuf| used[1..].iter().any(|object| is_copy_of(&object.source, lost));
        if self.failed.iter().any(is_replaced) {
            return Err(build_failed().into());
        }
        self.compiler.link(&used)
    }
}

/// Whether the file's name and place suggest that it is an older version of the `original`.
fn is_copy_of(file: &Path, original: &Path) -> bool {
    let is_no_nearer = file.components().count() >= original.components().count();
    is_no_nearer && stem_of(file).contains(&stem_of(original))
}
