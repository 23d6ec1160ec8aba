"""Skipping a step whose inputs are unchanged.

Weasel's own check cannot serve: it has no optional inputs, reads each file whole into memory, and
remembers one run of a step, whatever the corpus.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from ..files import atomic_file, list_files


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fingerprint(paths: Sequence[Path]) -> dict[str, str]:
    return {str(file): sha256(file) for file in list_files(paths)}


def run_if_changed(
    stamp: Path,
    action: Callable[[], object],
    settings: Sequence[object],
    inputs: Sequence[Path],
    outputs: Sequence[Path],
    force: bool = False,
) -> bool:
    """Run `action`, unless the file `stamp` records the same settings, inputs and outputs."""
    before = {"settings": list(map(str, settings)), "inputs": _fingerprint(inputs)}

    def record() -> str:
        return json.dumps(before | {"outputs": _fingerprint(outputs)}, indent=1)

    if not force and all(map(Path.exists, [stamp, *outputs])) and stamp.read_text() == record():
        return False
    stamp.unlink(missing_ok=True)
    action()
    with atomic_file(stamp) as file:
        file.write_text(record())
    return True
