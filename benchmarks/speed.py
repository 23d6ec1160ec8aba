"""Tagging speed beside spaCy's `ner` and CRFsuite: one core, one run, text that is new to each.

python benchmarks/speed.py DATA WORK
"""

import gc
import json
import re
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import spacy
import typer
from corpora import CORPORA, Bench
from peers import load_crf, train_crf, train_spacy
from spacy.language import Language

from spacy_morphner.corpus import make_raw_example
from spacy_morphner.files import read_lines
from spacy_morphner.tokenizer import blank

# The peers keep no cache worth warming, so a part of the text is enough to time them.
PEER_SHARE = 20
ROUNDS = 3


def articles(path: Path, characters: int) -> list[str]:
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        if (size := size + len(line)) >= characters:
            break
    return "".join(lines).split("\n\n")


def split_sentences(texts: list[str]) -> list[str]:
    return [part for text in texts for part in re.split(r"(?<=[.!?])\s+|\n", text) if part]


def seconds_per_character(load: Callable[[], Language], mode: str, texts: list[str]) -> float:
    nlp = load()
    nlp("Isınma turu. bitti")
    work = texts
    if mode == "component":
        work = [nlp.make_doc(text) for text in texts]
        for doc in work if "crfsuite" in nlp.pipe_names else ():
            spacy.pipeline.Sentencizer()(doc)
    gc.collect()
    start = time.process_time()
    deque(map(nlp, work) if mode == "call" else nlp.pipe(work), maxlen=0)
    return (time.process_time() - start) / sum(map(len, texts))


def compare(bench: Bench, title: str, corpus: str, mode: str, texts: list[str]) -> dict[str, float]:
    """Each round loads every model anew, and the median ratio is reported."""
    lang, splits = CORPORA[corpus].lang, partial(bench.splits, corpus)
    # More steps would make `ner` better, but no faster or slower.
    ner, crf = bench.work / "peers" / f"{corpus}-ner-brief", bench.work / "peers" / f"{corpus}-crf"
    train_spacy(ner, lang, lambda nlp: [docs[:10] for docs in splits(nlp)], 100)
    train_crf(crf, lang, splits)
    part = texts[::PEER_SHARE] if len(texts) > 1 else [texts[0][: len(texts[0]) // PEER_SHARE]]
    rounds = [
        (
            seconds_per_character(partial(spacy.load, bench.model(corpus)), mode, texts),
            seconds_per_character(partial(spacy.load, ner), mode, part),
            seconds_per_character(partial(load_crf, crf, lang), mode, part),
        )
        for _ in range(ROUNDS)
    ]
    result = {
        "characters": 1 / median(ours for ours, _, _ in rounds),
        "ner": median(ner / ours for ours, ner, _ in rounds),
        "crf": median(crf / ours for ours, _, crf in rounds),
    }
    print(
        f"| {title} | {result['characters'] / 1e6:.1f} | {result['ner']:.0f}× | "
        f"{result['crf']:.0f}× |",
        flush=True,
    )
    return result


def main(data: Path, work: Path, characters: int = 2_000_000) -> None:
    bench = Bench(data, work)
    news = articles(data / "tr/raw/news.txt.xz", characters)
    more_news = articles(data / "tr/raw/news.txt.xz", 5 * characters)
    czech = articles(data / "cs/raw/ohlasy.txt.xz", characters)
    turkish = blank("tr")
    wikipedia = [
        make_raw_example(turkish, doc).predicted.text for doc in bench.splits("wiki", turkish)[0]
    ]
    sentences = split_sentences(news)
    print("| Work | M characters/s | Against spaCy `ner` | Against CRFsuite |\n|---|--:|--:|--:|")
    cases = [
        ("Component, articles", "milliyet", "component", news),
        ("Component, five times as many articles", "milliyet", "component", more_news),
        ("Component, Wikipedia (not in the vectors' text)", "milliyet", "component", wikipedia),
        (
            "Component, one document of 1M characters",
            "milliyet",
            "component",
            ["\n\n".join(news)[:1_000_000]],
        ),
        ("Component, a sentence a `Doc`", "milliyet", "component", sentences),
        ("Component, articles, 19 labels", "wiki", "component", news),
        ("Component, a sentence a `Doc`, 19 labels", "wiki", "component", sentences),
        ("Component, Czech articles, 7 labels", "cnec", "component", czech),
        ("`nlp.pipe` from raw articles", "milliyet", "pipe", news),
        ("`nlp.pipe` from five times as many", "milliyet", "pipe", more_news),
        ("`nlp.pipe` from raw Czech articles", "cnec", "pipe", czech),
        ("`nlp(text)` on a sentence", "milliyet", "call", sentences),
    ]
    results = {case[0]: compare(bench, *case) for case in cases}
    (work / "speed.json").write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    typer.run(main)
