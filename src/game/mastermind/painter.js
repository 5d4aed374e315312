// Draws Mastermind in the report's viewer.
/* global element, recordedRules, startViewer */

/** @typedef {[guess: string | null, exact: number, misplaced: number]} Clue */

/** @type {{pegs: number, colors: string, max_turns: number}} */
const rules = recordedRules();

// Red, orange, yellow, green, blue, indigo, violet, white, black, pink, cyan, magenta, teal, silver, amber, lime.
const PEG_COLORS = "c92a2a ff922b ffe066 237a36 1868c9 3b2a9e d0a2f7 ffffff 111111 ffb3d1 66e0f0 b5179e 0b7070 c4c9d0 f0b429 b5e853".split(" ");
const DARK_PEGS = [0, 3, 4, 5, 8, 11, 12];

/** @type {(code: string | null) => HTMLElement[]} */
function pegs(code) {
  return Array.from(code ?? "?".repeat(rules.pegs), (symbol) => {
    const peg = element("span", "peg", symbol);
    const color = rules.colors.indexOf(symbol);
    if (color >= 0) {
      peg.style.background = `#${PEG_COLORS[color]}`;
      peg.style.color = DARK_PEGS.includes(color) ? "#fff" : "#111";
    }
    return peg;
  });
}

startViewer({
  result: ({ scores: [score] }) => (score > rules.max_turns ? "lost" : `won in ${score}`),
  badness: (game) => game.scores[0],
  describeMove(game, step) {
    const [guess, exact, misplaced] = /** @type {Clue} */ (game.moves[step - 1]);
    return `${guess ?? "The guess"} gets ${exact} exact and ${misplaced} misplaced.`;
  },
  draw(game, step) {
    const turns = /** @type {Clue[]} */ (game.moves).map(([guess, exact, misplaced], index) =>
      element(
        "div",
        index < step ? "guess" : "guess ahead-of-time",
        element("span", "turn", `${index + 1}`),
        ...pegs(guess),
        element("span", "feedback", `${exact} exact, ${misplaced} misplaced`),
      ),
    );
    return [element("div", "guess secret", element("span", "turn", "Secret"), ...pegs(game.setup)), ...turns];
  },
});
