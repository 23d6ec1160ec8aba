import pytest

from spacy_morphner.corpus import ReadOptions, read_corpus
from spacy_morphner.tokenizer import blank


@pytest.fixture(scope="session")
def turkish():
    return blank("tr")


@pytest.fixture
def read(tmp_path, turkish):
    """Save text or bytes to a file and read that as a corpus."""

    def read(content, name="corpus.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, turkish, ReadOptions(**options))

    return read


@pytest.fixture
def names(read):
    """As `read`, but gives each entity's text and label."""
    return lambda *args, **options: [
        (entity.text, entity.label_) for doc in read(*args, **options) for entity in doc.ents
    ]
