//! Decides which of a Java submission's files are compiled, and what goes on the class path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::definition::{EntryPoint, Idioms, Toolchain};
use super::java_unit::Unit;
use super::javac::{Classes, Job, class_path, tool_beside};
use crate::process::Launch;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{extension_of, is_in_side_folder, is_side_file, name_of, relative};
use crate::submission::source;

const TOOLS: &[&str] = &["javac"];
/// Where Maven, Gradle and IDEs keep the files that go on the class path.
const RESOURCE_FOLDERS: [&str; 2] = ["resources", "res"];

pub const JAVA: Toolchain = Toolchain {
    extensions: &["java"],
    tools: TOOLS,
    other_tools: &["java"],
    is_compiled: true,
    needs_source_as_cwd: false,
    accepts: |bytes| source::is_utf8(bytes) && !source::has_bom(bytes),
    may_be_entry_point: source::mentions_main,
    build,
    project: None,
    install_command: |_| None,
    idioms: Idioms {
        reply: "System.out.println(reply); System.out.flush();",
        log: "System.err.println(...)",
        read: "while ((line = in.readLine()) != null)",
    },
};

/// Returns the command that runs a jar in `folder`.
pub fn run_jar(builder: &Builder, jar: &Path, folder: &Path) -> BuildResult<Launch> {
    let java = find_tool(&["java"])?;
    Ok(with_utf8_locale(builder.launch(&java, [Path::new("-jar"), jar], folder)))
}

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let javac = find_tool(TOOLS)?;
    let main = Unit::read(entry.file, entry.root)?;
    let source_root = source_root(entry, &main);
    let files = builder.files_in(if entry.is_lone { source_root } else { entry.root });
    let libraries = if entry.is_lone { Vec::new() } else { libraries(&files, entry.root) };
    let units = read_units(&files, entry.root);

    let job = Job {
        builder,
        javac: &javac,
        main: &main,
        libraries: &libraries,
        is_lone: entry.is_lone,
        has_dependencies: files.iter().any(|file| lists_dependencies(file)),
    };
    let classes = if entry.is_lone { compile_lone(&job, units, source_root) } else { job.compile(&units) }?;

    let mut folders = vec![classes.folder];
    folders.extend(resource_folders(&files, entry.root));
    folders.extend(libraries);
    folders.push(source_root.into());
    let java = tool_beside(&javac, "java")?;
    let launch = |class: &String| {
        let arguments = ["-cp".into(), class_path(&folders), class.into()];
        with_utf8_locale(builder.launch(&java, arguments, entry.folder))
    };
    Ok(classes.mains.iter().map(launch).collect())
}

/// Whether a file is a Maven or Gradle build file.
fn lists_dependencies(file: &Path) -> bool {
    ["pom.xml", "build.gradle", "build.gradle.kts"].iter().any(|name| file.ends_with(name))
}

/// Returns the folder that package names are relative to: `src` for `src/hw/Bot.java` in package `hw`. For a lone file,
/// the search starts from its original folder, not from a mended copy.
fn source_root<'a>(entry: &EntryPoint<'a>, main: &Unit) -> &'a Path {
    let home = if entry.is_lone { entry.folder } else { entry.file.parent().unwrap_or(entry.root) };
    if !home.ends_with(main.package()) {
        return home;
    }
    home.ancestors().nth(main.package().components().count()).unwrap_or(home)
}

fn read_units(files: &[PathBuf], root: &Path) -> Vec<Unit> {
    let is_source = |file: &&PathBuf| {
        file.extension().is_some_and(|own| own == "java") && name_of(file) != "module-info.java"
    };
    files.iter().filter(is_source).filter_map(|file| Unit::read(file, root).ok()).collect()
}

/// Compiles a lone file with its neighbours. Other bots of the run are included only if the build fails without them,
/// because a rival called `Random.java` would shadow `java.util.Random`.
fn compile_lone(job: &Job, mut neighbours: Vec<Unit>, source_root: &Path) -> BuildResult<Classes> {
    neighbours
        .retain(|unit| unit.file == source_root.join(&unit.expected_path) && unit.file != job.main.file);
    let is_rival = |unit: &mut Unit| job.builder.surroundings.is_entrant(&unit.file);
    let rivals: Vec<Unit> = neighbours.extract_if(.., is_rival).collect();
    let without_rivals = job.compile(&neighbours);
    if rivals.is_empty() {
        return without_rivals;
    }
    neighbours.extend(rivals);
    or_else_try(without_rivals, || job.compile(&neighbours))
}

fn resource_folders(files: &[PathBuf], root: &Path) -> BTreeSet<PathBuf> {
    let is_for_resources = |folder: &&Path| {
        folder.starts_with(root)
            && RESOURCE_FOLDERS.contains(&&*name_of(folder))
            && !is_in_side_folder(relative(folder, root))
    };
    files
        .iter()
        .flat_map(|file| file.ancestors().skip(1))
        .filter(is_for_resources)
        .map(PathBuf::from)
        .collect()
}

/// Returns the submission's jars, plus `root` if it directly holds class files, such as a course's support code.
fn libraries(files: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    let is_own = |file: &&PathBuf| !is_side_file(relative(file, root));
    let jars = files.iter().filter(is_own).filter(|file| extension_of(file) == "jar");
    let has_classes = files.iter().any(|file| extension_of(file) == "class" && file.parent() == Some(root));
    jars.cloned().chain(has_classes.then(|| root.into())).collect()
}

/// Sets a UTF-8 locale if the command has a non-ASCII path. Java decodes paths with the locale's encoding, which is
/// ASCII where no locale is set or installed.
fn with_utf8_locale(launch: Launch) -> Launch {
    let is_ascii =
        launch.folder.as_os_str().is_ascii() && launch.arguments.iter().all(|word| word.is_ascii());
    if is_ascii { launch } else { launch.with_variable("LC_ALL", "C.UTF-8") }
}
