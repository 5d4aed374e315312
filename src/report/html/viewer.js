// The game viewer, which steps through the games in the page. Text from the record is only ever inserted as text nodes.
//
// The URL fragment holds all of the viewer's state, such as #stage=2&bot=3&against=1&game=17&move=4. So a link, a
// reload and the Back button all lead to the same view. Stages and bots are counted from 1.
/* exported addPainter, element, startViewer */
"use strict";

/**
 * @typedef {[seat: number, kind: string, message: string]} Fault
 * @typedef {{id: number, bots: number[], scores: number[], moves: unknown[], setup: string | null,
 *   faults: Fault[], remarks: string[], pictures: (string | null)[]}} Game `moves` and `setup` come from the game's Rust
 *   code. In a referee's game, `setup` holds the `end`, and there may be one of the `pictures` for each step.
 * @typedef {object} Stage
 * @property {string | null} title
 * @property {string} painter The name of the painter that draws the games.
 * @property {any} rules The game's options, as far as its painter needs them.
 * @property {boolean} lower_is_better Whether a bot tries for a low score.
 * @property {number} opening The number of opening moves that were dealt instead of played.
 * @property {string[]} names The bots' names. Games refer to bots by their index in this list.
 * @property {number[]} listed The indices of the leaderboard's bots, in its order.
 * @property {[kind: string, meaning: string][]} meanings
 * @property {string | null} note
 * @property {Game[]} games
 * @typedef {object} Painter Draws one kind of game.
 * @property {(game: Game, seat: number) => string} result Describes the result for a seat, such as "won in 4".
 * @property {(game: Game, seat: number) => number} badness Sorts the menu of games. Higher is worse.
 * @property {(game: Game, step: number) => string} describeMove Describes move number `step`, counted from 1.
 * @property {(game: Game, step: number) => HTMLElement[]} draw Draws the position after `step` moves.
 * @typedef {Record<string, string | number | undefined>} Address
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

/** @type {Stage[]} */
const stages = Array.from(document.querySelectorAll(".stage-data"), (data) => {
  /** @type {[number, number[], number[], unknown[], string | null, Fault[], string[], (string | null)[]?][]} */
  const rows = JSON.parse(data.nextElementSibling?.textContent ?? "");
  const games = rows.map(([id, bots, scores, moves, setup, faults, remarks, pictures]) => {
    return { id, bots, scores, moves, setup, faults, remarks, pictures: pictures ?? [] };
  });
  return { ...JSON.parse(data.textContent ?? ""), games };
});

/** @type {Map<string, (stage: Stage) => Painter>} */
const painters = new Map();

/**
 * Registers a game's painter. Called by each game's `painter.js`, which follows this script on the page.
 * @type {(name: string, makePainter: (stage: Stage) => Painter) => void}
 */
function addPainter(name, makePainter) {
  painters.set(name, makePainter);
}

/** @type {(game: Game, bot: number) => number | undefined} */
const opponentOf = (game, bot) => game.bots.find((other) => other !== bot);

/** Returns the view that the URL fragment selects. A missing or unknown stage or bot defaults to the first. */
function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  /** @type {(key: string) => number} */
  const place = (key) => Number(address.get(key)) - 1;
  const stage = stages[place("stage")] ?? stages[0];
  const makePainter = painters.get(stage.painter);
  const painter = /** @type {(stage: Stage) => Painter} */ (makePainter)(stage);
  const bot = stage.listed.includes(place("bot")) ? place("bot") : stage.listed[0];
  const own = stage.games.filter((game) => game.bots.includes(bot));
  const against = stage.names[place("against")] === undefined ? undefined : place("against");
  const games = own.filter((game) => against === undefined || opponentOf(game, bot) === against);
  const order = address.get("order") === "worst" ? "worst" : undefined;
  if (order) {
    /** @type {(game: Game) => number} */
    const badness = (game) => {
      const seat = game.bots.indexOf(bot);
      return painter.badness(game, seat) + (game.faults.some(([whose]) => whose === seat) ? 0.1 : 0);
    };
    games.sort((one, other) => badness(other) - badness(one));
  }
  // In a round robin several games share an id, so "with" names the opponent.
  /** @type {(game: Game) => boolean} */
  const isNamed = (game) =>
    game.id === Number(address.get("game")) && (!address.has("with") || opponentOf(game, bot) === place("with"));
  const game = address.has("game") ? games.find(isNamed) : games.at(0);
  const last = game?.moves.length ?? 0;
  const move = Number.parseInt(address.get("move") ?? "");
  const step = move >= 0 && move < last ? move : last;
  return { stage, painter, bot, own, against, order, games, game, step };
}

/** @typedef {ReturnType<typeof readAddress>} View */

/** @type {(view: View, game?: Game) => Address} */
function addressOf({ stage, bot, against, order }, game) {
  const opponent = game && against === undefined && stage.names.length > 2 ? opponentOf(game, bot) : undefined;
  return {
    stage: stages.length > 1 ? stages.indexOf(stage) + 1 : undefined,
    bot: bot + 1,
    against: against === undefined ? undefined : against + 1,
    game: game?.id,
    with: opponent === undefined ? undefined : opponent + 1,
    order,
  };
}

/** @type {(address: Address) => string} */
function hashOf(address) {
  const given = Object.entries(address).filter(([, value]) => value !== undefined && value !== "");
  return `#${given.map(([key, value]) => `${key}=${value}`).join("&")}`;
}

