"""Loading the pipelines and vectors that users name."""

from pathlib import Path

import spacy
from spacy.language import Language

from .errors import InputError
from .tokenizer import blank
from .vectors.formats import check_stamp, read_vectors


def load_model(name: str | Path, **options: object) -> Language:
    """A spaCy pipeline, from a folder or an installed package."""
    if not (Path(name) / "config.cfg").is_file() and not spacy.util.is_package(str(name)):
        raise InputError(
            f"{name}: no spaCy pipeline is there. Name an installed one, or a folder that "
            "`morphner train` or `morphner vectors` wrote."
        )
    try:
        return spacy.load(name, **options)  # type: ignore[arg-type]
    except InputError:
        raise
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{name}: the pipeline cannot be loaded: {error}") from error


def add_vectors(nlp: Language, source: str | Path) -> None:
    """Give `nlp` the vectors of a pipeline or of a word2vec, gensim or fastText file."""
    if Path(source).is_file():
        nlp.vocab.vectors = read_vectors(Path(source), nlp.vocab.strings)
        return
    donor = load_model(source, vocab=nlp.vocab, exclude=["lookups", "tokenizer"])
    check_stamp(donor, str(source))
    if not donor.vocab.vectors.size:
        raise InputError(
            f"{source}: the pipeline has no vectors. Learn some with `morphner vectors`."
        )


def load_vectors(source: str | Path, lang: str) -> Language:
    """An empty pipeline with the vectors of `source`."""
    nlp = blank(lang)
    add_vectors(nlp, source)
    return nlp
