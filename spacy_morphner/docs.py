"""`Doc`s to arrays, and entities back."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH, SENT_START
from spacy.tokens import Doc

from .tagger.lexicon import Tokens

# spaCy's values of ENT_IOB.
MISSING, INSIDE, OUTSIDE, BEGIN = range(4)
_BATCH_TOKENS = 10_000


def batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    """Lists of at most `size` documents, cut short where their arrays would outgrow the cache."""
    batch, n_tokens = [], 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if len(batch) >= size or n_tokens >= _BATCH_TOKENS:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch


def to_arrays(
    docs: Sequence[Doc], attributes: list[int]
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """Two or more attributes of all tokens [attributes, tokens], and where each document starts."""
    rows = [doc.to_array(attributes) for doc in docs]
    bounds = np.zeros(len(docs) + 1, np.int64)
    np.add.accumulate(list(map(len, rows)), out=bounds[1:])
    return np.concatenate(rows).T.copy(), bounds


def read_tokens(docs: Sequence[Doc]) -> tuple[Tokens, NDArray[np.bool_] | None]:
    """The tokens, and which are in an entity already or blocked from one, if any is."""
    (keys, starts, iob), bounds = to_arrays(docs, [ORTH, SENT_START, ENT_IOB])
    vocab = docs[0].vocab
    shared = all(doc.vocab is vocab for doc in docs)

    def texts(positions: NDArray) -> list[str]:
        if shared:
            return list(map(vocab.strings.__getitem__, keys[positions].tolist()))
        owners = np.searchsorted(bounds, positions, side="right") - 1
        return [
            docs[d].vocab.strings[key]
            for d, key in zip(owners, keys[positions].tolist(), strict=True)
        ]

    taken = (iob == BEGIN) | (iob == INSIDE) if iob.any() else None
    return Tokens(keys, starts.astype(np.int8), bounds, texts), taken


def write_entities(
    docs: Sequence[Doc],
    bounds: NDArray,
    spans: NDArray,
    labels: Sequence[str],
    kept: NDArray | None,
) -> None:
    """Set `doc.ents` from spans over the tokens of all documents, leaving `kept` tokens alone.

    One array for each document is several times quicker than making `Span`s.
    """
    keys = np.array([docs[0].vocab.strings.add(label) for label in labels], np.uint64)
    rows = np.zeros((bounds[-1], 2), np.uint64)
    rows[:, 0] = OUTSIDE
    starts, lengths = spans[:, 0], spans[:, 1] - spans[:, 0]
    inside = np.repeat(spans[:, 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    rows[inside, 0] = INSIDE
    rows[starts, 0] = BEGIN
    rows[inside, 1] = np.repeat(keys[spans[:, 2]], lengths)
    if kept is not None:
        rows[kept] = to_arrays(docs, [ENT_IOB, ENT_TYPE])[0].T[kept]
    vocab, cuts = docs[0].vocab, bounds.tolist()
    for doc, start, end in zip(docs, cuts, cuts[1:], strict=False):
        if doc.vocab is not vocab:
            vocab = doc.vocab
            for label in labels:
                vocab.strings.add(label)
        doc.from_array([ENT_IOB, ENT_TYPE], rows[start:end])
