"""A bot for `tests/referees/odd.py`. Its argument is a JSON value to play in game 2, or `crash`."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"ready":true}', flush=True)
    elif message["type"] == "turn":
        left = [digit for digit in range(10) if digit not in message["tried"]]
        digit = left[message["seed"] % len(left)]
        if message["id"] % 50 == 2 and sys.argv[1:]:
            digit = json.loads(sys.argv[1])
        print(json.dumps({"id": message["id"], "turn": message["turn"], "extra": 1, "digit": digit}), flush=True)
