import re
from pathlib import Path

import numpy as np
import pytest
import wordfreq
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.embeddings.formats.synonyms import rule
from lab.embeddings.retrofit import likely_typos
from lab.spelling.queries.guessing import Correction

SHOPPING = ["restaurant", "lawn", "mower", "iphone", "cheap", "guitar", "definitely", "receive", "from", "form"]


@pytest.fixture(scope="module")
def vectors():
    common = [word for word in wordfreq.top_n_list("en", 1500) if word.isalpha()]
    words = list(dict.fromkeys(common + SHOPPING))
    counts = [round(1e7 * wordfreq.word_frequency(word, "en")) for word in words]
    matrix = np.random.default_rng(0).normal(size=(len(words), 32))
    matrix[words.index("mower")] = matrix[words.index("lawn")]  # only words that go together are split
    return lab.Vectors(words, matrix, counts)


@pytest.fixture(scope="module")
def retrofit(vectors, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAB_HOME", str(tmp_path_factory.mktemp("home")))
        return lab.retrofit(vectors)


def parsed(line):
    """As Lucene does it: a backslash shields the next character from both splits, and is then dropped."""
    assert not line.startswith("#")
    sides = [[""]]
    for piece in re.findall(r"\\.|=>|.", line):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece[-1]
    (typed,), meant = ([text.strip() for text in side] for side in sides)
    return typed, meant


def rules(path="synonyms.txt"):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return dict(parsed(line) for line in lines if not line.startswith("#"))


@given(st.text("a#,=>\\é", min_size=1), st.text("b#,=>\\", min_size=1))
def test_any_text_stays_one_rule(typed, meant):
    assert parsed(rule(typed, meant + "b")) == (typed, [meant + "b"])


@pytest.mark.slow
def test_the_misspellings_of_a_report_become_rules(cli, retrofit):
    terms = ["cheap giutar", "Resturant", "cheap resturant", "lawnmower", "cheap guitar", "xj900 2024"]
    Path("terms.csv").write_text("Search term,Clicks\n" + "".join(f"{term},1\n" for term in terms))
    assert cli("export", retrofit, "synonyms.txt", "--queries", "terms.csv")[:2] == (0, "synonyms.txt\n")
    assert rules() == {"resturant": ["restaurant"], "giutar": ["guitar"]}  # `lawnmower` is a right word
    lab.export(retrofit, "synonyms.txt", queries="terms.csv", spellings=1)
    assert list(rules()) == ["resturant"]  # it was typed twice


def test_a_correction_that_depends_on_its_query_is_no_rule(vectors, monkeypatch):
    changes = {
        "letter form home": [("form", "from", 1.0)],
        "gitar": [("gitar", "guitar", 0.95)],
        "cheep guitar": [("cheep", "cheap", 0.95)],
        "birds cheep": [],
        "mowr": [("mowr", "mower", 0.6)],
        "i phone": [("i phone", "iphone", 0.99)],
    }

    def correct_texts(_, texts):
        return [
            Correction(text=text, corrected="", confidence=1, alternatives=[], changes=changes[text]) for text in texts
        ]

    monkeypatch.setattr(likely_typos, "correct_texts", correct_texts)
    assert likely_typos.of_queries(vectors, list(changes), 0.9) == [("i phone", "iphone"), ("gitar", "guitar")]


@pytest.mark.slow
def test_the_likeliest_misspellings_are_no_words(retrofit, vectors):
    lab.export(retrofit, "synonyms.txt", spellings=2000)
    found = rules()
    assert len(found) == 2000 and found["becuase"] == ["because"]
    assert all(meant in vectors.words for (meant,) in found.values())
    assert not set(found) & set(wordfreq.top_n_list("en", 15_000))  # nine in ten of these are unknown to the model
    ranks = [vectors.row(meant) for (meant,) in found.values()]
    assert np.median(ranks[:200]) < np.median(ranks[-200:])


def test_gensim_finds_a_misspelling_in_an_exported_retrofit(retrofit, vectors):
    lab.export(retrofit, "robust.vec", queries=["resturant", "lawnmower", "guitar"])
    loaded = KeyedVectors.load_word2vec_format("robust.vec")
    assert loaded.index_to_key == [*vectors.words, "resturant"]
    assert loaded.most_similar("resturant")[0][0] == "restaurant"
    assert loaded.vectors[:-1] == pytest.approx(vectors.matrix, abs=1e-4)


def test_a_neighboring_word_does_not_become_a_rule(retrofit):
    lab.export(retrofit, "synonyms.txt", queries=["fight ngiht"], confidence=0.5)
    assert rules() == {"ngiht": ["night"]}


@pytest.mark.slow
def test_no_rule_has_a_stop_word_and_none_takes_a_place(retrofit):
    queries = ["inthe", "inthe", "wiht", "wiht", "resturant"]
    assert lab.correct(retrofit, queries[1:3])["corrected"].tolist() == ["in the", "with"]
    lab.export(retrofit, "synonyms.txt", queries=queries, spellings=1)
    assert rules() == {"resturant": ["restaurant"]}
    lab.export(retrofit, "synonyms.txt", spellings=200)
    assert len(rules()) == 200 and not {"the", "and", "that", "with"} & {meant for (meant,) in rules().values()}


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "sofa, couch\n",
        lambda text: text + "sofa, couch\n",
        lambda text: "sofa, couch\n" + text,
        lambda text: text.replace("=> guitar", "=> sitar"),
        lambda text: text.replace("giutar => guitar\n", ""),
    ],
)
def test_a_file_with_the_users_work_is_replaced_only_by_force(cli, retrofit, edit):
    (path,) = lab.export(retrofit, "synonyms.txt", queries=["giutar"])
    edited = edit(path.read_text())
    path.write_text(edited)
    Path("terms.txt").write_text("resturant\n")
    code, _, errors = cli("export", retrofit, path, "--queries", "terms.txt")
    assert code == 2 and "--force" in errors and path.read_text() == edited
    assert cli("export", retrofit, path, "--queries", "terms.txt", "--force")[0] == 0
    assert list(rules()) == ["resturant"]


