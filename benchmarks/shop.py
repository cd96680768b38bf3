"""How the demo's shop answers everyday queries, and the fit of its rule for "nothing fits".

    python benchmarks/shop.py [test] [development] [fit]

`fit` prints the weights and the threshold of lab/thesis/demo/shop_search.py, from the development queries alone. The
queries and their labels, in data/shop/queries.csv, are model-written. The shop is built if the demo has not run.
"""

import argparse

import numpy as np
import pandas as pd
from common import print_markdown
from scipy.optimize import minimize
from scipy.stats import binomtest

from lab.retrieval.rankers.blend import blend
from lab.storage.paths import bundled
from lab.thesis.demo import everyday_model, shop
from lab.thesis.demo.shop_search import WEIGHTS, ShopSearch
from lab.thesis.presets import PRESETS

FITTING, HONEST, MISSED, RELATED, ABSURD = OUTCOMES = ("fitting", "honest nothing", "missed", "related", "absurd")
GOOD = (FITTING, HONEST)
ABSURD_COST = 2  # good answers that we would give up to avoid an absurd one
L2 = 0.01


def labelled(part: str) -> pd.DataFrame:
    queries = pd.read_csv(bundled("data") / "shop" / "queries.csv", keep_default_na=False)
    return queries[queries["part"] == part]


def outcome(labels: pd.Series, kind: pd.Series | None) -> str:
    """Of answering with this kind, or with nothing."""
    if kind is None:
        return MISSED if labels["kinds"] else HONEST
    if kind["kind"] in labels["kinds"].split(";"):
        return FITTING
    return RELATED if kind["department"] in labels["departments"].split(";") else ABSURD


def score(search: ShopSearch, part: str) -> None:
    """Beside the shop stands its index alone, which answers with its first hit whenever it has one."""
    rows = []
    for _, labels in labelled(part).iterrows():
        answer = search.answer(labels["query"])
        first_hits = search.kind_of_product[blend(search.index, labels["query"], 1).rows]
        rows.append(
            {
                "query": labels["query"],
                "answer": answer.products[0] if answer.products else "(nothing)",
                "the shop": outcome(labels, answer.nearest.iloc[0] if answer.products else None),
                "its index alone": outcome(labels, search.kinds.iloc[first_hits[0]] if len(first_hits) else None),
            }
        )
    found = pd.DataFrame(rows)

    counts = []
    for column in ("the shop", "its index alone"):
        good = int(found[column].isin(GOOD).sum())
        low, high = binomtest(good, len(found)).proportion_ci(method="wilson")
        share = f"{good / len(found):.0%} ({low:.0%} to {high:.0%})"
        counts.append([column, *((found[column] == name).sum() for name in OUTCOMES), share])
    print_markdown([f"{len(found)} {part} queries", *OUTCOMES, "good, 95% interval"], counts)
    bad = found.loc[~found["the shop"].isin(GOOD), ["query", "answer", "the shop"]]
    print_markdown(["query", "answer", "outcome"], bad.sort_values("the shop").to_numpy())


def fit(search: ShopSearch) -> None:
    """The weights are those of a softmax over all names and "nothing". The threshold then has the best outcomes."""
    queries = labelled("development")
    features = np.array([list(search.features(query)[0].values()) for query in queries["query"]], dtype=float)
    features = features.swapaxes(1, 2)  # [queries, names, features]
    kind_of_name = search.kinds["kind"].to_numpy()[search.kind_of_name]
    is_right = np.array([np.isin(kind_of_name, kinds.split(";")) for kinds in queries["kinds"]])  # [queries, names]
    is_lacking = ~is_right.any(axis=1)  # [queries]

    def loss(parameters: np.ndarray) -> float:
        odds = np.exp(features @ parameters[:-1] - parameters[-1])  # [queries, names] against "nothing"
        chance = ((odds * is_right).sum(axis=1) + is_lacking) / (odds.sum(axis=1) + 1)
        return -np.log(chance).sum() + L2 * parameters @ parameters

    weights = minimize(loss, np.zeros(len(WEIGHTS) + 1), method="L-BFGS-B").x[:-1].round(1)
    print("WEIGHTS =", dict(zip(WEIGHTS, weights.tolist(), strict=True)), "\n")

    fits = features @ weights  # [queries, names]
    best_kinds = search.kinds.iloc[search.kind_of_name[fits.argmax(axis=1)]]
    answered = [outcome(queries.iloc[row], best_kinds.iloc[row]) for row in range(len(queries))]
    declined = np.where(is_lacking, HONEST, MISSED)
    thresholds = np.arange(0, fits.max(), 0.25)
    outcomes = [pd.Series(np.where(fits.max(axis=1) >= threshold, answered, declined)) for threshold in thresholds]
    gains = [found.isin(GOOD).sum() - ABSURD_COST * (found == ABSURD).sum() for found in outcomes]
    best = int(np.argmax(gains))
    print("THRESHOLD =", thresholds[best], "\n")
    near = range(max(0, best - 4), min(len(thresholds), best + 5))
    rows = [[thresholds[row], *((outcomes[row] == name).sum() for name in OUTCOMES)] for row in near]
    print_markdown(["threshold", *OUTCOMES], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default="test", choices=["test", "development", "fit"])
    parts = parser.parse_args().parts
    preset = PRESETS["demo"]
    everyday_model.settle(preset)
    search = ShopSearch(preset, shop.shop_index(preset).run())
    for part in [parts] if isinstance(parts, str) else parts:
        if part == "fit":
            fit(search)
        else:
            score(search, part)


if __name__ == "__main__":
    main()
