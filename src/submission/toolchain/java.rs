use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::{EntryPoint, Idioms, Toolchain};
use crate::process::Launch;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::Findings;
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::listing::{extension_of, is_side_file, name_of, relative, stem_of};
use crate::submission::source;
use crate::util::error::{Attempt, Result};
use crate::util::files;

const TOOLS: &[&str] = &["javac"];
/// Where Maven, Gradle and IDEs keep the files that go on the class path.
const RESOURCE_FOLDERS: [&str; 2] = ["resources", "res"];

pub const JAVA: Toolchain = Toolchain {
    extensions: &["java"],
    tools: TOOLS,
    other_tools: &["java"],
    is_compiled: true,
    is_classic: true,
    runs_among_its_sources: false,
    accepts: |bytes| source::is_utf8(bytes) && !source::has_bom(bytes),
    may_start_here: source::mentions_main,
    signs: &["voidmain("],
    build,
    project: None,
    install_command: |_| None,
    idioms: Idioms {
        reply: "System.out.println(reply); System.out.flush();",
        log: "System.err.println(...)",
        read: "while ((line = in.readLine()) != null)",
    },
};

pub fn run_jar(builder: &Builder, jar: &Path, folder: &Path) -> BuildResult<Launch> {
    let java = find_tool(&["java"])?;
    Ok(with_readable_paths(builder.launch(&java, [Path::new("-jar"), jar], folder)))
}

/// One source file, and the place that javac wants it in.
struct Unit {
    file: PathBuf,
    text: String,
    /// Its package's folders, and the name of its public class.
    place: PathBuf,
    has_main: bool,
    is_test: bool,
}

impl Unit {
    fn read(file: &Path, root: &Path) -> Result<Self> {
        let text = source::decode(&fs::read(file).at("read", file)?);
        let tokens = source::tokens(&text);
        let package =
            tokens.iter().skip_while(|token| **token != "package").skip(1).take_while(|token| **token != ";");
        let mut place: PathBuf = package.filter(|token| is_name(token)).collect();
        place.push(format!("{}.java", class_name(&tokens, &stem_of(file))));
        let is_test = is_side_file(relative(file, root)) || tokens.contains(&"junit");
        Ok(Self { file: file.into(), has_main: source::mentions_main(&text), is_test, place, text })
    }

    fn is_in_its_place(&self) -> bool {
        self.file.ends_with(&self.place)
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

/// The name that a file with these tokens must have. A download may have renamed it.
fn class_name<'a>(tokens: &[&'a str], stem: &'a str) -> &'a str {
    let mut depth = 0;
    let mut is_public = false;
    let mut first_class = None;
    for pair in tokens.windows(2) {
        match pair[0] {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 && is_name(pair[1]) => {
                if is_public {
                    return pair[1];
                }
                first_class = first_class.or(Some(pair[1]));
            }
            _ => {}
        }
    }
    if is_name(stem) { stem } else { first_class.unwrap_or("Bot") }
}

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let javac = find_tool(TOOLS)?;
    let main = Unit::read(entry.file, entry.root)?;
    // The folder from which packages count. A lone file's neighbours are in the folder that it came from.
    let home = if entry.is_lone { entry.folder } else { entry.file.parent().unwrap_or(entry.root) };
    let package = main.place.parent().filter(|package| home.ends_with(package));
    let source_root =
        package.and_then(|package| home.ancestors().nth(package.components().count())).unwrap_or(home);

    let files = builder.files_in(if entry.is_lone { source_root } else { entry.root });
    let libraries = if entry.is_lone { Vec::new() } else { libraries(&files, entry.root) };
    let is_source = |file: &&PathBuf| {
        file.extension().is_some_and(|own| own == "java") && name_of(file) != "module-info.java"
    };
    let units = |wanted: &dyn Fn(&Path) -> bool| {
        let sources = files.iter().filter(is_source).filter(|file| wanted(file));
        Vec::from_iter(sources.filter_map(|file| Unit::read(file, entry.root).ok()))
    };
    let job = Job { builder, javac: &javac, main: &main, libraries: &libraries, is_lone: entry.is_lone };
    let (classes, mains) = if entry.is_lone {
        // A rival called `Random.java` would replace `java.util.Random`, so rivals come in only if they are needed.
        let named_properly = |mut units: Vec<Unit>| {
            units.retain(|unit| unit.file == source_root.join(&unit.place));
            units
        };
        let alone = job.compile(named_properly(units(&|file| !builder.surroundings.is_entrant(file))));
        let has_rivals = files
            .iter()
            .filter(is_source)
            .any(|file| file != entry.file && builder.surroundings.is_entrant(file));
        if has_rivals {
            or_else_try(alone, || job.compile(named_properly(units(&|_| true))))?
        } else {
            alone?
        }
    } else {
        job.compile(units(&|_| true))?
    };

