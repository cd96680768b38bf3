import numpy as np
import pytest
from sklearn.decomposition import PCA

import lab
from lab.ctr.figures.score_charts import cumulative_auc
from lab.embeddings.benchmarks.neighborhoods import summarize
from lab.embeddings.exploring.maps import neighborhood_map
from lab.embeddings.figures.neighbor_charts import word_map
from lab.embeddings.figures.rank_charts import by_k
from lab.embeddings.vectors import unit
from lab.thesis.demo.typo_ranks import preset_ranks
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import MODELS, click_results


def test_the_map_is_scikit_learns_pca(topic_run):
    vectors = lab.load(topic_run)
    points = neighborhood_map(vectors, "Gitar", 20)
    pca = PCA(2)
    theirs = pca.fit_transform(unit(vectors.lookup(points["word"].tolist())).astype(float))
    np.testing.assert_allclose(np.abs(points[["x", "y"]]), np.abs(theirs), atol=1e-3)
    assert points.attrs["explained"] == pytest.approx(pca.explained_variance_ratio_, abs=1e-3)
    assert word_map(points, "subword").data[0].text[0] == "<b>gitar</b>"


def test_markup_in_a_word_or_a_name_stays_text(topic_run):
    figure = word_map(neighborhood_map(lab.load(topic_run), "<i>$a$", 3), "<b>x</b>")
    assert not set("<>$") & set(figure.layout.title.text + figure.data[0].hovertext[0])


@pytest.mark.slow
def test_the_misspelling_chart_draws_the_summary(small_home):
    summary = summarize(preset_ranks(find_preset(), "subword", "moe"))
    traces = by_k(summary).data
    assert [trace.name for trace in traces] == ["subword", "moe", "edit distance"] * 2
    assert list(traces[4].y) == summary.query("model == 'moe' and metric == 'coverage'")["value"].tolist()


@pytest.mark.slow
def test_the_click_chart_has_every_model_under_the_ceiling_and_says_simulated(small_home):
    results = click_results(find_preset())
    figure = cumulative_auc(results.curves, "pair", simulated=results.simulated)
    ceiling, *models, bars = figure.data
    assert "simulated" in figure.layout.title.text
    assert ceiling.name == "ceiling" and len(models) == len(MODELS) + 1
    assert all(model.y[-1] < ceiling.y[-1] for model in models)
    assert bars.y[-1] == pytest.approx(0.2 * 4 * find_preset().chapter5.searches, abs=8)
