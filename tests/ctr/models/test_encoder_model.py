import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import lab
from lab.ctr.models.encoder import head
from lab.ctr.models.encoder.ngrams import Ngrams
from lab.ctr.models.encoder.sentences import Sentences
from lab.embeddings.pretrained.encoder import Encoder
from lab.metrics.contests import contest_loss
from lab.storage.runs import open_run

NGRAMS = "characters,words,length"


@pytest.fixture(scope="module")
def shop(topics):
    """An ad is clicked more if it names the query's word, if it says `sale`, and at the top."""
    rng = np.random.default_rng(0)
    words = np.concatenate(list(topics.values()))
    query = rng.choice(words, 6000)
    named = np.where(rng.random(6000) < 0.5, query, rng.choice(words, 6000))
    on_sale = rng.random(6000) < 0.5
    position = rng.integers(1, 3, size=6000)
    rate = np.where(named == query, 0.4, 0.1) * np.where(on_sale, 2, 1) / position
    title = pd.Series(named) + np.where(on_sale, " sale", " store")
    columns = {"query": query, "title": title, "position": position, "click": rng.random(6000) < rate}
    return pd.DataFrame(columns).assign(time=np.arange(6000), true_ctr=rate)


def test_the_head_is_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    dense, items = rng.normal(size=(40, 3)), sparse.random_array((25, 6), density=0.5, rng=rng, format="csr")
    blocks = [head.Block(dense, rng.integers(40, size=300)), head.Block(items, rng.integers(25, size=300))]
    x = np.hstack([dense[blocks[0].of_row], items.toarray()[blocks[1].of_row]])
    clicks = (rng.random(300) < 1 / (1 + np.exp(-x[:, 0]))).astype(float)

    weights = head.fit(blocks, lambda z: head.count_loss(z, clicks, np.ones(300)), penalty=4)
    expected = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-9).fit(x, clicks)
    assert weights == pytest.approx(expected.coef_[0], abs=1e-3)


def test_on_pairs_with_a_winner_it_is_logistic_regression_on_their_difference():
    rng = np.random.default_rng(1)
    first, second = rng.normal(size=(2, 200, 4))
    first_won = rng.random(200) < 1 / (1 + np.exp(second[:, 0] - first[:, 0]))
    clicks = np.concatenate([first_won, ~first_won]).astype(float)
    block = head.Block(np.vstack([first, second]), np.arange(400))

    weights = head.fit([block], lambda z: contest_loss(z, clicks, np.ones(400), np.arange(400) % 200), penalty=2)
    expected = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-9).fit(first - second, first_won)
    assert weights == pytest.approx(expected.coef_[0], abs=1e-3)


def test_ngram_weights_are_scikit_learns_tf_idf():
    texts = ["Red shoes", "Red socks", "blue shoes", "blue socks socks"]
    ours = Ngrams.fit(texts, "characters").weights(texts)
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True)
    theirs = vectorizer.fit_transform(texts)
    theirs = theirs[:, theirs.getnnz(axis=0) >= 2]
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-6)


def test_it_learns_the_match_the_wording_and_the_position(shop, tiny_encoder):
    earlier, later = lab.split_ctr(shop)
    run = lab.train_ctr("encoder", earlier, encoder=tiny_encoder)
    predicted = lab.predict_ctr(run, later)["predicted_ctr"]
    assert roc_auc_score(later["click"], predicted) > roc_auc_score(later["click"], later["true_ctr"]) - 0.02
    assert predicted.sum() / later["true_ctr"].sum() == pytest.approx(1, abs=0.1)

    rows = pd.DataFrame({"query": ["apple", "日本 " * 99, ""], "title": ["axe", "x " * 500, ""], "position": [1, 9, 1]})
    together, alone = (lab.predict_ctr(run, table)["predicted_ctr"] for table in (rows, rows[:1]))
    assert together.between(0, 1).all() and together[0] == pytest.approx(alone[0], abs=1e-6)


