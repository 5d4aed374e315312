// Steps through the games that the page holds. Text from the record only ever becomes text nodes.
"use strict";

/**
 * @typedef {[seat: number, kind: string, message: string | null]} Fault
 * @typedef {[guess: string | null, exact: number, misplaced: number]} Clue
 * @typedef {[row: number, col: number]} Cell
 * @typedef {{id: number, bots: number[], scores: number[], moves: unknown[], secret: string | null,
 *   faults: Fault[]}} Game
 * @typedef {{pegs: number, colors: string, max_turns: number, size: number}} Rules
 * @typedef {object} Painter What differs from game to game.
 * @property {(game: Game, seat: number) => string} result
 * @property {(game: Game, seat: number) => number} badness
 * @property {(game: Game, step: number) => string} describeMove
 * @property {(game: Game, step: number) => HTMLElement[]} draw
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLSelectElement} */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @type {{game: string, rules: Rules}} */
const { game: gameName, rules } = JSON.parse(byId("rules").textContent ?? "");
/** @type {[number, number[], number[], unknown[], string | null, Fault[]][]} */
const rows = JSON.parse(byId("games").textContent ?? "");
/** @type {Game[]} */
const games = rows.map(([id, bots, scores, moves, secret, faults]) => ({ id, bots, scores, moves, secret, faults }));
/** The bots by the number that games know them by, in the order of the leaderboard. */
const names = new Map(
  Array.from(byId("leaderboard").querySelectorAll("tbody tr"), (row) => [
    Number(row.getAttribute("data-entry")),
    row.querySelector("th")?.textContent ?? "",
  ]),
);

// Red, orange, yellow, green, blue, indigo, violet, white, black, pink, cyan, magenta, teal, silver, amber, lime.
const PEG_COLORS = "c92a2a ff922b ffe066 237a36 1868c9 3b2a9e d0a2f7 ffffff 111111 ffb3d1 66e0f0 b5179e 0b7070 c4c9d0 f0b429 b5e853".split(" ");
const DARK_PEGS = [0, 3, 4, 5, 8, 11, 12];

/** @type {(code: string | null) => HTMLElement[]} */
function pegs(code) {
  return Array.from(code ?? "?".repeat(rules.pegs), (symbol) => {
    const [peg, color] = [element("span", "peg", symbol), rules.colors.indexOf(symbol)];
    if (color >= 0) {
      peg.style.background = `#${PEG_COLORS[color]}`;
      peg.style.color = DARK_PEGS.includes(color) ? "#fff" : "#111";
    }
    return peg;
  });
}

/** @type {Painter} */
const mastermind = {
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
    return [element("div", "guess secret", element("span", "turn", "Secret"), ...pegs(game.secret)), ...turns];
  },
};

/** @type {Painter} */
const tictactoe = {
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
};

const painter = gameName === "mastermind" ? mastermind : tictactoe;
let step = 0;

const chosenGame = () => games[Number(menu("game").value)];
/** @type {(game: Game) => number} */
const seatIn = (game) => game.bots.indexOf(Number(menu("bot").value));

/** @type {(game: Game) => string} */
function describeEnd(game) {
  const faults = game.faults.map(
    ([seat, kind, message]) => ` Fault of ${names.get(game.bots[seat])}: ${kind}${message ? `, ${message}` : ""}.`,
  );
  return `${names.get(game.bots[seatIn(game)])} ${painter.result(game, seatIn(game))}.${faults.join("")}`;
}

/** @type {(wanted: number) => void} */
function goTo(wanted) {
  const game = chosenGame();
  const last = game.moves.length;
  step = Math.max(0, Math.min(wanted, last));
  byId("position").replaceChildren(...painter.draw(game, step));
  const move = step > 0 ? `Move ${step} of ${last}: ${painter.describeMove(game, step)}` : "Before the first move.";
  byId("status").textContent = step === last ? `${move} ${describeEnd(game)}` : move;
  // A button that is really disabled would drop the keyboard's focus.
  for (const id of ["start", "back"]) byId(id).setAttribute("aria-disabled", `${step === 0}`);
  for (const id of ["forward", "end"]) byId(id).setAttribute("aria-disabled", `${step === last}`);
}

function listGames() {
  const own = [...games.entries()].filter(([, game]) => seatIn(game) >= 0);
  if (menu("order").value === "worst") {
    /** @type {(game: Game) => number} */
    const badness = (game) => painter.badness(game, seatIn(game)) + game.faults.length / 10;
    own.sort(([, one], [, other]) => badness(other) - badness(one));
  }
  menu("game").replaceChildren();
  for (const [index, game] of own) {
    const faults = game.faults.map(([, kind]) => ` (${kind})`).join("");
    menu("game").add(new Option(`${game.id}: ${painter.result(game, seatIn(game))}${faults}`, `${index}`));
  }
  goTo(Infinity);
}

function setUp() {
  const present = new Set(games.flatMap((game) => game.bots));
  for (const [entry, name] of names) {
    if (present.has(entry)) menu("bot").add(new Option(name, `${entry}`));
  }
  menu("bot").onchange = menu("order").onchange = listGames;
  menu("game").onchange = byId("end").onclick = () => goTo(Infinity);
  byId("start").onclick = () => goTo(0);
  byId("back").onclick = () => goTo(step - 1);
  byId("forward").onclick = () => goTo(step + 1);
  document.onkeydown = (event) => {
    // Menus, wide tables and the browser's shortcuts have their own use for the arrow keys.
    const isTaken = event.altKey || event.metaKey || document.activeElement?.matches("select, .scroll");
    if (!isTaken && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      goTo(event.key === "ArrowLeft" ? step - 1 : step + 1);
    }
  };
  byId("viewer").hidden = false;
  listGames();
}

if (games.length > 0) setUp();
