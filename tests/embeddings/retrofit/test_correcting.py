import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordfreq import get_frequency_dict

import lab
from lab.embeddings.retrofit.correctors import best_guesses, correct_texts, corrector_of
from lab.embeddings.retrofit.likely_typos import likeliest
from lab.spelling.queries.spans import rewritten, word_spans

TOGETHER = ["lawn mower grass", "restaurant diner cafe", "sailing boats", "hiking boots", "iphone phone"]
LACKING = {"lawnmower", "sneakers", "netflix"}


@pytest.fixture(scope="module")
def vectors():
    """English's commonest words with random vectors, and a few groups of words that mean much the same."""
    listed = get_frequency_dict("en")
    common = [word for word in list(listed)[:8000] if word.isalpha() and word not in LACKING]
    words = list(dict.fromkeys(common + " ".join(TOGETHER).split()))
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(len(words), 64))
    for group in TOGETHER:
        matrix[[words.index(word) for word in group.split()]] += 2 * rng.normal(size=64)
    return lab.Vectors(words, matrix, [round(listed[word] * 1e9) for word in words])


def test_a_misspelling_gets_the_neighbors_of_its_word_and_known_words_stay(vectors):
    robust = lab.load(lab.retrofit(vectors, "run"))
    assert robust.words == vectors.words and np.array_equal(robust.matrix, vectors.matrix)
    near = robust.neighbors("resturant", 3)["word"].tolist()
    assert near[0] == "restaurant" and set(near[1:]) == {"diner", "cafe"}
    assert (robust.status("resturant"), robust.status("日本")) == ("composed", "unknown")
    np.testing.assert_allclose(robust.lookup(["x" * 90, "gitar"])[1], robust.vector("gitar"), atol=1e-5)


def test_a_saved_retrofit_answers_with_its_own_weights(vectors, monkeypatch):
    before = lab.load(lab.retrofit(vectors, "run")).vector("bots")
    monkeypatch.setitem(sys.modules["lab.spelling.corrector"].WEIGHTS, "which", {"edits": 5.0})
    assert np.array_equal(lab.load("run").vector("bots"), before)


def test_a_word_of_its_own_keeps_its_ngram_vector(topic_run):
    subword, robust = lab.load(topic_run), lab.load(lab.retrofit(topic_run, "run"))
    np.testing.assert_allclose(robust.vector("government"), subword.vector("government"))
    assert robust.neighbors("gitar", 1)["word"][0] == "guitar"


@pytest.mark.slow
def test_the_neural_speller_is_chosen_by_name_or_by_its_settings(topic_run):
    for out, options in {"a": {"steps": 2}, "b": {"steps": 2, "speller": "neural"}}.items():
        assert "speller" in json.loads((lab.retrofit(topic_run, out, **options) / "run.json").read_text())["facts"]
    with pytest.raises(lab.LabError, match="settings of the neural speller"):
        lab.retrofit(topic_run, speller="attention", steps=2)


def test_another_script_is_corrected_too():
    russian = lab.Vectors(["молоко", "собака", "книга", "машина"], np.eye(4))
    assert lab.load(lab.retrofit(russian)).neighbors("сабака", 1)["word"][0] == "собака"


def test_the_corrector_abstains_on_right_words(vectors):
    guesses = corrector_of(vectors).guess(["sneakers", "netflix", "quokka", "resturant", "definately"])
    assert (guesses.typo > 0.5).tolist() == [False, False, False, True, True]


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("cheap resturant near me", "cheap restaurant near me"),
        ("ilove my dog", "i love my dog"),
        ("shoudn't leak", "shouldn't leak"),
        ("resturant/bar", "restaurant/bar"),
        ("i phone case", "iphone case"),
        ("restau rant", "restaurant"),
        ("piza", "pizza"),
        ("howto cook", "how to cook"),
        ("Resturant,  (chaep)!", "Restaurant,  (cheap)!"),
        ("BEST RESTURANT", "BEST RESTAURANT"),
        ("resturant's menu", "restaurant's menu"),
        ("hiking bopts", "hiking boots"),
        ("sailing bopts", "sailing boats"),
    ],
)
def test_a_query_is_corrected(vectors, text, corrected):
    assert lab.correct(vectors, text)["corrected"].tolist() == [corrected]


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("fight ngiht", "fight night"),
        ("nigth light", "night light"),
        ("fights ngiht", "fights night"),
        ("fighting ngiht", "fighting night"),
        ("music muisc", "music music"),
    ],
)
def test_a_word_is_no_context_for_itself(vectors, text, corrected):
    matrix = vectors.matrix.copy()
    matrix[[vectors.row("fights"), vectors.row("fighting")]] = vectors.vector("fight")
    alike = lab.Vectors(vectors.words, matrix, vectors.counts)
    assert best_guesses(alike, [text])[0].corrected == lab.correct(alike, text)["corrected"][0] == corrected


def test_a_repeat_makes_a_guess_neither_more_nor_less_sure(vectors):
    (alone,) = best_guesses(vectors, ["bopts"])[0].changes
    twice, beside_its_word = best_guesses(vectors, ["bopts bopts", f"{alone[1]} bopts"])
    assert twice.changes == [alone, alone]
    assert beside_its_word.changes == [("bopts", alone[1], pytest.approx(alone[2]))]


def test_a_word_is_not_split_because_its_halves_are_alike(vectors):
    assert lab.correct(vectors, "tomtom")["corrected"][0] == "tomtom"


def test_a_doubtful_change_is_only_offered_though_search_tries_it(vectors):
    (decided,) = correct_texts(vectors, ["lawnmower repair"])
    assert decided.corrected == "lawnmower repair" and decided.alternatives[0][0] == "lawn mower repair"
    assert best_guesses(vectors, ["lawnmower repair"])[0].corrected == "lawn mower repair"


