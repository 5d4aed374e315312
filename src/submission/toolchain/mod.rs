//! The languages that the keeper builds and runs. Each language has its own file, and a line in `list.rs`.

mod c;
mod cargo;
mod cc;
mod definition;
mod depfile;
mod go;
mod java;
mod java_unit;
mod javac;
mod javascript;
mod list;
mod make;
mod perl;
mod python;
mod ruby;
mod rust;
mod shell;
mod symbols;

pub use definition::{EntryPoint, Idioms, Project, Toolchain, two_versions};
pub use java::run_jar;
pub use list::{all_tools, extensions, is_project_file, of_command, of_file, of_tool, project_in};
pub use make::is_makefile;
pub use python::{PYTHON, beyond_pip, installation as python_installation};
pub use shell::has_unix_lines;
