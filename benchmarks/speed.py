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

CHARACTERS = 2_000_000
# `ner` is quickest on batches of about this size, which stay in the processor's cache.
SMALL_BATCH_CHARACTERS = 20_000


def articles(path: Path, characters: int) -> list[str]:
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        if (size := size + len(line)) >= characters:
            break
    return "".join(lines).split("\n\n")


def split_sentences(texts: list[str]) -> list[str]:
    return [part for text in texts for part in re.split(r"(?<=[.!?])\s+|\n", text) if part]


def seconds_per_character(
    load: Callable[[], Language], mode: str, texts: list[str], batch_size: int | None = None
) -> float:
    nlp = load()
    nlp("Isınma turu. bitti")
    work = texts
    if mode == "component":
        work = [nlp.make_doc(text) for text in texts]
        for doc in work if "crfsuite" in nlp.pipe_names else ():
            spacy.pipeline.Sentencizer()(doc)
    gc.collect()
    start = time.process_time()
    deque(map(nlp, work) if mode == "call" else nlp.pipe(work, batch_size=batch_size), maxlen=0)
    return (time.process_time() - start) / sum(map(len, texts))


def compare(bench: Bench, title: str, corpus: str, mode: str, texts: list[str]) -> dict[str, float]:
    """Characters a second. Our rounds are short, so they stand before, between and after the
    peers' one round each, and the median counts. Every round loads its model anew."""
    lang, splits = CORPORA[corpus].lang, partial(bench.splits, corpus)
    # More steps would make `ner` better, but no faster or slower.
    ner, crf = bench.work / "peers" / f"{corpus}-ner-brief", bench.work / "peers" / f"{corpus}-crf"
    train_spacy(ner, lang, lambda nlp: [docs[:10] for docs in splits(nlp)], 100)
    train_crf(crf, lang, splits)
    size = sum(map(len, texts))
    part = texts[:: max(size // CHARACTERS, 1)]
    small = max(SMALL_BATCH_CHARACTERS * len(texts) // size, 1)
    ours = partial(seconds_per_character, partial(spacy.load, bench.model(corpus)), mode, texts)
    peers = {
        "ner": (partial(spacy.load, ner), mode, part),
        "tuned": (partial(spacy.load, ner), mode, part, small),
        "crf": (partial(load_crf, crf, lang), mode, part),
    }
    rounds, speeds = [ours()], {}
    for name, arguments in peers.items():
        speeds[name] = 1 / seconds_per_character(*arguments)
        rounds += [ours(), ours()]
    speed = 1 / median(rounds)
    ratios = " | ".join(f"{speed / peer:.0f}×" for peer in speeds.values())
    print(f"| {title} | {speed / 1e6:.1f} | {ratios} |", flush=True)
    return {"ours": speed, **speeds}


def plot(bench: Bench, speeds: dict[str, float]) -> None:
    """F1 on `milliyet`'s test set against the speed of each component on news articles."""
    from matplotlib.figure import Figure

    peers, splits = bench.work / "peers", partial(bench.splits, "milliyet")
    train_spacy(peers / "milliyet-ner", "tr", splits, 6000)
    test = bench.test("milliyet", blank("tr"))
    points = {
        "morph_ner": (
            speeds["ours"],
            mean(f1(spacy.load(bench.model("milliyet", seed)), test) for seed in range(3)),
        ),
        "CRFsuite": (speeds["crf"], f1(load_crf(peers / "milliyet-crf", "tr"), test)),
        "spaCy ner": (
            max(speeds["ner"], speeds["tuned"]),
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


def main(data: Path, work: Path) -> None:
    bench = Bench(data, work)
    news = articles(data / "tr/raw/news.txt.xz", CHARACTERS)
    more_news = articles(data / "tr/raw/news.txt.xz", 5 * CHARACTERS)
    czech = articles(data / "cs/raw/ohlasy.txt.xz", CHARACTERS)
    turkish = blank("tr")
    wikipedia = [
        make_raw_example(turkish, doc).predicted.text for doc in bench.splits("wiki", turkish)[0]
    ]
    single = split_sentences(news)
    print("| Work | M characters/s | spaCy `ner` | `ner`, small batches | CRFsuite |")
    print("|---|--:|--:|--:|--:|")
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
