//! Builds a C or C++ project with its Makefile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::definition::{BuiltPrograms, Project};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::BuildInfo;
use crate::submission::copy::Dates;
use crate::submission::error::BuildResult;
use crate::submission::listing::{extension_of, name_of, relative};
use crate::submission::source;

pub const PROJECT: Project = Project { is_build_file: is_makefile, is_optional: true, build };

const PROGRAM_EXTENSIONS: [&str; 6] = ["", "exe", "out", "bin", "elf", "x"];

pub fn is_makefile(file: &Path) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].contains(&&*name_of(file))
}

/// Runs `make` in a copy of the project, and returns the executables that it wrote. The programs run in that copy, so
/// that they find any other files that `make` generated.
fn build(builder: &Builder, root: &Path, _folder: &Path) -> BuildResult<BuiltPrograms> {
    let make = find_tool(&["make", "gmake"])?;
    let contents = builder.contents(root, |_| false)?;
    let mut key = builder.key("make");
    key.add_file_metadata(&make);
    contents.add_to(&mut key, Dates::New);
    let built = builder.cached(key, |out| {
        contents.copy_to(out, Dates::Kept)?;
        let before = dates_in(out);
        // `-B` rebuilds everything, since handed-in object files may be stale or from another machine.
        builder.run_tool(builder.launch(&make, ["-B"], out), &[out])?;

        let mut programs: Vec<PathBuf> = Vec::new();
        for (file, date) in dates_in(out) {
            let is_program =
                PROGRAM_EXTENSIONS.contains(&&*extension_of(&file)) && source::is_binary_program(&file);
            if is_program && before.get(&file) != Some(&date) {
                programs.push(file);
            }
        }
        programs.sort();
        let products = programs.iter().map(|program| relative(program, out).to_string_lossy().into());
        Ok(BuildInfo { products: products.collect(), ..BuildInfo::default() })
    })?;
    let launch = |path: &String| (path.into(), builder.launch_bare(&built.folder.join(path), &built.folder));
    Ok(built.products.iter().map(launch).collect())
}

/// Returns the modification time of each file below a folder.
fn dates_in(folder: &Path) -> HashMap<PathBuf, SystemTime> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some((file.path().to_owned(), file.metadata().ok()?.modified().ok()?))).collect()
}
