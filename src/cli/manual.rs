//! `keeper completions` and `keeper man`. Both are generated from the same definitions as `--help`.

use std::io;

use super::{Verdict, console};
use crate::util::error::Result;

/// Print a script that completes keeper's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper completions bash > keeper.bash")]
pub struct Completions {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, mut keeper: clap::Command) -> Result<Verdict> {
        // Generate into memory, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut keeper, "keeper", &mut script);
        console::print_data(|out| out.write_all(&script)).map(|()| Verdict::Passed)
    }
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  keeper man > keeper.1")]
pub struct Man {}

impl Man {
    pub(super) fn run(self, keeper: clap::Command) -> Result<Verdict> {
        let mut keeper = keeper.disable_help_subcommand(true);
        keeper.build();
        console::print_data(|out| {
            let page = clap_mangen::Man::new(keeper.clone());
            page.render_title(out)?;
            page.render_name_section(out)?;
            page.render_synopsis_section(out)?;
            out.write_all(examples(&keeper).as_bytes())?;
            keeper.get_subcommands().try_for_each(|command| out.write_all(section(command)?.as_bytes()))
        })?;
        Ok(Verdict::Passed)
    }
}

/// Renders one subcommand as a section of the man page. All subcommands share the page, so the subcommand's own
/// sections become subsections.
fn section(command: &clap::Command) -> io::Result<String> {
    let page = clap_mangen::Man::new(command.clone());
    let mut roff = Vec::new();
    page.render_description_section(&mut roff)?;
    page.render_synopsis_section(&mut roff)?;
    page.render_options_section(&mut roff)?;
    let body = String::from_utf8_lossy(&roff).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
    Ok(format!(".SH \"KEEPER {}\"\n{body}{}", command.get_name().to_uppercase(), examples(command)))
}

/// Renders a command's `after_help` text as a USAGE subsection in roff, keeping the line breaks.
fn examples(command: &clap::Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let lines =
        text.lines().map(|line| format!(".br\n\\&{}\n", line.replace('-', "\\-").replace('\'', "\\(aq")));
    format!(".SS USAGE\n{}", lines.collect::<String>())
}
