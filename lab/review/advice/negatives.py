"""The negative keywords, one a row, and which of them to recommend.

Each word of an intent or of a candidate is judged by its own results, and starts from what the other words of its
bundle show. It is recommended if it probably wastes money, and blocks no converting query and no keyword.
Where a wasteful word is not safe, the safe phrases and queries that hold it are recommended in its place.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from lab.review.advice.blocking import Blocking, is_product
from lab.review.advice.exclusions import THEME
from lab.review.advice.intents import RIVALS, Intents
from lab.review.advice.savings import ANY_THEME, ANY_WORD, USUAL_SUSPECT, chance_of_waste, posterior, share_saved
from lab.review.judging import stake_column
from lab.review.terms import Judge
from lab.review.words.contacts import masked
from lab.review.words.groups import phrases_in, typed_words

PHRASE, EXACT, PRODUCT = "Negative phrase", "Negative exact", "Negative product"
SURE = 0.7  # the chance of waste, from which a negative is recommended
LIKE_ITS_BUNDLE = 0.8  # the chance that a word does as the other words of its bundle do
LEAST_NARROW = 0.25  # of the cost of a conversion: what a phrase or query must spend to stand in for its word


@dataclass(frozen=True)
class Bundle:
    """An intent or a candidate."""

    name: str
    words: list[str]
    evidence: str
    prior: np.ndarray  # [ratios]


@dataclass(frozen=True)
class Negative:
    text: str  # an exact match is in brackets
    bundle: Bundle
    chance: float  # of waste
    saved: float  # the expected share of its spend
    is_safe: bool
    stands_in: bool = False  # for a word that is not safe


def negatives(
    candidates: pd.DataFrame, intents: Intents, evidence: pd.Series, blocking: Blocking, judge: Judge
) -> tuple[pd.DataFrame, np.ndarray]:
    """The recommended ones first, by the expected saving; and a mask of the queries that those block.

    `evidence` is that of each intent.
    """
    account = judge.account
    bundles = [
        Bundle(name, words, said, ANY_WORD if name == RIVALS else USUAL_SUSPECT)
        for name, words, said in zip(intents.groups.names, intents.words, evidence, strict=True)
        if name != RIVALS or said
    ]
    listed = candidates[candidates["within"] == ""]
    bundles += [
        Bundle(row.term, row.negatives.split(", "), row.evidence, ANY_THEME if row.kind == THEME else ANY_WORD)
        for row in listed.itertuples()
    ]

    found: dict[str, Negative] = {}
    for negative in _judged_words(bundles, intents.is_harmless, blocking, judge):
        if negative.text not in found or negative.chance > found[negative.text].chance:
            found[negative.text] = negative
    unsafe = [word for word in found.values() if word.chance >= SURE and not word.is_safe]
    for word in unsafe:
        if blocking.is_advertised(word.text):  # the remedy for a product that does not pay is its bid, or its keyword
            continue
        for text in _narrower(word.text, intents.is_harmless, blocking, judge):
            found.setdefault(text, replace(word, text=text, is_safe=True, stands_in=True))
    for word in unsafe:
        blocked = blocking.queries.blocked([[word.text]]).members
        if (blocked @ intents.is_harmless).any():  # `free` was judged without `free quote`, but would block that too
            beliefs = posterior(word.bundle.prior, blocked, judge.leading)
            (chance,), (saved,) = chance_of_waste(beliefs, judge.leading), share_saved(beliefs, judge.leading)
            found[word.text] = replace(word, chance=chance, saved=saved)

    chosen = _ranked(list(found.values()), blocking, judge)
    texts = chosen.pop("text").tolist()
    lists = [[text] for text in texts]
    blocked = blocking.queries.blocked(lists)
    first = pd.DataFrame({"keyword": [text.strip("[]") for text in texts]}, dtype=str)
    first["criterion_type"] = pd.Series([_criterion_type(text, account.platform) for text in texts], dtype=str)
    table = pd.concat([first, chosen, judge.table(blocked), blocking.consequences(lists)], axis=1)
    table["examples"] = pd.Series(judge.examples(blocked), dtype=str)
    is_blocked = blocked.members[table["recommended"].to_numpy()].sum(axis=0) > 0
    if account.has_money:
        return table, is_blocked
    table = table.sort_values(stake_column(judge.leading), ascending=False, kind="stable", ignore_index=True)
    return table.drop(columns=["expected_saving", "chance_of_waste"]), is_blocked


def _criterion_type(text: str, platform: str) -> str:
    if is_product(text, platform):
        return PRODUCT
    return EXACT if text.startswith("[") else PHRASE


def _judged_words(
    bundles: list[Bundle], is_harmless: np.ndarray, blocking: Blocking, judge: Judge
) -> Iterator[Negative]:
    """A query that an earlier bundle's wasteful word explains is no evidence against its other words."""
    baseline = judge.leading
    is_evidence = ~is_harmless
    for bundle in bundles:
        blocked = blocking.queries.blocked([[word] for word in bundle.words])
        own = blocked.among(is_evidence)
        in_bundle = own.members.sum(axis=0) > 0  # [queries]
        held = np.flatnonzero(in_bundle)
        of_bundle = baseline.over(judge.account.queries.iloc[held])
        members = own.members[:, held]  # [words, the bundle's queries]
        of_others = posterior(bundle.prior, sparse.csr_array(1 - members.toarray()), of_bundle)  # [words, ratios]
        prior = LIKE_ITS_BUNDLE * of_others + (1 - LIKE_ITS_BUNDLE) * bundle.prior
        beliefs = posterior(prior, members, of_bundle)
        chances = chance_of_waste(beliefs, baseline) * judge.account.has_money
        saved = share_saved(beliefs, baseline)
        is_evidence = is_evidence & (own.members[chances >= SURE].sum(axis=0) == 0)

        for row, word in enumerate(bundle.words):
            queries = blocked.queries_of(row)
            if blocking.is_new(word) and judge.account.sizes[queries].any():
                is_safe = blocking.is_safe(word) and not is_harmless[queries].any()
                yield Negative(word, bundle, chances[row], saved[row], is_safe)


