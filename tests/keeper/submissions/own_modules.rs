//! Advice to install a package is never given for a bot's own module, or for a module that cannot be installed.

use super::bots::{RIGHT, javascript, python};
use super::class::{Class, modes};
use crate::desk::needs;

#[test]
#[ignore = "slow: tries ten packages twice"]
fn a_package_with_a_bug_shows_that_bug() {
    needs!("python3");
    let class = Class::new();
    let packages = [
        ("bug", "main", "from guesser import book\n1 / 0", "ZeroDivisionError"),
        ("namesake", "guesser", "from guesser import book\n1 / 0", "ZeroDivisionError"),
        ("deep", "cli/main", "from .. import book\n1 / 0", "ZeroDivisionError"),
        ("typo", "main", "import guesser.bok", "No module named 'guesser.bok'"),
        ("needy", "main", "from guesser import book\nimport absent", "pip install absent"),
    ];
    for (bot, main, head, _) in packages {
        for top in [bot.to_owned(), format!("{bot}-with-data")] {
            class.add(&format!("{top}/guesser/{main}.py"), python(head, RIGHT));
            class.add(&format!("{top}/guesser/book.py"), "");
            class.add(&format!("{top}/guesser/__init__.py"), "");
        }
        class.add(&format!("{bot}-with-data/words.txt"), "");
    }
    for mode in modes() {
        let ran = class.run(&class.everyone(), mode).exits(1);
        assert!(!ran.err.contains("install guesser"), "{}", ran.err);
        for (bot, .., cause) in packages {
            class.did_not_start(bot, cause);
            class.did_not_start(&format!("{bot}-with-data"), cause);
        }
    }
    class.run("hw/bug/guesser/main.py", "").exits(1).says("give the keeper the whole folder");
}

#[test]
fn a_package_may_start_at_a_file_of_its_own_name() {
    needs!("python3");
    let class = Class::new();
    class.add("guesser/guesser.py", python("from guesser import book", "book.FIRST"));
    class.add("guesser/book.py", "FIRST = 'rrrr'");
    class.all_play();
}

#[test]
fn a_module_of_its_own_in_another_place_is_named() {
    needs!("python3");
    let class = Class::new();
    class.add("py/bot.py", python("import book", RIGHT));
    class.add("py/lib/book.py", "");
    let ran = class.run(&class.everyone(), "").exits(1);
    class.did_not_start("py", "lib/book.py is the bot's own");
    assert!(!ran.err.contains(" install"), "{}", ran.err);
}

#[test]
#[ignore = "slow: needs node"]
fn a_node_module_of_its_own_is_named() {
    needs!("node");
    let class = Class::new();
    class.add("js/bot.js", javascript("require('book');", RIGHT));
    class.add("js/book.js", "");
    let ran = class.run(&class.everyone(), "").exits(1);
    class.did_not_start("js", "book.js is the bot's own");
    assert!(!ran.err.contains(" install"), "{}", ran.err);
}

#[test]
fn pip_is_not_offered_for_what_it_cannot_supply() {
    needs!("python3");
    let class = Class::new();
    class.add("a.py", python("import msvcrt", RIGHT));
    class.add("b.py", python("import Random", RIGHT));
    class.add("c.py", python("raise ImportError(\"No module named 'google.colab'\")", RIGHT));
    class.add("d.py", python("raise ImportError(\"No module named 'sklearn'\")", RIGHT));
    let ran = class.run(&class.everyone(), "").exits(1);
    class.did_not_start("a", "pip cannot add it");
    class.did_not_start("b", "write random, not Random");
    class.did_not_start("c", "only in Colab");
    class.did_not_start("d", "pip install scikit-learn");
    assert_eq!(ran.err.matches("pip install").count(), 1, "{}", ran.err);
}
