"""The whole review, from an account to its tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.plotting.summaries import summary_html
from lab.review import judging, terms
from lab.review.account import Account
from lab.review.advice import keywords, negatives
from lab.review.advice.ad_groups import AdGroups
from lab.review.advice.blocking import Blocking
from lab.review.advice.exclusions import EXCLUDE, exclusions
from lab.review.advice.intents import Intents, find_intents
from lab.review.baselines import Baseline, Goal, click_baseline, money_baseline
from lab.review.themes import Themes, find_bargains, find_themes, folded, map_coordinates, standing_out
from lab.review.words.concepts import Encode, WordEmbeddings, embed_words, find_concepts, says_something, shared_words
from lab.review.words.groups import Groups, groups_of, phrases_in, words_in
from lab.review.words.languages import find_languages
from lab.review.words.typos import find_spellings

TO_EXCLUDE, TO_ADD, OVERLAP = "exclude", "add", "overlap"
_LEAST_OF_A_QUERY = 0.25  # expected conversions, from which a single query is tested: it may surprise by having many


@dataclass(frozen=True)
class Facts:
    """What the review's opening sentences say."""

    name: str
    heading: list[str]
    currency: str
    covered: tuple[float, str] | None
    of_ads: bool
    totals: dict[str, float]
    platform: str  # whose report it is, or nothing
    benchmark: float | None  # the cost per conversion that all is judged against; none if the review is of clicks
    goal: Goal
    roas: float | None  # the benchmark as a return on spend, if the review is by value
    misses_target: bool  # the whole account does, so its own rate is the benchmark
    bargains: str  # the best of the queries that were left out of the benchmark
    blocked: dict[str, float]  # the sums over the queries that the recommended negatives block
    overpaid: dict[str, float]  # by candidate, the saving that it promises beyond those negatives
    knows_keywords: bool
    function_words: frozenset[str]  # and the words that most queries share


@dataclass(frozen=True, repr=False)
class Review:
    words: pd.DataFrame
    variants: pd.DataFrame  # a word together with its typos
    simulated: bool
    phrases: pd.DataFrame
    themes: pd.DataFrame
    candidates: pd.DataFrame
    queries: pd.DataFrame  # each with its theme
    language: str  # of most queries
    facts: Facts
    negatives: pd.DataFrame  # one negative keyword a row
    intents: pd.DataFrame  # those that usually waste money
    campaigns: pd.DataFrame
    match_types: pd.DataFrame
    placements: pd.DataFrame  # each negative and keyword in each campaign or ad group that should get it

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        names = ["candidates", "themes", "words", "variants", "phrases", "queries"]
        names += ["negatives", "intents", "campaigns", "match_types"]
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(table):,} {name}" for name, table in self.tables.items())
        return f"<Review of {self.facts.name}: {sizes}>"

    def _repr_html_(self) -> str:
        facts = self.facts
        amounts = [name for name in ("clicks", "cost", "conversions") if name in facts.totals]
        against = f"{facts.benchmark:,.2f} per conversion" if facts.benchmark else "the expected clicks"
        if facts.roas:
            against = f"a return of {facts.roas:,.2f} times the spend"
        about = {
            "covers": ", ".join(f"{name} {facts.totals[name]:,.0f}" for name in ("queries", *amounts)),
            "judged against": against,
            "tables": ", ".join(f".{name} ({len(table):,})" for name, table in self.tables.items()),
        }
        title = " · ".join([f"Search term review: {facts.name}", *facts.heading])
        if self.simulated:
            title += " (simulated clicks)"
        first = self.candidates.groupby("action").head(3)[["action", "term", "evidence", *amounts]]
        return summary_html(title, about, first.round(2), '.negatives, .candidates_to("add"), .themes')

    def candidates_to(self, action: str) -> pd.DataFrame:
        """Those of one action, without the columns that only the others fill."""
        rows = self.candidates[self.candidates["action"] == action].reset_index(drop=True)
        is_foreign = rows.columns.isin(_OF_KEYWORDS if action == TO_EXCLUDE else _OF_EXCLUSIONS)
        is_foreign |= (rows.columns == "tier") & (action != TO_ADD)
        rows = rows.loc[:, ~is_foreign].drop(columns="action")
        return rows.astype({name: int for name in rows if name.endswith(("queries", "tier"))})


