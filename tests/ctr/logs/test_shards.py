"""A log out of core against the same log in memory."""

import json
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.ctr.logs import sharding
from lab.ctr.logs.click_table import TEXT, open_table
from lab.ctr.logs.splits import for_training

KEY = [*TEXT, "position"]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(sharding, "BATCH", 5000)
    monkeypatch.setattr(sharding, "SHARD", 1500)


def counted(log):
    return log.groupby(KEY)[["clicks", "impressions"]].sum().astype(int)


def period(name, folder="shards"):
    return pd.concat(map(pd.read_parquet, sorted(Path(folder).glob(f"{name}-*"))))


@pytest.mark.filterwarnings("ignore:.*no times")
@pytest.mark.parametrize("without", [[], ["time"]])
def test_the_periods_hold_the_counts_that_splitting_in_memory_gives(simulated_log, without):
    log = simulated_log.drop(columns=without)
    log.to_parquet("log.parquet")
    sizes = lab.shard_ctr("log.parquet", "shards")
    earlier, later = (open_table(rows).log("position", "time") for rows in lab.split_ctr(log))
    split = for_training(earlier)
    for name, rows in {"train": split.train, "validation": split.validation, "test": later}.items():
        pd.testing.assert_frame_equal(counted(period(name)), counted(rows))
        assert len(period(name)) == len(counted(rows))
    assert sizes["impressions"].sum() == len(log) and sizes["shards"][0] > 1 and sizes["simulated"].all()


@pytest.mark.slow
def test_a_matcher_trains_from_shards_and_scores_as_it_does_in_memory(simulated_log, cli):
    log = simulated_log.assign(query=simulated_log["query"].mask(simulated_log.index % 3 == 0, lambda q: q.str.upper()))
    log.to_parquet("log.parquet")
    assert "simulated impressions" in cli("ctr", "shard", "log.parquet", "--out", "shards")[1]
    run = lab.train_ctr("deep-char-pos", "shards", filters=8, epochs=2, threads=1)
    facts = json.loads((run / "run.json").read_text())["facts"]
    assert facts["training_impressions"] == period("train")["impressions"].sum() and facts["simulated"]

    earlier, later = lab.split_ctr(log)
    expected, found = lab.evaluate_ctr(lab.predict_ctr(run, later), earlier=earlier), lab.score_ctr("shards", run)
    assert expected.summary["auc"][0] > 0.65
    for name in ("summary", "curves", "segments", "positions"):
        ours, theirs = (results.tables[name][["auc", "impressions", "clicks"]] for results in (found, expected))
        pd.testing.assert_frame_equal(ours, theirs, atol=1e-4)
    assert json.loads(cli("ctr", "score", "shards", run, "--json")[1])["impressions"] == len(later)


def test_a_folder_of_daily_exports_gives_the_shards_of_one_file(simulated_log):
    simulated_log.to_parquet("log.parquet")
    lab.shard_ctr("log.parquet", "shards")
    Path("days").mkdir()
    Path("days/_SUCCESS").touch()
    renamed = simulated_log.rename(columns={"title": "Headline"})
    renamed[:5000].to_csv("days/b.csv.gz", sep=";", index=False)
    renamed[5000:].to_csv("days/a.tsv", sep="\t", index=False)
    lab.shard_ctr("days", "other", columns={"title": "headline"})
    for name in ("train", "validation", "test"):
        pd.testing.assert_frame_equal(period(name, "other"), period(name))


def test_a_bad_row_is_named_and_nothing_is_left(simulated_log, tmp_path):
    simulated_log.assign(click=simulated_log["click"].mask(simulated_log.index == 7000, -1)).to_parquet("log.parquet")
    with pytest.raises(lab.LabError, match=r"log\.parquet, row 7001"):
        lab.shard_ctr("log.parquet", "shards")
    assert [path.name for path in tmp_path.rglob("*") if path.name not in ("home", "drafts")] == ["log.parquet"]


def test_misuse_and_damage_get_a_message(simulated_log):
    simulated_log.drop(columns="position").to_parquet("log.parquet")
    simulated_log[:4].to_parquet("page.parquet")
    lab.shard_ctr("log.parquet", "shards")
    refusals = {
        "not an empty folder": lambda: lab.shard_ctr("log.parquet", "shards"),
        "too few times": lambda: lab.shard_ctr("page.parquet", "other"),
        "differ in having a column 'position'": lambda: lab.shard_ctr(["log.parquet", "page.parquet"], "other"),
        "needs positions": lambda: lab.train_ctr("deep-char-pos", "shards"),
        "trains on one table": lambda: lab.train_ctr("felr", "shards"),
        "not a folder of shards": lambda: lab.score_ctr("log.parquet", "model"),
    }
    for message, attempt in refusals.items():
        with pytest.raises(lab.LabError, match=message):
            attempt()
    Path("shards/train-00001.parquet").unlink()
    with pytest.raises(lab.LabError, match="damaged"):
        lab.train_ctr("deep-char", "shards")


def test_a_flipped_bit_in_a_shard_is_damage(simulated_log):
    simulated_log.to_parquet("log.parquet")
    lab.shard_ctr("log.parquet", "shards")
    file = Path("shards/test-00000.parquet")
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    with pytest.raises(lab.LabError, match="are damaged"):
        lab.train_ctr("deep-char-pos", "shards")