def test_rare_and_foreign_words_and_single_letters_stay(vectors):
    texts = ["slat bed", "joist hanger", "zapatos de mujer", "size s top", "i ran home", "can't won't"]
    assert lab.correct(vectors, texts)["corrected"].tolist() == texts


def test_a_query_that_was_not_looked_into_is_not_certain(vectors):
    one, two, code = lab.correct(vectors, ["letter", "letter form home", "x86_64"])["confidence"]
    assert 0.9 < two < one < 1 and code < 1


def test_an_obscenity_is_no_correction_no_alternative_and_no_rule():
    small = lab.Vectors(["bastard", "because"], np.eye(2))
    assert best_guesses(small, ["bastrad"])[0].corrected == "bastard"
    (decided,) = correct_texts(small, ["bastrad"])
    assert decided.corrected == "bastrad" and "bastard" not in str(decided.alternatives)
    assert lab.correct(small, "bastard becuase")["corrected"][0] == "bastard because"
    assert {meant for _, meant in likeliest(small, 50, 0.5, lambda *_: True)} == {"because"}


def test_numbers_codes_and_right_words_stay(vectors):
    texts = ["rtx 4090 3/4in x86_64", "resturant.com me@resturant.com", "doesn't may be a part", "high school", ""]
    texts += ["sneakers netflix", "guitars diners", "eBya", "日本 🙂", "   "]
    assert lab.correct(vectors, texts)["corrected"].tolist() == texts


def test_rows_line_up_and_probabilities_add_up(vectors):
    table = lab.correct(vectors, pd.Series(["bopts", None, "guitar", 7, "bopts"], index=[5, 4, 3, 2, 1]))
    assert table["text"].tolist() == ["bopts", "", "guitar", "7", "bopts"]
    assert 0.5 < table["confidence"][0] + sum(chance for _, chance in table["alternatives"][0]) <= 1.0001
    assert list(lab.correct(vectors, [])) == ["text", "corrected", "confidence", "alternatives"]
    with pytest.raises(lab.LabError, match="past the limit"):
        lab.correct(vectors, "word " * 1000)


@given(st.text("abZé -'.,3s\n", max_size=30))
def test_rewriting_keeps_all_but_the_words(text):
    spans = word_spans(text)
    assert all(text[span.start : span.end].lower() == span.word for span in spans)
    assert rewritten(text, spans).lower() == text.lower()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("queries.txt", "gitar, cheap\n\n piano\n"),
        ("queries.csv", 'Query\n"gitar, cheap"\npiano\n'),
        ("pasted.csv", "```\nQuery\ngitar, cheap\npiano\n```\n"),
        ("report.csv", "Search terms report\nClicks;SEARCH TERM\n3;gitar, cheap\n;\n4;piano\n"),
    ],
)
def test_the_command_corrects_a_file(cli, topic_run, name, content):
    Path(name).write_text(content)
    assert cli("correct", topic_run, name, "--out", "out.csv")[0] == 0
    assert pd.read_csv("out.csv")["corrected"].tolist() == ["guitar, cheap", "piano"]
    code, _, errors = cli("correct", topic_run, "misssing.csv")
    assert code == 2 and "does not exist" in errors


def test_several_files_are_corrected_in_order(cli, topic_run):
    Path("a.txt").write_text("gitar\n")
    Path("b.csv").write_text("query,clicks\npaino,1\n")
    _, output, _ = cli("correct", topic_run, "a.txt", "b.csv", "--json")
    assert [row["corrected"] for row in json.loads(output)] == ["guitar", "piano"]
    assert lab.correct(topic_run, [Path("a.txt"), Path("b.csv")])["text"].tolist() == ["gitar", "paino"]
    assert "named twice" in cli("correct", topic_run, "a.txt", "b.csv", "--out", "b.csv")[2]


@pytest.mark.parametrize("names", [["a.txt", "b.txt"], ["a.txt", "b"], ["a.tx"], ["my a.txt"], ["./b"], ["logs/b"]])
def test_a_mistyped_file_name_is_not_corrected(cli, topic_run, names):
    Path("a.txt").write_text("gitar\n")
    Path("logs").mkdir()
    code, _, errors = cli("correct", topic_run, *names)
    assert code == 2 and f"{Path(names[-1])} does not exist" in errors


def test_queries_with_dots_and_slashes_are_no_files(cli, topic_run):
    Path("piano").touch()
    texts = ["ebay.com", "3/4 in. pipe", "piano", "2.5 " * 400]
    assert [row["text"] for row in json.loads(cli("correct", topic_run, *texts, "--json")[1])] == texts


@pytest.mark.parametrize("name", ["long.txt", "long.csv"])
def test_a_long_line_is_refused_by_its_number_before_the_model_is_read(cli, name):
    Path(name).write_text("query\n\npiano\n" + "gitar " * 4000)
    Path("broken.vec").write_text("no vectors")
    for command in (["correct", "broken.vec", name], ["export", "broken.vec", "synonyms.txt", "--queries", name]):
        code, _, errors = cli(*command)
        assert code == 2 and f"{name}, line 4 has 23,999 characters" in errors


@pytest.mark.slow
def test_correcting_and_looking_up_import_no_torch(topic_run):
    script = (
        f"import lab, sys; r = lab.retrofit({str(topic_run)!r}); lab.correct(r, 'gitar'); lab.neighbors(r, 'gitar')"
    )
    subprocess.run([sys.executable, "-c", script + "; assert 'torch' not in sys.modules"], check=True)
