"""A referee for Mastermind that never chooses a secret: it gives the feedback that leaves the most codes possible.

    keeper run --referee referees/mastermind.py bots/mastermind/first_fit.py --games 1

A bot cannot tell this from Keeper's own Mastermind, so any Mastermind bot can play. Nothing is left to chance: a bot
that does not play at random has the same game every time.
"""

import itertools
import json
import sys
from collections import defaultdict
from typing import Any

Json = dict[str, Any]

PEGS = 4
COLORS = "roygbiv"
MAX_TURNS = 10
CODES = ["".join(pegs) for pegs in itertools.product(COLORS, repeat=PEGS)]
MOVES = [{"guess": code} for code in CODES]


def hello() -> Json:
    rules = {"pegs": PEGS, "colors": COLORS, "repeats": True, "max_turns": MAX_TURNS}
    return {"game": "mastermind", "rules": rules, "move": ["guess"], "seats": 1, "best": 1, "worst": MAX_TURNS + 1}


def deal() -> Json:
    return turn([], CODES)


def move(state: Json, guess: Any) -> Json:
    # The bot may have sent any JSON value. Looking for it in a list is safe, whatever its type.
    if guess not in CODES:
        return {"illegal": f"the guess must be a string of {PEGS} letters from {COLORS}"}
    groups: dict[tuple[int, int], list[str]] = defaultdict(list)
    for code in state["possible"].split():
        groups[feedback(code, guess)].append(code)
    # Of the largest groups, take the one with the fewest matches. The bot then wins only when no other code is left.
    exact, misplaced = min(groups, key=lambda matches: (-len(groups[matches]), matches))
    possible = groups[exact, misplaced]
    history = [*state["history"], {"guess": guess, "exact": exact, "misplaced": misplaced}]
    if exact == PEGS:
        return ending(history, guess, len(history))
    if len(history) == MAX_TURNS:
        return ending(history, possible[0], MAX_TURNS + 1)
    return turn(history, possible)


def feedback(secret: str, guess: str) -> tuple[int, int]:
    """Returns the exact and the misplaced matches."""
    exact = 0
    unmatched = secret
    for hidden, color in zip(secret, guess):
        exact += hidden == color
        unmatched = unmatched.replace(color, "", 1)
    return exact, PEGS - len(unmatched) - exact


def turn(history: list[Json], possible: list[str]) -> Json:
    """The state keeps the codes that fit the history, so that the next move need not look through all codes."""
    return {
        "state": {"history": history, "possible": " ".join(possible)},
        "view": {"history": history},
        "picture": picture(history, "?" * PEGS),
        "moves": MOVES,
    }


def ending(history: list[Json], secret: str, score: int) -> Json:
    return {"scores": [score], "end": {"secret": secret}, "picture": picture(history, secret)}


def picture(history: list[Json], secret: str) -> str:
    rows = [f"{' '.join(row['guess'])}   {row['exact']} exact, {row['misplaced']} misplaced" for row in history]
    return "\n".join([f"{' '.join(secret)}   the secret, from {COLORS}", *rows])


def answer(message: Json) -> Json:
    if message["type"] == "hello":
        return hello()
    if message["type"] == "deal":
        return deal()
    return move(message["state"], message["move"]["guess"])


def main() -> None:
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line)), separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
