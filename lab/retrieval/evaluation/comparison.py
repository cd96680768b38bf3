"""Every ranker on the same judged queries. Whatever learns is scored only on what it never learned from.

A log with dates is tested on its later period. Otherwise whole queries are held out: among many, a fifth is the test,
and among fewer, each fifth is in turn, so that all of them count.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.retrieval.evaluation import results
from lab.retrieval.evaluation.own_rankers import SavedHits
from lab.retrieval.evaluation.results import SHOWN, SearchResults
from lab.retrieval.evaluation.scoring import JudgedQuery, score
from lab.retrieval.files.judgments import Judgments
from lab.retrieval.index import Index
from lab.retrieval.learning import Learner, grades_by_query, query_number
from lab.retrieval.past_clicks import query_key
from lab.retrieval.rankers import hits
from lab.retrieval.rankers.dense import VectorsAlone
from lab.retrieval.rankers.hits import Ranker
from lab.retrieval.rankers.pretrained_rivals import CrossEncoderRanker, EncoderRankers
from lab.retrieval.search_index import SearchIndex
from lab.runtime.progress import bar

FOLDS = 5
MANY = 2_500  # queries
MOST_TESTED = 3_000
LEAST_ANSWERED = 2 / 3  # of the queries. A file of hits with fewer is a sample, and not an engine that found nothing.


@dataclass(frozen=True)
class Rivals:
    """What is scored besides the index's own rankers."""

    own: Mapping[str, Ranker] = field(default_factory=dict)  # the user's engines; the first is the baseline
    models: Mapping[str, Vectors] = field(default_factory=dict)  # word vectors, each alone
    encoder: str | None = None
    cross_encoder: str | None = None


@dataclass(frozen=True)
class Split:
    training: Judgments
    test: list[JudgedQuery]


def compare(learner: Learner, judgments: Judgments, vectors: str, rivals: Rivals) -> SearchResults:
    """`vectors` is the name of the index's pretrained ones."""
    notes = list(judgments.notes)
    splits = _splits(learner.index, judgments, rivals, notes)
    untaught = SearchIndex(learner.index, None, vectors)
    fixed, seconds = _fixed_rankers(untaught, rivals)
    seconds[hits.catalog_only(hits.TWO_TOWER)] = learner.seconds

    scored = []
    reasons = []
    for split in splits:
        index, reranker, why_not = learner.taught(split.training)
        taught = SearchIndex(index, reranker, vectors)
        reasons.append(why_not)
        rankers = fixed | {name: ranker for name, ranker in taught.rankers().items() if name not in fixed}
        if rivals.models and vectors not in rivals.models:
            del rankers[hits.vectors_ranker(vectors)]
        with bar("queries") as progress:
            scored.append(score(rankers, split.test, progress))
    queries, shown = _joined(scored, reasons, notes)

    if len(splits) > 1:  # an index learns from every fifth
        taught = SearchIndex(*learner.taught(judgments)[:2], vectors)
    return _results(taught, judgments, rivals, queries, shown, seconds, notes)


def compare_untaught(found: SearchIndex, judgments: Judgments) -> SearchResults:
    """The rankers of an index that has learned from its catalog alone. Nothing trains, and every query is a test."""
    test = _judged_queries(found.index, judgments, list(grades_by_query(judgments)))
    with bar("queries") as progress:
        queries, shown = score(found.rankers(), test, progress)
    notes = [*judgments.notes, f"Scored on {len(test):,} judged queries. The rankers learned from the catalog alone."]
    return _results(found, judgments, Rivals(), queries, shown, {}, notes)


