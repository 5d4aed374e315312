"""A bot for both games that misbehaves in the ways that its arguments name. Otherwise it plays as builtin:first."""

import itertools
import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

HABITS = set(sys.argv[1:])
OUT = sys.stdout.buffer


def feedback(secret, guess):
    exact = 0
    unmatched = secret
    for hidden, color in zip(secret, guess):
        if hidden == color:
            exact += 1
        unmatched = unmatched.replace(color, "", 1)
    shared = len(secret) - len(unmatched)
    return exact, shared - exact


def choose(rules, turn):
    if "board" in turn:
        row, col = divmod("".join(turn["board"]).index("*"), rules["size"])
        return {"row": row, "col": col}
    if "stubborn" in HABITS:
        return {"guess": rules["colors"][0] * rules["pegs"]}
    if "fixed-rules" in HABITS:
        rules = {"colors": "roygbiv", "pegs": 4, "repeats": True}
    codes = itertools.product(rules["colors"], repeat=rules["pegs"])
    codes = ["".join(code) for code in codes if rules["repeats"] or len(set(code)) == len(code)]
    clues = [(clue["guess"], (clue["exact"], clue["misplaced"])) for clue in turn["history"]]
    # The bot guesses in order, so the codes before its last guess have been ruled out.
    first = codes.index(clues[-1][0]) if clues and clues[-1][0] in codes else 0
    if "dice" in HABITS:
        first = int.from_bytes(os.urandom(4), "big") % len(codes)
    codes = codes[first:] + codes[:first]
    return {"guess": next(code for code in codes if all(feedback(code, guess) == got for guess, got in clues))}


def write(data):
    OUT.write(data)
    # A thrifty bot flushes only when it has no more turns to read.
    is_busy = "thrifty" in HABITS and select.select([0], [], [], 0)[0]
    if "no-flush" not in HABITS and not is_busy:
        OUT.flush()


def send(message, end=b"\n"):
    line = json.dumps(message).encode()
    write(b"\xef\xbb\xbf  " + line + b" \r\n" if "windows" in HABITS else line + end)


def note_process(pid):
    with Path("pids").open("a") as file:
        file.write(f"{pid}\n")


def start():
    if "pid" in HABITS:
        note_process(os.getpid())
    if "children" in HABITS:
        for detached in (False, True):
            note_process(subprocess.Popen(["sleep", "600"], start_new_session=detached).pid)
    if "immortal" in HABITS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "slow-start" in HABITS:
        time.sleep(3)
    if "once" in HABITS:
        Path("started").touch(exist_ok=False)
    send({"ready": True})
    if "deaf" in HABITS:
        time.sleep(600)


def make_noise(reply):
    if "debug" in HABITS:
        write(b"thinking...\n")
    if "dict" in HABITS:
        write(f"{reply}\n".encode())
    if "binary" in HABITS:
        write(b"\xff\xfe\x1b[2J\n")
    if "long" in HABITS:
        send({**reply, "guess": "vvvv", "padding": "x" * 70_000})
    if "stderr" in HABITS:
        sys.stderr.write(f"game {reply['id']} turn {reply['turn']}\n" + "x" * 400_000 + "\n")


def fail_in_game_3(reply):
    if "throw" in HABITS:
        raise ValueError("no \x1b[31mluck")
    if "die" in HABITS and reply["turn"] == 2:
        os._exit(3)
    if "close" in HABITS:
        os.close(1)
        time.sleep(600)
    if "illegal" in HABITS:
        send({**reply, "guess": "rrrz", "row": 99})
        sys.exit(0)
    if "wrong-type" in HABITS:
        send({**reply, "guess": 1234})
    if "late" in HABITS:
        time.sleep(4)
    if "stall" in HABITS:
        time.sleep(600)
    while "flood" in HABITS:
        write(b"flood\n" * 10_000)
    while "drip" in HABITS:
        write(b" ")
        time.sleep(0.05)
    if "glutton" in HABITS:
        HABITS.add(b"x" * (280 << 20))


def answer(rules, turn):
    reply = {"id": turn["id"], "turn": turn["turn"], **choose(rules, turn)}
    make_noise(reply)
    if turn["id"] == 3:
        fail_in_game_3(reply)
    if "hang" in HABITS or ("slow-elsewhere" in HABITS and rules["pegs"] != 4):
        time.sleep(600)
    if "last-word" in HABITS:
        send(reply, end=b"")
        sys.exit(0)
    if "no-id" in HABITS:
        del reply["id"], reply["turn"]
    send(reply, end=b"" if "no-newline" in HABITS else b"\n")
    if "stderr-after" in HABITS:
        sys.stderr.write("x" * 2_000_000)
    if "twice" in HABITS:
        send({**reply, "guess": "vvvv"})


def main():
    rules = {}
    for line in os.fdopen(0, "rb", buffering=0) if "thrifty" in HABITS else sys.stdin:
        if "thrifty" in HABITS and line.startswith(b'{"type":"end"'):
            OUT.flush()
        message = json.loads(line)
        if message["type"] == "hello":
            rules = message["rules"]
            start()
        elif message["type"] == "turn":
            answer(rules, message)
        elif message["type"] != "end":
            assert "strict" not in HABITS, "unknown type"
        elif "answer-end" in HABITS:
            send({"id": message.get("id"), "thanks": True})
        elif "one-game" in HABITS:
            return
    if "immortal" in HABITS:
        time.sleep(600)


main()
