"""Reading users' text files, and writing outputs so that a failure loses nothing."""

import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

MAX_LINE_LENGTH = 10_000_000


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
        with smart_open.open(path.absolute(), encoding=encoding, newline=newline) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{path}:{number}: the line is longer than {MAX_LINE_LENGTH:,} characters. "
                        "Break it into paragraphs."
                    )
                yield line
    except UnicodeError as error:
        raise InputError(
            f"{path}: the file is not {encoding.removesuffix('-sig')} text. "
            "Name its encoding with --encoding, such as cp1254, cp1250 or utf-16."
        ) from error
    except LookupError as error:
        raise InputError(f"{error}. Give --encoding a name such as utf-8 or cp1254.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read ({error}). Check that it is whole.") from error


@contextmanager
def _staging(path: Path) -> Iterator[Path]:
    """A scratch folder on the file system of `path`, so that moving out of it is atomic."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        yield Path(folder)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write; it replaces `path` only if the block succeeds."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        yield path  # A pipe or device, such as /dev/stdout, must not be replaced.
        return
    path = path.resolve()
    with _staging(path) as folder:
        yield folder / path.name
        os.replace(folder / path.name, path)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill; it replaces `path` only if the block succeeds.

    Files of the old folder that the new one lacks are carried over.
    """
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a folder to write.")
    path = path.resolve()
    with _staging(path) as folder:
        new, old = folder / "new", folder / "old"
        new.mkdir()
        yield new
        if path.exists():
            _carry_over(path, new)
            path.rename(old)
        try:
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)


def _carry_over(source: Path, target: Path) -> None:
    for entry in source.iterdir():
        twin = target / entry.name
        if entry.is_dir() and not entry.is_symlink():
            twin.mkdir(exist_ok=True)
            _carry_over(entry, twin)
        elif not twin.exists():
            shutil.copy2(entry, twin, follow_symlinks=False)
