// A word-guessing bot: it plays a random answer among those that fit all the marks so far.
"use strict";

// The secret is one of `answers`. The longer list `guesses` has every word that you may play.
/** @typedef {{length: number, hard: boolean, answers: string[], guesses: string[]}} Rules */
/** @typedef {{guess: string, marks: string}} Clue */

// IMPROVE THIS: any word that fits could win, but some tell you more than others.
/** @type {(rules: Rules, history: Clue[], seed: number) => string} */
function chooseGuess(rules, history, seed) {
  let possible = rules.answers;
  // The map holds a repeated guess only once.
  for (const [guess, marks] of new Map(history.map((clue) => [clue.guess, clue.marks]))) {
    possible = possible.filter((word) => feedback(word, guess) === marks);
  }
  // The turn's seed stands in for Math.random(), so that a run can be repeated.
  return possible[seed % possible.length];
}

/**
 * The marks that the guess would get, a digit for each letter: 2 exact, 1 misplaced, 0 absent.
 * @type {(secret: string, guess: string) => string}
 */
function feedback(secret, guess) {
  const unmatched = [...secret].filter((letter, place) => letter !== guess[place]);
  let marks = "";
  for (let place = 0; place < guess.length; place++) {
    if (guess[place] === secret[place]) {
      marks += "2";
    } else if (unmatched.includes(guess[place])) {
      marks += "1";
      unmatched.splice(unmatched.indexOf(guess[place]), 1);
    } else {
      marks += "0";
    }
  }
  return marks;
}

// Stdout is for replies. To debug, use console.error(...) and `keeper run --trace`.
async function main() {
  const readline = await import("node:readline");
  let rules;
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      rules = message.rules;
      console.log(JSON.stringify({ ready: true }));
    } else if (message.type === "turn") {
      const guess = chooseGuess(rules, message.history, message.seed);
      console.log(JSON.stringify({ id: message.id, turn: message.turn, guess }));
    }
  }
}

main();
