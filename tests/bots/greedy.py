"""A bot for both games that uses up time, memory, processes or disk in the ways that its arguments name.

The bot guesses rrrr, or takes the first empty cell. Its threads and children end by themselves within a minute.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

HABITS = set(sys.argv[1:])
SPIN = "import time\nstop = time.time() + 60\nwhile time.time() < stop: pass"
HOARD = "import time\nkept = b'x' * 40_000_000\nprint(flush=True)\ntime.sleep(60)"


def think(seconds):
    stop = time.process_time() + seconds
    while time.process_time() < stop:
        pass


def start_child(code):
    command = [sys.executable, "-S", "-c", code]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True)


def prepare():
    if "hog" in HABITS:
        for _ in range(16):
            start_child(SPIN)
    if "idle-threads" in HABITS:
        for _ in range(40):
            threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    if "lock" in HABITS:
        fcntl.flock(os.open("lock", os.O_CREAT), fcntl.LOCK_EX | fcntl.LOCK_NB)


def use_much():
    """Exceeds a limit and then sleeps, so that no test depends on how often the keeper polls."""
    if "spread" in HABITS:
        for child in [start_child(HOARD) for _ in range(4)]:
            child.stdout.readline()
    elif "breed" in HABITS:
        for _ in range(30):
            threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    elif "litter" in HABITS:
        for number in range(30):
            (Path(tempfile.gettempdir()) / str(number)).write_bytes(b"x" * 100_000)
    elif "nameless" in HABITS:
        for _ in range(30):
            file, name = tempfile.mkstemp()
            os.unlink(name)
            os.write(file, b"x" * 100_000)
    else:
        return
    time.sleep(60)


def answer(turn):
    use_much()
    if "thinks" in HABITS:
        think(0.1)
    if "sleeps" in HABITS:
        time.sleep(0.3)
    if "spins" in HABITS:
        think(60)
    if "pauses" in HABITS and turn["turn"] == 1:
        Path("pid").write_text(f"{os.getpid()}\n")
        os.kill(os.getpid(), signal.SIGSTOP)
    if "board" in turn:
        row, col = divmod("".join(turn["board"]).index("*"), len(turn["board"]))
        return {"row": row, "col": col}
    return {"guess": "rrrr"}


def main():
    prepare()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print('{"ready":true}', flush=True)
        elif message["type"] == "end" and "slow-end" in HABITS:
            time.sleep(60)
        elif message["type"] == "turn":
            place = {"id": message["id"], "turn": message["turn"]}
            print(json.dumps(place | answer(message)), flush=True)
            if "late-bug" in HABITS and place == {"id": 3, "turn": 2}:
                raise ValueError("a bug after the reply")


main()