/** @type {(address: Address) => void} */
function goTo(address) {
  history.pushState(null, "", hashOf(address));
  show();
}

/**
 * Moves to another step of the current game. All steps of a game share one entry in the browser's history.
 * @type {(stepFrom: (step: number) => number) => void}
 */
function step(stepFrom) {
  const view = readAddress();
  if (!view.game) return;
  const move = Math.max(0, stepFrom(view.step));
  const address = { ...addressOf(view, view.game), move: move < view.game.moves.length ? move : undefined };
  history.replaceState(null, "", hashOf(address));
  showGame(readAddress());
}

/**
 * Fills a menu with options. A menu with fewer than two is hidden, except for the menu of games.
 * @type {(id: string, options: [text: string, value: string | number][], chosen: string | number) => void}
 */
function fill(id, options, chosen) {
  menu(id).replaceChildren(...options.map(([text, value]) => new Option(text, `${value}`)));
  menu(id).value = `${chosen}`;
  /** @type {HTMLElement} */ (menu(id).parentElement).hidden = options.length < 2 && id !== "game";
}

/** @type {(view: View) => void} */
function showMenus({ stage, painter, bot, own, against, order, games, game }) {
  /** @type {(bot: number) => [string, number]} */
  const named = (bot) => [stage.names[bot], bot + 1];
  fill("stage", stages.map(({ title }, index) => [title ?? "", index + 1]), stages.indexOf(stage) + 1);
  fill("bot", stage.listed.map(named), bot + 1);
  const met = new Set([...own.map((game) => opponentOf(game, bot)), against]);
  const opponents = [...stage.names.keys()].filter((other) => met.has(other)).map(named);
  fill("against", opponents.length > 1 ? [["anyone", ""], ...opponents] : [], against === undefined ? "" : against + 1);
  menu("order").value = order ?? "";
  /** @type {(game: Game, index: number) => [string, number]} */
  const labelled = (game, index) => {
    const faults = game.faults.map(([, kind]) => ` (${kind})`).join("");
    return [`${game.id}: ${painter.result(game, game.bots.indexOf(bot))}${faults}`, index];
  };
  fill("game", games.map(labelled), game ? games.indexOf(game) : "");
  byId("games-note").textContent = stage.note;
}

/** @type {(view: View, game: Game) => string} */
function describeEnd({ stage, painter, bot }, game) {
  const meanings = new Map(stage.meanings);
  const faults = game.faults.map(
    ([seat, kind, message]) => ` Fault of ${stage.names[game.bots[seat]]}: ${kind}, ${message || meanings.get(kind)}.`,
  );
  return `${stage.names[bot]} ${painter.result(game, game.bots.indexOf(bot))}.${faults.join("")}`;
}

/** @type {(view: View) => void} */
function showGame(view) {
  const { painter, game, step } = view;
  const last = game?.moves.length ?? 0;
  // Use aria-disabled, because a disabled button would lose the keyboard's focus.
  for (const id of ["start", "back"]) byId(id).setAttribute("aria-disabled", `${step === 0}`);
  for (const id of ["forward", "end"]) byId(id).setAttribute("aria-disabled", `${step === last}`);
  byId("position").replaceChildren(...(game ? painter.draw(game, step) : []));
  if (!game) {
    byId("status").textContent = "This page does not hold that game.";
    return;
  }
  const move = step > 0 ? `Move ${step} of ${last}: ${painter.describeMove(game, step)}` : "Before the first move.";
  byId("status").textContent = step === last ? `${move} ${describeEnd(view, game)}` : move;
}

function show() {
  const view = readAddress();
  showMenus(view);
  showGame(view);
}

function listenToControls() {
  const current = () => addressOf(readAddress());
  menu("stage").onchange = () => goTo({ stage: menu("stage").value });
  menu("bot").onchange = () => goTo({ ...current(), bot: menu("bot").value, against: undefined });
  menu("against").onchange = () => goTo({ ...current(), against: menu("against").value });
  menu("order").onchange = () => goTo({ ...current(), order: menu("order").value });
  menu("game").onchange = () => {
    const view = readAddress();
    goTo(addressOf(view, view.games[Number(menu("game").value)]));
  };
  byId("start").onclick = () => step(() => 0);
  byId("back").onclick = () => step((now) => now - 1);
  byId("forward").onclick = () => step((now) => now + 1);
  byId("end").onclick = () => step(() => Infinity);
  document.onkeydown = (event) => {
    // Leave the arrow keys to text fields, scrolling tables and browser shortcuts. Menus still get up and down.
    const isTaken = event.altKey || event.metaKey || document.activeElement?.matches("input, .scroll");
    if (!isTaken && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      event.preventDefault();
      step((now) => (event.key === "ArrowLeft" ? now - 1 : now + 1));
    }
  };
}

function startViewer() {
  const reveal = () => {
    byId("games-section").scrollIntoView();
    byId("position").focus({ preventScroll: true });
  };
  listenToControls();
  // The browser restores the scroll position on Back, so scroll to the game only after a click on a link, or on load.
  window.onhashchange = show;
  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) setTimeout(reveal);
  });
  byId("viewer").hidden = false;
  show();
  if (location.hash.includes("bot=")) reveal();
}
