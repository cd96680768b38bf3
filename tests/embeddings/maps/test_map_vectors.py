import codecs
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.embeddings.maps import layout
from lab.embeddings.maps.page import page_columns
from lab.embeddings.maps.page.colorings import colorings
from lab.runtime.progress import listening
from lab.storage.listing import clear_caches

RUDE = codecs.decode("fuvg", "rot13")

pytestmark = pytest.mark.filterwarnings("ignore:The vocabulary lacks")


def test_a_vocabulary_keeps_its_order_and_each_topic_is_a_cluster_named_by_its_words(model, topics):
    found = lab.map_vectors(model)
    assert found.points["label"].tolist() == model.words
    assert found.points["frequency"].tolist() == model.counts.tolist()
    members = found.points.groupby("cluster")["label"].agg(set)
    assert sorted(map(sorted, members)) == sorted(map(sorted, topics.values()))
    for cluster in found.clusters.itertuples():
        assert set(cluster.name.split(", ")) <= members[cluster.cluster] and cluster.size == 10
    assert sorted(text for trace in found.figure.data for text in trace.text) == sorted(model.words)


def test_a_map_shows_progress_and_is_laid_out_once(model, monkeypatch):
    shares = []
    with listening(lambda done, note: shares.append(done)):
        first = lab.map_vectors(model)
    assert shares == sorted(shares) and len(set(shares)) > 10
    monkeypatch.delattr(layout, "lay_out")
    pd.testing.assert_frame_equal(lab.map_vectors(model).points, first.points)


@pytest.mark.parametrize("texts", [["apple"], ["apple", "drill"], ["apple", "drill", "harp"], ["apple"] * 3])
def test_a_handful_of_texts_get_a_map(model, texts):
    found = lab.map_vectors(model, texts)
    assert len(found.points[["x", "y"]].dropna().drop_duplicates()) == len(set(texts))
    assert found.figure.data and found.save("map.html").exists()
    assert len(pd.read_parquet(found.save("map.parquet"))) == len(texts)


def test_many_texts_with_one_vector_get_a_map(model):
    found = lab.map_vectors(model, [f"apple q{number}" for number in range(40)])
    assert np.isfinite(found.points[["x", "y"]]).all(axis=None)


def test_repeats_share_a_point_and_an_unknown_text_keeps_its_row(model):
    texts = ["apple banana cherry", "zzz", "drill", " apple  banana cherry", None, "cherry apple bananas", "harp"]
    with pytest.warns(lab.LabWarning, match="2 of the 7 texts had no word that the model knows.*'zzz'"):
        found = lab.map_vectors(model, texts)
    assert found.points["cluster"].eq(-1).tolist() == [False, True, False, False, True, False, False]
    assert found.points.loc[0, "x"] == found.points.loc[3, "x"]
    assert found.duplicates[["row", "other_row"]].to_numpy().tolist() == [[0, 3], [0, 5]]
    assert found.clusters["size"].sum() == 5


def test_past_the_limit_words_are_cut_and_rows_are_sampled(model):
    found = lab.map_vectors(model, limit=5)
    assert found.points["label"].tolist() == model.words[:5] and "5 most frequent of 30" in found.notes[0]
    table = pd.DataFrame({"title": model.words, "price": range(30)})
    with pytest.warns(lab.LabWarning, match="random sample of 8 of the 30 rows"):
        points = lab.map_vectors(model, table, limit=8).points
    assert len(points) == 8 and points.index.is_monotonic_increasing and points.index.max() > 8
    assert points[["label", "price"]].to_numpy().tolist() == table.loc[points.index].to_numpy().tolist()


def test_offensive_words_are_left_out_of_a_vocabulary_and_starred_in_a_text():
    model = lab.Vectors([RUDE, "cat", "dog"], np.eye(3))
    assert lab.map_vectors(model).points["label"].tolist() == ["cat", "dog"]
    assert RUDE in lab.map_vectors(model, show_offensive=True).points["label"].tolist()
    found = lab.map_vectors(model, [f"{RUDE.title()} cat", "dog"])
    assert RUDE not in found.figure.to_json().lower() + " ".join(found.clusters["name"])
    assert "S*** cat" in found.figure.to_json() and RUDE in found.points["label"][0].lower()


def test_two_models_place_the_same_typos(spelling_as):
    Path("typos.csv").write_text("aple,apple\ndril,drill\nharpp,harp\ngitar,guitar\nteh,the\n")
    poor = spelling_as({"aple": "apple", "dril": "plum", "harpp": "saw", "gitar": "drum"})
    good = spelling_as({"aple": "apple", "dril": "drill", "harpp": "harp", "gitar": "drum"})
    found = lab.map_vectors(poor, against=good, typos="typos.csv")
    drill = found.typos[found.typos["misspelling"] == "dril"]
    assert drill["nearest"].tolist() == ["plum", "drill"]
    by_cosine = ["plum", *poor.neighbors("plum", 29)["word"]]
    assert drill["rank"].tolist() == [by_cosine.index("drill") + 1, 1]
    assert "puts 25% nearest to their word, and vectors 2 75%: a difference of +50.0 points" in found.summary[0]
    assert [title.text for title in found.figure.layout.annotations] == [
        "vectors 1: 25% land on their word",
        "vectors 2: 75% land on their word",
    ]


