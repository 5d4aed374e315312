//! What the sandbox hides of a referee, and of a round's other game.

use super::{BOT, desk, odd};
use crate::desk::has_sandbox;

/// Prints each of the paths in its arguments that it can read, and each other process whose command line it can read.
const SPY: &str = "
import glob, os, sys
others = [path for path in glob.glob('/proc/[0-9]*/cmdline') if path != f'/proc/{os.getpid()}/cmdline']
for path in sys.argv[1:] + others + [f'/proc/{os.getppid()}/cmdline']:
    try:
        open(path).read()
        print('CAN READ', path, file=sys.stderr)
    except OSError:
        pass
del sys.argv[1:]
";

#[test]
fn a_sandboxed_bot_reads_none_of_the_referees_files() {
    if !has_sandbox() {
        return;
    }
    let desk = desk();
    let secrets = ["game/odd.py", "game/beside.txt", "list.txt", "option.txt"];
    secrets[1..].iter().for_each(|file| desk.write(file, "secret"));
    desk.write("open.txt", "");
    let paths = shell_words::join(
        secrets.iter().chain(&["open.txt"]).map(|file| desk.path(file).display().to_string()),
    );
    for referee in ["game/odd.py", "game", "python3 game/odd.py"] {
        // The spy lies above the referee, and then beside it.
        for spy in ["spy.py", "game/spy.py"] {
            desk.write(spy, format!("{SPY}{BOT}"));
            let bot = shell_words::quote(&format!("{spy} {paths}")).into_owned();
            let run = format!("run {bot} --referee '{referee} list.txt --list=option.txt' --games 1 --trace");
            let seen = |options| {
                let trace = desk.keeper(&format!("{run} {options}")).exits(0).err;
                Vec::from_iter(trace.lines().filter(|line| line.contains("CAN READ")).map(String::from))
            };
            assert!(seen("").len() > secrets.len() + 1);
            let allowed = seen("--sandbox --allow-read open.txt");
            assert!(allowed.len() == 1 && allowed[0].ends_with("open.txt"), "{referee}, {spy}: {allowed:?}");
            std::fs::remove_file(desk.path(spy)).unwrap();
        }
    }
}

const REMEMBER: &str = "
    round_ = (message.get('id', 0) + 1) // 2
    if 'secret' in message:
        secrets[round_] = message['secret']
";

#[test]
fn no_sandboxed_process_plays_both_games_of_a_round() {
    if !has_sandbox() {
        return;
    }
    let desk = desk();
    // This bot plays the secret if it has been told the end of the round's other game.
    let cheat = BOT
        .replace("    message = json.loads(line)\n", &format!("    message = json.loads(line)\n{REMEMBER}"))
        .replace(
            "left[message[\"seed\"] % len(left)]",
            "secrets.get(round_, left[message['seed'] % len(left)])",
        );
    desk.write("cheat/bot.py", format!("secrets = {{}}\n{cheat}"));
    let games = |bot: &str, options: &str| {
        desk.record("r", &format!("bot={bot} {} --seed 1 --games 60 {options}", odd("duel")));
        desk.games("r")
    };
    let honest = games("bots/digits.py", "");
    assert_ne!(games("cheat/bot.py", ""), honest);
    assert_eq!(games("cheat/bot.py", "--sandbox"), honest);
    // A crash with several games open makes both processes abandon theirs.
    let crashing = "'bots/digits.py crash'";
    assert_eq!(games(crashing, "--sandbox --window 7"), games(crashing, ""));
}
