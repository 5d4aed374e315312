// Steps through the games that the page holds. Text from the record only ever becomes text nodes.
/* exported element, recordedRules, startViewer */
"use strict";

/**
 * @typedef {[seat: number, kind: string, message: string | null]} Fault
 * @typedef {{id: number, bots: number[], scores: number[], moves: unknown[], setup: string | null,
 *   faults: Fault[]}} Game `moves` and `setup` are what the game's `Show` gave.
 * @typedef {object} Painter Draws one kind of game.
 * @property {(game: Game, seat: number) => string} result How it went for a seat, such as "won in 4".
 * @property {(game: Game, seat: number) => number} badness Higher is worse; it sorts the menu of games.
 * @property {(game: Game, step: number) => string} describeMove A sentence on move number `step`, from 1.
 * @property {(game: Game, step: number) => HTMLElement[]} draw The position after `step` moves.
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

/** The game's options, as in `hello`. */
const recordedRules = () => JSON.parse(byId("rules").textContent ?? "").rules;
/** @type {[number, number[], number[], unknown[], string | null, Fault[]][]} */
const rows = JSON.parse(byId("games").textContent ?? "");
/** @type {Game[]} */
const games = rows.map(([id, bots, scores, moves, setup, faults]) => ({ id, bots, scores, moves, setup, faults }));
/** The bots by the number that games know them by, in the order of the leaderboard. */
const names = new Map(
  Array.from(byId("leaderboard").querySelectorAll("tbody tr"), (row) => [
    Number(row.getAttribute("data-entry")),
    row.querySelector("th")?.textContent ?? "",
  ]),
);

/** @type {Painter} */
let painter;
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

/**
 * The game's `painter.js`, which follows this script on the page, calls this.
 * @type {(gamesPainter: Painter) => void}
 */
function startViewer(gamesPainter) {
  painter = gamesPainter;
  if (games.length > 0) setUp();
}
