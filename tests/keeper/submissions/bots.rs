//! The source of a tiny bot in each language. In each function, `guess` is an expression in that language, and `head`
//! is code that goes near the top of the file.

/// A string literal with the secret that `Class::run` plays.
pub const RIGHT: &str = r#""rrrr""#;
/// A string literal with a guess that loses.
pub const WRONG: &str = r#""oooo""#;

pub const CARGO_TOML: &str = "[package]\nname = 'guesser'\nversion = '0.1.0'\nedition = '2021'\n";
pub const GO_MOD: &str = "module guesser\n\ngo 1.19\n";

fn fill(template: &str, head: &str, guess: &str) -> String {
    template.replace("HEAD", head).replace("GUESS", guess)
}

pub fn python(head: &str, guess: &str) -> String {
    let template = r#"import json, sys
HEAD
def main():
    for line in sys.stdin:
        m = json.loads(line)
        if m["type"] == "hello":
            print(json.dumps({"ready": True}), flush=True)
        elif m["type"] == "turn":
            print(json.dumps({"id": m["id"], "turn": m["turn"], "guess": GUESS}), flush=True)

if __name__ == "__main__":
    main()
"#;
    fill(template, head, guess)
}

/// Returns a Java bot whose class is named `Bot`.
pub fn java(head: &str, guess: &str) -> String {
    let template = r#"HEAD
public class Bot {
    public static void main(String[] args) throws Exception {
        for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); ) {
            String line = in.nextLine();
            String keys = line.replaceFirst(".*?(\"id\":\\d+,\"turn\":\\d+).*", "$1");
            if (line.contains("\"type\":\"hello\"")) System.out.println("{\"ready\":true}");
            if (line.contains("\"type\":\"turn\"")) System.out.printf("{%s,\"guess\":\"%s\"}%n", keys, GUESS);
        }
    }
}
"#;
    fill(template, head, guess)
}

/// Returns a Java class whose `get()` returns the guess.
pub fn java_helper(name: &str, guess: &str) -> String {
    format!("public class {name} {{ public static String get() {{ return {guess}; }} }}\n")
}

/// Returns a bot that is valid as both C and C++.
pub fn c(head: &str, guess: &str) -> String {
    let template = r#"#include <stdio.h>
#include <string.h>
HEAD
int main(void) {
    static char line[65536];
    for (int id, turn; fgets(line, sizeof line, stdin); fflush(stdout)) {
        if (strstr(line, "\"hello\"")) puts("{\"ready\":true}");
        if (sscanf(line, "{\"type\":\"turn\",\"id\":%d,\"turn\":%d", &id, &turn) == 2)
            printf("{\"id\":%d,\"turn\":%d,\"guess\":\"%s\"}\n", id, turn, GUESS);
    }
    return 0;
}
"#;
    fill(template, head, guess)
}

/// Returns a C bot that takes its guess from `pick()`, and so must be linked with a [`c_pick`].
pub fn c_with_pick() -> String {
    c("const char *pick(void);", "pick()")
}

/// Returns a C file whose `pick()` returns the guess.
pub fn c_pick(guess: &str) -> String {
    format!("const char *pick(void) {{ return {guess}; }}\n")
}

pub fn rust(head: &str, guess: &str) -> String {
    let template = r#"HEAD
fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if line.contains("\"type\":\"hello\"") {
            println!("{{\"ready\":true}}");
        } else if let Some(rest) = line.strip_prefix("{\"type\":\"turn\",") {
            let keys: Vec<&str> = rest.split(',').collect();
            println!("{{{},{},\"guess\":\"{}\"}}", keys[0], keys[1], GUESS);
        }
    }
}
"#;
    fill(template, head, guess)
}

pub fn go(head: &str, guess: &str) -> String {
    let template = r#"package main

import ("encoding/json"; "fmt"; "os")
HEAD

func main() {
	var m struct { Type string; ID, Turn int }
	for in := json.NewDecoder(os.Stdin); in.Decode(&m) == nil; {
		if m.Type == "hello" {
			fmt.Println(`{"ready":true}`)
		} else if m.Type == "turn" {
			fmt.Printf(`{"id":%d,"turn":%d,"guess":"%s"}`+"\n", m.ID, m.Turn, GUESS)
		}
	}
}
"#;
    fill(template, head, guess)
}

/// Returns a bot that works both as an ES module and as a plain script.
pub fn javascript(head: &str, guess: &str) -> String {
    let template = r#"HEAD
import("readline").then((readline) => readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const m = JSON.parse(line);
  if (m.type === "hello") console.log(JSON.stringify({ ready: true }));
  if (m.type === "turn") console.log(JSON.stringify({ id: m.id, turn: m.turn, guess: GUESS }));
}));
"#;
    fill(template, head, guess)
}

pub fn ruby(head: &str, guess: &str) -> String {
    let template = r#"HEAD
require "json"
$stdout.sync = true
$stdin.each_line do |line|
  m = JSON.parse(line)
  puts JSON.generate({ ready: true }) if m["type"] == "hello"
  puts JSON.generate({ id: m["id"], turn: m["turn"], guess: GUESS }) if m["type"] == "turn"
end
"#;
    fill(template, head, guess)
}

pub fn perl(head: &str, guess: &str) -> String {
    let template = r#"HEAD
$| = 1;
while (<STDIN>) {
    print qq({"ready":true}\n) if /"type":"hello"/;
    printf qq({%s,"guess":"%s"}\n), $1, GUESS if /"type":"turn",("id":\d+,"turn":\d+)/;
}
"#;
    fill(template, head, guess)
}

pub fn shell(head: &str, guess: &str) -> String {
    let template = r#"#!/bin/sh
HEAD
guess=GUESS
while read -r line; do
  case $line in
    *'"type":"hello"'*) echo '{"ready":true}' ;;
    *'"type":"turn"'*) echo "$line" | sed 's/.*\("id":[0-9]*,"turn":[0-9]*\).*/{\1,"guess":"'"$guess"'"}/' ;;
  esac
done
"#;
    fill(template, head, guess)
}

/// Returns a Jupyter notebook. Each cell is given as its type and its text.
pub fn notebook(cells: &[(&str, &str)]) -> String {
    let cell = |(kind, text): &(&str, &str)| {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        serde_json::json!({"cell_type": kind, "metadata": {}, "source": lines})
    };
    let cells: Vec<_> = cells.iter().map(cell).collect();
    serde_json::json!({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).to_string()
}
