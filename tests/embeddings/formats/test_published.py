"""Vector files as other tools publish them."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from safetensors.numpy import save_file

import lab
from lab.embeddings.formats import parsed_cache, rows, word2vec_text

FRUIT = lab.Vectors(["fig", "kiwi", "lime"], [[0.5, 1], [2, 0.25], [3, 4]])


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize("header", ["3 2\n", ""])
@pytest.mark.parametrize("word", [" ", "\u00a0", "\u3000", "\u2028", "\x85", "1\u00a0000", "a  b", ". . ."])
def test_only_ascii_spaces_separate_fields(header, word):
    vectors = lab.load(saved("v.vec", f"{header}fig 1 2 \n{word} 3 4 \nkiwi 5 6 \n"))
    assert vectors.words == ["fig", word, "kiwi"]
    assert vectors.matrix.tolist() == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("values", ["0.5", "0.5 0.5", "0.5 0.5 0.5 0.5"])
@pytest.mark.parametrize("at", range(4))
def test_any_row_of_another_length_is_named(at, values):
    lines = [f"{word} {values if i == at else '0.1 0.2 0.3'}" for i, word in enumerate("abcd")]
    with pytest.raises(lab.LabError, match=f"line {at + 1} has {len(values.split())} "):
        lab.load(saved("v.txt", "\n".join(lines)))


@pytest.mark.parametrize(
    ("numbers", "words", "text"),
    [
        ("tensors.tsv", "metadata.tsv", "fig\nkiwi\n"),
        ("vecs.tsv", "meta.tsv", "fig\r\nkiwi"),
        ("news_tensor.tsv", "news_labels.tsv", "id\tWord\n7\tfig\n8\tkiwi\n"),
    ],
)
def test_the_projectors_words_are_found_beside_its_numbers(numbers, words, text):
    saved(numbers, "0.5\t1\n2\t3\n")
    saved("other_metadata.tsv", "not\nthese\n")
    with pytest.raises(lab.LabError, match="numbers and no words"):
        lab.load(numbers)
    saved(words, text)
    vectors = lab.load(numbers)
    assert (vectors.words, vectors.matrix.tolist()) == (["fig", "kiwi"], [[0.5, 1], [2, 3]])


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.tsv", "v.parquet"])
def test_the_first_words_of_any_file(cli, name):
    lab.export(FRUIT, name)
    assert cli("export", name, "two.vec", "--words", 2)[0] == 0
    two = lab.load("two.vec")
    assert (two.words, two.matrix.tolist()) == (["fig", "kiwi"], [[0.5, 1], [2, 0.25]])
    assert lab.load(name, words=9).words == FRUIT.words
    near = json.loads(cli("neighbors", name, "fig", "--words", 2, "--json")[1])["fig"]["neighbors"]
    assert [row["word"] for row in near] == ["kiwi"]
    assert cli("evaluate", name, "--words", 0)[0] == 2


@pytest.mark.parametrize(("name", "word"), [("non_ascii_fasttext.bin", "kterýžto"), ("euclidean_vectors.bin", "the")])
def test_the_first_words_of_a_binary_file_keep_their_vectors(name, word):
    whole = lab.load(datapath(name))
    part = lab.load(datapath(name), words=50)
    assert np.array_equal(part.matrix, whole.matrix[:50])
    assert np.array_equal(part.vector(word), whole.vector(word))


@pytest.mark.parametrize(("words", "message"), [(2_500_000, "cut off"), (9_000_000, "past the limit.*--words N")])
def test_fasttexts_published_sizes_are_within_the_limit(words, message):
    settings = struct.pack("<14id", 793712314, 12, 300, 5, 1, 5, 5, 1, 2, 2, 2_000_000, 3, 6, 100, 1e-4)
    Path("v.bin").write_bytes(settings + struct.pack("<3i2q", words, words, 0, 10**9, -1))
    with pytest.raises(lab.LabError, match=message):
        lab.load("v.bin")


def test_repeated_words_are_dropped_across_batches(monkeypatch):
    monkeypatch.setattr(rows, "ROWS_AT_ONCE", 2)
    with pytest.warns(lab.LabWarning, match="2 row"):
        vectors = lab.load(saved("v.txt", "".join(f"{word} {i}\n" for i, word in enumerate("aabcbde"))))
    assert (vectors.words, vectors.matrix.ravel().tolist()) == (list("abcde"), [0, 2, 3, 5, 6])


def test_a_large_text_file_is_parsed_again_only_if_it_or_its_copy_changes(monkeypatch, home):
    parsed = []
    parse = word2vec_text._parse
    monkeypatch.setattr(parsed_cache, "FEWEST_NUMBERS", 1)
    monkeypatch.setattr(word2vec_text, "_parse", lambda *given: parsed.append(given) or parse(*given))
    saved("v.txt", "é 1 2\nb 3 4\n")
    lab.load("v.txt")
    again = lab.load("v.txt")
    assert (again.words, again.matrix.tolist(), len(parsed)) == (["é", "b"], [[1, 2], [3, 4]], 1)
    next(home.glob("vectors/*.npz")).write_bytes(b"PK\3\4 cut")
    assert (lab.load("v.txt").words, len(parsed)) == (["é", "b"], 2)
    assert lab.load("v.txt", words=1).words == ["é"]
    assert lab.load(saved("v.txt", "c 5 6\n")).words == ["c"]


def test_formats_that_are_not_read_are_named():
    np.save("v.npy", FRUIT.matrix)
    Path("model").mkdir()
    save_file({"embeddings": FRUIT.matrix}, "model/model.safetensors")
    saved("model/config.json", "{}")
    for name, what in {
        "v.npy": "NumPy",
        ".": "NumPy",
        "model": "Model2Vec",
        "model/model.safetensors": "safetensors file",
    }.items():
        with pytest.raises(lab.LabError, match=rf"{what}.*lab\.Vectors"):
            lab.load(name)


@pytest.mark.parametrize("entry", ["/c/fr/figue", "figue_NOUN", "fr:figue"])
def test_an_unknown_word_hints_at_its_tagged_form(entry):
    with pytest.raises(KeyError, match=f"try {entry}"):
        lab.Vectors(["/c/fr/figues", entry], [[1], [2]]).vector("figue")
