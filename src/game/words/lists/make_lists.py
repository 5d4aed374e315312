"""Writes the built-in word lists, answers.txt and guesses.txt, beside this script.

    apt-get install wamerican-small wamerican-huge
    python3 make_lists.py [FOLDER]

The words come from SCOWL, as version 2020.12.07-2 of those two Debian packages has it. COPYRIGHT holds its notice.
FOLDER holds the packages' dictionaries, and is /usr/share/dict by default.

The answers are the small dictionary's words of five letters a to z, without plurals and third-person forms.
guesses.txt holds the huge dictionary's further words. Neither list has capitalised words or Roman numerals.
left_out.txt lists what those rules cannot catch. Its words were chosen by a model, which read both lists.
"""

import argparse
import configparser
import re
from pathlib import Path

HERE = Path(__file__).parent
FIVE_LETTERS = re.compile("[a-z]{5}")
ROMAN_NUMERAL = re.compile("m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")


def read_words(path: Path) -> set[str]:
    return set(path.read_text(encoding="utf-8").split())


def playable(dictionary: set[str]) -> set[str]:
    """Returns the words of five lower-case letters that are not Roman numerals."""
    return {word for word in dictionary if FIVE_LETTERS.fullmatch(word) and not ROMAN_NUMERAL.fullmatch(word)}


def is_plural(word: str, dictionary: set[str]) -> bool:
    """Tells whether a word is another word with a plural or third-person ending. "brass" is not "bras" with an s."""
    endings = {"s": "", "es": "", "ies": "y"}
    stems = (word.removesuffix(ending) + singular for ending, singular in endings.items() if word.endswith(ending))
    return not word.endswith("ss") and any(stem in dictionary for stem in stems)


def write_list(name: str, words: set[str]) -> None:
    (HERE / name).write_bytes("".join(f"{word}\n" for word in sorted(words)).encode("ascii"))
    print(f"{name}: {len(words)} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path, default=Path("/usr/share/dict"))
    folder = parser.parse_args().folder
    try:
        small = read_words(folder / "american-english-small")
        huge = read_words(folder / "american-english-huge")
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. Install wamerican-small and wamerican-huge.")

    left_out = configparser.ConfigParser()
    left_out.read_string((HERE / "left_out.txt").read_text(encoding="utf-8"))
    not_answers = set(" ".join(left_out["answers"].values()).split())
    in_neither = set(" ".join(left_out["both lists"].values()).split())

    answers = {word for word in playable(small) if not is_plural(word, small)} - not_answers - in_neither
    write_list("answers.txt", answers)
    write_list("guesses.txt", playable(huge) - in_neither - answers)


if __name__ == "__main__":
    main()
