"""One entry of a ranked list of names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    text: str
    count: int
    score: float
    forms: tuple[str, ...] = ()
    """The spellings and inflected forms that stand for it in running text."""
    label: str | None = None
