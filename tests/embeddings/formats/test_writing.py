import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lab
from lab.embeddings.formats.registry import by_suffix
from lab.embeddings.vectors import Vectors

reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
WORDS = st.lists(st.text(min_size=1) | st.text("a1 .e-é\u00a0", min_size=1), min_size=1, max_size=4, unique=True)


@pytest.mark.parametrize("suffix", by_suffix())
@reusing_the_folder
@given(WORDS, arrays(np.float32, (4, 3), elements=st.floats(-1e6, 1e6, width=32)))
def test_any_words_come_back_exactly_or_are_refused(suffix, words, matrix):
    vectors = Vectors(words, matrix[: len(words)], np.arange(len(words), 0, -1))
    try:
        with warnings.catch_warnings(action="ignore", category=lab.LabWarning):
            lab.export(vectors, f"out{suffix}")
    except lab.LabError as error:
        assert suffix != ".parquet" and "cannot hold the word" in str(error) and not all(map(str.isalpha, words))
        return
    back = lab.load(f"out{suffix}")
    assert back.words == words and np.array_equal(back.matrix, vectors.matrix)


@pytest.mark.parametrize("method", ["moe", "moe-contrastive"])
def test_moe_as_a_fasttext_file_gives_gensim_the_same_vectors_for_unseen_words_too(method):
    run = lab.train(method, ["café naïve слово कमरा tea"] * 60, dim=8, sample=0, buckets=500, epochs=1)
    ours, theirs, back = lab.load(run), load_facebook_vectors(str(*lab.export(run, "moe.bin"))), lab.load("moe.bin")
    for word in (*ours.words, "cafe", "словом", "कमर", "teaa"):
        np.testing.assert_allclose([theirs[word], back.vector(word)], [ours.vector(word)] * 2, atol=1e-6)


def test_text_formats_open_in_their_tools_and_say_what_they_lose(cli, topic_run):
    code, out, err = cli("export", topic_run, "v.tsv")
    assert (code, out.split()) == (0, ["v.tsv", "v-metadata.tsv"]) and "Only .bin holds n-grams" in err
    ours = lab.load(topic_run)
    assert np.array_equal(np.loadtxt("v.tsv", np.float32), ours.matrix)
    assert pd.read_csv("v-metadata.tsv", sep="\t").to_dict("list") == {
        "word": ours.words,
        "count": ours.counts.tolist(),
    }
    cli("export", topic_run, "v.vec")
    theirs = KeyedVectors.load_word2vec_format("v.vec")
    assert theirs.index_to_key == ours.words and np.array_equal(theirs.vectors, ours.matrix)
    before = Path("v.vec").read_bytes()
    assert cli("export", "v.vec", "v.vec")[0] == cli("export", topic_run, topic_run / "vocabulary.parquet")[0] == 2
    assert Path("v.vec").read_bytes() == before


def test_vectors_without_counts_are_written_without():
    words = ["word", "cat", "dog"]
    for suffix in by_suffix():
        lab.export(Vectors(words, np.eye(3)), f"out{suffix}")
        back = lab.load(f"out{suffix}")
        assert back.words == words and not back.has_counts
    assert list(pd.read_parquet("out.parquet")) == ["word", "vector"]
    assert Path("out-metadata.tsv").read_text() == "word\ncat\ndog\n"
    theirs = load_facebook_vectors("out.bin")
    assert theirs.index_to_key == words and np.array_equal(theirs.vectors, np.eye(3))
    assert [theirs.get_vecattr(word, "count") for word in words] == [1, 1, 1]


@pytest.mark.parametrize("suffix", [".bin", ".tsv", ".parquet"])
@pytest.mark.parametrize("counts", [[1, 1], [10, 5]])
def test_real_counts_come_back(suffix, counts):
    back = lab.load(lab.export(Vectors(["cat", "dog"], np.eye(2), counts), f"out{suffix}")[0])
    assert back.has_counts and back.counts.tolist() == counts


@pytest.mark.filterwarnings("ignore::lab.LabWarning")
@pytest.mark.parametrize("options", [{}, {"words": 2}, {"queries": ["resturant"]}])
def test_a_retrofit_of_a_file_without_counts_gains_none(options):
    Path("glove.txt").write_text("restaurant 1 0\nguitar 0 1\npiano 1 1\n")
    lab.export(lab.retrofit("glove.txt"), "out.parquet", **options)
    assert list(pd.read_parquet("out.parquet")) == ["word", "vector"]
