"""A Hangman bot: it tries the letters that are most common in English first.

keeper run --referee referees/hangman.py bots/hangman/common_letters.py
"""

import json
import sys

COMMONEST_FIRST = "earotinslcudpmhgbfywkvxzjq"


# IMPROVE THIS: it ignores the pattern. Bring a word list, and count the letters of the words that still fit.
def choose_letter(pattern: str, guessed: str) -> str:
    """The pattern is like "_ea__e_", and `guessed` has every letter tried so far, like "eao"."""
    return next(letter for letter in COMMONEST_FIRST if letter not in guessed)


def main() -> None:
    # Stdout is for replies. To debug, use print(..., file=sys.stderr) and `keeper run --trace`.
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            letter = choose_letter(message["pattern"], message["guessed"])
            print(json.dumps({"id": message["id"], "turn": message["turn"], "letter": letter}), flush=True)


if __name__ == "__main__":
    main()
