//! Bots that use third-party packages, in a sandbox that has no network.

use std::process::Command;

use super::bots::{CARGO_TOML, GO_MOD, go, javascript, perl, python, ruby, rust};
use super::class::Class;
use super::pack::Member::File;
use super::pack::zip;
use crate::desk::{has_sandbox, needs, or_skip, users_python};

#[test]
#[ignore = "slow: needs cargo"]
fn a_cargo_bot_uses_a_crate_that_was_fetched() {
    needs!("cargo");
    if !has_sandbox() {
        return;
    }
    let class = Class::new();
    // The keeper uses serde_json too, so it has been fetched.
    class.add(
        "bot/Cargo.toml",
        format!("{CARGO_TOML}[dependencies]\nserde_json = '1'\n[profile.release]\nopt-level = 0"),
    );
    class.add("bot/src/main.rs", rust("", r#"serde_json::json!(["rrrr"])[0].as_str().unwrap()"#));
    class.run("hw/bot", "--sandbox").exits(0);
}

#[test]
#[ignore = "slow: needs go"]
fn a_go_bot_uses_a_module_once_it_is_fetched() {
    needs!("go");
    if !has_sandbox() {
        return;
    }
    let mut class = Class::new();
    let book = "package book\nconst First = \"rrrr\"";
    let version = "proxy/example.invalid/book/@v/v1.0.0";
    class.desk.write(&format!("{version}.info"), r#"{"Version": "v1.0.0"}"#);
    class.desk.write(&format!("{version}.mod"), "module example.invalid/book\n");
    class.desk.write(&format!("{version}.zip"), zip(&[File("example.invalid/book@v1.0.0/book.go", &book)]));
    class.add("bot/go.mod", format!("{GO_MOD}require example.invalid/book v1.0.0\n"));
    class.add("bot/main.go", go("import \"example.invalid/book\"", "book.First"));
    let proxy = class.desk.path("proxy").display().to_string().replace(' ', "%20");
    let settings = format!("export GOPROXY='file://{proxy}' GOSUMDB=off GOFLAGS=-modcacherw");
    class
        .desk
        .sh(&format!("{settings} GOMODCACHE=\"$PWD/authors\"; mkdir teachers; cd hw/bot; go mod tidy"))
        .exits(0);

    class.set("GOMODCACHE", class.desk.path("teachers"));
    class.run("hw/bot", "--sandbox").exits(1).says("go mod download");
    class.desk.sh(&format!("{settings} GOMODCACHE=\"$PWD/teachers\"; cd hw/bot; go mod download")).exits(0);
    class.run("hw/bot", "--sandbox").exits(0);
}

#[test]
#[ignore = "slow: needs numpy"]
fn a_python_bot_uses_a_package_that_is_installed() {
    needs!("python3");
    let interpreter = users_python();
    let has_numpy =
        Command::new(&interpreter).args(["-c", "import numpy"]).output().unwrap().status.success();
    if !or_skip(has_numpy, "numpy is not installed") {
        return;
    }
    let mut class = Class::new();
    class.prefer_tools_in(interpreter.parent().unwrap());
    class.add("bot.py", python("import numpy", r#""r" * int(numpy.dot([1, 1], [2, 2]))"#));
    class.all_play();
}

#[test]
fn a_missing_python_package_is_named_with_its_command() {
    needs!("python3");
    let class = Class::new();
    class.add("a.py", python("import absent.part", "0"));
    class.run(&class.everyone(), "").exits(1);
    class.did_not_start("a", "python3 -m pip install absent\n");
}

#[test]
#[ignore = "slow: needs node, ruby and perl"]
fn a_missing_package_of_node_ruby_or_perl_is_named_with_its_command() {
    needs!("node", "ruby", "perl");
    let class = Class::new();
    class.add("b.js", javascript("require('absent');", "0"));
    class.add("c.rb", ruby("require 'absent'", "0"));
    class.add("d.pl", perl("use Absent::Part;", "0"));
    class.run(&class.everyone(), "").exits(1);
    class.did_not_start("b", "npm install absent");
    class.did_not_start("c", "gem install absent");
    class.did_not_start("d", "cpan Absent::Part");
}

#[test]
#[ignore = "slow: needs cargo and go"]
fn what_the_sandbox_cannot_fetch_is_named_with_its_command() {
    needs!("cargo", "go");
    if !has_sandbox() {
        return;
    }
    let mut class = Class::new();
    class.set("GOMODCACHE", class.desk.path("never-made"));
    class.add("crate/Cargo.toml", format!("{CARGO_TOML}[dependencies]\nnever-fetched = '1'"));
    class.add("crate/src/main.rs", rust("", "0"));
    for bot in ["module", "unsummed"] {
        class.add(&format!("{bot}/go.mod"), format!("{GO_MOD}require example.invalid/book v1.0.0\n"));
        class.add(&format!("{bot}/main.go"), go("import \"example.invalid/book\"", "book.First"));
    }
    let sum = format!("h1:{}=", "A".repeat(43));
    class.add(
        "module/go.sum",
        format!("example.invalid/book v1.0.0 {sum}\nexample.invalid/book v1.0.0/go.mod {sum}\n"),
    );
    class.run(&class.everyone(), "--sandbox").exits(1);
    let log = class.did_not_start("crate", "cargo fetch --manifest-path");
    assert!(log.contains("hw/crate/Cargo.toml"), "{log}");
    let log = class.did_not_start("module", "go mod download");
    assert!(!log.contains("ImportPath"), "{log}");
    class.did_not_start("unsummed", "go mod tidy");
}
