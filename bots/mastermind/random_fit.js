// A Mastermind bot: it plays a random code among those that fit all the feedback so far.
"use strict";

/** @typedef {{pegs: number, colors: string, repeats: boolean}} Rules */
/** @typedef {{guess: string, exact: number, misplaced: number}} Clue */

const MAX_CODES = 2e7;

// IMPROVE THIS: any code that fits will win in the end, but some tell you more than others.
/** @type {(codes: string[], history: Clue[], seed: number) => string} */
function chooseGuess(codes, history, seed) {
  const possible = codes.filter((code) => history.every((clue) => fits(code, clue)));
  // The turn's seed stands in for Math.random(), so that a run can be repeated.
  return possible[seed % possible.length];
}

/** @type {(rules: Rules) => string[]} */
function allCodes(rules) {
  let count = 1;
  for (let peg = 0; peg < rules.pegs; peg++) count *= rules.colors.length - (rules.repeats ? 0 : peg);
  if (count > MAX_CODES) {
    console.error("This board is too large for a bot that goes through all its codes. See builtin:stepwise.");
    process.exit(1);
  }
  let codes = [""];
  for (let peg = 0; peg < rules.pegs; peg++) {
    codes = codes.flatMap((start) =>
      [...rules.colors].filter((color) => rules.repeats || !start.includes(color)).map((color) => start + color),
    );
  }
  return codes;
}

/**
 * Would the clue's guess have got that feedback if this code were the secret?
 * @type {(code: string, clue: Clue) => boolean}
 */
function fits(code, clue) {
  let exact = 0;
  let unmatched = code;
  for (let peg = 0; peg < code.length; peg++) {
    if (code[peg] === clue.guess[peg]) exact++;
    unmatched = unmatched.replace(clue.guess[peg], "");
  }
  const shared = code.length - unmatched.length;
  return exact === clue.exact && shared - exact === clue.misplaced;
}

// Stdout is for replies. To debug, use console.error(...) and `keeper run --trace`.
async function main() {
  const readline = await import("node:readline");
  /** @type {string[]} */
  let codes = [];
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      codes = allCodes(message.rules);
      console.log(JSON.stringify({ ready: true }));
    } else if (message.type === "turn") {
      const guess = chooseGuess(codes, message.history, message.seed);
      console.log(JSON.stringify({ id: message.id, turn: message.turn, guess }));
    }
  }
}

main();
