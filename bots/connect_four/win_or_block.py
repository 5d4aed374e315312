"""A Connect Four bot: it wins if it can, blocks if it must, and otherwise plays at random.

keeper run --referee referees/connect_four.c bots/connect_four/win_or_block.py builtin:random
"""

import json
import random
import sys


# IMPROVE THIS: prefer the middle, and avoid a column in which the opponent could win on top of your disc.
def choose_column(board: list[str], me: str, line: int, seed: int) -> int:
    """The board is a list of rows from the top, such as "**XO***"; `line` in a row win."""
    open_columns = [column for column, cell in enumerate(board[0]) if cell == "*"]
    opponent = "O" if me == "X" else "X"
    for disc in (me, opponent):
        for column in open_columns:
            if longest_run(board, column, disc) >= line:
                return column
    # With the turn's seed, a run can be repeated.
    return random.Random(seed).choice(open_columns)


def longest_run(board: list[str], column: int, disc: str) -> int:
    """How many in a row the disc would make, if it were dropped into this column."""
    landing = max(row for row in range(len(board)) if board[row][column] == "*")

    def count(down: int, across: int) -> int:
        row, col, run = landing + down, column + across, 0
        while 0 <= row < len(board) and 0 <= col < len(board[row]) and board[row][col] == disc:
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
            column = choose_column(message["board"], message["you"], line, message["seed"])
            print(json.dumps({"id": message["id"], "turn": message["turn"], "column": column}), flush=True)


if __name__ == "__main__":
    main()
