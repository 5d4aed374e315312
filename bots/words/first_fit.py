"""A word-guessing bot: it plays the first answer that fits all the marks so far."""

import json
import sys
from typing import Any

Json = dict[str, Any]


# IMPROVE THIS: any word that fits could win, but some tell you more than others.
def choose_guess(rules: Json, history: list[Json]) -> str:
    """Each item of history is like {"guess": "speed", "marks": "00101"}.

    The secret is one of rules["answers"]. The longer list rules["guesses"] has every word that you may play.
    If rules["hard"] is true, a guess must keep to the marks so far, as any word that fits does.
    """
    clues = {turn["guess"]: turn["marks"] for turn in history}
    answers: list[str] = rules["answers"]
    possible = (word for word in answers if fits(word, clues))
    return next(possible)


def feedback(secret: str, guess: str) -> str:
    """The marks that the guess would get, a digit for each letter: 2 exact, 1 misplaced, 0 absent."""
    unmatched = [hidden for hidden, letter in zip(secret, guess) if hidden != letter]
    marks = ""
    for hidden, letter in zip(secret, guess):
        if hidden == letter:
            marks += "2"
        elif letter in unmatched:
            marks += "1"
            unmatched.remove(letter)
        else:
            marks += "0"
    return marks


def fits(word: str, clues: dict[str, str]) -> bool:
    """Could this word be the secret? Only if it explains all the marks so far."""
    return all(feedback(word, guess) == marks for guess, marks in clues.items())


def main() -> None:
    # Stdout is for replies. To debug, use print(..., file=sys.stderr) and `keeper run --trace`.
    rules: Json = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            rules = message["rules"]
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            guess = choose_guess(rules, message["history"])
            print(json.dumps({"id": message["id"], "turn": message["turn"], "guess": guess}), flush=True)


if __name__ == "__main__":
    main()