def _narrower(word: str, is_harmless: np.ndarray, blocking: Blocking, judge: Judge) -> list[str]:
    """The safe phrases and whole queries that hold the word, and spent enough to be worth a row."""
    account = judge.account
    spent: Counter[str] = Counter()
    rows = blocking.queries.rows(word)
    for row in rows[~account.is_converting[rows] & (account.sizes[rows] > 0)]:
        query = blocking.queries.texts[row]
        texts = {phrase for phrase in phrases_in(query) if f" {word} " in f" {phrase} "}
        if query == masked(query) == " ".join(typed_words(query)):
            texts.add(f"[{query}]")
        spent.update(dict.fromkeys(sorted(texts), judge.leading.expected[row]))
    large = [text for text, expected in spent.items() if expected >= LEAST_NARROW]
    safe = [text for text in large if blocking.is_safe(text) and blocking.is_new(text)]
    return [text for text in safe if not is_harmless[blocking.queries.rows(text)].any()]


def _ranked(found: list[Negative], blocking: Blocking, judge: Judge) -> pd.DataFrame:
    """Each one's saving counts only the spend that the recommended ones before it leave, so that theirs add up."""
    account = judge.account
    left = account.running_sizes.copy()  # [queries]
    rows_of = {negative.text: blocking.queries.rows(negative.text) for negative in found}

    def is_sure(negative: Negative) -> bool:
        return negative.is_safe and negative.chance >= SURE

    def order(negative: Negative) -> tuple[bool, bool, float, bool, int]:
        """Of two that block the same, the longer phrase reads better: `free bread knife`, and not `free bread`."""
        spent = round(left[rows_of[negative.text]].sum(), 6)
        is_exact = negative.text.startswith("[")
        return not is_sure(negative), negative.stands_in, -spent, is_exact, -len(negative.text) * negative.stands_in

    table = []
    for negative in sorted(found, key=order):
        rows = rows_of[negative.text]
        spent = left[rows].sum()
        if negative.stands_in and spent < LEAST_NARROW * (judge.leading.benchmark or 0):
            continue
        is_recommended = is_sure(negative) and spent > 0
        if is_recommended:
            left[rows] = 0
        bundle = negative.bundle
        saving = spent * negative.saved
        table.append((negative.text, is_recommended, saving, negative.chance, bundle.name, bundle.evidence))
    types: Mapping[str, type] = {
        **{"text": str, "recommended": bool, "expected_saving": float, "chance_of_waste": float},
        **{"candidate": str, "its_evidence": str},
    }
    ranked = pd.DataFrame(table, columns=list(types)).astype(types)
    return ranked.sort_values(["recommended", "expected_saving"], ascending=False, kind="stable", ignore_index=True)


def placed(table: pd.DataFrame, blocking: Blocking) -> pd.DataFrame:
    """A row for each negative and each campaign in which a query that it blocks still runs."""
    account = blocking.account
    running = account.running_rows.reindex(columns=["query", "campaign_as_typed"], fill_value="").drop_duplicates()
    running = running.assign(query=account.queries.index.get_indexer(running["query"]))
    texts = table["keyword"].mask(table["criterion_type"] == EXACT, "[" + table["keyword"] + "]")
    blocked = blocking.queries.blocked([[text] for text in texts]).members.tocoo()
    pairs = pd.DataFrame({"negative": blocked.row, "query": blocked.col}).merge(running)
    pairs = pairs[["negative", "campaign_as_typed"]].drop_duplicates().sort_values(["negative", "campaign_as_typed"])
    rows = table.iloc[pairs["negative"]][["keyword", "criterion_type", "recommended"]]
    return rows.assign(campaign=pairs["campaign_as_typed"].to_numpy(), ad_group="")
