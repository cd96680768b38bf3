"""Which figures each experiment's tables make."""

from collections.abc import Callable

import plotly.graph_objects as go

from lab.experiments.outcome import Tables
from lab.figures import comparisons, contexts
from lab.figures.comparisons import counts, curves, differences

Figures = dict[str, go.Figure]
_GAIN, _K = "difference in ρ or accuracy", "k (neighbors looked at)"


def datasets(tables: Tables) -> Figures:
    covered = tables["benchmarks"].rename(columns={"share": "share of the items covered"})
    title = "How much of each benchmark is in the vocabulary"
    return {"coverage": counts(covered, "benchmark", "share of the items covered", "language", title)}


def offsets(tables: Tables) -> Figures:
    return {"offsets": contexts.offsets(tables["offsets"])}


def sentence(tables: Tables) -> Figures:
    return {"weights": contexts.sentence_weights(tables["weights"])}


def gains(title: str) -> Callable[[Tables], Figures]:
    def draw(tables: Tables) -> Figures:
        scores = tables["scores"].assign(panel="against " + tables["scores"]["against"])
        return {"gains": differences(scores, "benchmark", title, _GAIN, "panel")}

    return draw


def sweep(setting: str, label: str) -> Callable[[Tables], Figures]:
    def draw(tables: Tables) -> Figures:
        learned = tables["scores"].query("model != against").assign(model="learned policy")
        title = f"The learned policy against the fixed one, by {label}"
        return {"gains": curves(learned, setting, "benchmark", title, label, _GAIN, "difference")}

    return draw


def languages(tables: Tables) -> Figures:
    scores = tables["scores"].assign(panel="against " + tables["scores"]["against"])
    scores["benchmark"] = scores["language"] + ": " + scores["benchmark"]
    return {"gains": differences(scores, "benchmark", "The learned policy, language by language", _GAIN, "panel")}


def validity(tables: Tables) -> Figures:
    figures = {}
    for pairs, rows in tables["scores"].groupby("pairs", sort=False):
        title = f"Where the correction ranks: {pairs}"
        figures[str(pairs).split(",")[0].lower()] = curves(rows, "k", "metric", title, _K, "MRR@k or coverage@k")
    return figures


def neighborhoods(tables: Tables) -> Figures:
    moe = tables["scores"].query("metric == 'MRR' and k == 10").dropna(subset="alpha").assign(model="moe")
    return validity(tables) | {"alpha": curves(moe, "alpha", "pairs", "MOE by α; 0 is subword", "α", "MRR@10")}


def segments(tables: Tables) -> Figures:
    title = "Gain over subword, by kind of misspelling"
    return {"segments": differences(tables["scores"], "segment", title, "difference in MRR@10", "pairs")}


def misspelled_similarity(tables: Tables) -> Figures:
    title = "Similarity with generated misspellings"
    return {
        "similarity": curves(tables["scores"], "r", "benchmark", title, "r (edits per letter)", "Spearman's ρ"),
        "edits": counts(tables["edits"], "edits", "words", "benchmark", "The variants' edit distances", "r"),
        "lengths": counts(tables["lengths"], "letters", "words", "benchmark", "The words' lengths"),
    }


def misspelled_analogies(tables: Tables) -> Figures:
    title = "Analogies with a generated misspelling as the first word"
    return {"analogies": curves(tables["scores"], "r", "questions", title, "r (edits per letter)", "accuracy")}


def tagging(tables: Tables) -> Figures:
    scores = tables["scores"].assign(panel="training: " + tables["scores"]["training"])
    return {
        "tagging": curves(scores, "test", "panel", "Tagging with generated misspellings", "test text misspelled", "F1")
    }


def robustness(tables: Tables) -> Figures:
    return {"trade-off": comparisons.trade_off(tables["scores"])}