_OF_KEYWORDS = ("theme", "campaign", "ad_group", "now_in")
_OF_EXCLUSIONS = (
    *("kind", "queries", "note", "negatives", "within", "examples", "blocked_queries", "blocked_converting_queries"),
    *("blocked_conversions", "blocked_examples", "blocked_keywords", "expected_saving"),
)


def review_account(
    account: Account,
    name: str,
    vectors: Vectors | None,
    encode: Encode | None = None,
    min_impressions: int = 20,
    goal: Goal = Goal(),  # noqa: B008
) -> Review:
    texts = account.queries.index
    tokens = [words_in(text) for text in texts.tolist()]
    words = groups_of(tokens)
    if not len(words):
        raise LabError(f"The texts of {name} hold no words, so there are no terms to review.")

    # What the words mean.
    own = frozenset(words_in(" ".join([*account.rows["title"].unique(), *account.keywords["keyword"].unique()])))
    languages = find_languages(words)
    spellings = find_spellings(tokens, words, own, languages, vectors)
    embeddings = embed_words(tokens, spellings.meant, languages, vectors, encode)
    shared = shared_words(embeddings)
    concepts = find_concepts(embeddings.without(shared), languages, own, account.main_ad_groups)

    # The baselines that they are compared with.
    clicks = leading = click_baseline(account)
    is_bargain = np.zeros(len(texts), dtype=bool)
    if account.has_money:
        untargeted = Goal(goal.by_value)
        is_bargain = find_bargains(concepts, money_baseline(account, untargeted, ~is_bargain))
        is_alike = ~is_bargain & ~standing_out(concepts, money_baseline(account, untargeted, ~is_bargain))
        leading = money_baseline(account, goal, ~is_bargain, is_alike)

    # Themes, and each query in its theme.
    themes = find_themes(account, embeddings, shared, concepts, leading, languages.main)
    judge = terms.Judge(account, clicks, leading, themes, min_impressions)
    judged_themes = judging.judge(themes.groups, leading, others=themes.tested)
    is_clear = (judged_themes["evidence"] == judging.CLEAR).to_numpy()
    shown_themes = folded(themes, account.sizes, is_clear)
    query_table = _query_table(shown_themes, judge)

    # What to exclude.
    def is_telling(word: str) -> bool:
        return says_something(word, languages) and spellings.meant.get(word, word) not in shared

    blocking = Blocking(account, spellings.meant)
    intents = find_intents(words, {*own, *spellings.meant, *shared}, languages, blocking)
    intent_table = _intent_table(intents, judge)
    phrases = terms.telling_phrases(groups_of([phrases_in(text) for text in texts.tolist()]), judge)
    to_exclude, excluded = exclusions(
        words, phrases, judged_themes, spellings.variant_of, is_telling, intents, blocking, judge
    )
    negative_table, is_blocked = negatives.negatives(to_exclude, intents, intent_table["evidence"], blocking, judge)

    # What to add, and what to untangle.
    ad_groups = AdGroups(account, embeddings)
    is_good_theme = is_clear & (judged_themes["ratio"] > 1).to_numpy() & account.has_money
    to_add = keywords.additions(query_table, is_good_theme[themes.of_query], ad_groups, judge)
    overlaps = keywords.overlaps(query_table, ad_groups, judge)
    placements = pd.concat([negatives.placed(negative_table, blocking), keywords.placed(to_add, account)])

    facts = Facts(
        name=name,
        heading=account.heading,
        currency=account.currency,
        covered=account.covered,
        of_ads=account.of_ads,
        totals=_totals(account.queries),
        platform=account.platform,
        benchmark=leading.benchmark,
        goal=goal,
        roas=leading.worth / leading.benchmark if leading.worth and leading.benchmark else None,
        misses_target=leading.missed_target is not None,
        bargains=texts[np.argmax(leading.observed * is_bargain)] if is_bargain.any() else "",
        blocked=_totals(account.queries[is_blocked]),
        overpaid=_overpaid(to_exclude, excluded, is_blocked, account),
        knows_keywords=account.knows_keywords,
        function_words=languages.function_words.union(shared),
    )
    stake = judging.stake_column(leading)
    return Review(
        words=terms.word_table(words, spellings.variant_of, judge),
        variants=terms.variant_table(words, spellings.variant_of, judge),
        simulated=account.simulated,
        phrases=terms.term_table(phrases, judge),
        themes=by_stake(_theme_table(shown_themes, embeddings, judge), stake),
        candidates=_candidates(to_exclude, to_add, overlaps),
        queries=query_table.iloc[np.argsort(-account.sizes, kind="stable")].reset_index(drop=True),
        language=languages.main,
        facts=facts,
        negatives=negative_table,
        intents=by_stake(intent_table, stake),
        campaigns=_results_by("campaign", account, leading),
        match_types=_results_by("match_type", account, leading),
        placements=placements.reset_index(drop=True),
    )


