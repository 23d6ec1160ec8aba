"""Quicker ways to the same lexeme attributes.

spaCy calls two dozen Python functions for each new word, and in an inflecting language that is most
of what tokenising costs.
"""

from collections.abc import Callable
from functools import cache, partial
from operator import itemgetter
from types import FunctionType
from typing import Any

from spacy import util
from spacy.lang import lex_attrs
from spacy.vocab import Vocab

Getter = Callable[[str], Any]
# In these modules, `like_num` accepts a word of letters only if one of the module's lists has it.
_LISTED_NUMBERS = {
    lex_attrs.__name__,
    *(f"spacy.lang.{lang}.lex_attrs" for lang in ("az", "cs", "fi", "pl", "sk", "tr")),
}


def _shape(word: str) -> str:
    if word.isalpha() and len(word) < 100:
        if word.islower():
            return "xxxx"[: len(word)]
        if word[0].isupper() and word[1:].islower():
            return "Xxxxx"[: len(word)]
    return lex_attrs.word_shape(word)


def _like_url(word: str) -> bool:
    return ("." in word or ":" in word) and lex_attrs.like_url(word)


def _like_email(word: str) -> bool:
    return "@" in word and lex_attrs.like_email(word)


def _is_punct(word: str) -> bool:
    return not word[0].isalnum() and lex_attrs.is_punct(word)


def _is_currency(word: str) -> bool:
    return not word[0].isalnum() and lex_attrs.is_currency(word)


@cache
def _replacements() -> dict[Any, Getter]:
    marks = [*map(chr, [*range(0x100), *range(0x2000, 0x2800)]), "''", "``"]
    listed = (
        lex_attrs.is_bracket,
        lex_attrs.is_quote,
        lex_attrs.is_left_punct,
        lex_attrs.is_right_punct,
    )
    return {
        lex_attrs.lower: str.lower,
        lex_attrs.prefix: itemgetter(0),
        lex_attrs.suffix: itemgetter(slice(-3, None)),
        lex_attrs.is_alpha: str.isalpha,
        lex_attrs.is_digit: str.isdigit,
        lex_attrs.is_lower: str.islower,
        lex_attrs.is_space: str.isspace,
        lex_attrs.is_title: str.istitle,
        lex_attrs.is_upper: str.isupper,
        lex_attrs.is_ascii: str.isascii,
        lex_attrs.word_shape: _shape,
        lex_attrs.like_url: _like_url,
        lex_attrs.like_email: _like_email,
        lex_attrs.is_punct: _is_punct,
        lex_attrs.is_currency: _is_currency,
        **{test: frozenset(filter(test, marks)).__contains__ for test in listed},
    }


def _quick_like_num(like_num: Getter) -> Getter:
    lists = (like_num.__globals__.get(name, ()) for name in ("_num_words", "_ordinal_words"))
    numbers = frozenset().union(*lists)
    return lambda word: (not word.isalpha() or word.lower() in numbers) and like_num(word)


def _quick(getter: Any) -> Getter:
    match getter:
        case partial(func=lex_attrs.get_lang, keywords={"lang": lang}):
            return lang.format
        case partial(func=lex_attrs.is_stop, keywords={"stops": stops}):
            return lambda word: word.lower() in stops
        case partial(func=util._get_attr_unless_lookup, args=(lex_attrs.lower, (norms,))):
            return lambda word: norms[word] if word in norms else word.lower()
        case FunctionType(__name__="like_num") if getter.__module__ in _LISTED_NUMBERS:
            return _quick_like_num(getter)
    return _replacements().get(getter, getter)


def quicken(vocab: Vocab) -> None:
    """Swap spaCy's stock getters for equivalents. A user's own stay."""
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    for attribute, getter in getters.items():
        getters[attribute] = _quick(getter)
