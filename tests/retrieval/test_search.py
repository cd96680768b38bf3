import json
import warnings

import numpy as np
import pandas as pd
import pytest

import lab
from lab.storage.runs import open_run

TITLES = ["Claw hammer", "Cordless drill", "Lawn mower", "Garden hose", "Plywood 4 x 8", "Gray sofa", "Paint brushes"]


@pytest.fixture(scope="module")
def vectors():
    """Every word is unlike every other, but that a couch is a sofa."""
    words = [*dict.fromkeys(" ".join(TITLES).lower().split()), "zebra", "couch"]
    matrix = np.eye(len(words))
    matrix[-1] += 3 * matrix[words.index("sofa")]
    return lab.Vectors(words, matrix)


@pytest.fixture(scope="module")
def run(vectors, tmp_path_factory):
    catalog = pd.DataFrame({"id": range(10, 10 + len(TITLES)), "title": TITLES})
    return lab.index_catalog(catalog, tmp_path_factory.mktemp("search") / "index", vectors=vectors)


@pytest.mark.parametrize(
    ("query", "corrected", "title"),
    [
        ("HAMMER!", "hammer", "Claw hammer"),
        ("cordles dril", "cordless drill", "Cordless drill"),
        ("lawnmower", "lawn mower", "Lawn mower"),
        ("hoses", "hose", "Garden hose"),
        ("4x8", "4 x 8", "Plywood 4 x 8"),
        ("couch", "couch", "Gray sofa"),
    ],
)
def test_a_query_finds_its_product_first(run, query, corrected, title):
    first = lab.search(run, query).iloc[0]
    assert first[["query", "rank", "corrected", "title"]].tolist() == [query, 1, corrected, title]
    assert first["id"] == 10 + TITLES.index(title)


def test_hits_are_best_first_and_at_most_k(run):
    hits = lab.search(run, ["hammer drill mower", "sofa"], k=2)
    assert list(hits)[:5] == ["query", "rank", "id", "title", "score"]
    assert hits["rank"].tolist() == [1, 2, 1]
    assert hits["score"][0] >= hits["score"][1]


@pytest.mark.parametrize(
    ("query", "why"), [("", "empty"), (" ?! ", "empty"), ("zebra", "Nothing"), ("qxzvk", "Nothing")]
)
def test_a_query_without_hits_says_why(run, query, why):
    with pytest.warns(lab.LabWarning, match=why):
        assert lab.search(run, query).empty


def test_bad_arguments_are_refused(run, topic_run):
    with pytest.raises(lab.LabError, match="1,000 characters"):
        lab.search(run, "a" * 1001)
    with pytest.raises(lab.LabError, match="k"):
        lab.search(run, "hammer", k=0)
    with pytest.raises(lab.LabError, match="lab search index"):
        lab.search(topic_run, "hammer")


def test_the_command_gives_the_correction(run, cli):
    code, out, _ = cli("search", "query", run, "cordles dril", "zebra")
    assert code == 0 and "read as “cordless drill”" in out and "“zebra”: no hits." in out
    assert json.loads(cli("search", "query", run, "hammer", "--json")[1])[0]["title"] == "Claw hammer"


def test_a_catalog_in_another_script_than_the_vectors_is_searched_by_its_words(vectors):
    run = lab.index_catalog(pd.DataFrame({"title": ["красные туфли", "синяя шляпа"]}), vectors=vectors)
    assert lab.search(run, "шляпа")["title"].tolist() == ["синяя шляпа"]


def test_an_index_is_reused_until_its_catalog_changes(vectors):
    catalog = pd.DataFrame({"title": TITLES})
    first = lab.index_catalog(catalog, vectors=vectors)
    assert lab.index_catalog(catalog, vectors=vectors) == first
    assert lab.index_catalog(catalog[1:], vectors=vectors) != first


def test_too_few_judgments_leave_the_blend_and_say_so(vectors):
    judged = pd.DataFrame({"query": ["hammer"], "title": ["Claw hammer"], "relevance": [1]})
    with pytest.warns(lab.LabWarning, match="ranks by the blend"):
        run = lab.index_catalog(pd.DataFrame({"title": TITLES}), judgments=judged, vectors=vectors)
    assert open_run(run).facts["ranker"] == "blend"


def test_a_saved_reranker_puts_first_what_judgments_prefer_also_for_new_queries(accessory_shop):
    catalog, judged, vectors = accessory_shop
    new = judged["query"].unique()[:10]
    with warnings.catch_warnings(action="error", category=lab.LabWarning):
        taught = lab.index_catalog(catalog, judgments=judged[~judged["query"].isin(new)], vectors=vectors)
    untaught = lab.index_catalog(catalog, vectors=vectors)
    assert lab.search(untaught, new, k=1)["title"].str.endswith("case").all()
    assert lab.search(taught, new, k=1)["title"].str.startswith("new").all()


HARDWARE = {
    "B-1": "Practical C Programs",
    "B-2": "Practical C# Programs",
    "B-3": "Practical C++ Programs",
    "T-1": "Brass Tube 2 in x 1 ft",
    "T-2": "Brass Tube 1/2 in x 3 ft",
    "T-3": "Rubber Hose 3/8 in",
    "T-4": "Rubber Hose ¾ in",
    "S-1": "Wood Screw 5.2 mm",
    "S-2": "Wood Screw 2.5 mm",
    "F-1": "Cartridge XR-881",
    "F-2": "Cartridge XR882",
    "F-3": "Scanner PQ-V7310WF",
    "F-4": "Satchel 17310",
    "E-1": "Truck Battery",
    "E-2": "AAA Batteries 8 Pack",
    "E-3": "Piñata",
}


@pytest.fixture(scope="module")
def hardware(unrelated_words, tmp_path_factory):
    catalog = pd.DataFrame(
        {"id": list(HARDWARE), "title": list(HARDWARE.values()), "brand": ["Acme"] * 15 + ["Tarnby"]}
    )
    return lab.load(lab.index_catalog(catalog, tmp_path_factory.mktemp("hardware") / "index", vectors=unrelated_words))


@pytest.mark.parametrize("ranker", ["analyzed BM25", "blend"])
@pytest.mark.parametrize(
    ("query", "first"),
    [
        *[("c++", "B-3"), ("screw 2.5 mm", "S-2"), ("brass tube 1/2 in", "T-2"), ("hose 3/4 in", "T-4")],
        *[("xr-882", "F-2"), ("v7310", "F-3"), ("t-3", "T-3"), ("aaa battery", "E-2"), ("pinata", "E-3")],
        ("tarnby", "E-3"),
    ],
)
def test_codes_sizes_stems_accents_and_brands_are_found(hardware, ranker, query, first):
    assert list(HARDWARE)[hardware.rankers()[ranker](query, 3).rows[0]] == first


def test_the_vectors_alone_cope_with_a_typo(hardware):
    assert hardware.rankers()["two-tower"]("scaner", 1).rows.tolist() == [list(HARDWARE).index("F-3")]


def test_only_a_corrected_query_is_misspelled(hardware):
    assert [hardware.index.is_misspelled(query) for query in ("piano", "screws", "cartrige")] == [False, False, True]


def test_a_typed_number_is_no_row_number(run):
    with pytest.warns(lab.LabWarning, match="Nothing"):
        assert lab.search(run, "12").empty


def test_one_thread_repeats_the_vectors_exactly(vectors):
    catalog = pd.DataFrame({"title": TITLES})
    first, second = (lab.load(lab.index_catalog(catalog, out, vectors=vectors, threads=1)) for out in ("a", "b"))
    assert np.array_equal(first.encode(TITLES), second.encode(TITLES))