def test_a_model_that_cannot_spell_places_no_typo(model, spelling_as):
    Path("typos.csv").write_text("aple,apple\n")
    found = lab.map_vectors(model, against=spelling_as({"aple": "apple"}), typos="typos.csv")
    assert found.typos["nearest"].fillna("none").tolist() == ["none", "apple"]
    assert found.figure.data and '"nearest":[-1]' in found.to_html()


def test_the_parquet_file_has_each_rows_neighbors_by_position(model):
    table = pd.DataFrame({"text": ["zzz", "apple", "drill", "apple", "plum"], "X": [1, "a", None, 2.5, 3]})
    table = table.assign(price=["1", "2.5", "", "4", "5"], code=["1", "007", "3", "4", "5"])
    with pytest.warns(lab.LabWarning, match="no word that the model knows"):
        written = pd.read_parquet(lab.map_vectors(model, table).save("map.parquet"))
    assert written["label"].tolist() == ["apple", "drill", "apple", "plum"]
    assert {"x", "y", "X_given"} <= set(written)
    assert written["price"].sum() == 11.5 and written["code"][0] == "007"
    neighbors = written["neighbors"][2]
    assert neighbors["ids"].tolist() == [3, 1]
    assert neighbors["distances"][0] == pytest.approx(1 - model.similarity("apple", "plum"), abs=1e-5)


def test_a_page_holds_only_the_kept_columns_and_no_long_descriptions(model):
    table = pd.DataFrame({"title": ["apple", "drill"], "margin": ["secret", "x"], "about": ["long " * 50] * 2, "id": 1})
    assert page_columns(lab.map_vectors(model, table)) == ["margin", "id"]
    assert "secret" not in lab.map_vectors(model, table, keep=["id"]).to_html()


def test_clearing_the_caches_removes_the_texts_of_a_map(model, home):
    lab.map_vectors(model, ["apple", "drill"])
    assert list(home.rglob("*.parquet"))
    clear_caches()
    assert not list(home.rglob("*.parquet"))


def test_numbers_as_a_file_spells_them_color_by_their_order_and_repeats_by_their_mean():
    places = pd.DataFrame({"cluster": [0] * 3, "neighbors_kept": 1.0})
    table = pd.DataFrame(
        {
            "cost": ["$1,200.25", "$30", "on request", "$50"],
            "seen": ["4,840", "1", "2", "1"],
            "click": [1, 1, 0, 0],
            "brand": ["b", "a", "", "a"],
            "same": "x",
        }
    )
    found = colorings(places, pd.DataFrame({"name": ["all"], "color": "#000000"}), table, np.array([0, 1, 2, 1]))
    names = {way["name"]: [way["legend"][entry]["name"] for entry in way["entries"]] for way in found}
    assert names == {
        "cluster": ["all"] * 3,
        "cost": ["1,200", "40", "no value"],
        "seen": ["4,840", "1", "2"],
        "click": ["1", "0.5", "0"],
        "brand": ["b", "a", "other"],
        "rows with this text": ["1", "2", "1"],
    }


def test_the_command_writes_the_page_and_names_the_columns_in_it(cli, topic_run):
    Path("shop.csv").write_text("sku;Product name;cost\n007;apple plum;1,5\n008;plum apple;2\n009;drill;3\n")
    code, out, _ = cli("map", topic_run, "--texts", "shop.csv", "--out", "map.html")
    assert code == 0 and "these columns too: sku, cost" in out and "Near-duplicates: 1" in out
    assert '"007"' in Path("map.html").read_text(encoding="utf-8")
    code, out, _ = cli("map", topic_run, "--limit", 5, "--out", "map.parquet", "--json")
    assert json.loads(out)["points"] == len(pd.read_parquet("map.parquet")) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "map.png"], "must end in .html"),
        (["--texts", "t.parquet", "--column", "a", "--out", "./t.parquet"], "a file that this command reads"),
        (["--texts", "t.parquet"], "Its columns are: 'a', 'b'"),
        (["--texts", "t.parquet", "--column", "c"], "'c'"),
        (["--texts", "t.parquet", "--column", "b"], "holds no texts"),
        (["--texts", "greek.txt"], "knows no word of these texts"),
        (["--column", "a"], "Name the table with --texts"),
        (["--typos", "greek.txt"], "needs a second model"),
        (["--limit", 10**6], "--limit"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(cli, topic_run, arguments, message):
    pd.DataFrame({"a": ["apple"], "b": [" "]}).to_parquet("t.parquet")
    Path("greek.txt").write_text("άλφα\n", encoding="utf-8")
    code, _, error = cli("map", topic_run, "--out", "map.html", *arguments)
    assert code == 2 and message in error
    assert not Path("map.html").exists() and list(pd.read_parquet("t.parquet")) == ["a", "b"]
