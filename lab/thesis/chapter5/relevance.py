"""Does a predicted click rate help a model of relevance? The judgments are the simulator's."""

from typing import Any

import pandas as pd

from lab.ctr.evaluation.scoring import Scored
from lab.ctr.figures import score_charts
from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.logs.splits import counts, for_training, query_folds
from lab.ctr.market.simulator import UNRELATED
from lab.thesis.chapter5.lineup import NOTES, PRODUCTION, RANKED
from lab.thesis.declaration import CLICK_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import market_after, model_job

FEATURE = "predicted click rate"
WITHOUT = "text features"
WITH = "with the predicted click rate"
SHUFFLES = 5  # of each feature


def judged_pairs(preset: Preset) -> pd.DataFrame:
    """New pages' distinct pairs. A `click` here is a judgment: the ad is for the product or for a sibling."""
    market = market_after(preset)
    rows = []
    for p in market.rng.choices(range(len(market.products)), market.popularity, k=preset.chapter5.judged_searches):
        query, _ = market.query(p)
        rows += [
            (query, ad.title, ad.description, ad.url, int(market.match(p, ad) > UNRELATED), 1) for ad in market.page(p)
        ]
    pairs = pd.DataFrame(rows, columns=["query", "title", "description", "url", "clicks", "impressions"])
    return pairs.drop_duplicates(["query", "title", "url"], ignore_index=True)


def feature_importance(trees: Any, features: pd.DataFrame, relevant: pd.Series) -> pd.DataFrame:
    """The AUC that the fitted trees lose when one feature is shuffled, for each feature, the largest loss first."""
    from sklearn.inspection import permutation_importance

    shuffled = permutation_importance(
        trees, features.to_numpy(), relevant, scoring="roc_auc", n_repeats=SHUFFLES, random_state=1
    )
    table = pd.DataFrame({"feature": features.columns, "importance": shuffled.importances_mean})
    table = table.sort_values("importance", ascending=False, ignore_index=True)
    table.insert(0, "rank", table.index + 1)
    return table


def find(preset: Preset) -> Findings:
    from lab.ctr.features import Statistics, dense_features
    from lab.ctr.models.registry import load
    from lab.matching.trees import boost

    judged = judged_pairs(preset)
    held_out = query_folds(judged, 3) == 0
    pairs = distinct_pairs(judged)
    split = for_training(judged[~held_out])
    test = judged[held_out]
    statistics = Statistics.fit(distinct_pairs(split.train))
    x = dense_features(pairs, statistics).iloc[pairs.of_row].reset_index(drop=True)
    x[FEATURE] = load(model_job(preset, "deep-word").run()).predict(judged)
    scores = {}
    trees = {}
    for name, features in {WITHOUT: x.drop(columns=FEATURE).to_numpy(), WITH: x.to_numpy()}.items():
        train = (features[split.train.index], *counts(split.train))
        validation = (features[split.validation.index], *counts(split.validation))
        trees[name] = boost(train, validation, seed=1)
        scores[name] = trees[name].predict_proba(features[held_out])[:, 1]

    importance = feature_importance(trees[WITH], x[held_out], test["clicks"])
    rank = importance.loc[importance["feature"] == FEATURE, "rank"].item()
    return Findings(
        {
            "scores": Scored(scores, test).summary().rename(columns={"impressions": "pairs", "clicks": "relevant"}),
            "importance": importance,
        },
        [
            f"The model is boosted trees on FELR's features, tested on other queries. DeepWordMatch's click rate "
            f"ranks {rank} of {len(importance)} features by the AUC lost when a feature is shuffled.",
            "The judgments are the simulator's own match, which also drives its clicks. Real clicks say less.",
            *NOTES,
        ],
    )


def draw(tables: Tables) -> Figures:
    return {
        "auc": score_charts.ranking(tables["scores"], "AUC of the relevance model"),
        "importance": score_charts.importance(tables["importance"][:8]),
    }


EXPERIMENT = Experiment(
    name="ctr-relevance",
    title="Click rate as a relevance feature",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING, "felr", PRODUCTION],  # it borrows FELR's features and Production's boosting
    simulated=True,
    panels=[
        Panel(
            "clicks",
            "Market",
            {"auc": RANKED, "importance": "A long bar is a feature that the model leans on."},
            order=1,
        )
    ],
    claims=[
        Claim(
            text="Predicted clicks help judge relevance",
            evidence=[Evidence(data="simulated judgments", measure="AUC", model=WITH, against=WITHOUT)],
            figure="auc",
        )
    ],
)