def _results(
    found: SearchIndex,
    judgments: Judgments,
    rivals: Rivals,
    queries: pd.DataFrame,
    shown: pd.DataFrame,
    seconds: dict[str, float],
    notes: list[str],
) -> SearchResults:
    """From the two tables of `score`."""
    baseline = next(iter(rivals.own), found.baseline)
    shown = shown.join(found.index.documents[["id", "title"]].astype(object), on="row").drop(columns="row")
    if shown["id"].isna().any():
        shown = shown.fillna({"id": "", "title": "(not in the catalog)"}).astype({"id": str})
    costs = _costs(queries, shown, seconds)
    from_files = [name for name, ranker in rivals.own.items() if isinstance(ranker, SavedHits)]
    costs.loc[costs["model"].isin(from_files), "milliseconds"] = np.nan  # the engine's own time is unknown
    return SearchResults(
        summary=results.summarize(queries, baseline),
        rankers=costs,
        queries=queries.drop(columns="milliseconds"),
        hits=shown[["query", "model", "rank", "id", "title", "relevance"]].infer_objects(),
        notes=notes + _caveats(found.vectors, rivals, costs["unjudged"], judgments),
        indexed=found.ranker,
        simulated=judgments.simulated,
    )


def _splits(index: Index, judgments: Judgments, rivals: Rivals, notes: list[str]) -> list[Split]:
    if judgments.periods:
        earlier, later = judgments.periods
        asked = _answered(list(grades_by_query(later)), rivals, notes)[:MOST_TESTED]
        notes.append(
            f"Scored on {len(asked):,} queries of the later period, by rankers that knew only the earlier one."
        )
        return [Split(earlier, _judged_queries(index, later, asked, earlier))]

    judged = list(grades_by_query(judgments))
    asked = _answered(judged, rivals, notes)
    folds = range(1 if len(asked) > MANY else FOLDS)
    fold_of_row = judgments.table["query"].map(_fold)
    splits = []
    for fold in folds:
        test = [query for query in asked if _fold(query) == fold][:MOST_TESTED]
        training = replace(judgments, table=judgments.table[fold_of_row != fold])
        splits += [Split(training, _judged_queries(index, judgments, test))] if test else []
    if len(folds) == 1:
        notes.append(f"Scored on {len(splits[0].test):,} of the {len(judged):,} judged queries. The others taught.")
    else:
        notes.append(f"Scored on {len(asked):,} judged queries: each fifth by rankers that learned from the rest.")
    return splits


def _fold(query: str) -> int:
    return query_number(query) % FOLDS


def _answered(queries: list[str], rivals: Rivals, notes: list[str]) -> list[str]:
    """The queries on which the user's files of hits can be compared fairly."""
    for name, ranker in rivals.own.items():
        listed = [query for query in queries if query in ranker.rows] if isinstance(ranker, SavedHits) else queries
        if not listed:
            raise LabError(f"The hits of “{name}” answer none of the queries to test, such as “{queries[0][:60]}”.")
        if len(listed) < LEAST_ANSWERED * len(queries):
            notes.append(
                f"“{name}” has hits for only {len(listed):,} of {len(queries):,} queries, so only those count."
            )
            queries = listed
        elif len(listed) < len(queries):
            notes.append(f"“{name}” lists no hit for {len(queries) - len(listed):,} queries, which score 0 for it.")
    return queries


def _judged_queries(
    index: Index, judgments: Judgments, asked: list[str], earlier: Judgments | None = None
) -> list[JudgedQuery]:
    grades = grades_by_query(judgments)
    clicks = grades_by_query(judgments, "clicks") if judgments.are_clicks else {}
    if earlier:
        uses = earlier.table["clicks"] if earlier.are_clicks else pd.Series(1, earlier.table.index)
        frequencies = uses.groupby(earlier.table["query"].map(query_key)).sum().to_dict()
    queries = []
    for query in asked:
        about: dict[str, object] = {"segment": results.MISSPELLED if index.is_misspelled(query) else results.CLEAN}
        if clicks:
            about["clicks"] = float(clicks[query].sum())
        if earlier:
            about["frequency"] = float(frequencies.get(query_key(query), 0))
        own_clicks = clicks[query].to_dict() if clicks else None
        queries.append(
            JudgedQuery(query, grades[query].to_dict(), about, own_clicks, judgments.own_documents.get(query))
        )
    return queries