@pytest.mark.parametrize("side", ["query", "title"])
def test_it_takes_one_side_of_text_and_needs_no_hub_without_sentences(shop, side):
    log = shop[["title", "click", "time"]].rename(columns={"title": side})
    run = lab.train_ctr("encoder", log, features=NGRAMS)
    sale, store = lab.predict_ctr(run, pd.DataFrame({side: ["kiwi sale", "kiwi store"]}))["predicted_ctr"]
    assert sale / store == pytest.approx(2, abs=0.5)


def test_a_text_is_encoded_once(tiny_encoder, monkeypatch):
    expected = Encoder(str(tiny_encoder)).encode_texts(["b b", "a", "c"])
    Sentences(str(tiny_encoder)).vectors(["a", "b b"])
    encoded = []
    afresh = Sentences.afresh
    monkeypatch.setattr(Sentences, "afresh", lambda self, texts: encoded.extend(texts) or afresh(self, texts))
    assert Sentences(str(tiny_encoder)).vectors(["b b", "a", "c"]) == pytest.approx(expected, abs=1e-5)
    assert encoded == ["c"]


def test_a_model_refuses_an_encoder_that_has_changed(shop, tiny_encoder):
    folder = shutil.copytree(tiny_encoder, "mine")
    run = lab.train_ctr("encoder", shop[:500], encoder=folder)
    Path("mine/notes.txt").write_text("new", encoding="utf-8")
    with pytest.raises(lab.LabError, match="has changed since"):
        lab.predict_ctr(run, shop[:5])


@pytest.mark.slow
def test_a_comparison_skips_it_without_the_hub_and_later_gives_its_cost(shop, tiny_encoder, monkeypatch):
    monkeypatch.delenv("LAB_ENCODER")
    skipped = lab.compare_ctr(shop[:1500], models="encoder")
    assert list(skipped.summary["model"]) == ["no-text"]
    assert any(note.startswith("Skipped Encoder") and "cannot be reached" in note for note in skipped.notes)

    monkeypatch.setenv("LAB_ENCODER", str(tiny_encoder))
    compared = lab.compare_ctr(shop[:1500], models="encoder")
    assert compared.summary.set_index("model").loc["encoder", "verdict"] == "higher"
    assert any("our addition" in note and "new texts a second" in note for note in compared.notes)


def test_the_command_takes_its_options_and_names_a_wrong_one(shop, cli):
    shop[:500].to_csv("log.csv", index=False)
    assert cli("ctr", "train", "encoder", "log.csv", "--features", "length, words", "--out", "run")[0] == 0
    assert open_run("run").recipe.settings["features"] == ["words", "length"]
    code, _, err = cli("ctr", "train", "encoder", "log.csv", "--features", "wrods")
    assert code == 2 and "words" in err


def test_a_model_that_learned_from_e5_without_its_prefix_answers_as_before(shop, tiny_encoder):
    folder = Path(shutil.copytree(tiny_encoder, "e5-small-v2")).resolve()
    old = lab.train_ctr("encoder", shop[:500], "old", encoder=tiny_encoder)
    before = lab.predict_ctr(old, shop[-20:])["predicted_ctr"]
    record = json.loads((old / "run.json").read_text())
    record["facts"]["reader"]["encoder"] = str(folder)
    del record["facts"]["reader"]["prefix"]
    (old / "run.json").write_text(json.dumps(record))
    new = lab.train_ctr("encoder", shop[:500], encoder=folder)
    shutil.rmtree("home/encoded")
    assert not np.allclose(lab.predict_ctr(new, shop[-20:])["predicted_ctr"], before, atol=1e-6)
    assert np.allclose(lab.predict_ctr(old, shop[-20:])["predicted_ctr"], before, atol=1e-6)
    prefixed = Encoder(str(tiny_encoder)).encode_texts(["query: a b"])
    assert Sentences(str(folder)).vectors(["a b"]) == pytest.approx(prefixed, abs=1e-5)
