"""A referee for Hangman: find a word, one letter at a time. The score is the number of misses, and seven lose.

    keeper run --referee referees/hangman.py bots/hangman/common_letters.py
    keeper run --referee 'referees/hangman.py animals.txt' bots/hangman/common_letters.py

The optional argument is a file with one word on each line. The default is words.txt, beside this file.
"""

import codecs
import json
import string
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

MAX_MISSES = 7
LETTERS = list(string.ascii_lowercase)


def hello() -> Json:
    rules = {"max_misses": MAX_MISSES}
    return {"game": "hangman", "rules": rules, "move": ["letter"], "seats": 1, "best": 0, "worst": MAX_MISSES}


def deal(seed: str, words: list[str]) -> Json:
    return position(words[int(seed, 16) % len(words)], "")


def move(state: Json, letter: Any) -> Json:
    # The bot may have sent any JSON value. Looking for it in a list is safe, whatever its type.
    if letter not in LETTERS:
        return {"illegal": 'the letter must be a string of one lower-case letter, such as "e"'}
    if letter in state["guessed"]:
        return {"illegal": f'the letter "{letter}" was guessed before'}
    return position(state["word"], state["guessed"] + letter)


def position(word: str, guessed: str) -> Json:
    """Returns the next turn, or the ending if the game is over."""
    pattern = "".join(letter if letter in guessed else "_" for letter in word)
    missed = [letter for letter in guessed if letter not in word]
    picture = f"{' '.join(pattern)}\nMisses, {len(missed)} of {MAX_MISSES}: {' '.join(missed) or 'none'}"
    if pattern == word or len(missed) == MAX_MISSES:
        return {"scores": [len(missed)], "end": {"word": word}, "picture": f"{picture}\nThe word was {word}."}
    return {
        "state": {"word": word, "guessed": guessed},
        "view": {"pattern": pattern, "guessed": guessed, "misses": len(missed)},
        "picture": picture,
        "moves": [{"letter": letter} for letter in LETTERS if letter not in guessed],
    }


def read_words(path: Path) -> list[str]:
    """Returns the words in lower case, sorted and without repeats, so that the file's layout changes no game."""
    try:
        data = path.read_bytes()
    except OSError as error:
        sys.exit(f"Cannot read the word list {path}: {error.strerror}. Check its path.")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    entries = [line.strip() for line in data.decode(encoding, errors="replace").splitlines()]
    for number, entry in enumerate(entries, start=1):
        if entry and not (entry.isascii() and entry.isalpha()):
            sys.exit(f"{path}, line {number}: {entry[:40]!r} is not one word of letters a to z. Change or remove it.")
    if not any(entries):
        sys.exit(f"{path} has no words. Write one word on each line.")
    return sorted({entry.lower() for entry in entries if entry})


def answer(message: Json, words: list[str]) -> Json:
    if message["type"] == "hello":
        return hello()
    if message["type"] == "deal":
        return deal(message["seed"], words)
    return move(message["state"], message["move"]["letter"])


def main() -> None:
    if len(sys.argv) > 2:
        sys.exit("Give at most one word list. Put quotes around a path that has spaces.")
    words = read_words(Path(sys.argv[1]) if len(sys.argv) == 2 else Path(__file__).with_name("words.txt"))
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line), words)), flush=True)


if __name__ == "__main__":
    main()
