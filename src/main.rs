//! The `keeper` command.

fn main() -> std::process::ExitCode {
    keeper::cli::main()
}
