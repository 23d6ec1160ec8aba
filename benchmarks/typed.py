"""A labelled corpus as people would have typed it."""

import unicodedata
from collections.abc import Callable

from corpora import sentences
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_morphner import text
from spacy_morphner.corpus import make_example
from spacy_morphner.scoring.scorers import score_conll

CHANGES: dict[str, Callable[[str, str], str]] = {
    "lower case": text.lower,
    "upper case": text.upper,
    "no diacritics": lambda word, lang: text.strip_diacritics(word),
    "NFD": lambda word, lang: unicodedata.normalize("NFD", word),
}


def changed(doc: Doc, change: Callable[[str, str], str], every: int = 1, offset: int = 0) -> Doc:
    """The document with one sentence in `every` changed."""
    words = [
        change(token.text, doc.lang_) if n % every == offset else token.text
        for n, sentence in enumerate(doc.sents)
        for token in sentence
    ]
    attributes = ["SENT_START", "ENT_IOB", "ENT_TYPE"]
    return Doc(doc.vocab, words=words).from_array(attributes, doc.to_array(attributes))


def mixed_f1(
    nlp: Language, docs: list[Doc], change: Callable[[str, str], str], every: int = 5
) -> float:
    """F1 of changed sentences among unchanged ones. Each sentence has its turn."""
    examples = []
    for doc in docs:
        for offset in range(every):
            example = make_example(nlp, changed(doc, change, every, offset))
            pairs = zip(
                sentences([nlp(example.predicted)]), sentences([example.reference]), strict=True
            )
            examples += [Example(*pair) for pair in list(pairs)[offset::every]]
    return 100 * score_conll(examples)["ents_f"]


def running_text_f1(nlp: Language, docs: list[Doc], labels: dict[str, str] | None = None) -> float:
    """Ten sentences as one string, with stops added and endings attached, matched on bare text.

    `labels` renames predicted labels, and drops those that it lacks.
    """
    every = [sentence for doc in docs for sentence in doc.sents]
    right = found = wanted = 0
    for first in range(0, len(every), 10):
        string, gold = "", set()
        for sentence in every[first : first + 10]:
            offsets = {}
            for token in sentence:
                attached = (
                    not string
                    or text.ending_start(token.text, nlp.lang) == 0
                    or token.text in ",;:!?"
                )
                string += token.text if attached else f" {token.text}"
                offsets[token.i] = len(string) - len(token), len(string)
            string += "" if string[-1] in ".!?" else "."
            for entity in sentence.ents:
                start, end = offsets[entity.start][0], offsets[entity.end - 1][1]
                gold.add((start, text.bare(string[start:end], nlp.lang), entity.label_))
        predicted = {
            (
                entity.start_char,
                entity._.bare_text,
                labels[entity.label_] if labels else entity.label_,
            )
            for entity in nlp(string).ents
            if not labels or entity.label_ in labels
        }
        right, found, wanted = (
            right + len(gold & predicted),
            found + len(predicted),
            wanted + len(gold),
        )
    return 200 * right / (found + wanted)
