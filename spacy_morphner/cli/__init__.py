"""The `morphner` command. Each command parses options, calls the library and prints."""

import sys
from importlib import import_module

import typer

from ..errors import InputError

COMMANDS = (
    "vectors",
    "neighbours",
    "train",
    "tag",
    "evaluate",
    "score",
    "convert",
    "check",
    "ablate",
    "explain",
    "names",
    "package",
    "serve",
)

app = typer.Typer(
    help="Find named entities in morphologically rich languages.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    try:
        app.command(_name)(getattr(import_module(f"{__name__}.{_name}"), _name))
    except ModuleNotFoundError:
        pass


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
