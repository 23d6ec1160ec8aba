"""The kernel that learns: decode a sentence with dropout and a margin, then update.

Weights are rows of padded tag scores. Beside each stands the sum of its updates, each multiplied by
its step, from which the average over all steps follows. Sparse features share a pool of rows and
get one at their first update; until then they point to row 0, which stays zero.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scheme import UNKNOWN
from .decoders import add_history, force, greedy, previous_row, viterbi
from .emissions import add_row, add_vector, sum_window
from .features import type_at
from .hashing import LOOKAHEAD, NONE, cell_of, expect, mix, put, value_of
from .jit import LANES, add, add_product, helper, kernel, load, prefetch, splat, store
from .templates import REACH, WINDOW

# Places in `State.counters`.
STEP, ROWS, TOKEN_KEYS, MISTAKES, NEEDED = range(5)


class State(NamedTuple):
    """What learning changes. Weights come as pairs: [0] holds them, and [1] their timed sums."""

    pool: NDArray[np.float32]
    pool_sums: NDArray[np.float32]
    dense: NDArray[np.float32]
    transitions: NDArray[np.float32]
    word_rows: NDArray[np.int32]
    """[word features, WINDOW] rows of the pool."""
    token_rows: NDArray[np.uint64]
    """A `KeyIndex`'s cells, from token features to rows of the pool."""
    counters: NDArray[np.int64]


class Rules(NamedTuple):
    n_labels: int
    is_greedy: bool
    previous_tags: int
    dropout: float
    vector_dropout: float
    word_dropout: float
    seed: int
    costs: NDArray[np.float32]
    """[gold tag, padded tags]: the margin by which the gold tag must beat each."""
    updates: NDArray[np.float32]
    """[tag, padded tags]: what a step towards the tag adds to a row."""
    word_slots: NDArray[np.int32]
    vector_slots: NDArray[np.int32]


class Data(NamedTuple):
    type_features: NDArray[np.int32]
    type_vectors: NDArray[np.float32]
    type_caseless: NDArray[np.bool_]
    types: NDArray[np.int32]
    sentences: NDArray[np.int32]
    offsets: NDArray[np.int64]
    keys: NDArray[np.uint64]
    amounts: NDArray[np.float32]
    links: NDArray[np.int32]
    gold: NDArray[np.int32]
    given: NDArray[np.int32]


class Scratch(NamedTuple):
    """Room for the longest sentence, with REACH more places at each end."""

    features: NDArray[np.int32]
    vectors: NDArray[np.float32]
    rows: NDArray[np.float32]
    window: NDArray[np.int64]
    scores: NDArray[np.float32]
    lattice: NDArray[np.float32]
    target: NDArray[np.int32]
    delta: NDArray[np.float32]


@helper
def _kept(noise: np.uint64, k: int, dropout: float) -> bool:
    """A repeatable coin for feature k, so that scoring and updating drop the same features."""
    return np.int64(mix(mix(noise, k), 0) & np.uint64(0xFFFF)) >= dropout * 0x10000


@helper
def _score(
    state: State, rules: Rules, data: Data, scratch: Scratch, start: int, end: int, noise: np.uint64
) -> None:
    pool, word_rows, features, vectors, rows = (
        state.pool,
        state.word_rows,
        scratch.features,
        scratch.vectors,
        scratch.rows,
    )
    n, width, boost = end - start, pool.shape[1], np.float32(1 / (1 - rules.dropout))
    for i in range(n + 2 * REACH):
        word = type_at(data.types, start + i - REACH, start, end)
        word_noise = mix(noise, i)
        count = 0
        dropout = rules.dropout
        if not _kept(word_noise, -1, rules.word_dropout):
            dropout = 0.9
        for k in range(data.type_features.shape[1]):
            feature = data.type_features[word, k]
            features[i, count, 0], features[i, count, 1] = feature, k
            prefetch(word_rows, WINDOW * feature)
            count += (feature >= 0) & _kept(word_noise, k, dropout)
        features[i, count, 0] = -1
        vboost = np.float32(1 / (1 - rules.vector_dropout))
        threshold = np.uint32(rules.vector_dropout * 0xFFFFFFFF)
        coin = np.uint32(word_noise)
        for d in range(vectors.shape[1]):
            x = np.uint32((coin ^ np.uint32(d)) * np.uint32(0x9E3779B1))
            x = np.uint32((x ^ (x >> np.uint32(15))) * np.uint32(0x85EBCA6B))
            vectors[i, d] = (
                data.type_vectors[np.uint64(word), d] * vboost * np.float32(x >= threshold)
            )
    for i in range(n + 2 * REACH):
        for column in range(0, width, LANES):
            a = b = c = d_ = e = splat(0)
            k = 0
            while features[i, k, 0] >= 0:
                feature = np.uint32(features[i, k, 0])
                a = add(a, load(pool, word_rows[feature, 0], column))
                b = add(b, load(pool, word_rows[feature, 1], column))
                c = add(c, load(pool, word_rows[feature, 2], column))
                d_ = add(d_, load(pool, word_rows[feature, 3], column))
                e = add(e, load(pool, word_rows[feature, 4], column))
                k += 1
            for slot, total in enumerate((a, b, c, d_, e)):
                store(rows, i, slot * width + column, add_product(splat(0), splat(boost), total))
        word = type_at(data.types, start + i - REACH, start, end)
        for block in range(1 + data.type_caseless[word]):
            add_vector(rows, i, vectors, i, state.dense[0], block * vectors.shape[1])
    sum_window(rows, scratch.window, n, scratch.scores)
    for i in range(n):
        for k in range(data.offsets[start + i], data.offsets[start + i + 1]):
            expect(state.token_rows, data.keys[min(k + LOOKAHEAD, len(data.keys) - 1)])
            row = value_of(state.token_rows, data.keys[k])
            if row >= 0 and _kept(noise, -1 - k, rules.dropout):
                add_row(scratch.scores, i, 0, pool, row, boost * data.amounts[k])


