//! Folders that hold more than the bot.

use super::bots::{
    CARGO_TOML, GO_MOD, RIGHT, WRONG, c, c_pick, c_with_pick, go, java, java_helper, javascript, python, rust,
};
use super::class::{Class, built};
use crate::desk::needs;

const JUNIT: &str = "import org.junit.Test;\npublic class BotTest { @Test public void works() {} }\n";

#[test]
#[ignore = "slow: needs javac"]
fn a_java_bot_is_told_from_its_tests_and_templates() {
    needs!("javac");
    let class = Class::new();
    class.add("unit-test/Bot.java", java("", RIGHT));
    class.add("unit-test/BotTest.java", JUNIT);

    class.add("template/src/Bot.java", java("", RIGHT));
    let template =
        r#"public class Main { public static void main(String[] a) { System.out.println("Hi"); } }"#;
    class.add("template/src/Main.java", template);

    let guesser = java("", "Util.get()").replace("Bot", "Guesser");
    class.add(
        "comment/Guesser.java",
        guesser.replace("static void main(String[]", "static void main(final String..."),
    );
    class.add(
        "comment/Util.java",
        format!("// public static void main(String[] a) {{}}\n{}", java_helper("Util", RIGHT)),
    );
    class.all_play();
}

#[test]
#[ignore = "slow: needs javac"]
fn a_maven_project_has_its_packages_and_resources() {
    needs!("javac");
    let class = Class::new();
    let read = |name| format!(r#"new java.util.Scanner(Bot.class.getResourceAsStream("{name}")).next()"#);
    let guess = format!("{} + {}", read("/first.txt"), read("second.txt"));
    class.add("maven/pom.xml", "<project><artifactId>bot</artifactId></project>");
    class.add("maven/src/main/java/hw/Bot.java", java("package hw;", &guess));
    class.add("maven/src/main/java/hw/second.txt", "rr");
    class.add("maven/src/main/resources/first.txt", "rr");
    class.add("maven/src/test/java/hw/BotTest.java", format!("package hw;\n{JUNIT}"));
    class.add("maven/src/test/resources/first.txt", "oo");
    class.all_play();
}

#[test]
#[ignore = "slow: needs javac and jar"]
fn jars_are_libraries_or_bots() {
    needs!("javac", "jar");
    let class = Class::new();
    let library =
        built(&[("Book.java", &java_helper("Book", RIGHT))], "javac *.java; jar cf a.jar *.class", "a.jar");
    let runnable =
        built(&[("Bot.java", &java("", RIGHT))], "javac *.java; jar cfe a.jar Bot *.class", "a.jar");
    class.add("library/Bot.java", java("", "Book.get()"));
    class.add("library/lib/book.jar", library);
    class.add("runnable.jar", &runnable);
    class.add("jar-alone/guesser.jar", &runnable);
    class.all_play();
}

#[test]
#[ignore = "slow: tries many entry points"]
fn python_projects_play() {
    needs!("python3");
    let class = Class::new();
    class.add("self-test/guesser.py", python("import helpers", "helpers.FIRST"));
    class.add("self-test/helpers.py", "FIRST = 'rrrr'\nif __name__ == '__main__':\n    print(FIRST)\n");

    class.add("package/mybot/__init__.py", "");
    class.add("package/mybot/__main__.py", python("from .opening import FIRST", "FIRST"));
    class.add("package/mybot/opening.py", "FIRST = 'rrrr'");

    class.add("layout/pyproject.toml", "");
    class.add("layout/src/mybot/play.py", python("from mybot.opening import FIRST", "FIRST"));
    class.add("layout/src/mybot/opening.py", "FIRST = 'rrrr'");
    class.add("layout/tests/main.py", "import mybot.opening");
    class.add("layout/build/lib/bot.py", python("", WRONG));

    class.add("tidy/guesser.py", python("", "open('opening.txt').read()"));
    class.add("tidy/opening.txt", "rrrr");
    class.add("tidy/reset.py", "if __name__ == '__main__':\n    open('opening.txt', 'w').write('oooo')");
    class.add("tidy/setup.py", "import os\nif __name__ == '__main__':\n    os.remove(__file__)");
    class.all_play();
}

#[test]
fn an_environment_from_another_machine_is_not_run() {
    needs!("python3");
    let class = Class::new();
    for (bot, environment) in [("unused", "venv"), ("needed", ".venv"), ("listed", "env")] {
        class.add(&format!("{bot}/{environment}/pyvenv.cfg"), "home = /nowhere/bin");
        class.link(&format!("{bot}/{environment}/bin/python"), "/nowhere/bin/python3");
        let packages = format!("{bot}/{environment}/lib/python3.9/site-packages");
        class.add(&format!("{packages}/main.py"), python("", WRONG));
        class.add(&format!("{packages}/openings.py"), "FIRST = 'rrrr'");
    }
    class.add("unused/guesser.py", python("", RIGHT));
    class.add("needed/guesser.py", python("import openings", "openings.FIRST"));
    class.add("listed/guesser.py", python("", RIGHT));
    class.add("listed/bot.toml", "run = ['env/bin/python', 'guesser.py']");

    class.all_play();
}

#[test]
#[ignore = "slow: needs node"]
fn node_modules_supplies_packages_but_not_the_bot() {
    needs!("node");
    let class = Class::new();
    class.add("node/guesser.js", javascript("", "require('openings')"));
    class.add("node/node_modules/openings/index.js", "module.exports = 'rrrr';");
    class.add("node/node_modules/other/main.js", javascript("", WRONG));
    class.all_play();
}

#[test]
#[ignore = "slow: needs cc and make"]
fn c_projects_play() {
    needs!("cc", "make");
    let class = Class::new();
    let with_header = c("#include \"pick.h\"", "pick()");
    class.add("make/include/pick.h", "const char *pick(void);\n");
    class.add("make/src/main.c", &with_header);
    class.add("make/src/pick.c", c_pick("FIRST"));
    class.add(
        "make/Makefile",
        "guesser: src/main.c src/pick.c\n\t$(CC) -Iinclude -DFIRST='\"rrrr\"' -o $@ $^\n",
    );

    class.add("bare/include/pick.h", "const char *pick(void);\n");
    class.add("bare/src/main.c", &with_header);
    class.add("bare/src/pick.c", c_pick(RIGHT));
    class.add("bare/src/pick_old.c", c_pick(WRONG));
    class.add("bare/tests/test_pick.c", "#include <no_such_framework.h>\nint main(void) {}");

    class.add("included/main.c", c("#include \"pick.c\"", "pick()"));
    class.add("included/pick.c", c_pick(RIGHT));

    class.add("self-test/guesser.c", c_with_pick());
    class.add("self-test/pick.c", c_pick(RIGHT) + "int main(void) { return !pick(); }");

    class.add("bad-make/main.c", c("", RIGHT));
    class.add("bad-make/Makefile", "bot:\n\tno-such-compiler main.c\n");
    class.all_play();
}

#[test]
#[ignore = "slow: needs cargo"]
fn cargo_projects_play() {
    needs!("cargo");
    let class = Class::new();
    class.add("library/Cargo.toml", CARGO_TOML);
    class.add(
        "library/src/main.rs",
        rust("", r#"if cfg!(debug_assertions) { "oooo" } else { guesser::FIRST }"#),
    );
    class.add("library/src/lib.rs", r#"pub const FIRST: &str = "rrrr";"#);
    class.add("library/src/bin/plot.rs", r#"fn main() { println!("a plot"); }"#);
    class.all_play();
}

#[test]
#[ignore = "slow: needs go"]
fn a_go_module_plays() {
    needs!("go");
    let class = Class::new();
    class.add("module/go.mod", GO_MOD);
    class.add("module/cmd/guesser/main.go", go("import \"guesser/book\"", "book.First"));
    class.add("module/cmd/plot/main.go", "package main\nfunc main() {}");
    class.add("module/book/book.go", "package book\nconst First = \"rrrr\"");
    class.add("module/book/book_test.go", "package book\nimport \"example.invalid/check\"");
    class.all_play();
}
