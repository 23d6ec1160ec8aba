"""An HTML page of errors in context."""

from typing import Any

from jinja2 import Environment, PackageLoader

from ..corpus.passages import Entity
from .comparison import Comparison
from .matching import Pair
from .tables import format_results

_CONTEXT_TOKENS = 8
_KINDS = ("Missed", "Spurious", "Wrong label", "Wrong span", "Wrong span and label")


def error_page(comparisons: list[Comparison], results: dict[str, Any]) -> str:
    """One file that needs no network and runs no script."""
    errors: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _KINDS}
    for number, comparison in enumerate(comparisons, 1):
        for pair in comparison.pairs:
            if not pair.correct:
                sides = [_in_context(comparison, pair, entity) for entity in pair]
                errors[_kind(pair)].append({"document": number, "sides": sides})
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
    template = environment.get_template("error_page.html")
    return template.render(summary=format_results(results), errors=errors)


def _kind(pair: Pair) -> str:
    if pair.gold is None or pair.predicted is None:
        return "Missed" if pair.gold else "Spurious"
    if pair.same_span:
        return "Wrong label"
    return "Wrong span" if pair.same_label else "Wrong span and label"


def _in_context(comparison: Comparison, pair: Pair, entity: Entity | None) -> dict[str, str]:
    """The text around a pair, with one side's entity set apart."""
    doc, scale = comparison.doc, comparison.scale
    both = scale.tokens(Entity(pair.start, pair.end, ""))
    start, end = max(0, both.start - _CONTEXT_TOKENS), both.stop + _CONTEXT_TOKENS
    if entity is None:
        return {"before": doc[start:end].text}
    own = scale.tokens(entity)
    return {
        "before": doc[start : own.start].text_with_ws,
        "name": doc[own.start : own.stop].text,
        "label": entity.label,
        "after": doc[own.stop - 1].whitespace_ + doc[own.stop : end].text,
    }
