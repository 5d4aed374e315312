//! The `bot.toml` that the keeper suggests for a language that it cannot build by itself.

use super::class::Class;
use crate::desk::needs;

const BOT: &str = r#"import * as readline from "readline";
import { first } from "./book.js";
readline.createInterface({ input: process.stdin }).on("line", (line: string) => {
  const m = JSON.parse(line);
  if (m.type === "hello") console.log(JSON.stringify({ ready: true }));
  if (m.type === "turn") console.log(JSON.stringify({ id: m.id, turn: m.turn, guess: first() }));
});
"#;
const BOOK: &str = r#"export const first = (): string => [...new Set("rr")].join("").repeat(4);"#;

#[test]
#[ignore = "slow: needs tsc and node"]
fn the_offer_for_typescript_plays() {
    needs!("tsc", "node");
    let class = Class::new();
    let bots = ["plain", "module", "project"];
    for bot in bots {
        class.add(&format!("{bot}/src/bot.ts"), BOT);
        class.add(&format!("{bot}/src/book.ts"), BOOK);
    }
    class.add("plain/package.json", "{}");
    class.add("module/package.json", r#"{"type": "module"}"#);
    class.desk.sh("cd hw/project && tsc --init").exits(0);
    class.run(&class.everyone(), "").exits(1);
    for bot in bots {
        let log = class.did_not_start(bot, "is TypeScript");
        class.add(&format!("{bot}/bot.toml"), log.split_once("such as this:").unwrap().1);
    }
    class.all_play();
}

#[test]
fn the_offer_names_the_files_that_were_handed_in() {
    let class = Class::new();
    class.add("project/src/Program.cs", "");
    class.add("project/src/My Bot.csproj", "");
    class.add("project/words.txt", "");
    class.add("Main.kt.txt", "");
    class.add("kotlin/Main.kt", "ready");
    class.add("kotlin/lib/Book.kt", "");
    class.run(&class.everyone(), "").exits(1);
    class.did_not_start("project", r#""build", "src/My Bot.csproj","#);
    class.did_not_start("kotlin", r#"["kotlinc", "Main.kt", "lib", "-"#);
    assert!(class.run("hw/Main.kt.txt", "").exits(1).err.contains("renamed to Main.kt"));
}