@helper
def _step(
    weights: NDArray,
    sums: NDArray,
    row: int,
    column: int,
    delta: NDArray,
    k: int,
    amount: float,
    step: int,
) -> None:
    add_row(weights, row, column, delta, k, amount)
    add_row(sums, row, column, delta, k, amount * step)


@helper
def _step_dense(
    dense: NDArray, base: int, column: int, vectors: NDArray, word: int, delta: NDArray, step: int
) -> None:
    """Add the outer product of a word's vector and `delta`, passing over lanes that are all zero."""
    weights, sums = dense[0], dense[1]
    for lane in range(0, delta.shape[1], LANES):
        size = np.float32(0)
        for k in range(LANES):
            size += abs(delta[0, np.uint64(lane + k)])
        change = load(delta, 0, lane)
        timed, at = add_product(splat(0), splat(step), change), column + lane
        for d in range(vectors.shape[1] if size else 0):
            x = splat(vectors[np.uint64(word), d])
            store(weights, base + d, at, add_product(load(weights, base + d, at), x, change))
            store(sums, base + d, at, add_product(load(sums, base + d, at), x, timed))


@helper
def _new_row(counters: NDArray) -> int:
    counters[ROWS] += 1
    return counters[ROWS] - 1


@helper
def _update_emissions(
    state: State,
    rules: Rules,
    data: Data,
    scratch: Scratch,
    start: int,
    end: int,
    i: int,
    noise: np.uint64,
) -> None:
    """Add `scratch.delta` to every feature that word i was scored with."""
    step, delta, width = state.counters[STEP], scratch.delta, scratch.delta.shape[1]
    n_dimensions = scratch.vectors.shape[1]
    for slot in range(WINDOW):
        k = 0
        while scratch.features[i + slot, k, 0] >= 0:
            feature, template = scratch.features[i + slot, k, 0], scratch.features[i + slot, k, 1]
            k += 1
            if rules.word_slots[template, 0] <= slot < rules.word_slots[template, 1]:
                if state.word_rows[feature, slot] == 0:
                    state.word_rows[feature, slot] = _new_row(state.counters)
                _step(
                    state.pool,
                    state.pool_sums,
                    state.word_rows[feature, slot],
                    0,
                    delta,
                    0,
                    1.0,
                    step,
                )
        for block in range(
            1 + data.type_caseless[type_at(data.types, start + i + slot - REACH, start, end)]
        ):
            if rules.vector_slots[block, 0] <= slot < rules.vector_slots[block, 1]:
                _step_dense(
                    state.dense,
                    block * n_dimensions,
                    slot * width,
                    scratch.vectors,
                    i + slot,
                    delta,
                    step,
                )
    for k in range(data.offsets[start + i], data.offsets[start + i + 1]):
        if data.keys[k] != NONE and _kept(noise, -1 - k, rules.dropout):
            cell = cell_of(state.token_rows, data.keys[k])
            if state.token_rows[cell, 0] == NONE:
                put(state.token_rows, cell, data.keys[k], _new_row(state.counters))
                state.counters[TOKEN_KEYS] += 1
            row = np.int64(state.token_rows[cell, 1]) - 1
            _step(state.pool, state.pool_sums, row, 0, delta, 0, data.amounts[k], step)


