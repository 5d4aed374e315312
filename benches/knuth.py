"""Knuth's strategy as a student first writes it: with no cache and no fixed opening."""

import itertools
import json
import sys
from collections import Counter

CODES = ["".join(pegs) for pegs in itertools.product("roygbiv", repeat=4)]


def feedback(secret: str, guess: str) -> tuple[int, int]:
    exact = sum(a == b for a, b in zip(secret, guess))
    return exact, sum(min(secret.count(color), guess.count(color)) for color in set(guess)) - exact


def choose(clues: list[tuple[str, tuple[int, int]]]) -> str:
    possible = [code for code in CODES if all(feedback(code, guess) == got for guess, got in clues)]

    def cost(guess: str) -> tuple[int, bool]:
        return max(Counter(feedback(code, guess) for code in possible).values()), guess not in possible

    return min(CODES, key=cost)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        choice = choose([(clue["guess"], (clue["exact"], clue["misplaced"])) for clue in message["history"]])
        print(json.dumps({"id": message["id"], "turn": message["turn"], "guess": choice}), flush=True)