def by_stake(table: pd.DataFrame, stake: str) -> pd.DataFrame:
    """What clearly does worse comes first, and then all else by the money or the clicks that it loses."""
    is_clearly_worse = (table["evidence"] == judging.CLEAR) & table["result"].isin(judging.WORSE)
    return table.iloc[np.lexsort((-table[stake], ~is_clearly_worse))].reset_index(drop=True)


def _totals(queries: pd.DataFrame) -> dict[str, float]:
    return {"queries": len(queries)} | queries.sum().to_dict()


def _overpaid(to_exclude: pd.DataFrame, queries: Groups, is_blocked: np.ndarray, account: Account) -> dict[str, float]:
    """Only clear candidates count, and each query counts once."""
    left = account.running_sizes * ~is_blocked  # [queries]
    savings = {}
    for row in np.flatnonzero((to_exclude["evidence"] == judging.CLEAR) & account.has_money).tolist():
        own = queries.queries_of(row)
        share_left = left[own].sum() / max(account.running_sizes[own].sum(), 1e-9)
        if to_exclude.at[row, "advice"] != EXCLUDE or to_exclude.at[row, "blocked_converting_queries"]:
            savings[to_exclude.at[row, "term"]] = to_exclude.at[row, "expected_saving"] * share_left
            left[own] = 0
    return {term: saving for term, saving in sorted(savings.items(), key=lambda pair: -pair[1]) if saving > 0}


def _theme_table(themes: Themes, embeddings: WordEmbeddings, judge: terms.Judge) -> pd.DataFrame:
    table = judge.table(themes.groups, judging.judge(themes.groups, judge.leading, others=themes.tested))
    table.insert(0, "theme", themes.groups.names)
    table["examples"] = judge.examples(themes.groups)
    table["words"] = [", ".join(words[:20]) for words in themes.words]
    table[["x", "y"]] = map_coordinates(themes, embeddings)
    return table


def _query_table(themes: Themes, judge: terms.Judge) -> pd.DataFrame:
    account = judge.account
    each = Groups(account.queries.index, sparse.eye_array(len(account.queries), format="csr"))
    least = _LEAST_OF_A_QUERY if account.has_money else judging.ENOUGH
    table = judge.table(each, judge(each, least)).drop(columns="queries")
    table.insert(0, "term", each.names)
    table.insert(1, "theme", themes.groups.names[themes.of_query])
    return table.assign(status=account.statuses)


def _intent_table(intents: Intents, judge: terms.Judge) -> pd.DataFrame:
    table = judge.table(intents.groups, judging.judge(intents.groups, judge.leading))
    table.insert(0, "intent", intents.groups.names)
    return table.assign(examples=judge.examples(intents.groups), words=[", ".join(own[:20]) for own in intents.words])


def _results_by(column: str, account: Account, baseline: Baseline) -> pd.DataFrame:
    """The largest first. The table is empty if the report lacks the column."""
    rows = account.rows if column in account.rows else account.rows[:0].assign(**{column: ""})
    table = judging.breakdown(rows, column, account.sums, baseline)
    return table.sort_values("cost" if account.has_money else "impressions", ascending=False, ignore_index=True)


def _candidates(to_exclude: pd.DataFrame, to_add: pd.DataFrame, overlaps: pd.DataFrame) -> pd.DataFrame:
    parts = [to_exclude.assign(action=TO_EXCLUDE)]
    for action, rows in ((TO_ADD, to_add), (OVERLAP, overlaps)):
        parts.append(rows.drop(columns="status").assign(action=action, kind="query", queries=1, examples=rows["term"]))
    columns = list(
        dict.fromkeys(["action", *to_exclude.columns.drop("expected_saving", errors="ignore"), *_OF_KEYWORDS])
    )
    columns += [*to_exclude.filter(["expected_saving"]), "tier"]
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True).reindex(columns=columns)
    texts = ["action", "kind", "term", "result", "evidence", "advice", "note", "negatives", "within", "examples"]
    texts += [name for name in ("blocked_examples", "blocked_keywords", *_OF_KEYWORDS) if name in table]
    table[texts] = table[texts].astype(str).fillna("")
    return table
