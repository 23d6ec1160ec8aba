"""Tagging speed beside spaCy's `ner` and CRFsuite: one core, one run, text that is new to each.

python benchmarks/speed.py DATA WORK
"""

import gc
import re
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import spacy
import typer
from corpora import CORPORA, Bench, f1, sentences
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


def plot(bench: Bench, articles: dict[str, float]) -> None:
    """F1 on `milliyet`'s test set against the speed of each component on news articles."""
    from matplotlib.figure import Figure

    peers, splits = bench.work / "peers", partial(bench.splits, "milliyet")
    train_spacy(peers / "milliyet-ner", "tr", splits, 6000)
    test = bench.test("milliyet", blank("tr"))
    speed = articles["characters"]
    points = {
        "morph_ner": (
            speed,
            mean(f1(spacy.load(bench.model("milliyet", seed)), test) for seed in range(3)),
        ),
        "CRFsuite": (speed / articles["crf"], f1(load_crf(peers / "milliyet-crf", "tr"), test)),
        "spaCy ner": (
            speed / articles["ner"],
            f1(spacy.load(peers / "milliyet-ner"), sentences(test)),
        ),
    }
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        axes.plot(*point, "o", markersize=9)
        axes.annotate(name, point, (0, 9), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Characters a second, one core", ylabel="Test F1, milliyet")
    axes.margins(0.2)
    axes.grid(alpha=0.3)
    figure.savefig(Path(__file__).parent.parent / "docs" / "img" / "speed.png", dpi=110)


def main(data: Path, work: Path, characters: int = 2_000_000) -> None:
    bench = Bench(data, work)
    news = articles(data / "tr/raw/news.txt.xz", characters)
    more_news = articles(data / "tr/raw/news.txt.xz", 5 * characters)
    czech = articles(data / "cs/raw/ohlasy.txt.xz", characters)
    turkish = blank("tr")
    wikipedia = [
        make_raw_example(turkish, doc).predicted.text for doc in bench.splits("wiki", turkish)[0]
    ]
    single = split_sentences(news)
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
        ("Component, a sentence a `Doc`", "milliyet", "component", single),
        ("Component, articles, 19 labels", "wiki", "component", news),
        ("Component, a sentence a `Doc`, 19 labels", "wiki", "component", single),
        ("Component, Czech articles, 7 labels", "cnec", "component", czech),
        ("`nlp.pipe` from raw articles", "milliyet", "pipe", news),
        ("`nlp.pipe` from five times as many", "milliyet", "pipe", more_news),
        ("`nlp.pipe` from raw Czech articles", "cnec", "pipe", czech),
        ("`nlp(text)` on a sentence", "milliyet", "call", single),
    ]
    results = {case[0]: compare(bench, *case) for case in cases}
    plot(bench, results["Component, articles"])


if __name__ == "__main__":
    typer.run(main)
