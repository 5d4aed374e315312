// Draws tic-tac-toe in the report's viewer.
/* global element, names, recordedRules, startViewer */

/** @typedef {[row: number, col: number]} Cell */

/** @type {{size: number}} */
const rules = recordedRules();

startViewer({
  result: (game, seat) =>
    `${["lost", "drew", "won"][2 * game.scores[seat]]} as ${"XO"[seat]} against ${names.get(game.bots[1 - seat])}`,
  badness: (game, seat) => -game.scores[seat],
  describeMove(game, step) {
    const [row, col] = /** @type {Cell} */ (game.moves[step - 1]);
    return `${"OX"[step % 2]} takes row ${row}, column ${col}.`;
  },
  draw(game, step) {
    const lines = Array.from({ length: rules.size }, () => Array.from({ length: rules.size }, () => element("td", "")));
    /** @type {Cell[]} */ (game.moves).slice(0, step).forEach(([row, col], index) => {
      const mark = "XO"[index % 2];
      if (lines[row]?.[col]) lines[row][col] = element("td", index === step - 1 ? `${mark} latest` : mark, mark);
    });
    const board = element("table", "board", ...lines.map((cells) => element("tr", "", ...cells)));
    board.style.setProperty("--size", `${rules.size}`);
    return [board];
  },
});
