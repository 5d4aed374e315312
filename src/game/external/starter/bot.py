"""A bot for Higher or Lower: it tries a random number among those that fit the hints so far.

keeper run --referee referee.py bot.py
"""

import json
import random
import sys
from typing import Any

Json = dict[str, Any]


# IMPROVE THIS: a random number often rules out only a few others. There is a way to win every game.
def choose_number(rules: Json, history: list[Json], seed: int) -> int:
    """Each item of history is like {"number": 30, "hint": "higher"}, which says that the secret is above 30."""
    low, high = 1, rules["highest"]
    for tried in history:
        if tried["hint"] == "higher":
            low = max(low, tried["number"] + 1)
        else:
            high = min(high, tried["number"] - 1)
    # With the turn's seed, a run can be repeated.
    return random.Random(seed).randint(low, high)


def main() -> None:
    # Stdout is for replies. To debug, use print(..., file=sys.stderr) and `keeper run --trace`.
    rules: Json = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            rules = message["rules"]
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            number = choose_number(rules, message["history"], message["seed"])
            print(json.dumps({"id": message["id"], "turn": message["turn"], "number": number}), flush=True)


if __name__ == "__main__":
    main()
