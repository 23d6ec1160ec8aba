import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from spacy_morphner.errors import InputError
from spacy_morphner.workflow.corpora import CORPORA, Corpus, download, verify

TEXT = b"Van B-LOC\n"
CORPUS = Corpus("tr", {"train": "a.conll"}, checksums={"train": hashlib.sha256(TEXT).hexdigest()})


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The address of a server on loopback, and the one file that it serves."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    file = tmp_path / "served" / "a.conll"
    file.parent.mkdir()
    file.write_bytes(TEXT)
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}", file
        httpd.shutdown()


def test_a_damaged_copy_is_replaced_and_a_good_one_kept(server, tmp_path):
    url, served = server
    (tmp_path / "a.conll").write_bytes(b"Va")
    download(CORPUS, url, tmp_path)
    served.unlink()
    download(CORPUS, url, tmp_path)
    assert (tmp_path / "a.conll").read_bytes() == TEXT


@pytest.mark.parametrize("message", ["SHA256", "404"])
def test_a_bad_download_fails_and_leaves_nothing(server, tmp_path, message):
    url, served = server
    if message == "404":
        served.unlink()
    else:
        served.write_bytes(b"other")
    with pytest.raises(InputError, match=message):
        download(CORPUS, url, tmp_path / "download")
    assert not list((tmp_path / "download").iterdir())


def test_a_local_folder_is_checked_too(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        verify(CORPUS, tmp_path)
    (tmp_path / "a.conll").write_bytes(b"other")
    with pytest.raises(InputError, match="SHA-256"):
        verify(CORPUS, tmp_path)


@pytest.mark.corpora
@pytest.mark.parametrize(
    ("name", "folder"),
    [("wiki", "tr/wiki-ner"), ("cnec", "cs/cnec-1.1"), ("turku", "fi/turku"), ("snk", "sk/uner")],
)
def test_the_checksums_are_those_of_the_published_files(data_dir, name, folder):
    assert CORPORA[name].checksums.keys() == CORPORA[name].splits.keys()
    verify(CORPORA[name], data_dir / folder)
