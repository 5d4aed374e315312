// What the painters of all guessing games share: the secret, and below it a row for each guess.
/* global element */
/* exported guessingPainter */

/**
 * @param {number} maxTurns
 * @param {(secret: string) => HTMLElement} drawSecret
 * @param {(move: any) => HTMLElement[]} drawMove Draws a guess and its feedback.
 * @param {(move: any) => string} describe Says the same in words.
 * @returns {Painter}
 */
function guessingPainter(maxTurns, drawSecret, drawMove, describe) {
  return {
    result: ({ scores: [score] }) => (score > maxTurns ? `lost, which scores ${score}` : `won in ${score}`),
    badness: (game) => game.scores[0],
    describeMove: (game, step) => describe(game.moves[step - 1]),
    draw(game, step) {
      const turns = game.moves.map((move, index) =>
        element(
          "div",
          index < step ? "guess" : "guess ahead-of-time",
          element("span", "turn", `${index + 1}`),
          ...drawMove(move),
          element("span", "remark", game.remarks[index] ?? ""),
        ),
      );
      const secret = element("div", "guess secret", element("span", "turn", "Secret"), drawSecret(game.setup ?? ""));
      return [secret, ...turns];
    },
  };
}

