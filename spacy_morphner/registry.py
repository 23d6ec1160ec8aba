"""The names that configs use. spaCy imports this module at every start, so it imports lazily."""

from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from .tokenizer import TOKENIZER, PatternTokenizer, token_pattern


@spacy.registry.tokenizers(TOKENIZER)
def make_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: PatternTokenizer(nlp.vocab, token_pattern(nlp.lang or "xx"))


def make_morph_ner() -> None:
    pass
