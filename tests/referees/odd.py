"""A referee for the tests: guess a digit in five tries. Its arguments make it misbehave."""

import itertools
import json
import os
import random
import signal
import sys
import time

MODES = sys.argv[1:]
HOSTILE = "</script><b>\x1b[2J|*x*"
TRIES = 5
remembered = {}
moves_seen = 0


def hello():
    answer = {"game": "digit", "rules": {"tries": TRIES, "base": 10}, "move": ["digit"], "seats": 1}
    if "duel" in MODES:
        return {**answer, "seats": 2}
    if "hostile" in MODES:
        answer.update(game=HOSTILE, rules={HOSTILE: HOSTILE})
    return {**answer, "best": 100, "worst": 0} if "high" in MODES else {**answer, "best": 1, "worst": TRIES + 1}


def turn(secret, tried):
    state = {"secret": secret, "tried": tried, "marker": "HIDDEN"}
    if "remembers" in MODES:
        remembered[len(remembered)] = state
        state = len(remembered) - 1
    view = {} if "blind" in MODES else {"tried": tried[-TRIES:], "a_note": "café ok"}
    answer = {"state": state, "view": view, "picture": f"tried {tried[-TRIES:]}\nof ten"}
    if "unlisted" not in MODES and not ("lists-once" in MODES and tried):
        last = 11 if "lists-too-many" in MODES else 10
        answer["moves"] = [{"digit": digit} for digit in range(last) if digit not in tried or "endless" in MODES]
    if "shows-secret" in MODES:
        view["peek"] = secret
    if "duel" in MODES and "no-seat" not in MODES:
        answer["seat"] = seat_of(len(tried))
    if "hostile" in MODES:
        answer["picture"] = HOSTILE
    if tried and "reserved" in MODES:
        view["turn"] = 1
    if tried and "large-view" in MODES:
        view["padding"] = "x" * 70_000
    return answer


def seat_of(moves_made):
    """Each seat moves twice in a row."""
    return moves_made // 2 % 2


def ending(secret, tried):
    is_won = tried[-1] == secret
    scores = [len(tried) if is_won else TRIES + 1]
    if "high" in MODES:
        scores = [120 - 20 * len(tried) if is_won else 0]
    if "duel" in MODES:
        scores = [int(seat == seat_of(len(tried) - 1)) if is_won else 0.5 for seat in (0, 1)]
    if "both-win" in MODES:
        scores = [1, 1]
    if "out-of-range" in MODES:
        scores = [7]
    end = {"secret": HOSTILE if "hostile" in MODES else secret + 10 * ("other-end" in MODES)}
    return {"scores": scores, "end": end, "picture": f"it was {secret}"}


def move(state, digit):
    state = remembered[state] if "remembers" in MODES else state
    if "lenient" in MODES:
        return turn(0, [])
    if "trusting" not in MODES and type(digit) is not int:
        return {"illegal": HOSTILE if "hostile" in MODES else "that is no number"}
    if not 0 <= digit < 10 or (digit in state["tried"] and "endless" not in MODES):
        return {"illegal": "choose a new digit"}
    secret, tried = state["secret"], [*state["tried"], digit][-2 * TRIES :]
    is_over = digit == secret or len(tried) == TRIES
    return ending(secret, tried) if is_over and "endless" not in MODES else turn(secret, tried)


def answer_to(message):
    global moves_seen
    if message["type"] == "hello":
        return hello()
    if message["type"] == "deal":
        if "log" in MODES:
            with open("seeds", "a") as log:
                print(message["seed"], file=log)
        number = random.getrandbits(30) if "random" in MODES else int(message["seed"], 16)
        if "decimal" in MODES:
            number = int("0" + "".join(itertools.takewhile(str.isdigit, message["seed"])))
        return turn((number + ("other-deal" in MODES)) % 10, [])
    moves_seen += 1
    if moves_seen > 150 and os.path.exists("kill"):
        os.kill(os.getpid(), signal.SIGKILL)
    if "slow" in MODES:
        time.sleep(60)
    while "long-line" in MODES:
        sys.stdout.write("x" * 65_536)
    return move(message["state"], message["move"]["digit"])


for line in sys.stdin:
    if "chatty" in MODES:
        print('thinking\n{"debug":1}\n[1]')
    message = json.loads(line)
    answer = json.dumps(answer_to(message), ensure_ascii=False) + "\n"
    sys.stdout.buffer.write(answer.encode())
    sys.stdout.flush()
    if "twice" in MODES and "illegal" in answer:
        time.sleep(0.05)
        print(json.dumps(turn(0, [])), flush=True)
if "long-farewell" in MODES:
    print("x" * 2_000_000)
