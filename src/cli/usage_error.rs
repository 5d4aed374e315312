//! Reports a command line that clap has refused.

use std::env::args_os;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::console;
use crate::util::text::printable;

const COMMANDS_WITH_BOTS: [&str; 5] = ["run", "compare", "test", "check", "verify"];

/// Prints the error. Clap quotes the bad argument, which may be the name of a student's file, so the message is escaped
/// if any argument has unprintable characters.
pub fn report(mut error: clap::Error, keeper: &clap::Command) {
    if let Some(option) = unknown_option_beside_a_bot(&error) {
        let tip = tip_about(option, keeper);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    let is_printable = |word: &str| printable(word) == word;
    if args_os().all(|argument| is_printable(&argument.to_string_lossy())) {
        console::say(error.render().ansi().to_string().trim_end());
    } else {
        error.to_string().lines().for_each(|line| console::say(printable(line)));
    }
}

/// Returns the unknown option of a command that takes bots.
fn unknown_option_beside_a_bot(error: &clap::Error) -> Option<&str> {
    let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg) else { return None };
    let takes_bots =
        args_os().nth(1).is_some_and(|name| COMMANDS_WITH_BOTS.iter().any(|command| name == *command));
    (error.kind() == ErrorKind::UnknownArgument && takes_bots).then_some(option)
}

/// Says whom an unknown option may be meant for: another of the keeper's commands, or the bot.
fn tip_about(option: &str, keeper: &clap::Command) -> String {
    let has_it = |command: &&clap::Command| {
        command
            .get_arguments()
            .filter_map(clap::Arg::get_long)
            .any(|long| option.strip_prefix("--") == Some(long))
    };
    match keeper.get_subcommands().find(has_it) {
        Some(command) => format!("that is an option of `keeper {}`", command.get_name()),
        None => format!("if it is meant for the bot, put both in quotes: 'mybot {option} ...'"),
    }
}
