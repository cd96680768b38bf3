from collections import Counter
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lab
from lab.embeddings.corpus import encoding
from lab.embeddings.corpus.cache import encoded
from lab.readers import files
from lab.readers.text import markup
from lab.readers.text.corpora import Source, find_corpus
from lab.readers.text.tokens import tokenize


@given(st.lists(st.text(st.one_of(st.sampled_from("aB1 _-.\t\u0301é’İ"), st.characters()), max_size=20), max_size=8))
@example(["a"] * 7)  # the only line with two words lies across two batches
def test_encoding_gives_what_the_tokenizer_does(lines):
    lines = [*lines, "one line"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoding, "BATCH", 64)
        corpus = encoding.encode(lines, 1)
    expected = [words for line in lines if (words := tokenize(line))]
    assert list(corpus.sentences()) == expected
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == Counter(word for words in expected for word in words)


def test_an_encoded_corpus_is_read_once_and_made_again_if_damaged(home):
    readings = []
    source = Source("text", "checksum", lambda: readings.append(1) or iter(["b a a", "c a b"]))
    for expected in (1, 1, 2):
        if expected == 2:
            next(home.glob("corpora/*/stream.int32")).write_bytes(bytes(8))
        assert list(encoded(source, 2).sentences()) == [["b", "a", "a"], ["a", "b"]]
        assert len(readings) == expected


def test_a_large_file_is_read_in_pieces_and_loses_no_word(monkeypatch):
    monkeypatch.setattr(files, "WHOLE_BYTES", 100)
    monkeypatch.setattr(markup, "READ_AT_ONCE", 1000)
    words = [f"wörd{i}" for i in range(5000)]
    Path("large.txt").write_bytes(f"first line\r\n{' '.join(words)}\r\nlast".encode("utf-8-sig"))
    first, *middle, last = find_corpus("large.txt").lines()
    assert (first, last) == ("first line", "last") and len(middle) > 1 and " ".join(middle).split() == words

    Path("large.txt").write_text(" ".join(words), encoding="utf-16")
    with pytest.raises(lab.LabError, match="is not UTF-8"):
        lab.train("skipgram", "large.txt")
