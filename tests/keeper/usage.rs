//! Bad input gets one error message and exit status 2, and no file is overwritten.

use crate::desk::{Desk, needs, or_skip};

#[test]
fn a_wrong_run_is_refused_before_its_record_is_replaced() {
    let desk = Desk::new();
    let kept = desk.record("kept", "builtin:first --games 1");
    desk.write("secrets", "rrrr\n\nrrxr\n");
    desk.write("empty", " \n");
    desk.write("binary", b"rrrr\n\xff\n");
    for (options, cause) in [
        ("--pegs 33", "1 to 32, not 33"),
        ("--colors 1", "--colors must be 2 to 26"),
        ("--symbols aA", "'a' twice"),
        ("--symbols ab --colors 2", "cannot be used with"),
        ("--no-repeats --pegs 8", "at least 8 colors"),
        ("--max-turns 0", "1 to 1000"),
        ("--games 0", "--games must be 1 to"),
        ("--games many", "--games"),
        ("--games 5 --only 6", "ids go from 1 to 5"),
        ("--all --pegs 9", "use --games N"),
        ("--all --games 3", "cannot be used with"),
        ("--secret rrr", "4 pegs, not 3"),
        ("--secrets secrets", "secrets, line 3: the secret \"rrxr\""),
        ("--secrets binary", "binary, line 2"),
        ("--secrets empty", "has no secrets"),
        ("--secrets missing", "cannot read missing"),
        ("--seed ''", "--seed is empty"),
        ("--seed-file empty", "is empty"),
        ("--seed-file kept", "would replace the input"),
        ("--shard 1/2", "needs --seed"),
        ("--seed 1 --shard 3/2", "K from 1 to N"),
        ("--jobs 0", "or auto"),
        ("--window 0", "--window"),
        ("--move-time 5", "with its unit"),
        ("--memory lots", "such as 256M"),
        ("--max-mean NaN", "such as 4.8"),
        ("--min-mean 1", "add --game tictactoe"),
        ("--size 5", "add --game tictactoe"),
        ("--logs kept/logs", "cannot create the folder"),
        ("--game tictactoe --pegs 4", "is for Mastermind"),
        ("--game tictactoe --games 3", "must be even"),
        ("--game tictactoe --opening 7", "at most 6"),
        ("--game tictactoe --line 5", "from 3 to the board's size"),
        ("--game tictactoe builtin:perfect --size 6", "smaller --size"),
        ("builtin:knut", "did you mean builtin:knuth?"),
        ("builtin:knuth:rrr", "wrong first guess"),
        ("builtin:knuth --pegs 8", "at most 1,048,576 codes"),
        ("builtin:optimal --pegs 6", "keeper solve"),
        ("no/such/bot.py", "check the path"),
        ("'no-such-program --fast'", "no program `no-such-program`"),
        ("a=builtin:first a=builtin:first", "two bots are named a"),
        ("./kept", "would replace the input"),
        ("'--a\x08\x1b[2Jb'", "'--ab'"),
    ] {
        desk.keeper(&format!("run builtin:random --out kept {options}")).refuses(cause);
        assert_eq!(desk.read("kept"), kept, "{options}");
    }
    desk.keeper("run builtin:first --out no/such/folder").refuses("that its folder exists");
}

#[test]
fn other_commands_refuse_too() {
    let desk = Desk::new();
    desk.record("r", "builtin:first builtin:knuth --games 3");
    desk.write("bot/bot.py", "pass");
    for (command, cause) in [
        ("play --secret xxxx", "'x' is not one of the colors"),
        ("play --against builtin:random", "add --game tictactoe"),
        ("serve --name 'a b'", "--name takes"),
        ("serve --sandbox", "only the bot of --against"),
        ("check missing.py", "check the path"),
        ("bot clever", "there is no built-in bot clever"),
        ("solve --pegs 8", "at most 32,768 codes"),
        ("solve --out no/such/folder", "that its folder exists"),
        ("replay r --id 1", "--bot NAME from first, knuth"),
        ("replay r --id 4 --bot first", "has no game 4"),
        ("replay r --id 1 --bot nobody", "no bot named nobody"),
        ("verify r other=builtin:first", "no bot named other"),
        ("report r --format pdf", "possible values"),
        ("report r --out ./r", "would replace the input"),
        ("merge r --out r", "would replace the input"),
        ("run bot --out bot/bot.py", "is not a record"),
        ("report bot", "not a folder"),
        ("report bot/bot.py", "this is not a record"),
    ] {
        desk.keeper(command).refuses(cause);
    }
    desk.keeper("verify r").exits(0);
}

#[test]
fn closed_pipes_and_full_disks_never_panic() {
    needs!("sh");
    if !or_skip(std::path::Path::new("/dev/full").exists(), "this system has no /dev/full") {
        return;
    }
    let desk = Desk::new();
    desk.record("r", "builtin:first --games 3000");
    desk.sh("ln r link; ! keeper report r --out link").exits(0).says("would replace the input");
    for command in [
        "run builtin:first",
        "report r --format junit",
        "report r --format html",
        "report r --format csv",
        "replay r --id 1",
        "explain rroo=1,0",
        "solve --pegs 2",
        "play",
        "man",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let closed = desk.command(command).stdout(writer).output().unwrap();
        assert_eq!(closed.status.code(), Some(0), "{command}: {closed:?}");
        desk.sh(&format!("keeper {command} > /dev/full")).exits(2).says("free some space");
    }
    desk.keeper("run builtin:first --out /dev/full").refuses("free some space");
    desk.keeper("report r --out /dev/full").refuses("free some space");
    desk.sh("keeper run builtin:first --trace 2> /dev/full").exits(0);
    desk.keeper("run builtin:first --secrets /dev/zero").refuses("over the limit of 64M");
    desk.keeper("report /dev/zero").refuses("over the limit of 40M");
}

#[test]
fn help_completions_and_the_man_page_know_every_command() {
    let desk = Desk::new();
    let commands = "run serve play new check verify diff merge report replay explain solve bot";
    let mut man = desk.keeper("man").exits(0);
    for command in commands.split(' ') {
        desk.keeper(&format!("{command} --help")).exits(0).prints("Example");
        man = man.prints(&format!("KEEPER {}", command.to_uppercase()));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        desk.keeper(&format!("completions {shell}")).exits(0).prints("seed-file");
    }
}
