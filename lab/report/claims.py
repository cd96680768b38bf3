"""The scorecard. A claim names one row of one experiment's table, and its verdict follows from that row's interval."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from lab.ctr.settings import title_of
from lab.experiments.outcome import Outcome
from lab.figures.numbers import difference
from lab.metrics.intervals import HIGHER, LOWER

HOLDS, IN_SIMULATION, FAILS, INCONCLUSIVE = "holds", "holds in simulation", "doesn't hold at this scale", "inconclusive"


@dataclass(frozen=True)
class Claim:
    text: str
    data: str  # may name a field of the preset
    experiment: str
    figure: str
    rows: str  # a condition on the table; if it leaves several benchmarks, the last one counts
    model: str
    against: str
    rival: str | None  # the simple one
    table: str = "scores"


_MEAN, _FIXED, _EDITS = "benchmark == 'mean'", "fixed policy", "edit distance"
_ALL, _CLICKS = "segment == 'all'", "AUC on simulated clicks"


def _policy(text: str, data: str, experiment: str, rows: str) -> Claim:
    return Claim(text, data, experiment, "gains", rows, "learned policy", _FIXED, "harmonic window")


def _moe(text: str, data: str, experiment: str, figure: str, rows: str) -> Claim:
    return Claim(text, data, experiment, figure, rows, "moe", "subword", _EDITS)


def _matcher(text: str, model: str, against: str) -> Claim:
    return Claim(text, _CLICKS, "ctr-models", "auc", _ALL, model, against, "position alone", "rivals")


CLAIMS = (
    Claim(
        "word2vec's offsets beat uniform ones",
        "similarity on {corpus}",
        "windows",
        "gains",
        "benchmark != 'google-analogies'",
        "word2vec offsets",
        "uniform offsets",
        "harmonic offsets",
    ),
    _policy("A learned policy beats the fixed one", "similarity and analogies on {chapter3[corpus]}", "policy", _MEAN),
    *(
        _policy(
            f"…also in {language}",
            f"{language} similarity and analogies",
            "languages",
            f"{_MEAN} and language == '{language}'",
        )
        for language in ("German", "Spanish", "Italian")
    ),
    _moe(
        "MOE puts a misspelling nearer its word",
        "MRR@10 on real misspellings",
        "neighborhoods",
        "alpha",
        "metric == 'MRR' and k == 10",
    ),
    _moe(
        "MOE keeps misspelled words' similarity",
        "ρ on WS353, generated errors",
        "misspelled-similarity",
        "similarity",
        "benchmark == 'ws353' and r == 0.25",
    ),
    _moe(
        "MOE solves more misspelled analogies",
        "semantic questions, generated errors",
        "misspelled-analogies",
        "analogies",
        "questions == 'semantic' and r == 0.25",
    ),
    _moe(
        "MOE tags misspelled text better",
        "F1, trained on clean text, generated errors",
        "tagging",
        "tagging",
        "training == '0% misspelled' and test == '100%'",
    ),
    _matcher("DeepCharMatch beats FELR", "deep-char", "felr"),
    _matcher("DeepWordMatch beats FELR", "deep-word", "felr"),
    _matcher("DeepWordMatch beats Search2Vec", "deep-word", "search2vec"),
    _matcher("Seeing the position helps", "deep-word-pos", "deep-word"),
    Claim(
        "A matcher improves Production", _CLICKS, "ctr-blends", "overall", "auc > 0", "dwpp", "production", "production"
    ),
    Claim(
        "…also on rare queries",
        _CLICKS,
        "ctr-blends",
        "segments",
        "by == 'query' and segment == 'tail'",
        "dwpp",
        "production",
        "production",
        "segments",
    ),
    Claim(
        "Predicted clicks help judge relevance",
        "AUC on simulated judgments",
        "ctr-relevance",
        "auc",
        "auc > 0",
        "with the predicted click rate",
        "text features",
        "text features",
    ),
    Claim(
        "New pairs bring advertisers clicks",
        "% more clicks in a simulated A/B test",
        "ctr-marketplace",
        "changes",
        "scope == 'treated advertisers' and metric == 'clicks a search'",
        "A/B",
        "",
        None,
        "changes",
    ),
    Claim(
        "A matcher beats FELR on real data",
        "AUC on Home Depot's judgments",
        "ctr-home-depot",
        "auc",
        "auc > 0",
        "deep-word",
        "felr",
        "felr",
    ),
)


def judge(claim: Claim, outcome: Outcome) -> dict[str, str] | None:
    """None if this outcome lacks the claim's row, as the demo lacks other languages."""
    rows = outcome.tables[claim.table].query(claim.rows).rename(columns={"auc": "value"})
    if "test" in rows and "model" not in rows:  # the A/B test compares arms, and no models
        rows = rows.rename(columns=lambda name: name.replace("change", "difference")).assign(
            model=rows["test"], against=""
        )
    stated, reverse = (
        rows[(rows["model"] == a) & (rows["against"] == b)]
        for a, b in ((claim.model, claim.against), (claim.against, claim.model))
    )
    if stated.empty and reverse.empty:
        return None
    row, sign = (reverse.iloc[-1], -1) if stated.empty else (stated.iloc[-1], 1)
    low, high = sorted((sign * row["difference_low"], sign * row["difference_high"]))
    side = sign * (row["verdict"].startswith(HIGHER) - row["verdict"].startswith(LOWER))
    verdict = INCONCLUSIVE if not side else FAILS if side < 0 else IN_SIMULATION if "data" in rows else HOLDS

    def score(model: str) -> str:
        return f"{title_of(model)} {rows.loc[rows['model'] == model, 'value'].iloc[-1]:.3f}"

    return {
        "claim": claim.text,
        "data": claim.data.format(**outcome.settings)
        + (f" ({row['pairs']})" if isinstance(row.get("pairs"), str) else ""),
        "difference (95% interval)": difference(sign * row["difference"], low, high),
        "score": score(claim.model) if claim.rival else "",
        "simple rival": score(claim.rival) if claim.rival else "",
        "verdict": verdict,
        "seeds": str(row.get("seeds", 1)),
        "experiment": claim.experiment,
        "figure": claim.figure,
    }


def scorecard(find: Callable[[str], Outcome | None]) -> pd.DataFrame:
    """One row a claim whose experiment `find` has."""
    outcomes = {name: find(name) for name in dict.fromkeys(claim.experiment for claim in CLAIMS)}
    rows = [judge(claim, outcome) for claim in CLAIMS if (outcome := outcomes[claim.experiment])]
    return pd.DataFrame([row for row in rows if row])


HOW_TO_READ = (
    "A claim holds if its difference's 95% interval lies above zero, and doesn't hold at this scale if it lies below. "
    "With several seeds, each must agree; with one, the verdict is provisional. The simple rival is what a skeptic "
    "would try first, and it may win. The learned policy, the marketplace and Production are our reconstructions."
)
