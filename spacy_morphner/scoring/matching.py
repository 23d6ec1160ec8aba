"""Pairing gold with predicted entities, once, for every score and for the list of errors."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..corpus.passages import Entity


class Pair(NamedTuple):
    """Two entities that overlap, or one that is left alone."""

    gold: Entity | None
    predicted: Entity | None

    @property
    def same_span(self) -> bool:
        return bool(self.gold and self.predicted and self.gold[:2] == self.predicted[:2])

    @property
    def same_label(self) -> bool:
        return bool(self.gold and self.predicted and self.gold.label == self.predicted.label)

    @property
    def correct(self) -> bool:
        return self.gold == self.predicted

    @property
    def start(self) -> int:
        return min(entity.start for entity in self if entity)

    @property
    def end(self) -> int:
        return max(entity.end for entity in self if entity)


def match(gold: list[Entity], predicted: list[Entity]) -> list[Pair]:
    """Pairs in text order, for two flat, ordered lists. Each entity is in exactly one.

    Equal spans pair first, then overlaps under one label, then any overlap.
    """
    pairs: list[Pair] = []
    keys: list[Callable[[Entity], Hashable]] = [lambda e: e[:2], lambda e: e.label, lambda e: None]
    for key in keys:
        waiting = defaultdict(list)
        for entity in reversed(predicted):
            waiting[key(entity)].append(entity)
        alone, taken = [], set()
        for entity in gold:
            queue = waiting[key(entity)]
            while queue and queue[-1].end <= entity.start:
                queue.pop()
            if queue and queue[-1].start < entity.end:
                taken.add(queue[-1])
                pairs.append(Pair(entity, queue.pop()))
            else:
                alone.append(entity)
        gold, predicted = alone, [entity for entity in predicted if entity not in taken]
    pairs += [Pair(entity, None) for entity in gold] + [Pair(None, entity) for entity in predicted]
    return sorted(pairs, key=lambda pair: pair.start)
