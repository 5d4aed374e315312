//! Compiles Java, and asks the JDK which classes have a main.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::two_versions;
use super::java_unit::Unit;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::{BuildInfo, Key};
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{extension_of, is_named_as_old, name_of};
use crate::util::error::{IoContext, Result};
use crate::util::files;
use crate::util::problem::Problem;
use crate::util::sort::Arrange;

const OPTIONS: [&str; 9] =
    ["-g", "-encoding", "UTF-8", "-proc:none", "-Xprefer:source", "-sourcepath", ".", "-d", "../classes"];

/// Turns off the JVM's optimising compiler, which does not pay off in a tool that runs for about a second.
const START_QUICKLY: &str = "-J-XX:TieredStopAtLevel=1";

/// The signatures of a main method, as `javap` prints them.
const MAINS: [&str; 3] =
    [" void main()", " void main(java.lang.String[])", " void main(java.lang.String...)"];

/// The source files of a build, keyed by their `expected_path`.
type Units<'a> = BTreeMap<&'a Path, &'a Unit>;

/// The compiled classes of one build.
pub struct Classes {
    pub folder: PathBuf,
    /// The entry point's classes that have a main method, the likeliest first.
    pub mains: Vec<String>,
}

/// The build of one entry point.
pub struct Job<'a> {
    pub builder: &'a Builder<'a>,
    pub javac: &'a Path,
    pub main: &'a Unit,
    pub libraries: &'a [PathBuf],
    pub is_lone: bool,
    /// Whether the submission has a Maven or Gradle build file.
    pub has_dependencies: bool,
}

