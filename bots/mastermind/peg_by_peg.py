"""A Mastermind bot for boards that are too large to list: it counts each color, and then finds its pegs."""

import json
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


class Unasked(Exception):
    """The plan needs the answer to a guess that has not been played yet."""


def find_secret(pegs: int, colors: str, exact: Callable[[str], int]) -> str:
    """Written as if it could ask `exact` about any guess."""
    counts: dict[str, int] = {}
    for color in colors:
        left = pegs - sum(counts.values())
        counts[color] = left if left == 0 or color == colors[-1] else exact(color * pegs)
    # The other pegs of a guess get the rarest color. If the secret has it at all, its places are needed first.
    filler, *others = sorted(colors, key=counts.__getitem__)
    secret = [""] * pegs

    def gain(color: str, places: list[int]) -> int:
        return exact("".join(color if peg in places else filler for peg in range(pegs))) - counts[filler]

    def locate(color: str, places: list[int], count: int) -> None:
        if count == len(places):
            for peg in places:
                secret[peg] = color
        elif count > 0:
            half = len(places) // 2
            in_first_half = gain(color, places[:half])
            locate(color, places[:half], in_first_half)
            locate(color, places[half:], count - in_first_half)

    for peg in range(pegs):
        if secret.count(filler) < counts[filler] and gain(others[0], [peg]) < 0:
            secret[peg] = filler
    for color in reversed(others):
        locate(color, [peg for peg in range(pegs) if not secret[peg]], counts[color])
    return "".join(secret)


# IMPROVE THIS: the misplaced matches are never used, and one guess could ask about two colors at once.
def choose_guess(rules: Json, history: list[Json]) -> str:
    """Follows the plan from its start, as far as the history has the answers."""
    answers: dict[str, int] = {turn["guess"]: turn["exact"] for turn in history}

    def exact(guess: str) -> int:
        if guess not in answers:
            raise Unasked(guess)
        return answers[guess]

    try:
        return find_secret(rules["pegs"], rules["colors"], exact)
    except Unasked as unasked:
        return str(unasked)


def main() -> None:
    for message in map(json.loads, sys.stdin):
        if message["type"] == "hello":
            rules = message["rules"]
            if not rules["repeats"]:
                sys.exit("This bot's guesses repeat colors, so it cannot play under --no-repeats.")
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            reply = {"id": message["id"], "turn": message["turn"], "guess": choose_guess(rules, message["history"])}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
