"""Plays a Python function as a bot: speaks the protocol, and calls the function once for each turn.

Usage: function_bot.py (SCRIPT | -m MODULE) [ARGUMENT...]. The keeper writes plan.json beside this file.
"""

import __future__

import ast
import copy
import importlib.util
import inspect
import json
import linecache
import os
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any, TextIO

Json = dict[str, Any]


class Mistake(Exception):
    """A mistake in how the function is declared or what it returns. A traceback would not help to find it."""


def take_pipes() -> tuple[TextIO, TextIO]:
    """Keeps stdin and stdout for the protocol. The student's code reads nothing, and prints to stderr."""
    turns = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return turns, replies


def empty_module() -> types.ModuleType:
    """Makes the module for the student's code, and sets sys.path and sys.argv as Python would for that file."""
    del sys.argv[0]
    sys.path = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    if sys.argv[0] == "-m":
        name = sys.argv.pop(1)
        if "PYTHONSAFEPATH" not in os.environ:
            sys.path.insert(0, os.getcwd())
        spec = importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"No module named {name!r}")
        sys.argv[0] = spec.origin
    else:
        name = os.path.splitext(os.path.basename(sys.argv[0]))[0]
        sys.path.insert(0, os.path.dirname(sys.argv[0]))
    module = types.ModuleType("bot" if name == "__main__" else name)
    module.__file__ = sys.argv[0]
    module.__package__ = name.rpartition(".")[0]
    sys.modules.setdefault(module.__name__, module)
    return module


def load(plan: Json) -> Callable[..., Any]:
    """Runs the file, or each cell, under the name that its author knows it by. Returns the function."""
    module = empty_module()
    parts = plan["cells"]
    if parts is None:
        with open(sys.argv[0], "rb") as file:
            parts = [(plan["file"], importlib.util.decode_source(file.read()))]
    flags = 0
    for name, source in parts:
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        code = compile(source, name, "exec", flags, dont_inherit=True)
        # As in Jupyter, this import holds for the later cells too.
        flags |= code.co_flags & __future__.annotations.compiler_flag
        exec(code, vars(module))
    function: object = getattr(module, plan["function"], None)
    if not callable(function):
        others = [name for name, value in vars(module).items() if inspect.isfunction(value)]
        raise Mistake(
            f"{plan['file']} has no function {plan['function']} at its top level\n"
            f"The functions there are: {', '.join(others) or 'none'}"
        )
    return function


def literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


class Bot:
    """The student's function, with what is needed to call it and to read its result."""

    def __init__(self, plan: Json) -> None:
        self.name: str = plan["function"]
        self.move_keys: list[str] = plan["move_keys"]
        self.function = load(plan)
        every = inspect.signature(self.function).parameters.values()
        self.parameters = [one for one in every if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
        self.takes_any_key = any(one.kind == one.VAR_KEYWORD for one in every)
        self.game = ""
        self.settings: Json = {}
        names = [parameter.name for parameter in self.parameters]
        for argument in sys.argv[1:]:
            name, sign, text = argument.partition("=")
            if sign and (name in names or self.takes_any_key and name.isidentifier()):
                self.settings[name] = literal(text)
            elif not plan["reads_arguments"]:
                # If this were ignored, a sweep would find all its settings equally good.
                raise Mistake(
                    f"{self.name} cannot use the argument {argument}\n"
                    f"Write NAME=VALUE, where NAME is one of: {', '.join(names)}"
                )

    def call(self, turn: Json, rules: Json) -> Any:
        offered = {**turn, "rules": rules, **self.settings}
        keywords = dict(offered) if self.takes_any_key else {}
        positional = []
        for parameter in self.parameters:
            name = parameter.name
            if name in offered:
                value = offered[name]
            elif name in rules:
                value = rules[name]
            elif parameter.default is not parameter.empty:
                value = parameter.default
            else:
                raise Mistake(
                    f"{self.name} has a parameter {name}, which is no key of the turn\n"
                    f"A parameter can be: {', '.join([*turn, 'rules'])}\n"
                    f"or a key of the rules: {', '.join(rules)}\n"
                    f"That is in {self.game}; for another game, give --game or --referee."
                )
            if parameter.kind == parameter.KEYWORD_ONLY:
                keywords[name] = value
            else:
                keywords.pop(name, None)
                positional.append(value)
        return self.function(*positional, **keywords)

    def move_in(self, result: Any) -> Json:
        keys = self.move_keys
        if isinstance(result, dict) and all(key in result for key in keys):
            return {key: result[key] for key in keys}
        # With one key, a list is that key's value.
        in_order = tuple if len(keys) == 1 else (tuple, list)
        if isinstance(result, in_order) and len(result) == len(keys):
            return dict(zip(keys, result))
        if len(keys) == 1 and result is not None:
            return {keys[0]: result}
        raise Mistake(f"{self.name} returned {result!r:.60}, but a move is: return {', '.join(keys)}")

    def reply_to(self, turn: Json, rules: Json) -> str:
        # Each call gets its own lists, so that a function which crosses off words does not spoil later games.
        own_rules = {key: copy.copy(value) for key, value in rules.items()}
        move = self.move_in(plain(self.call(turn, own_rules)))
        try:
            return json.dumps({"id": turn["id"], "turn": turn["turn"], **move}, default=plain, allow_nan=False)
        except (TypeError, ValueError):
            raise Mistake(f"{self.name} returned {move!r:.60}, which cannot be sent as JSON") from None


def plain(value: Any) -> Any:
    """Turns a number or an array of a library such as NumPy into Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def play() -> None:
    turns, replies = take_pipes()
    with open(os.path.join(os.path.dirname(__file__), "plan.json"), encoding="utf-8") as file:
        bot = Bot(json.load(file))
    rules: Json = {}
    for line in turns:
        message = json.loads(line)
        kind = message.pop("type")
        if kind == "hello":
            bot.game, rules = message["game"], message["rules"]
            print('{"ready":true}', file=replies, flush=True)
        elif kind == "turn":
            print(bot.reply_to(message, rules), file=replies, flush=True)


def main() -> int:
    try:
        play()
        return 0
    except Mistake as mistake:
        print(f"Error: {mistake}", file=sys.stderr)
    except (Exception, SystemExit) as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        if isinstance(error, EOFError):
            print('A function gets no input. Put such code under: if __name__ == "__main__":', file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
