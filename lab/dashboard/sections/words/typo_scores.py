"""The Misspellings page's views of the user's own runs: from a score to its pairs, and from a pair to its neighbors."""

import random
from typing import Any

import pandas as pd
import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice, typed
from lab.dashboard.frame import view
from lab.dashboard.models import BY_ID, shown_words, vectors_of
from lab.dashboard.sections.words.typed_words import one_word
from lab.dashboard.widgets import chart, download, drill_down, pick_row, plain, row, stop
from lab.embeddings.benchmarks.neighborhoods import (
    KS,
    METRICS,
    left_out,
    pairs_behind,
    rank_by_edit_distance,
    rank_corrections,
    shared_pairs,
    summarize,
)
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.embeddings.figures.rank_charts import by_k
from lab.embeddings.figures.word_tables import misspelling_scores
from lab.plotting import comparisons
from lab.readers.text.tokens import MAX_WORD_LENGTH, normalize
from lab.storage.runs import Run
from lab.thesis.chapter4 import robustness
from lab.thesis.chapter4.compared_models import REFERENCE, held_out_errors
from lab.thesis.chapter4.neighborhood_validity import BY_K
from lab.thesis.demo.typo_ranks import TEST_PAIRS, ranks_of, seen_in_training

Runs = dict[str, Run]
TYPOS, DRAWS = 10, 300
TIES = (
    "A correction that ties with other words shows its mean rank, and scores the mean over those ranks. The download "
    "of the pairs has each one's scores at this k, whose means are the chart's points."
)


def choose_pairs() -> str:
    lists = {TEST_PAIRS: TEST_PAIRS} | {name: str(path) for name, path in uploads.listed(uploads.MISSPELLINGS).items()}
    if len(lists) == 1 and "pairs" not in st.query_params:
        return TEST_PAIRS
    return lists[choice("Pairs", list(lists), "pairs", widget=st.selectbox, width=220)]


@st.cache_resource(max_entries=20, show_spinner="Ranking the misspellings", hash_funcs=BY_ID)  # type: ignore[arg-type]
def _results(runs: Runs, reference: str, source: str) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    ranks = ranks_of(runs, source)
    pairs = pairs_behind(ranks).sample(frac=1, random_state=0)  # so that the first rows are typical
    notes = "The pairs are codespell's test part, whose words the error model never saw. " * (source == TEST_PAIRS)
    notes += (
        "Left out: " + " and ".join(f"{n:,} with the {reason}" for reason, n in left_out(ranks.values()).items()) + "."
    )
    for name, run in runs.items():
        if len(pairs) and (seen := seen_in_training(run, pairs["misspelling"]).mean()):
            notes += f" {name} happened to generate {seen:.0%} of these misspellings for its own training."
    summary = summarize(ranks, reference=reference) if len(pairs) else pd.DataFrame()
    return summary, pairs, notes


