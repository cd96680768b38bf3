"""Production: our stand-in for a search engine's own model, which the thesis cannot describe.

Gradient-boosted trees on the position, FELR's text features, and past click rates of the query, the ad,
the pair and the advertiser (and campaign, ad group and match type, if named). With k past clicks where
their positions alone would give e, an item's features are

    (k + m) / (e + m)     and     min(e, 20)

A training row's past is the strictly earlier blocks of the log, or the other folds where there are no
dates. A row to predict has the whole training part as its past. As for the matchers, the bias is
fitted to the validation period.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.special import logit

from lab.ctr.features import Statistics, dense_features
from lab.ctr.logs.click_table import CATEGORIES, TEXT
from lab.ctr.logs.pairs import FEW_ROWS, MIX, distinct_pairs
from lab.ctr.logs.splits import BY_QUERY, BY_TEST, BY_TIME, counts, query_folds, thin
from lab.ctr.models.base import ClickModel, Reading, Trained, Training, by_vocabulary, vocabulary
from lab.matching.logistic import calibrating_shift
from lab.matching.trees import Trees, boost
from lab.storage.runs import Contents, Run

PRIOR = 2.0  # This is m in the formula above.
EXPECTED_CAP = 20  # Without a cap, e would grow with time and only tell the trees the date.
TIME_BLOCKS = 12
FOLDS = 5


def _keys(log: pd.DataFrame) -> pd.DataFrame:
    """A number for each row's query, ad, pair and categories. They last only as long as the process."""
    hashes = {
        name: hash_array(np.asarray(log[name], dtype=object), categorize=len(log) > FEW_ROWS)
        for name in (*TEXT, *CATEGORIES)
        if name in log
    }
    ad = (hashes["title"] * MIX + hashes["description"]) * MIX + hashes["url"]
    keys = {"query": hashes["query"], "ad": ad, "pair": ad * MIX + hashes["query"]}
    keys |= {name: hashes[name] for name in CATEGORIES if name in hashes}
    return pd.DataFrame(np.column_stack(list(keys.values())), columns=list(keys))


class Past:
    """The clicks k and the expected clicks e of each query, ad, pair and category of a log."""

    def __init__(self, log: pd.DataFrame, keys: pd.DataFrame) -> None:
        clicks, impressions = counts(log)
        positions = log["position"] if "position" in log else np.zeros(len(log))
        _, position_index = np.unique(positions, return_inverse=True)
        rate_of_position = np.bincount(position_index, clicks) / np.bincount(position_index, impressions)
        rows = pd.DataFrame({"clicks": clicks, "expected": impressions * rate_of_position[position_index]})
        self.sums = {name: rows.groupby(key.to_numpy(), sort=False).sum() for name, key in keys.items()}

    def features(self, keys: pd.DataFrame) -> np.ndarray:
        columns = []
        for name, sums in self.sums.items():
            rows = sums.index.get_indexer(keys[name].to_numpy())  # -1 for an item with no past
            found = np.zeros((len(rows), 2))
            found[rows >= 0] = sums.to_numpy()[rows[rows >= 0]]
            k, e = found.T
            columns.append((k + PRIOR) / (e + PRIOR))
            columns.append(np.minimum(e, EXPECTED_CAP))
        return np.column_stack(columns)


def _design(log: pd.DataFrame, statistics: Statistics, rates: np.ndarray) -> np.ndarray:
    pairs = distinct_pairs(log)
    text = dense_features(pairs, statistics).to_numpy(dtype=np.float32)[pairs.of_row]
    position = [log["position"].to_numpy(dtype=np.float32)] if "position" in log else []
    return np.column_stack([text, rates.astype(np.float32), *position])


