"""Options that several commands share."""

from typing import Annotated

import typer

Lang = Annotated[str, typer.Option("--lang", help="Language code, such as tr, cs or hu.")]
Encoding = Annotated[str, typer.Option("--encoding", help="Encoding of the text files.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