def _scored(runs: Runs, reference: str, source: str) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The scores, the pairs behind them, and notes. If there is no such pair, the page stops and says why."""
    summary, pairs, notes = _results(runs, reference, source)
    if pairs.empty:
        rule = "A pair counts if every chosen model knows its correction, and none knows its misspelling."
        remedy = "The page Your data takes a list of your own." if source == TEST_PAIRS else "Choose other models."
        stop(plain(f"No pair can be scored. {rule} {notes} {remedy}"))
    return summary, pairs, notes


def scores(runs: Runs, source: str) -> None:
    reference = REFERENCE if REFERENCE in runs else next(iter(runs))
    summary, pairs, notes = _scored(runs, reference, source)
    names = summary["model"].unique().tolist()

    def show_misses(point: dict[str, Any]) -> None:
        st.query_params.update(
            k=str(KS[point["point_index"]]), show=f"{names[point['curve_number'] % len(names)]} misses"
        )

    chart(
        by_k(summary),
        f"{BY_K} A model without n-grams scores 0. **Click a point** for the pairs that it misses.",
        show_misses,
    )
    views: dict[str, Any] = {"all pairs": lambda k: pairs["edits"] > 0}
    for name in names:
        views[f"{name} misses"] = lambda k, name=name: ~(pairs[name] <= k)
        if name != reference and pairs[name].notna().any():
            views[f"{name} finds, {reference} misses"] = lambda k, n=name: (pairs[n] <= k) & ~(pairs[reference] <= k)
    with drill_down():
        with row():
            k = int(choice("k", [str(k) for k in KS], "k", "10"))
            shown = choice("Show", list(views), "show", widget=st.selectbox)
            search = normalize(typed("Find a word", "find", "", MAX_WORD_LENGTH))
        is_found = (pairs["misspelling"] + " " + pairs["correction"]).str.contains(search, regex=False)
        rows = pairs[views[shown](k) & is_found]
        which = shown if shown == "all pairs" else f"{shown} the top {k}"
        caption = f"{len(rows):,} of {len(pairs):,} pairs: {plain(which)}."
        _pairs(rows, runs, caption, rows.join(pair_scores(runs, source, k)))
    st.dataframe(misspelling_scores(summary, k, reference), hide_index=True)
    st.caption(plain(f"{notes} Intervals resample whole corrections, for one training seed. {TIES}"))
    download(summary, "misspelling-scores")


@st.cache_resource(max_entries=5, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def pair_scores(runs: Runs, source: str, k: int) -> pd.DataFrame:
    """For each scored pair and model: how many words share the correction's rank, and the pair's scores at k."""
    ranks = ranks_of(runs, source)
    is_scored = shared_pairs(ranks.values())
    columns = {}
    for name, table in ranks.items():
        above, tied = table.loc[is_scored, ["above", "tied"]].to_numpy().T
        columns[f"{name}: words at that rank"] = tied.astype(int)
        columns |= {f"{name}: {metric}@{k}": score(above, tied, k) for metric, score in METRICS.items()}
    return pd.DataFrame(columns)


def _pairs(pairs: pd.DataFrame, runs: Runs, caption: str, in_full: pd.DataFrame | None = None) -> None:
    left, right = st.columns([5, 2])
    with left:
        config = {name: st.column_config.NumberColumn(format="%g") for name in (*runs, EDIT_DISTANCE)}
        pick_row(
            pairs,
            "pairs",
            lambda found: st.query_params.update(pair=found["misspelling"]),
            column_config=config,
            placeholder="none",
            height=min(315, 38 + 28 * len(pairs)),
        )
        st.caption(
            f"{caption} A model's column is the correction's rank: 1 is the nearest word. **Click a pair** for its "
            "neighbors."
        )
        download(pairs if in_full is None else in_full, "misspelling-pairs")
    if len(pairs):
        word = (
            given
            if (given := st.query_params.get("pair", "")) in pairs["misspelling"].to_numpy()
            else pairs["misspelling"].iloc[0]
        )
        with right.container(border=True):
            st.markdown(f"Nearest to **{plain(word)}**")
            for name, run in runs.items():
                if (vectors := vectors_of(run)).status(word) != "unknown":
                    near = vectors.nearest(vectors.vector(word), 5, [word], shown_words(run))
                    st.markdown(f":gray[{plain(name)}:] {plain(', '.join(near['word']))}")
            st.page_link(
                view("neighborhoods"),
                label="Open in Neighborhoods",
                query_params={"word": word, "model": list(runs)},
                icon=":material/hub:",
            )


@st.cache_data(max_entries=20, show_spinner="Scoring correctly spelled words", hash_funcs=BY_ID)  # type: ignore[arg-type]
def _trade_off(runs: Runs, source: str) -> pd.DataFrame:
    return robustness.trade_off({name: [run] for name, run in runs.items()}, source)


def trade_off(runs: Runs, source: str) -> None:
    if REFERENCE not in runs:
        stop(f"The others are compared with `{REFERENCE}`. Choose it too.")
    _scored(runs, REFERENCE, source)
    table = _trade_off(runs, source)
    if table["value"].isna().any():
        stop("These models share too few of the English test words.")
    chart(comparisons.trade_off(table), robustness.CAPTION)
    download(table, "trade-off")


def try_a_word(runs: Runs) -> None:
    first = vectors_of(next(iter(runs.values())))
    example = "restaurant" if first.row("restaurant") is not None else first.words[len(first.words) // 50]
    text = typed("A correctly spelled word", "word", example, MAX_WORD_LENGTH, width=300)
    word = one_word(text, map(vectors_of, runs.values()))
    if lacking := [name for name, run in runs.items() if vectors_of(run).row(word) is None]:
        stop(
            f"“{plain(word)}” is not in the vocabulary of {plain(lacking[0])}, so it cannot be ranked. Try "
            f"{plain(example)}."
        )
    drawn = pd.Series(held_out_errors().misspell(word, DRAWS, random.Random(0))).value_counts()
    pairs = pd.DataFrame({"misspelling": [w for w in drawn.index if first.row(w) is None][:TYPOS], "correction": word})
    if pairs.empty:
        stop(f"The error model makes no typo of “{plain(word)}” that is not a word itself. Try another.")
    ranks = {name: rank_corrections(vectors_of(run), pairs) for name, run in runs.items()}
    _pairs(
        pairs_behind(ranks | {EDIT_DISTANCE: rank_by_edit_distance(first, pairs)}),
        runs,
        "The error model's likeliest typos.",
    )