    let resources = files
        .iter()
        .flat_map(|file| file.ancestors().skip(1).take_while(|folder| folder.starts_with(entry.root)));
    let resources = resources.filter(|folder| {
        RESOURCE_FOLDERS.contains(&&*name_of(folder))
            && !is_side_file(&relative(folder, entry.root).join("x"))
    });
    let mut class_path = vec![classes];
    class_path.extend(resources.collect::<std::collections::BTreeSet<_>>().into_iter().map(PathBuf::from));
    class_path.extend(libraries);
    class_path.push(source_root.into());
    let java = beside(&javac, "java")?;
    let launch = |class: &String| {
        with_readable_paths(builder.launch(
            &java,
            ["-cp".into(), joined(&class_path), class.into()],
            entry.folder,
        ))
    };
    Ok(mains.iter().map(launch).collect())
}

/// The jars, and the folders of classes that came with no source, as a course's support code may.
fn libraries(files: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    let is_own = |file: &&PathBuf| !is_side_file(relative(file, root));
    let jars = files.iter().filter(is_own).filter(|file| extension_of(file) == "jar");
    let has_classes = files.iter().any(|file| extension_of(file) == "class" && file.parent() == Some(root));
    jars.cloned().chain(has_classes.then(|| root.into())).collect()
}

/// A path with the separator in it cannot be on a class path, and is left out.
fn joined(folders: &[PathBuf]) -> OsString {
    env::join_paths(folders.iter().filter(|folder| env::join_paths([folder]).is_ok())).unwrap_or_default()
}

/// A tool of the same JDK as `javac`. The one on PATH may be of an older one, which cannot load its classes.
fn beside(javac: &Path, name: &str) -> BuildResult<PathBuf> {
    which::which(files::resolve(javac).with_file_name(name)).or_else(|_| find_tool(&[name]))
}

/// Java reads paths in the locale's encoding, which is ASCII where no locale is set or installed.
fn with_readable_paths(launch: Launch) -> Launch {
    let is_ascii =
        launch.folder.as_os_str().is_ascii() && launch.arguments.iter().all(|word| word.is_ascii());
    if is_ascii { launch } else { launch.with_variable("LC_ALL", "C.UTF-8") }
}

/// The build of one entry point.
struct Job<'a> {
    builder: &'a Builder<'a>,
    javac: &'a Path,
    main: &'a Unit,
    libraries: &'a [PathBuf],
    is_lone: bool,
}

