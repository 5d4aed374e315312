//! Builds a folder that has a `Cargo.toml`.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::definition::{BuiltPrograms, built_programs, program_path};
use super::depfile;
use crate::process::os;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::BuildInfo;
use crate::submission::copy::{Dates, write_file};
use crate::submission::error::BuildResult;
use crate::submission::listing::relative;
use crate::submission::source;
use crate::util::error::{IoContext, Result};
use crate::util::files;
use crate::util::text::shell_word;

/// The folders in Cargo's home that hold downloaded crates. None of them holds credentials.
const FETCHED: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

/// A line of `--message-format json` that reports a built executable.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

pub fn build(builder: &Builder, root: &Path, folder: &Path) -> BuildResult<BuiltPrograms> {
    let cargo = find_tool(&["cargo"])?;
    let contents = builder.contents(root, |path| path == root.join("target"))?;
    let mut key = builder.key("cargo");
    key.add_file_metadata(&cargo);
    contents.add_to(&mut key, Dates::New);

    let built = builder.cached(key, |out| {
        // Build in a copy, because Cargo writes its lock file beside the manifest. The copy has new dates, so all the
        // bot's own code is recompiled. A project with a dependency outside its folder must be built in place.
        let stays_in_place = source::text_of(&root.join("Cargo.toml")).contains("\"../");
        let copy = out.join("source");
        let project = if stays_in_place { root } else { &copy };
        fs::create_dir(&copy).at("write", &copy)?;
        if !stays_in_place {
            contents.copy_to(&copy, Dates::New)?;
        }
        // Keep the target folder between builds, so that an edit does not recompile the dependencies.
        let mut workspace_key = builder.key("cargo workspace");
        workspace_key.add((folder, stays_in_place, source_settings()));
        let workspace =
            workspace_key.workspace(builder.cancel, |workspace| Ok(set_up_home(&workspace.join("home"))?))?;
        let target = workspace.folder.join("target");

        let mut arguments = vec!["build", "--release", "--quiet", "--message-format=json-render-diagnostics"];
        arguments.extend(stays_in_place.then_some("--locked"));
        let mut tool = builder.launch(&cargo, arguments, project).with_variable("CARGO_TARGET_DIR", &target);
        if let Some(sandbox) = &mut tool.sandbox {
            FETCHED.iter().for_each(|part| sandbox.allow_reading(files::resolve(&home().join(part))));
            tool = tool
                .with_variable("CARGO_HOME", workspace.folder.join("home"))
                .with_variable("CARGO_NET_OFFLINE", "true");
        }
        let messages =
            builder.run_tool_with_advice(tool, &[&copy, &workspace.folder], |failure, output| {
                if !builder.is_sandboxed() || !output.contains("offline") {
                    return failure;
                }
                let manifest = shell_word(&folder.join("Cargo.toml").to_string_lossy());
                failure.operator_can(format!(
                    "the sandbox has no network, so first run: cargo fetch --manifest-path {manifest}"
                ))
            })?;
        Ok(collect_programs(&messages, project, &target, out)?)
    })?;
    Ok(built_programs(builder, &built, folder))
}

/// Copies the built programs from the shared target folder into `out`. Each is named by the path of its source file.
fn collect_programs(messages: &str, project: &Path, target: &Path, out: &Path) -> Result<BuildInfo> {
    let mut info = BuildInfo::default();
    for artifact in messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok()) {
        // A build script could have left a link there, to a file that the bot may not read.
        let executable = files::resolve(&artifact.executable);
        if executable.starts_with(target) && executable.is_file() {
            let copy = program_path(out, info.products.len());
            File::open(&executable)
                .and_then(|file| write_file(&copy, file, true, None))
                .at("write", &copy)?;
            info.inputs.extend(depfile::inputs(&executable.with_extension("d"), project));
            info.products.push(relative(&artifact.target.src_path, project).to_string_lossy().into());
        }
    }
    info.inputs.retain(|input| !input.starts_with(target));
    Ok(info)
}

fn home() -> PathBuf {
    env::var_os("CARGO_HOME")
        .map_or_else(|| dirs::home_dir().unwrap_or_default().join(".cargo"), PathBuf::from)
}

/// Returns the `[source]` tables of the user's Cargo settings. These say where crates come from, which also decides the
/// folder names of downloaded crates.
fn source_settings() -> String {
    let mut settings: toml::Table =
        toml::from_str(&source::text_of(&home().join("config.toml"))).unwrap_or_default();
    settings.retain(|key, _| key == "source");
    settings.to_string()
}

/// Creates a private Cargo home for a sandboxed build. The home links to the user's downloaded crates, and Cargo
/// unpacks its own copies.
fn set_up_home(own_home: &Path) -> Result<()> {
    for part in FETCHED {
        let link = own_home.join(part);
        fs::create_dir_all(link.parent().unwrap_or(own_home))
            .and_then(|()| os::link(&home().join(part), &link))
            .at("write", &link)?;
    }
    fs::write(own_home.join("config.toml"), source_settings()).at("write", own_home)
}
