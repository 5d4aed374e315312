//! C and C++, which share their compilers' habits.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::definition::{EntryPoint, Idioms, Toolchain, program_name};
use super::symbols::{self, Symbols};
use super::{depfile, make};
use crate::process::{self, Launch};
use crate::submission::builder::{BUILD_FAILED, Builder, find_tool};
use crate::submission::cache::Findings;
use crate::submission::error::{BuildError, BuildResult, broken, or_else_try};
use crate::submission::listing::{is_side_file, relative, stem_of};
use crate::submission::source;
use crate::util::files;

const C_TOOLS: &[&str] = &["cc", "gcc", "clang"];
const CPP_TOOLS: &[&str] = &["c++", "g++", "clang++"];
const SOURCES: &[&str] = &["c", "C", "cpp", "cc", "cxx"];
const HEADERS: &[&str] = &["h", "H", "hpp", "hh", "hxx", "inc"];

pub const C: Toolchain = Toolchain {
    extensions: &["c"],
    tools: C_TOOLS,
    other_tools: &[],
    is_compiled: true,
    is_classic: true,
    runs_among_its_sources: false,
    accepts: source::is_not_utf16,
    may_start_here: source::mentions_main,
    signs: &["intmain(", "voidmain("],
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

/// The option for the newest C++ that the compiler knows.
static NEWEST_STANDARD: LazyLock<Option<&str>> = LazyLock::new(|| {
    let compiler = find_tool(CPP_TOOLS).ok()?;
    let is_known = |option: &&str| process::ask(&compiler, &[option, "-x", "c++", "-E", "-"]).is_some();
    ["-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17"].into_iter().find(is_known)
});

fn is_cpp(source: &Path) -> bool {
    source.extension().is_some_and(|extension| extension != "c" && extension != "C")
}

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let in_root =
        |extensions| if entry.is_lone { Vec::new() } else { builder.files_with(extensions, entry.root) };
    let mut others = in_root(SOURCES);
    others.retain(|other| other != entry.file);
    let headers = in_root(HEADERS);

    let mut key = builder.key("c");
    key.add_tool(&find_tool(if is_cpp(entry.file) { CPP_TOOLS } else { C_TOOLS })?);
    key.add_file(entry.file);
    others.iter().for_each(|other| key.add_file(other));
    key.add(&headers);
    let built = builder.cached(key, |out| {
        let mut job = Job {
            builder,
            entry,
            out,
            search: search_options(entry, &headers),
            inputs: BTreeSet::new(),
            count: 0,
        };
        job.make_program(&others)?;
        Ok(Findings { inputs: job.into_inputs(), ..Findings::default() })
    })?;
    Ok(vec![builder.launch_bare(&built.folder.join(program_name()), entry.folder)])
}

