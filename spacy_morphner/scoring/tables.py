"""Results as plain-text tables."""

from collections.abc import Sequence
from typing import Any

from .analysis import NO_ENTITY


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column to the left, the others to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in cells
    )


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.2f}"


def format_results(results: dict[str, Any]) -> str:
    conll, muc = results["conll"], results["muc"]
    overall = {
        "CoNLL": conll,
        "MUC": muc,
        "MUC TYPE": muc["type"],
        "MUC TEXT": muc["text"],
        "Word by word": results["word"],
        **{f"Structured {task}": row for task, row in results.get("structured", {}).items()},
    }
    low, high = map(percent, conll["interval"])
    parts = [
        _scores("Metric", overall),
        f"95% interval of CoNLL F1: {low} to {high}",
        _scores("CoNLL by label", conll["per_label"]),
    ]
    if "recall" in results:
        rows = [(kind, percent(row["r"]), row["gold"]) for kind, row in results["recall"].items()]
        parts.append(table([("Names", "R", "Gold"), *rows]))
    labels = [*conll["per_label"], NO_ENTITY]
    counts = [[a, *(results["confusion"].get(a, {}).get(b, 0) for b in labels)] for a in labels]
    parts.append(table([["Gold \\ predicted", *labels], *counts]))
    if unannotated := results["unannotated_tokens"]:
        parts.append(f"Gold tokens that are unannotated, and so not scored: {unannotated:,}")
    return "\n\n".join(parts)


def _scores(title: str, scores: dict[str, Any]) -> str:
    rows = [
        (name, *(percent(row[key]) for key in "prf"), row["gold"], row["predicted"])
        for name, row in scores.items()
    ]
    return table([(title, "P", "R", "F1", "Gold", "Predicted"), *rows])
