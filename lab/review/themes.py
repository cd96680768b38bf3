"""One theme for each query.

`cheap sofa jobs` holds three concepts, and belongs to the one that says most about it. Concepts take their queries
in this order, each from those that are left:

1. those that waste money, and then those that clearly do better than the rest, the most surprising first;
2. other languages;
3. topics, such as a product, the narrowest first;
4. modifiers, such as `cheap`.

A query with none of these joins the theme whose center is nearest to its vector. The first step looks at the results,
so the themes' false discovery rate counts every concept that it tested.

The words that most queries share, such as the product's name, are in no concept. Queries of those words alone are a
theme. Last, a theme with over a quarter of the spend is split by its queries' other words.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lab.review.account import Account
from lab.review.baselines import Baseline
from lab.review.judging import CLEAR, MATERIAL, is_clearly_better, is_wasteful, judge
from lab.review.words.concepts import Concepts, WordEmbeddings, synonymous
from lab.review.words.groups import Groups, incidence, phrases_in
from lab.review.words.languages import NAMES
from lab.spelling.language import frequencies

OTHER, TINY = "(other queries)", "(small themes)"
LARGEST = 0.25  # a theme's share of the spend
SMALLEST = 0.005  # a topic's share of the account, in the mean of its queries and its spend
WIDEST = 0.06  # a wider concept is split, until its words are synonyms
PIECE = 0.04  # of the spend: what is split off a theme that is too large, at least
FEWEST_QUERIES = 3
MOST_STANDING_OUT = 25  # themes of each kind in the first step
NAME_PARTS = 3
VAGUE = 3e-5  # the frequency in the language, from which a word alone makes a poor name
_SAMPLE = 300  # of a theme's queries, to name it by
_BATCH = 20_000

# A bargain, as the advertiser's own brand usually is, would make everything else look wasteful.
BARGAIN = 4  # times the conversions that its cost would bring elsewhere
BARGAIN_CONVERSIONS = 30
BARGAIN_SHARE = 0.1  # of the account's conversions, at least
BARGAINS_COST = 0.25  # of the account's cost, at most


@dataclass(frozen=True)
class Themes:
    groups: Groups
    words: list[list[str]]  # those of each theme's concept that its queries hold, the most frequent first
    of_query: np.ndarray  # [queries] each one's theme
    tested: int  # how many concepts were tested to find them


def find_bargains(concepts: Concepts, baseline: Baseline) -> np.ndarray:
    """[queries] Those in concepts that bring much of the account's conversions for little of its cost."""
    least = max(BARGAIN_CONVERSIONS, BARGAIN_SHARE * baseline.observed.sum())
    members = concepts.groups.members[concepts.groups.members @ baseline.observed >= least]
    is_bargain = np.zeros(len(baseline.observed), dtype=bool)
    for _, taken in baseline.strongest_first(members, ~is_bargain, BARGAIN, np.inf):
        with_these = is_bargain.copy()
        with_these[taken] = True
        is_cheap = baseline.expected[with_these].sum() <= BARGAINS_COST * baseline.expected.sum()
        if is_cheap and baseline.observed[~with_these].sum() >= BARGAIN_CONVERSIONS:
            is_bargain = with_these
    return is_bargain


def standing_out(concepts: Concepts, baseline: Baseline) -> np.ndarray:
    """[queries] Those in any concept that clearly differs much from the benchmark."""
    judged = judge(concepts.groups, baseline)
    differs = is_clearly_better(judged) | (is_wasteful(judged) & (judged["evidence"] == CLEAR).to_numpy())
    return concepts.groups.members[differs].sum(axis=0) > 0


