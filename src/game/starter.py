"""A bot that speaks Keeper's protocol, but does not know the rules of its game yet."""

import json
import sys
from typing import Any

EXAMPLE_MOVE = "{}"


# IMPROVE THIS: it always makes the same move, which the rules may forbid.
def choose(turn: dict[str, Any], rules: dict[str, Any]) -> dict[str, Any]:
    move: dict[str, Any] = json.loads(EXAMPLE_MOVE)
    return move


def main() -> None:
    rules: dict[str, Any] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            rules = message["rules"]
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            reply = {"id": message["id"], "turn": message["turn"], **choose(message, rules)}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
