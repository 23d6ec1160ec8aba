"""Time `morphner names` beside gensim's Phrases and NLTK's collocation finder.

    python benchmarks/names.py RAW... --lang tr

Each runs in a process of its own, from the files on disk to its 200 best. The other two get the
cheapest tokenising that keeps punctuation apart: `lower` and one short regular expression.
"""

import argparse
import heapq
import multiprocessing
import re
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain

from spacy_morphner.names import rank_names, read_text

MIN_COUNT, TOP = 3, 200


def sentences(raw: list[str]) -> Iterator[list[str]]:
    tokens = re.compile(r"\w+|\S").findall
    return (tokens(line.lower()) for line in read_text(raw))


def pmi(raw: list[str], lang: str) -> list:
    return rank_names(read_text(raw), lang, measure="pmi", min_count=MIN_COUNT, top=TOP)


def ours(raw: list[str], lang: str) -> list:
    return rank_names(read_text(raw), lang, min_count=MIN_COUNT, top=TOP)


def gensim(raw: list[str], lang: str) -> list:
    from gensim.models.phrases import Phrases

    # A bound that is never reached, since pruning would make the counts inexact.
    phrases = Phrases(sentences(raw), MIN_COUNT, 0.5, max_vocab_size=10**9, scoring="npmi")
    scores = phrases.export_phrases()
    return heapq.nlargest(TOP, scores, key=scores.get)


def nltk(raw: list[str], lang: str) -> list:
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    finder = BigramCollocationFinder.from_words(chain.from_iterable(sentences(raw)))
    finder.apply_freq_filter(MIN_COUNT)
    return finder.nbest(BigramAssocMeasures.pmi, TOP)


METHODS = {method.__name__: method for method in (pmi, ours, gensim, nltk)}


def measure(method: str, raw: list[str], lang: str) -> str:
    start, cpu_start = time.perf_counter(), time.process_time()
    found = METHODS[method](raw, lang)
    cpu, wall = time.process_time() - cpu_start, time.perf_counter() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux gives KiB.
    return f"{method:8}{cpu:8.1f}{wall:8.1f}{gigabytes:9.2f}{len(found):7}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("raw", nargs="+")
    parser.add_argument("--lang", required=True)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    args = parser.parse_args()
    print(f"{'':8}{'CPU s':>8}{'wall s':>8}{'peak GB':>9}{'found':>7}", flush=True)
    for method in args.methods:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(pool.submit(measure, method, args.raw, args.lang).result(), flush=True)


if __name__ == "__main__":
    main()
