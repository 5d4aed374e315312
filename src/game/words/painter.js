// Draws the game of words in the report's viewer. Each mark has its own shape, so that no reader needs the colours.
/* global addPainter, element, guessingPainter */

addPainter("words", (stage) => {
  /** @typedef {[guess: string, marks: string]} MarkedWord */

  /** @type {{length: number, max_turns: number}} */
  const rules = stage.rules;
  const MARKS = ["absent", "misplaced", "exact"];

  /** @type {(word: string, marks?: string) => HTMLElement} */
  function letters(word, marks) {
    const row = Array.from(word, (letter, place) => {
      const mark = marks === undefined ? "exact" : MARKS[Number(marks[place])];
      const tile = element("span", `letter ${mark}`, letter);
      tile.title = marks === undefined ? "" : mark;
      return tile;
    });
    return element("span", rules.length > 7 ? "letters small" : "letters", ...row);
  }

  /** @type {(move: MarkedWord) => string} */
  function describe([guess, marks]) {
    const told = Array.from(guess, (letter, place) => `${letter} ${MARKS[Number(marks[place])]}`);
    return `${guess} gets ${marks}: ${told.join(", ")}.`;
  }

  /** @type {(move: MarkedWord) => HTMLElement[]} */
  const drawMove = ([guess, marks]) => [letters(guess, marks), element("span", "feedback", marks)];
  return guessingPainter(rules.max_turns, letters, drawMove, describe);
});
