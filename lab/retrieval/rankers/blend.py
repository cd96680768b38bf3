"""The blend: a hybrid of BM25 and vectors. It adds several scores of a document, each about 1 for a full match.

After a click log it is a probability instead, which starts from that sum and moves toward the query's past clicks:

    p(d) = softmax(sum / τ + log prior)          P(d | query) = (clicks(query, d) + m · p(d)) / (clicks(query) + m)
"""

import math

import numpy as np

from lab.retrieval.index import Index
from lab.retrieval.lexical import analysis
from lab.retrieval.lexical.postings import trigrams
from lab.retrieval.lexical.query_reading import Query
from lab.retrieval.rankers.hits import BLEND, Hits, best
from lab.retrieval.two_tower.vectors import words_in

# Chosen on Home Depot's validation queries; and after clicks, on Best Buy's validation period.
WEIGHTS = {"stems": 0.3, "trigrams": 0.17, "pretrained": 0.08, "two-tower": 0.45}
WEIGHTS_AFTER_CLICKS = {"stems": 0.05, "trigrams": 0.15, "pretrained": 0.05, "two-tower": 0.75}
WEIGHTS_WITHOUT_TOWERS = {"words": 0.5, "trigrams": 0.3, "pretrained": 0.2}  # of an index of the first release
SHORT_DOCUMENT = 20  # distinct words
CLICK_TEMPERATURE = 0.05  # τ
PRIOR_CLICKS = 2.0  # m
# A document is a hit only if one of its scores is above its threshold, which an unrelated document seldom reaches.
THRESHOLDS = {"words": 0.0, "stems": 0.0, "trigrams": 0.4, "pretrained": 0.25, "two-tower": 0.5}


def scores_for(index: Index, query: Query) -> dict[str, np.ndarray]:
    """[documents] for each score, and last for the blend, which is 0 for a document that is no hit."""
    scores = {
        "words": index.words.share(query.words),
        "trigrams": index.trigrams.share(trigrams(query.words)),
        "pretrained": index.cosines(query.words),
    }
    weights = WEIGHTS_WITHOUT_TOWERS
    if index.stems is not None and index.towers is not None:
        scores["stems"] = index.stems.share(_terms(index, query.text))
        scores["two-tower"] = index.towers.cautious_cosines([_learned(index, query.typed), _learned(index, query.text)])
        weights = _weights(index)

    is_hit = np.any([values > THRESHOLDS[name] for name, values in scores.items()], axis=0)
    total = np.asarray(sum(weight * scores[name] for name, weight in weights.items()))
    return scores | {BLEND: total * is_hit if index.clicks is None else _after_clicks(index, query, total, is_hit)}


def _weights(index: Index) -> dict[str, float]:
    """The longer the documents are, the less one vector or a title says of them, and the more BM25 counts."""
    if index.clicks is not None:
        return WEIGHTS_AFTER_CLICKS
    distinct_words = len(index.words.rows) / index.words.size  # of a document, on average
    trust = min(1, math.sqrt(SHORT_DOCUMENT / distinct_words))
    others = {name: trust * weight for name, weight in WEIGHTS.items() if name != "stems"}
    return others | {"stems": 1 - sum(others.values())}


def _terms(index: Index, text: str) -> list[str]:
    """A code in one piece counts only if the catalog has it. Its parts count anyway."""
    terms = index.analyzer.terms(text)
    words = len(analysis.words(text))
    return terms[:words] + [code for code in terms[words:] if index.stems and code in index.stems]


def _learned(index: Index, text: str) -> list[str]:
    """Without the real words that the towers never saw. They would take `couch` for a misspelling of `pouch`."""
    assert index.towers is not None
    words = words_in(analysis.plain(text))
    return [
        word for word in words if word in index.towers.words.key_to_index or index.pretrained.vectors.row(word) is None
    ]


def _after_clicks(index: Index, query: Query, total: np.ndarray, is_hit: np.ndarray) -> np.ndarray:
    assert index.clicks is not None and index.towers is not None
    clicks = index.clicks.after(query.typed)  # [documents]
    if not (is_hit.any() or clicks.any()):
        return clicks
    logits = total.astype(float) / CLICK_TEMPERATURE + index.towers.log_prior
    odds = np.exp(logits - logits.max())
    return (clicks + PRIOR_CLICKS * odds / odds.sum()) / (clicks.sum() + PRIOR_CLICKS)


def ranked(index: Index, query: Query, k: int) -> tuple[Hits, dict[str, np.ndarray]]:
    """The hits, and all of the scores behind them."""
    scores = scores_for(index, query) if query.words else {BLEND: np.zeros(0)}
    shown = query.words if index.stems is None else analysis.words(query.text)
    return best(shown, scores[BLEND], k), scores


def blend(index: Index, query: str, k: int) -> Hits:
    hits, _ = ranked(index, index.read(query), k)
    return hits.led_by(index.row_with_id(query), k)
