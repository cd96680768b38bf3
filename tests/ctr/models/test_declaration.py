import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import lab
from lab.cli import app
from lab.ctr.jobs import click_recipe
from lab.ctr.models.base import ClickModel, Option
from lab.ctr.models.production import ProductionModel
from lab.ctr.models.registry import CLICK_MODELS, configure
from lab.plotting.styles import STYLES
from lab.plotting.theme import trace_style
from lab.storage.runs import Contents


@dataclass
class PositionRates:
    rates: np.ndarray
    columns = ("position",)

    def predict(self, log):
        return self.rates[log["position"] - 1]

    def contents(self):
        return Contents({"rates": self.rates}, facts={"parameters": len(self.rates)})


class Toy(ClickModel):
    name = "deep-word-toy"  # which is not deep and reads no words
    title = "Toy"
    description = "The smoothed click rate of each position."
    version = 1
    color = "#123456"
    marker = "hourglass"
    needs = ("position",)
    options = (Option("prior_misses", 0, "Impressions without a click, added to each position."),)

    def fit(self, training):
        log = pd.concat([training.split.train, training.split.validation])
        sums = log.groupby("position")[["clicks", "impressions"]].sum()
        rates = sums["clicks"] / (sums["impressions"] + training.settings["prior_misses"])
        return PositionRates(rates.to_numpy()), pd.DataFrame({"validation_loss": []})

    def load(self, run):
        return PositionRates(run.array("rates"))


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(CLICK_MODELS, Toy.name, Toy())
    monkeypatch.setitem(STYLES, Toy.name, Toy().style)


@pytest.fixture
def log():
    """Each position has 4,000 impressions. The first has 1,200 clicks and the second 400."""
    rows = [(f"q{day}", "ad", day, 1, 30, 100) for day in range(40)]
    rows += [(f"q{day}", "ad", day, 2, 10, 100) for day in range(40)]
    return pd.DataFrame(rows, columns=["query", "title", "time", "position", "clicks", "impressions"])


def test_a_declared_model_trains_with_its_own_flag_and_predicts(log):
    log.to_csv("log.csv", index=False)
    result = CliRunner().invoke(
        app, ["ctr", "train", Toy.name, "log.csv", "--out", "toy", "--prior-misses", "4000", "--json"]
    )
    assert result.exit_code == 0, result.output
    predicted = lab.predict_ctr(json.loads(result.stdout)["run"], log.iloc[[0, -1]])
    assert predicted["predicted_ctr"].tolist() == pytest.approx([1200 / 8000, 400 / 8000])
    assert Toy.description in CliRunner().invoke(app, ["ctr", "train", "--help"]).stdout


def test_a_declared_model_has_its_own_look():
    style = trace_style(Toy.name)
    assert style["name"] == "Toy"
    assert style["marker"] == {"color": "#123456", "symbol": "hourglass", "size": 9}


def test_names_options_and_columns_are_checked_against_the_declaration(log):
    with pytest.raises(lab.LabError, match="deep-char-toy"):
        lab.train_ctr("deep-char-toy", log)
    with pytest.raises(lab.LabError, match="--prior-misses is a setting of deep-word-toy, not of felr"):
        lab.train_ctr("felr", log, prior_misses=1)
    with pytest.raises(lab.LabError, match="not of deep-word-toy"):
        lab.train_ctr(Toy.name, log, filters=8)
    with pytest.raises(lab.LabError, match="position"):
        lab.train_ctr(Toy.name, log.drop(columns="position"))


def test_a_comparison_scores_a_declared_model_and_is_made_again_when_that_changes(log, monkeypatch):
    first = lab.compare_ctr(log, models=[Toy.name])
    clicks_first, misses_second = 30 / 40, 90 / 160
    ties = clicks_first * (1 - misses_second) + (1 - clicks_first) * misses_second
    auc = first.summary.set_index("model")["auc"]
    assert auc[Toy.name] == pytest.approx(clicks_first * misses_second + ties / 2)
    assert lab.compare_ctr(log, models=[Toy.name]).path == first.path
    monkeypatch.setattr(Toy, "version", 2)
    assert lab.compare_ctr(log, models=[Toy.name]).path != first.path


def test_a_comparison_skips_a_model_that_lacks_its_column(log):
    results = lab.compare_ctr(log.drop(columns="position"), models=[Toy.name])
    assert "Skipped Toy: the log has no positions to tell apart." in results.notes


@pytest.mark.parametrize("part", [ProductionModel, type(CLICK_MODELS["deep-char"])])
def test_a_blend_is_made_again_when_a_part_changes(monkeypatch, part):
    before = click_recipe("log", configure("dcp"), {}).key
    monkeypatch.setattr(part, "version", part.version + 1)
    assert click_recipe("log", configure("dcp"), {}).key != before


def test_planning_any_model_imports_neither_torch_nor_scikit_learn(monkeypatch):
    monkeypatch.delenv("LAB_ENCODER")
    script = """
import sys
import lab.ctr.api.training
from lab.ctr.jobs import click_recipe
from lab.ctr.models.registry import CLICK_MODELS
from lab.ctr.models.registry import configure
for name in CLICK_MODELS:
    click_recipe("log", configure(name), {})
print(sorted({"torch", "sklearn"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
