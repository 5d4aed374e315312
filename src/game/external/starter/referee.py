"""A referee for Higher or Lower: find a number from 1 to 100 in 7 tries. Change it into your own game.

    keeper run --referee referee.py bot.py
    keeper check --referee referee.py

A referee answers each line with one line, and remembers nothing: Keeper hands `state` back with the next move.
"""

import json
import random
import sys
from typing import Any

Json = dict[str, Any]

HIGHEST = 100
MAX_TRIES = 7
LOSS = MAX_TRIES + 1


def hello() -> Json:
    """Describes the game. Bots get `rules`, and reply with the keys in `move`. A score of `worst` is a loss."""
    rules = {"highest": HIGHEST, "max_tries": MAX_TRIES}
    return {"game": "higher_or_lower", "rules": rules, "move": ["number"], "seats": 1, "best": 1, "worst": LOSS}


def deal(seed: str) -> Json:
    """Starts a game. Take all randomness from the seed, so that every bot gets the same games."""
    return turn(random.Random(seed).randint(1, HIGHEST), [])


def move(state: Json, reply: Json) -> Json:
    """Plays the bot's move, and returns the next turn, the ending, or why the move is illegal."""
    secret, number = state["secret"], reply["number"]
    # A bot may send any JSON value, so check the type first. To isinstance, True would be an int.
    if type(number) is not int or not 1 <= number <= HIGHEST:
        return {"illegal": f"the number must be a whole number from 1 to {HIGHEST}"}
    hint = "higher" if secret > number else "lower" if secret < number else "correct"
    history = [*state["history"], {"number": number, "hint": hint}]
    if number == secret or len(history) == MAX_TRIES:
        score = len(history) if number == secret else LOSS
        return {"scores": [score], "end": {"secret": secret}, "picture": picture(f"It was {secret}.", history)}
    return turn(secret, history)


def turn(secret: int, history: list[Json]) -> Json:
    return {
        "state": {"secret": secret, "history": history},  # Only the referee sees this.
        "view": {"history": history},  # The bot sees this. It must tell the whole game so far.
        "picture": picture(f"Find my number, from 1 to {HIGHEST}.", history),  # Optional: people see this.
        "moves": [{"number": number} for number in range(1, HIGHEST + 1)],  # Optional: for the built-in bots.
    }


def picture(title: str, history: list[Json]) -> str:
    return "\n".join([title, *(f"{tried['number']}: {tried['hint']}" for tried in history)])


def answer(message: Json) -> Json:
    if message["type"] == "hello":
        return hello()
    if message["type"] == "deal":
        return deal(message["seed"])
    return move(message["state"], message["move"])


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
