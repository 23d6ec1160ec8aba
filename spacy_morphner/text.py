"""Case, diacritics and endings: the forms of a word that every part agrees on."""

import re
import unicodedata
from functools import cache

from .languages import conventions

APOSTROPHES = "'’‘ʼ`´"
_OTHER_APOSTROPHE = re.compile(f"[{APOSTROPHES[1:]}]")
# Soft hyphens, zero-width spaces and byte order marks come along when text is pasted.
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_MAX_ENDING = 24
# Letters whose mark is no separate character in Unicode.
_STROKED = {
    "ı": "i",
    "ł": "l",
    "Ł": "L",
    "đ": "d",
    "Đ": "D",
    "ø": "o",
    "Ø": "O",
    "ə": "e",
    "Ə": "E",
}


def normalise(text: str) -> str:
    """Composed characters, one kind of apostrophe, and nothing invisible."""
    return unicodedata.normalize("NFC", _OTHER_APOSTROPHE.sub("'", _INVISIBLE.sub("", text)))


def lower(text: str, lang: str) -> str:
    """Lower-case composed text, keeping its length."""
    if conventions(lang).dotless_i:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def upper(text: str, lang: str) -> str:
    if conventions(lang).dotless_i:
        text = text.replace("i", "İ")
    return text.upper()


def fold(text: str, lang: str) -> str:
    """The form under which a word is counted and has its vector."""
    return lower(normalise(text), lang)


@cache
def plain_letters() -> dict[int, str]:
    """Each Latin or Greek letter with a diacritic, and the letter without it."""
    table = {ord(letter): plain for letter, plain in _STROKED.items()}
    for code in (*range(0xC0, 0x400), *range(0x1E00, 0x2000)):
        base, *marks = unicodedata.normalize("NFD", chr(code))
        if marks and base.isalpha():
            table[code] = _STROKED.get(base) or base
    return table


def strip_diacritics(text: str) -> str:
    """Composed text as typed on an English keyboard, at the same length."""
    return text.translate(plain_letters())


@cache
def _ending_pattern(lang: str) -> re.Pattern[str]:
    return re.compile(conventions(lang).endings or "(?!)")


def ending_start(word: str, lang: str) -> int:
    """Where the apostrophe before an ending stands (5 in `İzmir'de`, 0 in `'de`), else the length."""
    start = max(map(word.rfind, APOSTROPHES))
    if start < 0 or len(word) - start > _MAX_ENDING:
        return len(word)
    ending = strip_diacritics(fold(word[start + 1 :], lang))
    # After one letter, a capital opens the name proper: O'Day, D'Amico.
    irish = start == 1 and word[0].isalpha() and word[2:].istitle()
    return start if not irish and _ending_pattern(lang).fullmatch(ending) else len(word)


def bare(name: str, lang: str) -> str:
    """A name without the ending that an apostrophe sets off."""
    return name[: ending_start(name, lang)].rstrip() or name
