//! A word-guessing bot: among the answers that fit all the marks, it plays the one that splits them into the
//! most parts. Words that would give a guess the same marks are one part.

use std::collections::HashSet;

/// The marks of a guess, as a number in base 3: 2 is exact, 1 is misplaced and 0 is absent.
type Marks = u32;

const MAX_TRIED: usize = 60;

// IMPROVE THIS: try other measures than the number of parts, or guesses that cannot be the secret.
fn choose_guess<'a>(possible: &[&'a str]) -> &'a str {
    let parts =
        |guess: &&str| possible.iter().map(|secret| feedback(secret, guess)).collect::<HashSet<_>>().len();
    let tried = possible.iter().copied().step_by(possible.len() / MAX_TRIED + 1);
    tried.max_by_key(parts).expect("the secret always fits")
}

/// The marks that the guess would get.
fn feedback(secret: &str, guess: &str) -> Marks {
    let mut unmatched = [0u8; 128];
    for (hidden, letter) in secret.bytes().zip(guess.bytes()) {
        if hidden != letter {
            unmatched[usize::from(hidden)] += 1;
        }
    }
    let mut marks = 0;
    for (hidden, letter) in secret.bytes().zip(guess.bytes()) {
        marks *= 3;
        if hidden == letter {
            marks += 2;
        } else if unmatched[usize::from(letter)] > 0 {
            marks += 1;
            unmatched[usize::from(letter)] -= 1;
        }
    }
    marks
}

/// What follows the first such key. The keeper's JSON is so plain that this is enough to read it.
fn after<'a>(json: &'a str, key: &str) -> &'a str {
    json.split_once(&format!("\"{key}\":")).map_or("", |(_, rest)| rest)
}

/// The text of a key's string or number.
fn value<'a>(json: &'a str, key: &str) -> &'a str {
    after(json, key).trim_start_matches([' ', '"']).split(['"', ',', '}']).next().unwrap_or("")
}

/// The text between the brackets of a key's list.
fn list<'a>(json: &'a str, key: &str) -> &'a str {
    after(json, key).split(['[', ']']).nth(1).unwrap_or("")
}

// Stdout is for replies, and `println!` flushes it. To debug, use `eprintln!` and `keeper run --trace`.
fn main() {
    // The secret is one of the rules' "answers". Their longer list "guesses" has every word that you may play.
    let mut answers: Vec<String> = Vec::new();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match value(&line, "type") {
            "hello" => {
                let words = list(&line, "answers").split(',');
                answers = words.map(|word| word.replace([' ', '"'], "")).collect();
                println!(r#"{{"ready":true}}"#);
            }
            "turn" => {
                let mut possible: Vec<&str> = answers.iter().map(String::as_str).collect();
                for clue in list(&line, "history").split('{').skip(1) {
                    let guess = value(clue, "guess");
                    let marks = Marks::from_str_radix(value(clue, "marks"), 3).expect("marks are digits");
                    possible.retain(|word| feedback(word, guess) == marks);
                }
                let (id, turn, guess) = (value(&line, "id"), value(&line, "turn"), choose_guess(&possible));
                println!(r#"{{"id":{id},"turn":{turn},"guess":"{guess}"}}"#);
            }
            _ => {}
        }
    }
}
