"""`morphner convert`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .corpus_options import Corpus, reads_corpus
from .options import Lang

if TYPE_CHECKING:
    from ..corpus import ReadOptions


@reads_corpus
def convert(
    corpus: Corpus,
    lang: Lang,
    output: Annotated[Path, typer.Option(help="A .spacy, .jsonl, .conll, .bilou or .muc file.")],
    *,
    options: "ReadOptions",
) -> None:
    """Write a corpus in another format."""
    from ..corpus.reading import read_corpus
    from ..corpus.writing import output_format, write_corpus
    from ..errors import InputError
    from ..tokenizer import blank

    format = output_format(output)
    if output.resolve() == corpus.resolve():
        raise InputError(f"{output} is the corpus itself. Name another file to write.")
    docs = read_corpus(corpus, blank(lang), options)
    write_corpus(docs, output, format)
    tokens, entities = sum(map(len, docs)), sum(len(doc.ents) for doc in docs)
    typer.echo(f"{output}: {len(docs):,} documents, {tokens:,} tokens, {entities:,} entities")