def find_themes(
    account: Account,
    every_word: WordEmbeddings,
    shared: list[str],
    concepts: Concepts,
    baseline: Baseline,
    language: str,
) -> Themes:
    """`concepts` are made of all but the `shared` words."""
    embeddings = every_word.without(shared)
    of_query = np.full(len(account.queries), -1)
    chosen: list[int] = []  # each theme's concept

    def take(concept: int, queries: np.ndarray) -> None:
        of_query[queries] = len(chosen)
        chosen.append(concept)

    judged = judge(concepts.groups, baseline)
    is_large = concepts.groups.counts.to_numpy() >= FEWEST_QUERIES
    is_better = is_clearly_better(judged)
    for stands_out, low, high in ((is_wasteful(judged), 0, 1 / MATERIAL), (is_better, MATERIAL, np.inf)):
        rows = np.flatnonzero(stands_out & is_large)
        strongest = baseline.strongest_first(concepts.groups.members[rows], of_query < 0, low, high)
        for _, (row, queries) in zip(range(MOST_STANDING_OUT), strongest, strict=False):
            take(rows[row], queries)
    first_ordinary = len(chosen)

    shares = (1 / len(of_query) + account.sizes / account.sizes.sum()) / 2  # [queries]
    widest = LARGEST if shared else WIDEST  # without products to tell apart, all places are one theme
    for concept in [*concepts.languages, *_topics_then_modifiers(account, embeddings, concepts, shares, widest)]:
        held = concepts.groups.queries_of(concept)
        queries = held[of_query[held] < 0]
        is_enough = shares[queries].sum() >= SMALLEST or concept in concepts.languages
        if is_enough and len(queries) >= FEWEST_QUERIES:
            take(concept, queries)

    _join_nearest(of_query, np.arange(first_ordinary, len(chosen)), embeddings)
    members = _members(of_query)
    in_theme = members @ embeddings.words.members.T  # [themes, words] queries
    words = [_present(concepts.words[concept], in_theme[[theme]], embeddings) for theme, concept in enumerate(chosen)]
    names = []
    for theme, concept in enumerate(chosen):
        texts = account.queries.index[of_query == theme]
        name = _name(words[theme], texts[:: 1 + len(texts) // _SAMPLE], embeddings, language)
        names.append(f"in {NAMES[concepts.languages[concept]]}: {name}" if concept in concepts.languages else name)

    is_bare = (embeddings.words.members.sum(axis=0) == 0) & (every_word.words.members.sum(axis=0) > 0)
    product = " ".join(every_word.words_in(account.queries.index[np.argmax(account.sizes * is_bare)]))
    for name, is_in in ((f"{product} alone", is_bare), (OTHER, (of_query < 0) & ~is_bare)):
        if is_in.any():
            of_query[is_in] = len(names)
            names.append(name)
            words.append([])
    _split_the_largest(of_query, names, words, account.sizes, every_word, shared)
    return Themes(Groups(_distinct(names), _members(of_query)), words, of_query, int(judged["tested"].sum()))


def _split_the_largest(
    of_query: np.ndarray,
    names: list[str],
    words: list[list[str]],
    sizes: np.ndarray,
    embeddings: WordEmbeddings,
    shared: list[str],
) -> None:
    """Each piece becomes a theme at the end of the lists."""
    limit = LARGEST * sizes.sum()
    theme = 0
    while theme < len(names):
        inside = np.flatnonzero(of_query == theme)
        divisible = sizes[inside][sizes[inside] <= limit].sum()
        piece, telling = _piece(inside, sizes, embeddings, shared) if divisible > limit else (inside[:0], [])
        if not len(piece):
            theme += 1
            continue
        of_query[piece] = len(names)
        label = ", ".join(telling[:NAME_PARTS])
        others = [word for word in words[theme] if word not in telling]
        if others and set(telling) <= set(words[theme]):  # `guitar, violin` becomes `guitar` and `violin`
            names[theme], words[theme] = ", ".join(others[:NAME_PARTS]), others
            names.append(label)
            words.append(telling)
        else:  # `prices + curved` keeps the words that its results are about
            names.append(label if names[theme] == OTHER else f"{names[theme]} + {label}")
            words.append(words[theme])


def _piece(
    inside: np.ndarray, sizes: np.ndarray, embeddings: WordEmbeddings, shared: list[str]
) -> tuple[np.ndarray, list[str]]:
    """The queries with a theme's costliest word, and with as many of the nearest words as it takes; and those words."""
    members = embeddings.words.members[:, inside]  # [words, the theme's queries]
    spent = members @ sizes[inside]  # [words]
    divides = (spent > 0) & (members.sum(axis=1) < len(inside))
    is_telling = divides & ~embeddings.words.names.isin(shared) & (spent < 0.9 * sizes[inside].sum())
    rows = np.flatnonzero(is_telling if is_telling.any() else divides)
    if not len(rows):
        return inside[:0], []
    costliest = rows[spent[rows].argmax()]
    is_in = np.zeros(len(inside), dtype=bool)
    taken = []
    for row in rows[np.argsort(-embeddings.matrix[rows] @ embeddings.matrix[costliest], kind="stable")]:
        wider = is_in.copy()
        wider[members.indices[members.indptr[row] : members.indptr[row + 1]]] = True
        if wider.all() or sizes[inside[is_in]].sum() >= PIECE * sizes.sum():
            break
        is_in = wider
        taken.append(row)
    return inside[is_in], embeddings.words.names[sorted(taken, key=lambda row: -spent[row])].tolist()


def folded(themes: Themes, sizes: np.ndarray, is_clear: np.ndarray) -> Themes:
    """With the tiny themes as one, as other languages often are. One with a clear result keeps its row."""
    shares = themes.groups.members @ sizes / sizes.sum()
    tiny = np.flatnonzero((shares < SMALLEST) & ~is_clear)
    tiny = tiny[shares[tiny].cumsum() <= LARGEST]
    if len(tiny) < 2:
        return themes
    kept = np.setdiff1d(np.arange(len(shares)), tiny)
    numbers = np.full(len(shares), len(kept))
    numbers[kept] = np.arange(len(kept))
    of_query = numbers[themes.of_query]
    names = pd.Index([*themes.groups.names[kept], TINY])
    words = [*(themes.words[theme] for theme in kept), [word for theme in tiny for word in themes.words[theme][:1]]]
    return Themes(Groups(names, _members(of_query)), words, of_query, themes.tested)


def _members(of_query: np.ndarray) -> sparse.csr_array:
    """[themes, queries]"""
    placed = np.flatnonzero(of_query >= 0)
    shape = (of_query.max() + 1, len(of_query))
    return sparse.csr_array((np.ones(len(placed)), (of_query[placed], placed)), shape=shape)


def _topics_then_modifiers(
    account: Account, embeddings: WordEmbeddings, concepts: Concepts, shares: np.ndarray, widest: float
) -> np.ndarray:
    """Concepts that share no word, in the order in which they take their queries. No result plays a part in it."""
    sizes = concepts.groups.members @ shares
    is_coherent = concepts.closeness >= np.where(sizes <= widest, embeddings.related, synonymous(embeddings))
    is_widest = is_coherent & ~((concepts.parents >= 0) & is_coherent[concepts.parents])
    rows = np.flatnonzero(is_widest & (sizes >= SMALLEST))
    rows = rows[~np.isin(rows, list(concepts.languages))]
    if not len(rows):
        return rows
    groups = concepts.groups.only(rows)
    scores = _share_bought(account, embeddings, [concepts.words[row] for row in rows], groups) - _share_optional(groups)
    is_modifier = scores < np.average(scores, weights=sizes[rows]) - 1e-9
    return rows[np.lexsort((sizes[rows], is_modifier))]


def _share_bought(account: Account, embeddings: WordEmbeddings, words: list[list[str]], groups: Groups) -> np.ndarray:
    """[groups] The share of a concept's queries whose keyword or ad has it too. A topic is what was advertised."""
    ads = account.rows.groupby("query")["title"].first()
    ad_of_query, titles = pd.factorize(ads)
    in_titles = incidence([embeddings.words_in(title) for title in titles], embeddings.words.names)  # [titles, words]
    has_concept = (in_titles @ incidence(words, embeddings.words.names).T).sign()  # [titles, groups]
    return has_concept[ad_of_query].T.multiply(groups.members).sum(axis=1) / groups.counts.to_numpy()


def _share_optional(groups: Groups) -> np.ndarray:
    """[groups] The share of a concept's queries that people also search without it: `cheap sofa` without `cheap`."""
    # A query's fingerprint is the sum of a random number for each of its concepts.
    marks = np.random.default_rng(0).integers(1, 2**40, len(groups))
    fingerprints = groups.members.T.astype(np.int64) @ marks  # [queries]
    pairs = groups.members.tocoo()
    without = fingerprints[pairs.col] - marks[pairs.row]
    is_searched = np.isin(without, fingerprints) & (without > 0)
    return np.bincount(pairs.row, is_searched, len(groups)) / groups.counts.to_numpy()


def _join_nearest(of_query: np.ndarray, themes: np.ndarray, embeddings: WordEmbeddings) -> None:
    """Put each query that has no theme into the nearest of `themes`, if that is near enough."""
    if not len(themes):
        return
    centers = embeddings.of_groups(_members(of_query)[themes])  # [themes, dim]
    left = np.flatnonzero(of_query < 0)
    every_query = sparse.eye_array(len(of_query), format="csr")
    for start in range(0, len(left), _BATCH):
        queries = left[start : start + _BATCH]
        cosines = embeddings.of_groups(every_query[queries]) @ centers.T  # [queries, themes]
        of_query[queries] = np.where(cosines.max(axis=1) >= embeddings.related, themes[cosines.argmax(axis=1)], -1)


def _present(words: list[str], in_theme: sparse.csr_array, embeddings: WordEmbeddings) -> list[str]:
    counts = pd.Series(in_theme.data, embeddings.words.names[in_theme.indices]).sort_index()
    return counts[counts.index.isin(words)].sort_values(ascending=False, kind="stable").index.tolist()


def _name(words: list[str], texts: pd.Index, embeddings: WordEmbeddings, language: str) -> str:
    """Its most frequent words. A vague one that nearly always stands in one phrase gives way to it: `second hand`."""
    corrected = [" ".join(embeddings.words_in(text)) for text in texts]
    parts: list[str] = []
    for word in words:
        named = {each.removesuffix("s") for part in parts for each in part.split()}
        holding = [text for text in corrected if word in text.split()]
        if word.removesuffix("s") in named or (parts and len(holding) < 0.02 * len(texts)):
            continue
        phrases = Counter(phrase for text in holding for phrase in phrases_in(text) if word in phrase.split())
        usual = [phrase for phrase, count in phrases.items() if count >= max(2, 0.8 * len(holding))]
        if frequencies(language).get(word, 0) < VAGUE:
            usual = [phrase for phrase in usual if set(phrase.split()) <= set(words)]  # as `frying pan` is
        parts.append(max(usual, key=len, default=word))
        if len(parts) == NAME_PARTS:
            break
    return ", ".join(parts)


def _distinct(names: list[str]) -> pd.Index:
    repeats = pd.Series(names).groupby(names).cumcount()
    return pd.Index([f"{name} ({n + 1})" if n else name for name, n in zip(names, repeats, strict=True)])


def map_coordinates(themes: Themes, embeddings: WordEmbeddings) -> np.ndarray:
    """[themes, 2] for a map on which themes with like words lie together."""
    from sklearn.manifold import TSNE  # slow to import

    points = embeddings.of_texts(" ".join(words[:10]) for words in themes.words)  # [themes, dim]
    start = np.random.default_rng(0).normal(size=(len(points), 2))
    if len(points) < 5:
        return start
    tsne = TSNE(perplexity=min(8, len(points) / 3), learning_rate=5, init=start * 1e-3, method="exact", max_iter=500)
    return tsne.fit_transform(np.column_stack([points, start * 1e-3])).astype(float)  # no two are quite the same
