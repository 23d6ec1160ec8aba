from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.names.chunks import ChunkCache


def code_points(chunk):
    return chunk.replace("b", "").encode("utf-32-le", "surrogatepass")


texts = st.lists(st.sampled_from([*"aabğ😀\0\xa0\ud800 \n\t", "a" * 40])).map("".join)


@given(st.lists(texts), st.sampled_from([1, 30, 1000]))
def test_the_cache_gives_what_the_function_would(batches, capacity):
    cache = ChunkCache(code_points, capacity)
    for text in batches:
        chunks = text.replace("\n", " ").replace("\t", " ").split(" ")
        assert cache.tokens(text).tobytes() == b"".join(map(code_points, chunks))


def test_a_chunk_is_tokenised_once():
    seen = []
    cache = ChunkCache(lambda chunk: seen.append(chunk) or b"")
    for text in ("Van Gölü Van", "Gölü'nde\nGölü"):
        cache.tokens(text)
    assert seen == ["Van", "Gölü", "Gölü'nde"]