/// Lets `#include` find the submission's headers, but never in place of the system's.
fn search_options(entry: &EntryPoint, headers: &[PathBuf]) -> Vec<OsString> {
    let folders = headers.iter().flat_map(|header| header.ancestors().skip(1));
    let mut folders: Vec<&Path> =
        Vec::from_iter(folders.filter(|folder| folder.starts_with(entry.root)).collect::<BTreeSet<_>>());
    folders.sort_by_key(|folder| {
        (is_side_file(&relative(folder, entry.root).join("x")), !folder.ends_with("include"))
    });
    folders
        .into_iter()
        .flat_map(|folder| ["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()])
        .collect()
}

/// One source file, compiled.
#[derive(Clone)]
struct Object {
    source: PathBuf,
    path: PathBuf,
    is_cpp: bool,
    /// All the files that it includes.
    includes: Vec<PathBuf>,
}

/// The build of one entry point.
struct Job<'a> {
    builder: &'a Builder<'a>,
    entry: &'a EntryPoint<'a>,
    out: &'a Path,
    search: Vec<OsString>,
    inputs: BTreeSet<PathBuf>,
    /// How many files have been compiled.
    count: usize,
}

impl Job<'_> {
    /// Most folders are one program, all of which is linked. In the others, the symbols say what belongs to it.
    fn make_program(&mut self, others: &[PathBuf]) -> BuildResult<()> {
        let mut objects = vec![self.compile(self.entry.file)?];
        let mut failures = Vec::new();
        let is_included = |objects: &[Object], file: &Path| {
            objects.iter().any(|object| {
                object.source != file && object.includes.iter().any(|included| included == file)
            })
        };
        let (plain, doubtful): (Vec<_>, Vec<_>) =
            others.iter().partition(|other| self.is_plain_helper(other));
        for source in plain {
            if !is_included(&objects, source) {
                self.compile_into(source, &mut objects, &mut failures)?;
            }
        }
        let whole: Vec<&Object> =
            objects.iter().filter(|object| !is_included(&objects, &object.source)).collect();
        let linked = if failures.is_empty() { self.link(&whole) } else { Err(failures.remove(0)) };
        if others.is_empty() {
            return linked;
        }
        or_else_try(linked, || {
            let compiled = objects.len();
            for source in doubtful {
                self.compile_into(source, &mut objects, &mut Vec::new())?;
            }
            self.link_what_is_used(&objects, compiled, others)
        })
    }

    fn is_plain_helper(&self, source: &Path) -> bool {
        is_cpp(source) == is_cpp(self.entry.file)
            && !is_side_file(relative(source, self.entry.root))
            && !source::mentions_main(&source::text_of(source))
    }

    /// The first `plain` objects are the entry point and its plain helpers.
    fn link_what_is_used(&self, objects: &[Object], plain: usize, others: &[PathBuf]) -> BuildResult<()> {
        let nm = find_tool(&["nm"])?;
        let symbols_of = |object: &Object| {
            let tool = self.builder.launch(&nm, [Path::new("-gP"), &object.path], self.out);
            Ok(Symbols::parse(&self.builder.run_tool(tool, &[self.out])?))
        };
        let symbols = objects.iter().map(symbols_of).collect::<BuildResult<Vec<_>>>()?;
        let merit = |place: usize| {
            let source = &objects[place].source;
            let has_header =
                objects[0].includes.iter().any(|header| header.file_stem() == source.file_stem());
            (place < plain, has_header, source.parent() == self.entry.file.parent())
        };
        let used: Vec<&Object> =
            symbols::needed(&symbols, merit).into_iter().map(|place| &objects[place]).collect();

        // `pick_old.c` must not stand in for a `pick.c` that has a mistake.
        let mut uncompiled = others.iter().filter(|other| {
            self.is_plain_helper(other) && objects.iter().all(|object| object.source != **other)
        });
        let is_replaced = |lost: &PathBuf| {
            let is_its_copy = |object: &&Object| {
                let is_no_nearer = object.source.components().count() >= lost.components().count();
                is_no_nearer && stem_of(&object.source).contains(&stem_of(lost))
            };
            !objects[0].includes.contains(lost) && used[1..].iter().any(is_its_copy)
        };
        if uncompiled.any(is_replaced) {
            return Err(broken(BUILD_FAILED, []));
        }
        self.link(&used)
    }

    fn compile_into(
        &mut self,
        source: &Path,
        objects: &mut Vec<Object>,
        failures: &mut Vec<BuildError>,
    ) -> BuildResult<()> {
        match self.compile(source) {
            Ok(object) => objects.push(object),
            Err(error @ BuildError::Keeper(_)) => return Err(error),
            Err(error) => failures.push(error),
        }
        Ok(())
    }

    fn compile(&mut self, source: &Path) -> BuildResult<Object> {
        self.count += 1;
        let path = self.out.join(format!("{}.o", self.count));
        let depfile = path.with_extension("d");
        let compile_as = |is_cpp: bool, standard: Option<&str>| {
            let mut arguments: Vec<OsString> =
                ["-O2", "-c", "-MD", "-x", if is_cpp { "c++" } else { "c" }].map(Into::into).into();
            arguments.extend(standard.map(Into::into));
            // A helper may have a main of its own, to test itself.
            if source != self.entry.file {
                arguments.push(format!("-Dmain=unused_main_{}", self.count).into());
            }
            arguments.extend(self.search.iter().cloned());
            arguments.extend(["-MF".into(), (&depfile).into(), "-o".into(), (&path).into(), source.into()]);
            let compiler = find_tool(if is_cpp { CPP_TOOLS } else { C_TOOLS })?;
            self.builder.run_tool(self.builder.launch(&compiler, arguments, self.entry.root), &[self.out])?;
            Ok(is_cpp)
        };
        // Each new standard takes a few old names away.
        let as_cpp = || or_else_try(compile_as(true, *NEWEST_STANDARD), || compile_as(true, None));
        let is_cpp = match source.extension() {
            _ if is_cpp(source) => as_cpp(),
            // Compilers take a capital C for C++, and Windows for C.
            Some(extension) if extension == "C" => or_else_try(compile_as(false, None), as_cpp),
            _ => compile_as(false, None),
        }?;
        let includes: Vec<PathBuf> =
            depfile::inputs(&depfile, self.entry.root).iter().map(|file| files::resolve(file)).collect();
        self.inputs.extend(includes.iter().cloned());
        Ok(Object { source: source.into(), path, is_cpp, includes })
    }

    fn link(&self, objects: &[&Object]) -> BuildResult<()> {
        let linker = find_tool(if objects.iter().any(|object| object.is_cpp) { CPP_TOOLS } else { C_TOOLS })?;
        let mut arguments: Vec<OsString> = vec!["-o".into(), self.out.join(program_name()).into()];
        arguments.extend(objects.iter().map(|object| object.path.clone().into()));
        arguments.extend(["-lm".into(), "-pthread".into()]);
        self.builder.run_tool(self.builder.launch(&linker, arguments, self.entry.root), &[self.out]).map(drop)
    }

    fn into_inputs(self) -> Vec<PathBuf> {
        // The system's headers change with the compiler, which is in the key.
        let is_own = |file: &PathBuf| !file.starts_with("/usr/include") && !file.starts_with("/usr/lib");
        let mut inputs: Vec<PathBuf> = self.inputs.into_iter().filter(is_own).collect();
        // The compiler does not know what the assembler reads.
        if inputs.iter().any(|file| source::text_of(file).contains(".incbin")) {
            inputs.extend(self.builder.files_in(self.entry.root));
        }
        inputs
    }
}
