//! Builds C or C++ by its Makefile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::definition::{Made, Project};
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::Findings;
use crate::submission::copy::Dates;
use crate::submission::error::BuildResult;
use crate::submission::listing::{extension_of, name_of, relative};
use crate::submission::source;

pub const PROJECT: Project = Project { is_its_file: is_makefile, is_optional: true, build };

const PROGRAM_EXTENSIONS: [&str; 6] = ["", "exe", "out", "bin", "elf", "x"];

pub fn is_makefile(file: &Path) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].contains(&&*name_of(file))
}

/// The programs run in the copy, where the rest of what `make` makes is.
fn build(builder: &Builder, root: &Path, _folder: &Path) -> BuildResult<Made> {
    let make = find_tool(&["make", "gmake"])?;
    let contents = builder.contents(root, |_| false)?;
    let mut key = builder.key("make");
    key.add_tool(&make);
    contents.add_to(&mut key, Dates::New);
    let built = builder.cached(key, |out| {
        contents.copy_to(out, Dates::Kept)?;
        let before = dates_in(out);
        // Objects that were handed in may be stale, or from another machine, whatever their dates say.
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
        Ok(Findings { products: products.collect(), ..Findings::default() })
    })?;
    let launch = |path: &String| (path.into(), builder.launch_bare(&built.folder.join(path), &built.folder));
    Ok(built.products.iter().map(launch).collect())
}

fn dates_in(folder: &Path) -> HashMap<PathBuf, SystemTime> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some((file.path().to_owned(), file.metadata().ok()?.modified().ok()?))).collect()
}
