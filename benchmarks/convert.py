"""Time `morphner convert` against `spacy convert` on a column file, and on ten copies of it.

python benchmarks/convert.py train.conll --lang tr
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

MORPHNER = [sys.executable, "-c", "from spacy_morphner.cli import main; main()"]
SPACY = [sys.executable, "-m", "spacy"]


def cpu_seconds(*command: object) -> float:
    """Processor time of a whole command, start-up included: other work disturbs it little."""
    before = os.times()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def main(corpus: Path, lang: str = "xx") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        larger = folder / "larger.conll"
        larger.write_bytes((corpus.read_bytes() + b"\n\n") * 10)
        ours = [*MORPHNER, "convert", "--lang", lang, "--output", folder / "ours.spacy"]
        # The same 100 sentences a document as ours.
        theirs = [*SPACY, "convert", corpus, folder, "-c", "ner", "-n", 100, "-l", lang]
        print(f"spacy convert           {cpu_seconds(*theirs):6.1f} s")
        print(f"morphner convert        {cpu_seconds(*ours, corpus):6.1f} s")
        print(f"morphner convert, 10 x  {cpu_seconds(*ours, larger):6.1f} s")


if __name__ == "__main__":
    typer.run(main)