impl Job<'_> {
    /// Returns the folder of classes, and those of the entry point's that have a main.
    fn compile(&self, mut others: Vec<Unit>) -> BuildResult<(PathBuf, Vec<String>)> {
        // Of two files for one class, the one that is more plainly the bot's own comes last, and stays.
        let nearness = |unit: &Unit| {
            unit.file.iter().zip(&self.main.file).take_while(|(own, other)| own == other).count()
        };
        others.sort_by_cached_key(|unit| {
            (
                !unit.is_test,
                nearness(unit),
                std::cmp::Reverse(unit.file.components().count()),
                unit.is_in_its_place(),
            )
        });
        let units: BTreeMap<&Path, &Unit> =
            others.iter().chain([self.main]).map(|unit| (&*unit.place, unit)).collect();

        let mut key = self.builder.key("javac");
        key.add_tool(self.javac);
        key.add(&self.main.file);
        units.values().for_each(|unit| key.add((&unit.place, &unit.text, unit.is_test)));
        for library in self.libraries {
            let files = if library.is_dir() {
                self.builder.files_with(&["class"], library)
            } else {
                vec![library.clone()]
            };
            files.iter().for_each(|file| key.add_file(file));
        }
        let built = self.builder.cached(key, |out| {
            for (place, unit) in &units {
                let copy = out.join("source").join(place);
                fs::create_dir_all(copy.parent().unwrap_or(out))
                    .and_then(|()| fs::write(&copy, &unit.text))
                    .at("write", &copy)?;
            }
            // Classes that are loaded by name, or that share a file, are found only if javac is given them.
            let is_helper = |unit: &&&Unit| !self.is_lone && !unit.has_main && !unit.is_test;
            let helpers: Vec<&Path> = units.values().filter(is_helper).map(|unit| &*unit.place).collect();
            let with_helpers = self.run_javac(&helpers, out);
            if helpers.is_empty() {
                with_helpers?
            } else {
                or_else_try(with_helpers, || self.run_javac(&[], out))?
            }
            Ok(Findings { products: self.main_classes(out)?, ..Findings::default() })
        })?;
        Ok((built.folder.join("classes"), built.products))
    }

    fn run_javac(&self, helpers: &[&Path], out: &Path) -> BuildResult<()> {
        let options = [
            "-g",
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-Xprefer:source",
            "-sourcepath",
            ".",
            "-d",
            "../classes",
        ];
        let class_path: Vec<PathBuf> =
            [out.join("classes")].into_iter().chain(self.libraries.iter().cloned()).collect();
        let mut arguments: Vec<OsString> = options.map(Into::into).into();
        arguments.extend(["-cp".into(), joined(&class_path), self.main.place.clone().into()]);
        arguments.extend(helpers.iter().filter(|helper| **helper != self.main.place).map(Into::into));
        fs::create_dir_all(&class_path[0]).at("write", out)?;
        self.run(self.javac, arguments, &out.join("source"), out).map(drop)
    }

    /// Asks `javap` which of the entry point's classes have a main. The one named like the file comes first.
    fn main_classes(&self, out: &Path) -> BuildResult<Vec<String>> {
        let named_like_file = self.main.place.with_extension("").to_string_lossy().replace(['/', '\\'], ".");
        let package = out.join("classes").join(self.main.place.parent().unwrap_or(Path::new("")));
        let mut arguments: Vec<OsString> =
            fs::read_dir(&package).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
        arguments.retain(|name| extension_of(name.as_ref()) == "class");
        arguments.sort();
        if arguments.is_empty() {
            return Ok(Vec::new());
        }
        let listing = self.run(&beside(self.javac, "javap")?, arguments, &package, out)?;

        let from_entry = format!("\"{}\"", name_of(&self.main.place));
        let mut mains = Vec::new();
        for class in listing.split("Compiled from ").filter(|class| class.starts_with(&from_entry)) {
            let mut heading = class.lines().nth(1).unwrap_or_default().split([' ', '<']);
            let name = heading
                .by_ref()
                .skip_while(|word| !["class", "interface"].contains(word))
                .nth(1)
                .unwrap_or_default();
            let has_main = ["()", "(java.lang.String[])", "(java.lang.String...)"]
                .iter()
                .any(|list| class.contains(&format!(" void main{list}")));
            // A lone file may inherit its main from a neighbour.
            if has_main || self.is_lone && name == named_like_file && !self.main.has_main {
                mains.push(name.to_owned());
            }
        }
        mains.sort_by_key(|name| *name != named_like_file);
        Ok(mains)
    }

    fn run(&self, tool: &Path, arguments: Vec<OsString>, folder: &Path, out: &Path) -> BuildResult<String> {
        self.builder
            .run_tool(self.builder.launch(tool, arguments, folder).with_variable("LC_ALL", "C.UTF-8"), &[out])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_for_its_public_class() {
        let name = |text, stem| class_name(&source::tokens(text), stem);
        assert_eq!(
            name(
                "class A { public class B {} } /* public class C */ @X(Y.class) public final class D {}",
                "x"
            ),
            "D"
        );
        assert_eq!(name("class A {}", "Helpers"), "Helpers");
        assert_eq!(name("class A {}", "A-1"), "A");
    }
}