impl Job<'_> {
    /// Compiles the entry point, with those of the `others` that it may use.
    pub fn compile(&self, others: &[Unit]) -> BuildResult<Classes> {
        let units = self.one_file_per_class(others)?;
        let built = self.builder.cached(self.key(&units), |out| {
            write_sources(&units, &out.join("source"))?;
            self.compile_with_helpers(&units, out)?;
            Ok(BuildInfo { products: self.main_classes(out)?, ..BuildInfo::default() })
        })?;
        Ok(Classes { folder: built.folder.join("classes"), mains: built.products })
    }

    /// Picks one source file for each class.
    ///
    /// Among files for the same class, the order of preference is: not a test, not named as old, nearest to the entry
    /// point. Fails if two different helper files tie.
    fn one_file_per_class<'u>(&'u self, others: &'u [Unit]) -> Result<Units<'u>, Problem> {
        let rank = |unit: &Unit| {
            let nearness =
                unit.file.iter().zip(&self.main.file).take_while(|(own, main)| own == main).count();
            let is_old = is_named_as_old(&unit.file.iter().skip(nearness).collect::<PathBuf>());
            (!unit.is_test, !is_old, nearness, Reverse(unit.file.components().count()))
        };
        let mut helpers: Vec<&Unit> =
            others.iter().filter(|unit| unit.expected_path != self.main.expected_path).collect();
        helpers.arrange_by_key(|unit| Reverse(rank(unit)));
        let mut units = Units::from([(&*self.main.expected_path, self.main)]);
        for unit in helpers {
            let best = *units.entry(&unit.expected_path).or_insert(unit);
            if rank(best) == rank(unit) && best.text != unit.text && !unit.has_main && !unit.is_test {
                return Err(two_versions([best, unit].map(|unit| name_of(&unit.file))));
            }
        }
        Ok(units)
    }

    fn key(&self, units: &Units) -> Key {
        let mut key = self.builder.key("javac");
        key.add_file_metadata(self.javac);
        key.add(&self.main.file);
        for unit in units.values() {
            key.add((&unit.expected_path, &unit.text, unit.is_test));
        }
        for library in self.libraries {
            if library.is_dir() {
                self.builder.files_with(&["class"], library).iter().for_each(|class| key.add_file(class));
            } else {
                key.add_file(library);
            }
        }
        key
    }

    /// Compiles the entry point with all its helpers, or alone if that fails. javac finds a class that is loaded by
    /// name, or that shares a file with another class, only if its file is listed.
    fn compile_with_helpers(&self, units: &Units, out: &Path) -> BuildResult<()> {
        let mut helpers: Vec<&Unit> = units.values().copied().collect();
        helpers
            .retain(|unit| !unit.has_main && !unit.is_test && unit.expected_path != self.main.expected_path);
        if self.is_lone || helpers.is_empty() {
            return self.run_javac(&[], out);
        }
        or_else_try(self.run_javac(&helpers, out), || self.run_javac(&[], out))
    }

    fn run_javac(&self, helpers: &[&Unit], out: &Path) -> BuildResult<()> {
        let classes = out.join("classes");
        fs::create_dir_all(&classes).at("write", &classes)?;
        let mut folders = vec![classes];
        folders.extend_from_slice(self.libraries);

        let mut arguments: Vec<OsString> = OPTIONS.map(Into::into).into();
        arguments.extend(["-cp".into(), class_path(&folders), self.main.expected_path.clone().into()]);
        arguments.extend(helpers.iter().map(|helper| helper.expected_path.clone().into()));
        self.run(self.javac, arguments, &out.join("source"), out).map(drop)
    }

    /// Asks `javap` which of the entry point's classes have a main. The class that is named like the file comes first.
    fn main_classes(&self, out: &Path) -> BuildResult<Vec<String>> {
        let package = out.join("classes").join(self.main.package());
        let class_files = class_files_in(&package);
        if class_files.is_empty() {
            return Ok(Vec::new());
        }
        let listing = self.run(&tool_beside(self.javac, "javap")?, class_files, &package, out)?;

        let named_like_file =
            self.main.expected_path.with_extension("").to_string_lossy().replace(['/', '\\'], ".");
        let from_entry = format!("\"{}\"", name_of(&self.main.expected_path));
        let mut mains = Vec::new();
        for class in listing.split("Compiled from ").filter(|class| class.starts_with(&from_entry)) {
            let name = name_in(class);
            // A lone file may inherit its main from a neighbour.
            let may_inherit = self.is_lone && !self.main.has_main && name == named_like_file;
            if may_inherit || MAINS.iter().any(|main| class.contains(main)) {
                mains.push(name.to_owned());
            }
        }
        mains.arrange_by_key(|name| *name != named_like_file);
        Ok(mains)
    }

    fn run(&self, tool: &Path, arguments: Vec<OsString>, folder: &Path, out: &Path) -> BuildResult<String> {
        let arguments = [START_QUICKLY.into()].into_iter().chain(arguments);
        let launch = self.builder.launch(tool, arguments, folder).with_variable("LC_ALL", "C.UTF-8");
        self.builder.run_tool_with_advice(launch, &[out], |failure, output| {
            if self.has_dependencies && output.contains("does not exist") {
                failure.author_can("Maven and Gradle are not run, so put each library's jar in lib/")
            } else {
                failure
            }
        })
    }
}

/// Writes each source file to its expected path below `folder`.
fn write_sources(units: &Units, folder: &Path) -> Result<()> {
    for unit in units.values() {
        let copy = folder.join(&unit.expected_path);
        fs::create_dir_all(folder.join(unit.package())).at("write", &copy)?;
        fs::write(&copy, &unit.text).at("write", &copy)?;
    }
    Ok(())
}

fn class_files_in(folder: &Path) -> Vec<OsString> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
    names.retain(|name| extension_of(name.as_ref()) == "class");
    names.sort();
    names
}

/// Returns the class name from `javap`'s listing of one class, whose second line is like `public class hw.Bot<T> {`.
fn name_in(class: &str) -> &str {
    let words = class.lines().nth(1).unwrap_or_default().split([' ', '<']);
    words.skip_while(|word| !["class", "interface"].contains(word)).nth(1).unwrap_or_default()
}

/// Joins paths into a class path. A path that contains the separator cannot be listed, and is left out.
pub fn class_path(folders: &[PathBuf]) -> OsString {
    env::join_paths(folders.iter().filter(|folder| env::join_paths([folder]).is_ok())).unwrap_or_default()
}

/// Finds a tool in the same JDK as `javac`, or else on PATH. The tool on PATH may belong to an older JDK, which could
/// not load the compiled classes.
pub fn tool_beside(javac: &Path, name: &str) -> BuildResult<PathBuf> {
    which::which(files::resolve(javac).with_file_name(name)).or_else(|_| find_tool(&[name]))
}
