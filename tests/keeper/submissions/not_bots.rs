//! Programs that were not written for the protocol, and real bots that could be mistaken for such programs.

use super::bots::{RIGHT, python};
use super::class::Class;
use crate::desk::needs;

const VERDICT: &str = "it does not speak the keeper";

/// Asserts that a message says that the program does not speak the protocol, and gives no misleading advice.
#[track_caller]
fn assert_points_to_the_protocol(text: &str) {
    assert!([VERDICT, "protocol.md", "keeper new"].iter().all(|part| text.contains(part)), "{text}");
    assert!(!text.contains("debug text") && !text.contains("flush="), "{text}");
}

#[test]
fn a_program_for_people_is_told_of_the_protocol_in_every_command() {
    needs!("python3");
    let class = Class::new();
    class.add("hello.py", "print('Hello, world')");
    class.add("silent.py", "def guess(): return 'rrrr'");
    class.add("asks.py", "print('Are you ready?')\npegs = int(input('How many pegs? '))");
    class.desk.keeper("grade hw --out out --games 1 --no-sandbox").exits(0);
    for bot in ["hello", "silent", "asks"] {
        assert_points_to_the_protocol(&class.run(&format!("hw/{bot}.py"), "").exits(1).err);
        assert_points_to_the_protocol(&class.desk.keeper(&format!("check hw/{bot}.py")).exits(1).out);
        assert_points_to_the_protocol(&class.desk.read(&format!("out/students/{bot}.html")));
    }
}

#[test]
#[ignore = "slow: needs cc"]
fn a_program_that_waits_for_a_person_is_told_too() {
    needs!("python3", "cc");
    let class = Class::new();
    class.add("human.py", "while True:\n    input('Your guess: ')\n    print('Wrong')");
    class.add("keeper.py", include_str!("../../bots/secret_keeper.py"));
    class.add("keeper.c", include_str!("../../bots/secret_keeper.c"));
    for bot in ["human.py", "keeper.py", "keeper.c"] {
        let ran = class.desk.keeper(&format!("run hw/{bot} --start-time 3s")).exits(1);
        assert_points_to_the_protocol(&ran.err);
        assert_eq!(ran.err.contains("--secret-keeper"), bot != "human.py", "{}", ran.err);
    }
}

#[test]
fn a_bot_with_a_bug_is_not_told_that_it_does_not_speak_the_protocol() {
    needs!("python3");
    let class = Class::new();
    class.add("crash.py", python("print('loading'); input(); 1 / 0", RIGHT));
    class.add("idle.py", python("", RIGHT).replace("    main()", "    pass"));
    class.add("early.py", "print('loading')\n1 / 0");
    class.add("wrong.py", "print('{\"ok\": true}')");
    class.add("user.py", "import idle\nprint('loading')");
    let ran = class.run(&class.everyone(), "").exits(1);
    assert!(!ran.err.contains(VERDICT) && !ran.err.contains("debug text"), "{}", ran.err);
}

#[test]
fn a_program_whose_code_cannot_be_seen_gets_no_verdict() {
    let ran = Class::new().desk.keeper("run \"sh -c 'read line; echo thinking; exit 1'\"").exits(1);
    ran.says("no_start: it exited").says("fix: if it does not speak").says("keeper new");
}

#[test]
fn text_before_ready_is_debug_text_once_the_bot_answers() {
    needs!("python3");
    let class = Class::new();
    class.add("bot.py", python("print('loading')", RIGHT));
    class.run("hw/bot.py", "").exits(0).says("| loading").says("print debug text to stderr");
}

#[test]
#[ignore = "slow: waits for deadlines"]
fn a_slow_bot_that_prints_is_told_that_it_is_slow() {
    needs!("python3");
    let class = Class::new();
    class.add("start.py", python("import time; print('loading', flush=True); time.sleep(600)", RIGHT));
    class.add("turn.py", python("import time", "print('thinking', flush=True) or time.sleep(600)"));
    let ran = class.desk.keeper("run hw/start.py --start-time 2s").exits(1).says("more --start-time");
    assert!(!ran.err.contains(VERDICT) && !ran.err.contains("debug text"), "{}", ran.err);
    class.desk.keeper("run hw/turn.py --games 1 --move-time 1s").exits(1).says("make it faster");
}
