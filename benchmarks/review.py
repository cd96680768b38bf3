"""The account review: its time, its findings on made-up accounts, and its spelling variants on real queries.

    python benchmarks/review.py [speed] [chance] [waste] [variants]

speed     `lab ctr terms` on the report of accounts.py, in a fresh process, once the everyday vectors exist.
chance    Accounts in which no word matters. Any finding is false.
waste     Accounts with six wasteful intents, which convert at 15% of the usual rate or less. Each way to choose
          negative keywords is scored by the spend that they would block, of those intents and of ordinary queries.
          The rival is the usual rule of thumb: every word and phrase without a conversion that cost three conversions.
variants  Home Depot's real queries, with the answers of judged_queries.py. It needs the dataset `home-depot`.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import LAB, measure, print_machine, print_markdown

ROWS = 10_000
SEEDS = range(100, 110)  # the review's thresholds were chosen on others
NULL_SEEDS = range(100, 120)
RULE = "rule of thumb"


def speed() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "account.csv"
        measure(*LAB, "ctr", "terms", "data/search-terms.csv")  # makes the vectors
        for size in (30_000, 300_000):
            measure(sys.executable, Path(__file__).with_name("accounts.py"), size, log)
            for suffix in (".html", ".xlsx"):
                took = measure(*LAB, "ctr", "terms", log, "--out", log.with_suffix(suffix))
                rows.append(
                    (f"{size:,}", suffix, f"{took.seconds:.0f}", f"{took.cpu_seconds:.0f}", f"{took.gigabytes:.1f}")
                )
    print_markdown(["Rows", "Output", "Seconds", "CPU seconds", "GB"], rows)


def _terms_of(account: pd.DataFrame) -> pd.Series:
    """Each row's words and phrases, one a line."""
    from lab.readers.text.tokens import tokenize
    from lab.review.words.groups import phrases_in

    return account["Search term"].map(lambda query: list({*tokenize(query), *phrases_in(query)})).explode()


def _by_rule(account: pd.DataFrame) -> set[str]:
    terms = _terms_of(account)
    sums = account.loc[terms.index, ["Cost", "Conversions"]].groupby(terms.to_numpy()).sum()
    cost_per_conversion = account["Cost"].sum() / account["Conversions"].sum()
    return set(sums.index[(sums["Conversions"] == 0) & (sums["Cost"] >= 3 * cost_per_conversion)])


def _negatives_of(candidates: pd.DataFrame) -> set[str]:
    return {negative for own in candidates["negatives"] for negative in own.split(", ")}


def _with_interval(values: pd.Series, form: str) -> str:
    from scipy import stats

    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{values.mean():{form}} ({values.mean() - margin:{form}} to {values.mean() + margin:{form}})"


def chance() -> None:
    from accounts import made_up_account

    import lab

    found = []
    for seed in NULL_SEEDS:
        account = made_up_account(ROWS, seed, differences=False)
        review = lab.review_ctr_terms(account)
        evidence = review.candidates_to("exclude")["evidence"]
        found.append(
            {
                "clear candidates to exclude": (evidence == "clear").sum(),
                "clear rows in any table": sum(
                    (table["evidence"] == "clear").sum() for table in review.tables.values()
                ),
                "candidates to exclude that are worth a look": (evidence != "clear").sum(),
                RULE: len(_by_rule(account)),
            }
        )
    rows = [(name, f"{n.mean():.2f}", f"{np.count_nonzero(n)} of {len(n)}") for name, n in pd.DataFrame(found).items()]
    print_markdown(["False findings", "Mean", "Accounts with any"], rows)


def waste() -> None:
    from accounts import INTENTS, made_up_account

    import lab

    scores, first = [], []
    for seed in SEEDS:
        account = made_up_account(ROWS, seed)
        factors = account["intent"].map({name: intent.factor for name, intent in INTENTS.items()})
        spends = {"waste": account["Cost"] * (factors <= 0.15), "ordinary": account["Cost"] * (factors >= 1)}
        negatives = {RULE: _by_rule(account)}
        for name, vectors in (("without vectors", False), ("review", None)):
            candidates = lab.review_ctr_terms(account, vectors=vectors).candidates_to("exclude")
            negatives[f"{name}, clear"] = _negatives_of(candidates.query("evidence == 'clear'"))
            negatives[f"{name}, all"] = _negatives_of(candidates)

        terms = _terms_of(account)
        for name, chosen in negatives.items():
            is_blocked = terms.isin(chosen).groupby(level=0).any()
            shares = {kind: 100 * spend[is_blocked].sum() / spend.sum() for kind, spend in spends.items()}
            scores.append({"way": name, "seed": seed, **shares})
        first_negatives = _negatives_of(candidates.loc[[0]])
        is_blocked = terms.isin(first_negatives).groupby(level=0).any()
        first.append(INTENTS[account[is_blocked].groupby("intent")["Cost"].sum().idxmax()].factor < 1)

    table = pd.DataFrame(scores).set_index(["way", "seed"])
    rows = []
    for name in negatives:
        own = table.loc[name]
        lead = "" if name == RULE else _with_interval(own["waste"] - table.loc[RULE, "waste"], "+.1f")
        rows.append((name, _with_interval(own["waste"], ".1f"), lead, f"{own['ordinary'].mean():.2f}"))
    print_markdown(["Negatives", "Wasteful spend blocked, %", "Over the rule", "Ordinary spend blocked, %"], rows)
    print(f"The first candidate is a planted intent in {sum(first)} of {len(first)} accounts.\n")


def variants() -> None:
    from judged_queries import judgments, with_answers

    import lab

    answers = with_answers(judgments())
    right, typos = set(), set()
    for typed, meant in zip(answers["query"].str.lower().str.split(), answers["meant"].str.split(), strict=True):
        right |= set(typed) & set(meant)
        if len(typed) == len(meant):
            typos |= {(one, other) for one, other in zip(typed, meant, strict=True) if one != other and one.isalpha()}
    log = pd.DataFrame({"query": judgments()["query"].unique(), "impressions": 100, "clicks": 5})
    words = lab.review_ctr_terms(log).words.query("variant_of != ''")
    listed = set(zip(words["term"], words["variant_of"], strict=True))
    decided = {pair for pair in listed if pair[0] in right | {typed for typed, _ in typos}}
    row = (len(listed), len(decided), len(listed & typos), sum(typed in right for typed, _ in listed), len(typos))
    print_markdown(["Listed", "With an answer", "Right", "No typo at all", "Typos there are"], [row])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_machine()
    parts = {part.__name__: part for part in (speed, chance, waste, variants)}
    for name in sys.argv[1:] or parts:
        parts[name]()
