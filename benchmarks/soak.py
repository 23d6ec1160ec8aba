"""Ever-new words across threads, and awkward documents at two sizes, with the ready pipeline.

python benchmarks/soak.py
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer
from spacy.language import Language

import spacy_morphner

DOCS, WORDS = 100, 1000
AWKWARD = {
    "one word repeated": lambda n: "Ankara " * n,
    "no punctuation": lambda n: "dün Selin Aydın ile okula gittik " * (n // 6),
    "one long token": lambda n: "a" * (5 * n),
    "one token of dots and letters": lambda n: "a.B-'" * n,
    "upper-case lines": lambda n: "SON DAKİKA\n" * (n // 2),
}


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def text(seed: int) -> str:
    chance = random.Random(seed)
    words = ("".join(chance.choices("abcçdeğıiklmnoöprsştuüyz", k=8)) for _ in range(WORDS))
    return " ".join(
        chance.choice([word, word, word.title(), f"{word.title()}'da"]) + "." * (n % 15 == 14)
        for n, word in enumerate(words)
    )


def entities(nlp: Language, string: str) -> list[tuple[int, int, int]]:
    return [(entity.start, entity.end, entity.label) for entity in nlp(string).ents]


def main(tokens: int = 10_000_000) -> None:
    threaded, alone = spacy_morphner.load("tr"), spacy_morphner.load("tr")
    threaded.max_length = 10**7
    for title, make in AWKWARD.items():
        times = []
        for size in (20_000, 200_000):
            string, start = make(size), time.process_time()
            threaded(string)
            times.append(f"{time.process_time() - start:.2f} s")
        print(f"{title}, then ten times as much: {', '.join(times)}")

    rounds, found = tokens // (DOCS * WORDS), 0
    with ThreadPoolExecutor(4) as pool:
        for n in range(rounds):
            texts = [text(n * DOCS + i) for i in range(DOCS)]
            # Without zones, spaCy's own vocabulary would keep every word.
            with threaded.memory_zone(), alone.memory_zone():
                results = list(pool.map(lambda string: entities(threaded, string), texts))
                if results != [entities(alone, string) for string in texts]:
                    raise SystemExit(f"Threads changed the result in round {n}.")
            found += sum(map(len, results))
            if (n + 1) % max(rounds // 10, 1) == 0:
                print(
                    f"{(n + 1) * DOCS * WORDS:,} words, {found:,} entities alike, "
                    f"{megabytes():.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    typer.run(main)