@dataclass
class Production:
    statistics: Statistics
    log: pd.DataFrame  # the training part, as counts
    trees: Trees

    def __post_init__(self) -> None:
        self.columns = [name for name in ("position", *CATEGORIES) if name in self.log]
        self.past = Past(self.log, _keys(self.log))

    @cached_property
    def words(self) -> frozenset[str]:
        return vocabulary(self.log[TEXT].to_numpy().ravel())

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        log = log[TEXT + self.columns]
        rates = self.past.features(_keys(log))
        return self.trees.predict(_design(log, self.statistics, rates))

    def contents(self) -> Contents:
        facts = {"parameters": len(self.trees.value)}
        return Contents(asdict(self.statistics) | asdict(self.trees), {"past": self.log}, facts)

    @classmethod
    def load(cls, run: Run) -> "Production":
        arrays = {field.name: run.array(field.name) for field in fields(Trees)}
        return cls(Statistics.load(run), run.table("past"), Trees(**arrays))


def _as_counts(log: pd.DataFrame, *more: str) -> pd.DataFrame:
    kept = [name for name in (*more, *TEXT, "position", *CATEGORIES) if name in log]
    return log.groupby(kept, as_index=False)[["clicks", "impressions"]].sum()


def _parts(train: pd.DataFrame, how: str, seed: int) -> Iterator[pd.DataFrame]:
    """Blocks of time that no moment straddles, or folds that are made as the validation part was."""
    if how == BY_TIME:
        before = train["time"].rank(method="min") - 1
        block = before * TIME_BLOCKS // len(train)
        for _, rows in train.groupby(block):
            yield rows
    elif how in (BY_QUERY, BY_TEST):
        for _, rows in train.groupby(query_folds(train, FOLDS)):
            yield rows
    else:
        for left in range(FOLDS, 0, -1):
            if train.empty:
                return
            train, fold = thin(train, 1 / left, seed + left)
            yield fold


def past_rates(train: pd.DataFrame, how: str, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """The training rows as counts, part by part, and each one's rates from the parts that it may see."""
    parts = [rows.assign(part=number) for number, rows in enumerate(_parts(train, how, seed))]
    log = _as_counts(pd.concat(parts), "part")
    keys = _keys(log)
    outcomes = log.filter(["position", "clicks", "impressions"])
    part = log["part"].to_numpy()
    rates = []
    for number in np.unique(part):
        seen = part < number if how == BY_TIME else part != number
        past = Past(outcomes[seen], keys[seen])
        rates.append(past.features(keys[part == number]))
    return log, np.concatenate(rates)


class ProductionModel(ClickModel):
    name = "production"
    title = "Production"
    description = "Boosted trees on past click rates, text features and position."
    version = 1
    color = "#7B52AB"
    marker = "star"
    sides = ()
    reads = ("position", *CATEGORIES)

    def fit(self, training: Training) -> tuple[Production, pd.DataFrame]:
        split = training.split
        training.progress(0, "past click rates")
        log, rates = past_rates(split.train, split.how, training.settings["seed"])
        whole = _as_counts(log)
        held_out = _as_counts(split.validation)
        held_out_rates = Past(whole, _keys(whole)).features(_keys(held_out))

        training.progress(0.15, "text features")
        statistics = Statistics.fit(distinct_pairs(whole))
        # The first block has no past, so even its frequent queries look new. It is left out if enough remains.
        if split.how == BY_TIME and log["part"].max() >= 3:
            later = log["part"] > 0
            log = log[later]
            rates = rates[later]
        x = _design(log, statistics, rates)
        held_out_x = _design(held_out, statistics, held_out_rates)

        training.progress(0.35, "growing trees")
        fitted = boost((x, *counts(log)), (held_out_x, *counts(held_out)), training.settings["seed"])
        trees, history = Trees.of(fitted)
        logits = logit(trees.predict(held_out_x))
        shift = calibrating_shift(logits, *counts(held_out))
        calibrated = replace(trees, start=trees.start + shift)
        return Production(statistics, whole, calibrated), history

    def load(self, run: Run) -> Trained:
        return Production.load(run)

    def reading(self, trained: Production, text: str, is_query: bool) -> Reading:
        return by_vocabulary(text, trained.words)
