"""A Mastermind bot: it plays the first code that fits all the feedback so far."""

import itertools
import json
import math
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

MAX_CODES = 20_000_000


# IMPROVE THIS: any code that fits will win in the end, but some tell you more than others.
def choose_guess(rules: Json, history: list[Json]) -> str:
    """Each item of history is like {"guess": "rroo", "exact": 1, "misplaced": 0}."""
    possible = (code for code in all_codes(rules) if fits(code, history))
    return next(possible)


def all_codes(rules: Json) -> Iterator[str]:
    for pegs in itertools.product(rules["colors"], repeat=rules["pegs"]):
        if rules["repeats"] or len(set(pegs)) == len(pegs):
            yield "".join(pegs)


def feedback(secret: str, guess: str) -> tuple[int, int]:
    """The exact and the misplaced matches that the guess would get."""
    exact = 0
    unmatched = secret
    for hidden, color in zip(secret, guess):
        if hidden == color:
            exact += 1
        unmatched = unmatched.replace(color, "", 1)
    shared = len(secret) - len(unmatched)
    return exact, shared - exact


def fits(code: str, history: list[Json]) -> bool:
    """Could this code be the secret? Only if it explains every answer so far."""
    return all(feedback(code, turn["guess"]) == (turn["exact"], turn["misplaced"]) for turn in history)


def main() -> None:
    # Stdout is for replies. To debug, use print(..., file=sys.stderr) and `keeper run --trace`.
    rules: Json = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            rules = message["rules"]
            colors, pegs = len(rules["colors"]), rules["pegs"]
            if (colors**pegs if rules["repeats"] else math.perm(colors, pegs)) > MAX_CODES:
                sys.exit("This board is too large for a bot that goes through all its codes. See builtin:stepwise.")
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            guess = choose_guess(rules, message["history"])
            print(json.dumps({"id": message["id"], "turn": message["turn"], "guess": guess}), flush=True)


if __name__ == "__main__":
    main()
