// A tic-tac-toe bot: it searches a few moves ahead, by negamax with alpha-beta pruning.
"use strict";

/** @typedef {{size: number, line: number}} Rules */
/** @typedef {string[][]} Board Rows of "X", "O" and "*". */

// The depth follows from this count of positions and not from a clock, so that a run can be repeated.
const BUDGET = 400_000;
const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

// IMPROVE THIS: at its depth limit the search calls every position even. Judge those positions instead.
/** @type {(rules: Rules, board: Board, me: string) => number[]} */
function chooseMove(rules, board, me) {
  const middle = (rules.size - 1) / 2;
  /** @type {(cell: number[]) => number} */
  const distance = ([row, col]) => Math.hypot(row - middle, col - middle);
  const empty = board.flatMap((cells, row) => cells.flatMap((mark, col) => (mark === "*" ? [[row, col]] : [])));
  empty.sort((one, other) => distance(one) - distance(other));

  /**
   * The best value for `mark`, who is to move, and the move that has it. A quicker win is worth more.
   * @type {(mark: string, depth: number, alpha: number, beta: number) => {value: number, move: number[]}}
   */
  function search(mark, depth, alpha, beta) {
    let best = { value: -Infinity, move: empty[0] };
    for (const move of empty) {
      const [row, col] = move;
      if (board[row][col] !== "*") continue;
      board[row][col] = mark;
      let value = makesLine(rules, board, row, col) ? depth : 0;
      if (value === 0 && depth > 1) {
        value = -search(mark === "X" ? "O" : "X", depth - 1, -beta, -Math.max(alpha, best.value)).value;
      }
      board[row][col] = "*";
      if (value > best.value) best = { value, move };
      if (value >= beta) break;
    }
    return best;
  }

  let depth = 1;
  for (let positions = empty.length; depth < empty.length; depth++) {
    positions *= empty.length - depth;
    if (positions > BUDGET) break;
  }
  return search(me, depth, -Infinity, Infinity).move;
}

/** @type {(rules: Rules, board: Board, row: number, col: number) => boolean} */
function makesLine(rules, board, row, col) {
  /** @type {(down: number, across: number) => number} */
  function count(down, across) {
    let steps = 1;
    while (board[row + steps * down]?.[col + steps * across] === board[row][col]) steps++;
    return steps - 1;
  }
  return DIRECTIONS.some(([down, across]) => count(down, across) + 1 + count(-down, -across) >= rules.line);
}

// Stdout is for replies. To debug, use console.error(...) and `keeper run --trace`.
async function main() {
  const readline = await import("node:readline");
  let rules = { size: 0, line: 0 };
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      rules = message.rules;
      console.log(JSON.stringify({ ready: true }));
    } else if (message.type === "turn") {
      const board = message.board.map((/** @type {string} */ row) => [...row]);
      const [row, col] = chooseMove(rules, board, message.you);
      console.log(JSON.stringify({ id: message.id, turn: message.turn, row, col }));
    }
  }
}

main();
