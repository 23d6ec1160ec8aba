"""Reading users' text files, and writing outputs so that a failure loses nothing."""

import io
import lzma
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError

COMPRESSED = (".gz", ".bz2", ".xz")
MAX_LINE_LENGTH = 10_000_000


def uncompressed(path: Path) -> Path:
    """The name without `.gz`, `.bz2` or `.xz`."""
    return path.with_suffix("") if path.suffix in COMPRESSED else path


def list_files(paths: Iterable[Path | str]) -> list[Path]:
    """The given files and all files under the given folders, hidden ones apart, in name order."""
    files = []
    for path in map(Path, paths):
        if path.is_dir():
            files += [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and not any(p.startswith(".") for p in file.relative_to(path).parts)
            ]
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder. Check the path.")
    return files


def read_lines(
    path: Path, encoding: str = "utf-8-sig", newline: str | None = None
) -> Iterator[str]:
    """Stream the lines of a plain, `.gz`, `.bz2` or `.xz` file, line ends included."""
    import smart_open

    try:
        # An absolute path, since smart_open would take some relative ones for addresses.
        with smart_open.open(path.absolute(), "rb") as file:
            yield from stream_lines(file, str(path), encoding, newline)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read ({error}). Check that it is whole.") from error


def stream_lines(
    stream: BinaryIO, place: str, encoding: str, newline: str | None = None
) -> Iterator[str]:
    try:
        with io.TextIOWrapper(stream, encoding, newline=newline) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{place}:{number}: the line is longer than {MAX_LINE_LENGTH:,} "
                        "characters. "
                        "Break it into paragraphs."
                    )
                yield line
    except UnicodeError as error:
        raise InputError(
            f"{place}: the file is not {encoding.removesuffix('-sig')} text. "
            "Name its encoding with --encoding, such as cp1254, cp1250 or utf-16."
        ) from error
    except LookupError as error:
        raise InputError(f"{error}. Give --encoding a name such as utf-8 or cp1254.") from error


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A hidden scratch folder inside `folder`, so that moving out of it is atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        yield Path(scratch)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write; it replaces `path` only if the block succeeds."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        yield path  # A pipe or device, such as /dev/stdout, must not be replaced.
        return
    path = path.resolve()
    with _staging(path.parent) as scratch:
        yield scratch / path.name
        os.replace(scratch / path.name, path)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill. If the block succeeds, its files go into `path`, beside any
    others."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a folder to write.")
    path = path.resolve()
    with _staging(path if path.exists() else path.parent) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        if path.exists():
            _merge(new, path, scratch / "old")
        else:
            new.rename(path)


def _merge(new: Path, target: Path, old: Path) -> None:
    """Move all replaced files out, and only then the new ones in, so that the two never mix."""
    names = [file.relative_to(new) for file in sorted(new.rglob("*")) if file.is_file()]
    # A pipeline does not load without its config, which therefore leaves first and arrives last.
    names.sort(key=lambda name: name.name == "config.cfg")
    for name in names:
        if (target / name).is_dir():
            raise InputError(f"{target / name} is a folder, where a file belongs. Move it away.")
    moves = [(target / name, old / name) for name in reversed(names) if (target / name).exists()]
    moves += [(new / name, target / name) for name in names]
    done = []
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            done.append((source, destination))
            os.replace(source, destination)
    except BaseException:
        for source, destination in reversed(done):
            if destination.exists():
                os.replace(destination, source)
        raise
