import random
import subprocess
import sys

import numpy as np
import pytest
from gensim.models.phrases import Phrases

import lab
from lab.embeddings.phrases import PhraseJoiner
from lab.embeddings.vectors import unit

SMALL = {"dim": 8, "sample": 0, "epochs": 1, "threads": 1}


@pytest.fixture(scope="module")
def titles(topics):
    """`Blu-ray` and `Hampton Bay` never part, and all other words meet by chance."""
    rng = random.Random(0)
    words = ["Blu-ray", "Hampton Bay", "blue", *topics["tools"], *topics["music"]]
    return [" ".join(rng.sample(words, 6)) for _ in range(300)]


@pytest.fixture(scope="module")
def run(titles, tmp_path_factory):
    return lab.train("skipgram", titles, tmp_path_factory.mktemp("phrases") / "run", phrases=True, **SMALL)


def test_the_run_has_gensims_phrases_and_their_counts(run, titles):
    sentences = [title.lower().replace("-", " ").split() for title in titles]
    theirs = Phrases(sentences, min_count=5, threshold=0.6, scoring="npmi")
    joined = [word for sentence in sentences for word in theirs[sentence]]
    vectors = lab.load(run)
    assert set(vectors.phrases) == {"blu_ray", "hampton_bay"}
    assert dict(zip(vectors.words, vectors.counts, strict=True)) == {word: joined.count(word) for word in set(joined)}


def test_every_spelling_of_a_phrase_is_read_alike(run):
    vectors = lab.load(run)
    phrase = vectors.matrix[vectors.key_to_index["blu_ray"]]
    for typed in ("Blu-ray", "blu ray", "BLU_RAY", "blu‑ray", "blu"):
        assert vectors.status(typed) == "known" and np.array_equal(vectors[typed], phrase)
        assert vectors.encode(typed) == pytest.approx(unit(phrase), abs=1e-6)
        assert "blu_ray" not in vectors.neighbors(typed, 30)["word"].tolist()
    expected = (unit(phrase) + unit(vectors["drum"])) / 2
    assert vectors["Blu-ray drum"] == pytest.approx(expected, abs=1e-6)
    for texts in (["Blu-ray drum"], [["blu", "ray", "drum"]]):
        assert lab.TextEmbedder(run).fit_transform(texts)[0] == pytest.approx(expected, abs=1e-6)


def test_the_command_and_the_embedder_find_phrases_only_when_asked(titles, cli, tmp_path):
    (tmp_path / "titles.txt").write_text("\n".join(titles))
    command = ["train", "skipgram", "titles.txt", "--dim", 8, "--sample", 0, "--epochs", 1]
    without, with_phrases = (lab.load(cli(*command, *flag)[1].strip()) for flag in ([], ["--phrases"]))
    assert "blu" in without.words and not without.phrases and "blu_ray" in with_phrases.words
    embedder = lab.TextEmbedder(method="skipgram", settings=SMALL | {"phrases": True})
    assert "blu_ray" in embedder.fit(titles).vectors_.phrases


def test_a_corpus_without_phrases_says_so(topic_file):
    with pytest.warns(lab.LabWarning, match="often enough to be a phrase"):
        assert len(lab.load(lab.train("skipgram", topic_file, phrases=True, **SMALL))) == 30


@pytest.mark.slow
def test_a_retrofit_keeps_the_phrases_and_corrects_none_of_their_words(run):
    robust = lab.load(lab.retrofit(run))
    assert robust.phrases == lab.load(run).phrases == lab.load(run, words=22).phrases
    assert lab.correct(robust, ["blu ray giutar"])["corrected"].tolist() == ["blu ray guitar"]


@pytest.mark.slow
def test_querying_phrases_imports_neither_torch_nor_gensim(run):
    code = (
        f"import sys, lab; v = lab.load({str(run)!r}); v.encode(['Blu-ray drum']); v.neighbors('blu ray drum');"
        "assert not {'torch', 'gensim'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_of_two_overlapping_phrases_the_more_frequent_wins():
    join = PhraseJoiner(["drill", "lithium_ion", "volt_lithium", "lord_of_the_rings"])
    assert join(["18", "volt", "lithium", "ion", "drill"]) == ["18", "volt", "lithium_ion", "drill"]
    assert join(["volt", "lithium", "lord", "of", "the", "rings"]) == ["volt_lithium", "lord_of_the_rings"]


def test_a_word_with_a_hyphen_or_a_space_is_composed_from_its_parts():
    vectors = lab.Vectors(["saw", "mill", "lumber", "plum"], [[2, 0], [0, 5], [1, 1], [-1, 0]])
    assert vectors.lookup(["saw-mill", "Saw mill", "saw zune", "zune pod"]).tolist() == [
        [0.5, 0.5],
        [0.5, 0.5],
        [1, 0],
        [0, 0],
    ]
    assert vectors.status("saw-mill") == "composed" and vectors.most_similar("saw-mill")[0][0] == "lumber"
    assert vectors.neighbors("saw mill")["word"].tolist() == ["lumber", "plum"]
    with pytest.raises(KeyError, match="none of its parts"):
        vectors["zune pod"]
    assert not vectors.lookup(["saw-mill"], from_parts=False).any()


def test_ngrams_that_were_trained_on_hyphens_compose_as_fasttext_does(topic_run):
    ours = lab.load(topic_run)
    published = lab.Vectors([*ours.words[:-1], "e-mail"], ours.matrix, ngrams=ours.ngrams)
    assert ours.parts("oboe-drum") == ["oboe", "drum"] and published.parts("oboe drum") == ["oboe", "drum"]
    assert np.array_equal(published["oboe-drum"], ours.lookup(["oboe-drum"], from_parts=False)[0])