@kernel
def learn(state: State, rules: Rules, data: Data, scratch: Scratch, order: NDArray) -> int:
    """Learn from the sentences in `order`, and return how many were done.

    It stops early when the pool or the token index lacks the room in `counters[NEEDED]`.
    """
    counters, scores, target, delta = state.counters, scratch.scores, scratch.target, scratch.delta
    transitions, transition_sums = state.transitions[0], state.transitions[1]
    n_tags = 4 * rules.n_labels + 1
    for done in range(len(order)):
        start, end = (
            np.int64(data.sentences[order[done]]),
            np.int64(data.sentences[order[done] + 1]),
        )
        n, gold, given = end - start, data.gold[start:], data.given[start:]
        step = counters[STEP]
        noise = mix(mix(np.uint64(1), rules.seed), step)
        _score(state, rules, data, scratch, start, end, noise)

        partial = False
        for i in range(n):
            target[i] = gold[i]
            if gold[i] == UNKNOWN:
                partial = True
            else:
                add_row(scores, i, 0, rules.costs, gold[i], 1.0)
        if rules.is_greedy:
            greedy(scores, start, n, transitions, rules.n_labels, data.links, data.given)
        else:
            # Where tags are unknown, the target is the best path that agrees with the known ones.
            for turn in range(1 + partial):
                for i in range(n * turn):
                    if gold[i] != UNKNOWN:
                        force(scores, i, gold[i])
                viterbi(
                    scores,
                    n,
                    transitions,
                    rules.n_labels,
                    scratch.lattice,
                    target if turn else given,
                )

        mistakes = token_keys = 0
        for i in range(n):
            if gold[i] != UNKNOWN and gold[i] != given[i]:
                mistakes += 1
                token_keys += data.offsets[start + i + 1] - data.offsets[start + i]
        counters[NEEDED] = token_keys + mistakes * WINDOW * len(rules.word_slots)
        if counters[ROWS] + counters[NEEDED] > len(state.pool) or (
            2 * (counters[TOKEN_KEYS] + counters[NEEDED]) > len(state.token_rows)
        ):
            return done

        for i in range(n if mistakes else 0):
            if gold[i] == UNKNOWN:
                continue
            if gold[i] != given[i]:
                for tag in range(delta.shape[1]):
                    delta[0, tag] = rules.updates[gold[i], tag] - rules.updates[given[i], tag]
                _update_emissions(state, rules, data, scratch, start, end, i, noise)
                if rules.is_greedy:
                    for k in range(2):
                        add_history(
                            delta,
                            0,
                            state.transitions[k],
                            start + i,
                            data.links,
                            data.given,
                            True,
                            float(step) if k else 1.0,
                        )
            for distance in range(1, rules.previous_tags + 1):
                wrong = previous_row(given, i, distance, n_tags)
                right = wrong if rules.is_greedy else previous_row(target, i, distance, n_tags)
                if right != wrong or gold[i] != given[i]:
                    _step(transitions, transition_sums, right, 0, rules.updates, gold[i], 1.0, step)
                    _step(
                        transitions, transition_sums, wrong, 0, rules.updates, given[i], -1.0, step
                    )
        counters[MISTAKES] += mistakes
        counters[STEP] += 1
    return len(order)


@kernel
def pack(
    pool: NDArray,
    sums: NDArray,
    rows: NDArray,
    steps: int,
    unit: float,
    least: float,
    counts: NDArray,
    entries: NDArray,
) -> int:
    """Write the averaged weights of features with pool `rows` [features, blocks] as runs."""
    total, width = 0, pool.shape[1]
    per_step, per_unit = np.float32(1 / steps), np.float32(1 / unit)
    for feature in range(len(rows)):
        first = total
        for block in range(rows.shape[1]):
            ahead = rows[min(feature + 4, len(rows) - 1), block] * width
            prefetch(pool, ahead)
            prefetch(sums, ahead)
            row = np.uint64(rows[feature, block])
            for tag in range(width if row else 0):
                weight = pool[row, tag] - sums[row, tag] * per_step
                entries[np.uint64(total), 0] = block * width + tag
                entries[np.uint64(total), 1] = np.rint(min(max(weight * per_unit, -32767), 32767))
                total += abs(weight) >= least
        counts[feature] = total - first
    return total
