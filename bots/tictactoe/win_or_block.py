"""A tic-tac-toe bot: it wins if it can, blocks if it must, and otherwise plays at random."""

import json
import random
import sys

Cell = tuple[int, int]


# IMPROVE THIS: look further ahead than one move, or prefer cells that build towards a line.
def choose_move(board: list[str], me: str, line: int, seed: int) -> Cell:
    """The board is a list of rows, such as ["X**", "*O*", "***"]; `line` in a row win."""
    size = len(board)
    empty = [(row, col) for row in range(size) for col in range(size) if board[row][col] == "*"]
    opponent = "O" if me == "X" else "X"
    for mark in (me, opponent):
        for cell in empty:
            if longest_run(board, cell, mark) >= line:
                return cell
    # With the turn's seed, a run can be repeated.
    return random.Random(seed).choice(empty)


def longest_run(board: list[str], cell: Cell, mark: str) -> int:
    """How many in a row the mark would have through this cell, if it played there."""

    def count(down: int, across: int) -> int:
        row, col, run = cell[0] + down, cell[1] + across, 0
        while 0 <= row < len(board) and 0 <= col < len(board) and board[row][col] == mark:
            row, col, run = row + down, col + across, run + 1
        return run

    directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
    return max(count(down, across) + 1 + count(-down, -across) for down, across in directions)


def main() -> None:
    # Stdout is for replies. To debug, use print(..., file=sys.stderr) and `keeper run --trace`.
    line = 0
    for text in sys.stdin:
        message = json.loads(text)
        if message["type"] == "hello":
            line = message["rules"]["line"]
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            row, col = choose_move(message["board"], message["you"], line, message["seed"])
            reply = {"id": message["id"], "turn": message["turn"], "row": row, "col": col}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
