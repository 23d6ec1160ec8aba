"""Which spellings are forms of one name, without a morphological analyser."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from os.path import commonprefix

from ..text import ending_start, strip_diacritics

Words = tuple[str, ...]
SameName = Callable[[Words, Words], bool]

_MIN_STEM = 3
_MAX_ENDING = 5
_MIN_STEMS = 5
# Bounds the comparisons among names that begin alike; the frequent ones come first.
_MAX_RIVALS = 50
_VOWELS = "aeiouy"


def group_forms(names: Sequence[Words], lang: str, set_off: bool) -> list[list[Words]]:
    """Group folded names, given most frequent first; a group keeps that order.

    `set_off` says that the text marks endings with an apostrophe. A name then inflects only at
    its end, and two names that differ in any other way are two names.
    """
    buckets = defaultdict(list)
    for name in names:
        buckets[tuple(strip_diacritics(word[:_MIN_STEM]) for word in name)].append(name)
    same = _by_suffix(lang) if set_off else _by_stems(buckets.values())
    groups = []
    for bucket in buckets.values():
        found: list[list[Words]] = []
        for name in bucket:
            # Compare with a group's first form only, or chains of near misses would merge.
            group = next((g for g in found[:_MAX_RIVALS] if same(g[0], name)), None)
            if group:
                group.append(name)
            else:
                found.append([name])
        groups += found
    return groups


def _by_suffix(lang: str) -> SameName:
    def same(a: Words, b: Words) -> bool:
        # Only names of several words drop the apostrophe: Sağlık Bakanlığına, but Ali and Aliye.
        if len(a) == 1 or a[:-1] != b[:-1]:
            return False
        stem, word = sorted((a[-1], b[-1]), key=len)
        marked = f"{stem}'{word[len(stem) :]}"
        return word.startswith(stem) and ending_start(marked, lang) == len(stem)

    return same


def _by_stems(buckets: Iterable[list[Words]]) -> SameName:
    """Any word may inflect: by a common pattern, or as many others do (Virtanen, Virtasen)."""
    stems = defaultdict(set)
    for bucket in buckets:
        for a, b in combinations(bucket[:_MAX_RIVALS], 2):
            if len(a) > 1:
                stem, endings = _split(a[-1], b[-1])
                stems[endings].add(stem)

    def same_word(a: str, b: str) -> bool:
        _, (short, long) = _split(a, b)
        if len(long) > _MAX_ENDING:
            return False
        return (
            not short  # Viktor, Viktornak
            or (len(short) == 1 and short in _VOWELS and long[0] in _VOWELS)  # Praha, Prahou
            or (len(short) == 2 and _drops_vowel(short, long))  # Havel, Havlovi
            or (len(long) == 2 and _drops_vowel(long, short))
            or len(stems.get((short, long), ())) >= _MIN_STEMS
        )

    return lambda a, b: all(map(same_word, a, b))


def _drops_vowel(full: str, reduced: str) -> bool:
    return full[0] == "e" and full[1] == reduced[0]


def _split(a: str, b: str) -> tuple[str, tuple[str, str]]:
    """The shared stem, and what follows it in each word, the shorter first."""
    a, b = sorted(map(strip_diacritics, (a, b)), key=lambda word: (len(word), word))
    stem = commonprefix([a, b])  # noqa: RUF071 (these are words, not paths)
    return stem, (a[len(stem) :], b[len(stem) :])
