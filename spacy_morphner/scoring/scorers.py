"""The metrics as spaCy scorers.

Each reads predictions from `doc.ents`, or from `doc.spans[spans_key]`. As in spaCy, a score is
None where there is no entity on either side.
"""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from . import metrics
from .comparison import compare_examples


def _named(prefix: str, scores: metrics.Scores) -> dict[str, Any]:
    per_type = {label: {k: row[k] for k in "prf"} for label, row in scores["per_label"].items()}
    values = {**{k: scores[k] for k in "prf"}, "per_type": per_type}
    return {f"{prefix}_{name}": value if per_type else None for name, value in values.items()}


def score_conll(
    examples: Iterable[Example], *, spans_key: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """`ents_p`, `ents_r`, `ents_f` and `ents_per_type`."""
    return _named("ents", metrics.conll(compare_examples(examples, spans_key)))


def score_muc(
    examples: Iterable[Example], *, spans_key: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """The same four keys for each of `muc`, `muc_type` and `muc_text`."""
    scores = metrics.muc(compare_examples(examples, spans_key))
    parts = _named("muc_type", scores["type"]) | _named("muc_text", scores["text"])
    return _named("muc", scores) | parts


def score_structured(
    examples: Iterable[Example], *, spans_key: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """The same for each of `structured_span`, `structured_supertype` and `structured_type`."""
    tasks = metrics.structured(compare_examples(examples, spans_key))
    return {k: v for task in tasks for k, v in _named(f"structured_{task}", tasks[task]).items()}


def score_word(
    examples: Iterable[Example], *, spans_key: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """`word_p`, `word_r`, `word_f` and `word_per_type`."""
    return _named("word", metrics.word(compare_examples(examples, spans_key)))
