"""The text of a Wikipedia dump, such as trwiki-latest-pages-articles.xml.bz2."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..files import read_lines

# gensim leaves bold and italic marks, headings, list marks, and the names of categories and files.
_LEFT_OVER = re.compile(r"'{2,}|^=+.*|^[*#:;]+|^\w+:\S.*", re.MULTILINE)


def is_dump(path: Path) -> bool:
    return ".xml" in path.name and next(read_lines(path), "").startswith("<mediawiki")


def article_lines(path: Path) -> Iterator[str]:
    import smart_open
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    try:
        with smart_open.open(path.absolute(), "rb") as file:
            for _, markup, _ in extract_pages(file, filter_namespaces=("0",)):
                if markup and not markup.startswith("#"):  # A redirect, in any language.
                    yield from _LEFT_OVER.sub("", filter_wiki(markup)).splitlines()
    except (SyntaxError, ValueError, OSError, EOFError, AttributeError) as error:
        raise InputError(
            f"{path}: the dump cannot be read ({error}). Download it again."
        ) from error