def _fixed_rankers(untaught: SearchIndex, rivals: Rivals) -> tuple[dict[str, Ranker], dict[str, float]]:
    """Those that learn nothing from judgments, and the seconds that some of them take to prepare the catalog."""
    rankers = untaught.rankers()
    learned = {hits.catalog_only(name): rankers.pop(name) for name in (hits.TWO_TOWER, hits.BLEND)}
    rankers |= {hits.vectors_ranker(name): VectorsAlone(untaught.index, one) for name, one in rivals.models.items()}
    seconds = {}
    if rivals.encoder:
        encoder = EncoderRankers(untaught.index, rivals.encoder)
        rankers |= {hits.ENCODER: encoder.alone, hits.ENCODER_HYBRID: encoder.hybrid}
        seconds[hits.ENCODER] = encoder.seconds
    if rivals.cross_encoder:
        first_stage = rankers.get(hits.ENCODER_HYBRID, rankers[hits.ANALYZED])
        rankers[hits.CROSS_ENCODER] = CrossEncoderRanker(untaught.index, rivals.cross_encoder, first_stage)
    rankers |= learned
    taken = rivals.own.keys() & {*rankers, hits.TWO_TOWER, hits.BLEND, hits.RERANKER, hits.POPULARITY, hits.LOOKUP}
    if taken:
        raise LabError(f"The lab has a ranker called {taken.pop()!r} too. Give yours another name.")
    return dict(rivals.own) | rankers, seconds


def _joined(
    scored: list[tuple[pd.DataFrame, pd.DataFrame]], reasons: list[str], notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The splits' tables as one. Where only some have a reranker, the others' blend stands for it, as in an index."""
    lacking = [reason for reason in reasons if reason]
    if len(lacking) == len(reasons):
        notes.append(f"There is no reranker. {lacking[-1]}")
    elif lacking:
        notes.append(
            f"In {len(lacking)} of {len(reasons)} fifths no reranker could beat the blend, which took its place."
        )

    def completed(table: pd.DataFrame, reason: str) -> pd.DataFrame:
        if not reason or len(lacking) == len(reasons):
            return table
        return pd.concat([table, table[table["model"] == hits.BLEND].assign(model=hits.RERANKER)])

    queries, shown = (
        pd.concat(map(completed, tables, reasons), ignore_index=True) for tables in zip(*scored, strict=True)
    )
    return queries, shown


def _costs(queries: pd.DataFrame, shown: pd.DataFrame, seconds: dict[str, float]) -> pd.DataFrame:
    costs = queries.groupby("model", sort=False)[["milliseconds"]].median()
    costs["unjudged"] = shown["relevance"].isna().groupby(shown["model"]).mean()
    costs["seconds"] = pd.Series(seconds, dtype=np.float64)
    return costs.reset_index()


def _caveats(vectors: str, rivals: Rivals, unjudged: pd.Series, judgments: Judgments) -> list[str]:
    alone = "get no corrector, and must cope with a typo themselves" if rivals.models else "get the corrected query"
    notes = [
        "A query counts as misspelled if the lab's corrector changes one of its words.",
        f"The blend also uses the pretrained vectors {vectors}. Alone, pretrained vectors {alone}.",
    ]
    if judgments.are_clicks:
        return [*notes, "Queries weigh by their clicks. People click what they were shown, which favors that engine."]
    return [
        *notes,
        f"Nobody judged {unjudged.min():.0%} to {unjudged.max():.0%} of a ranker's first {SHOWN} hits. They count as "
        f"irrelevant, which favors the rankers that resemble the one whose hits were judged. “{results.JUDGED_NDCG}” "
        "leaves them out instead.",
    ]