def test_an_empty_file_and_our_own_with_other_line_ends_are_replaced(retrofit):
    path = Path("synonyms.txt")
    path.touch()
    lab.export(retrofit, path, queries=["giutar"])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    lab.export(retrofit, path, queries=["resturant"])
    assert list(rules()) == ["resturant"]


def test_clean_queries_give_an_empty_file_and_a_warning(retrofit):
    with pytest.warns(lab.LabWarning, match="No misspelling"):
        lab.export(retrofit, "synonyms.txt", queries=["cheap guitar"])
    assert rules() == {}


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("mine.txt", {"queries": "mine.txt"}, "holds the queries"),
        ("mine.txt", {"queries": "missing.csv"}, "missing.csv"),
        ("mine.txt", {"queries": [None]}, "only texts"),
        ("mine.txt", {"queries": ["lawn", "x" * 2001]}, "Query 2 has 2,001 characters"),
        ("mine.txt", {}, "--force"),
        ("mine.txt", {"column": "query"}, "--column"),
        ("mine.txt", {"spellings": 0}, "--spellings"),
        ("mine.txt", {"confidence": 90}, "--confidence"),
        ("mine.vec", {"spellings": 10}, "lab retrofit"),
    ],
)
def test_a_refused_export_replaces_nothing(vectors, file, options, message):
    Path(file).write_text("resturant\n")
    with pytest.raises(lab.LabError, match=message):
        lab.export(vectors, file, **options)
    assert Path(file).read_text() == "resturant\n"


def test_the_projectors_words_stay_text_in_a_spreadsheet_and_come_back():
    words = ["=1+1", "@home", "cat"]
    lab.export(lab.Vectors(words, [[1, 0], [0, 1], [1, 1]]), "mine.tsv")
    assert Path("mine-metadata.tsv").read_text().split() == ["'=1+1", "'@home", "cat"]
    assert lab.load("mine.tsv").words == words
