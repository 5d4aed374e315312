//! Builds Rust source with `rustc`. Cargo projects are built in `cargo.rs`.

use std::ffi::OsStr;
use std::path::Path;

use super::definition::{EntryPoint, Idioms, Project, Toolchain, program_name};
use super::{cargo, depfile};
use crate::process::Launch;
use crate::submission::builder::{Builder, find_tool};
use crate::submission::cache::BuildInfo;
use crate::submission::error::{BuildResult, or_else_try};
use crate::submission::source;

const TOOLS: &[&str] = &["rustc"];

pub const RUST: Toolchain = Toolchain {
    extensions: &["rs"],
    tools: TOOLS,
    other_tools: &["cargo"],
    is_compiled: true,
    needs_source_as_cwd: false,
    accepts: source::is_utf8,
    may_be_entry_point: source::mentions_main,
    build,
    project: Some(Project {
        is_build_file: |file| file.ends_with("Cargo.toml"),
        is_optional: false,
        build: cargo::build,
    }),
    install_command: |_| None,
    idioms: Idioms {
        reply: "writeln!(out, \"{reply}\")?; out.flush()?;",
        log: "eprintln!(...)",
        read: "for line in std::io::stdin().lines()",
    },
};

fn build(builder: &Builder, entry: &EntryPoint) -> BuildResult<Vec<Launch>> {
    let rustc = find_tool(TOOLS)?;
    let mut key = builder.key("rustc");
    key.add_file_metadata(&rustc);
    key.add_file(entry.file);
    let built = builder.cached(key, |out| {
        let compile = |edition: &str| {
            let options =
                ["--edition", edition, "-O", "--crate-name", "bot", "--emit=link,dep-info", "--out-dir"];
            let arguments = options.map(OsStr::new).into_iter().chain([out, entry.file].map(Path::as_os_str));
            builder.run_tool(builder.launch(&rustc, arguments, entry.root), &[out])
        };
        or_else_try(compile("2021"), || compile("2024"))?;
        Ok(BuildInfo { inputs: depfile::inputs(&out.join("bot.d"), entry.root), ..BuildInfo::default() })
    })?;
    Ok(vec![builder.launch_bare(&built.folder.join(program_name()), entry.folder)])
}
