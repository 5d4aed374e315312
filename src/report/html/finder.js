// Filters a long page by a bot's name, and the head-to-head grid by opponent.
"use strict";

function setUpFinder() {
  const finder = /** @type {HTMLElement} */ (document.getElementById("finder"));
  const field = /** @type {HTMLInputElement} */ (document.getElementById("find"));
  /** @type {(text: string) => string} */
  const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  field.oninput = () => {
    const wanted = withoutAccents(field.value.trim());
    const items = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-bot]")]);
    for (const item of items) {
      item.hidden = !withoutAccents(item.querySelector(".name")?.textContent ?? "").includes(wanted);
    }
    finder.querySelector("output")?.replaceChildren(items.every((item) => item.hidden) ? "No bot has such a name." : "");
  };
  finder.hidden = false;
}

function setUpOpponents() {
  const chooser = document.getElementById("opponent-chooser");
  if (!chooser) return;
  const opponents = /** @type {HTMLSelectElement} */ (document.getElementById("opponent"));
  const grid = /** @type {HTMLTableElement} */ (document.getElementById("meetings"));
  for (const title of [...grid.rows[0].cells].slice(1)) opponents.add(new Option(title.title));
  opponents.onchange = () => {
    const chosen = opponents.selectedIndex;
    for (const row of grid.rows) {
      [...row.cells].forEach((cell, column) => (cell.hidden = chosen > 0 && column > 0 && column !== chosen));
    }
  };
  chooser.hidden = false;
}

setUpFinder();
setUpOpponents();
