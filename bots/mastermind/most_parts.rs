//! A Mastermind bot: among the codes that fit all the feedback, it plays the one with the most different answers.

use std::collections::BTreeSet;

/// Exact and misplaced matches.
type Feedback = (usize, usize);

const MAX_TRIED: usize = 60;
const MAX_CODES: f64 = 2e7;

// IMPROVE THIS: try other measures than the number of answers, or guesses that cannot be the secret.
fn choose_guess<'a>(possible: &[&'a str]) -> &'a str {
    let answers =
        |guess: &&str| possible.iter().map(|secret| feedback(secret, guess)).collect::<BTreeSet<_>>().len();
    let tried = possible.iter().copied().step_by(possible.len() / MAX_TRIED + 1);
    tried.max_by_key(answers).expect("the secret always fits")
}

fn feedback(secret: &str, guess: &str) -> Feedback {
    let exact = secret.bytes().zip(guess.bytes()).filter(|(a, b)| a == b).count();
    let (mut unmatched, mut shared) = ([0u8; 128], 0);
    secret.bytes().for_each(|color| unmatched[usize::from(color)] += 1);
    for color in guess.bytes().map(usize::from) {
        if unmatched[color] > 0 {
            unmatched[color] -= 1;
            shared += 1;
        }
    }
    (exact, shared - exact)
}

fn all_codes(pegs: usize, colors: &str, repeats: bool) -> Vec<String> {
    let choices = (0..pegs).map(|peg| colors.len() - if repeats { 0 } else { peg });
    if choices.map(|count| count as f64).product::<f64>() > MAX_CODES {
        eprintln!("This board is too large for a bot that goes through all its codes. See builtin:stepwise.");
        std::process::exit(1);
    }
    let mut codes = vec![String::new()];
    for _ in 0..pegs {
        let longer = codes.iter().flat_map(|start| colors.chars().map(move |color| (start, color)));
        let allowed = longer.filter(|(start, color)| repeats || !start.contains(*color));
        codes = allowed.map(|(start, color)| format!("{start}{color}")).collect();
    }
    codes
}

/// The first value of a key. The keeper's JSON is so plain that this is enough to read it.
fn value<'a>(json: &'a str, key: &str) -> &'a str {
    let rest = json.split_once(&format!("\"{key}\":")).map_or("", |(_, rest)| rest);
    rest.trim_start_matches([' ', '"']).split(['"', ',', '}']).next().unwrap_or("")
}

fn number(json: &str, key: &str) -> usize {
    value(json, key).parse().expect("the keeper sends a number here")
}

// Stdout is for replies, and `println!` flushes it. To debug, use `eprintln!` and `keeper run --trace`.
fn main() {
    let mut codes = Vec::new();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match value(&line, "type") {
            "hello" => {
                let repeats = value(&line, "repeats") == "true";
                codes = all_codes(number(&line, "pegs"), value(&line, "colors"), repeats);
                println!(r#"{{"ready":true}}"#);
            }
            "turn" => {
                let mut possible: Vec<&str> = codes.iter().map(String::as_str).collect();
                let history = line.split(['[', ']']).nth(1).unwrap_or("");
                for clue in history.split('{').skip(1) {
                    let (guess, answer) =
                        (value(clue, "guess"), (number(clue, "exact"), number(clue, "misplaced")));
                    possible.retain(|code| feedback(code, guess) == answer);
                }
                let (id, turn, guess) = (number(&line, "id"), number(&line, "turn"), choose_guess(&possible));
                println!(r#"{{"id":{id},"turn":{turn},"guess":"{guess}"}}"#);
            }
            _ => {}
        }
    }
}
