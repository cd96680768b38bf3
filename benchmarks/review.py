"""The account review: its time, its findings on made-up accounts, and its spelling variants on real queries.

    python benchmarks/review.py [speed] [chance] [waste] [variants]

speed     `lab ctr terms` on the report of accounts.py, in a fresh process, once the everyday vectors exist.
chance    Accounts in which no word matters. Any finding is false.
waste     The accounts of accounts.py and regional_account.py, whose wasteful intents convert at 15% of the usual rate
          or less. Each list of negative keywords is scored by the spend that it would block, of those intents and of
          ordinary queries: in the report that it was made from, and in a second one that stands for the next period.
          The rival is the usual rule of thumb: every word and phrase without a conversion that cost three conversions.
variants  Home Depot's real queries, with the answers of judged_queries.py. It needs the dataset `home-depot`.
"""

import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import LAB, measure, print_machine, print_markdown

ROWS = 10_000
SEEDS = range(200, 210)  # the review's thresholds were chosen on seeds 0 to 3
NEXT_PERIOD = 1_000  # added to a seed
LISTED = {"jobs", "diy", "free"}  # the planted waste that the review has lists of words for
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
    """Each row's words, its phrases and its [whole query], one a line. A negative blocks the rows that have it."""

    def terms(query: str) -> list[str]:
        words = query.split()
        runs = {" ".join(words[start : start + n]) for n in (1, 2, 3) for start in range(len(words))}
        return [*runs, f"[{query}]"]

    return account["Search term"].map(terms).explode()


def _by_rule(account: pd.DataFrame) -> set[str]:
    terms = _terms_of(account)
    terms = terms[~terms.str.startswith("[")]
    sums = account.loc[terms.index, ["Cost", "Conversions"]].groupby(terms.to_numpy()).sum()
    cost_per_conversion = account["Cost"].sum() / account["Conversions"].sum()
    return set(sums.index[(sums["Conversions"] == 0) & (sums["Cost"] >= 3 * cost_per_conversion)])


def _recommended(review: Any) -> set[str]:
    rows = review.negatives.query("recommended")
    return set(rows["keyword"].mask(rows["criterion_type"] == "Negative exact", "[" + rows["keyword"] + "]"))


def _spends(account: pd.DataFrame, intents: dict) -> pd.DataFrame:
    """Each row's cost, under the kinds of spend that it is of. What is excluded already does not count."""
    factors = account["intent"].map({name: intent.factor for name, intent in intents.items()})
    is_waste = factors <= 0.15
    kinds = {"waste": is_waste, "unlisted": is_waste & ~account["intent"].isin(LISTED), "ordinary": factors >= 1}
    return pd.DataFrame(kinds).mul(account["Cost"] * (account["Added/Excluded"] != "Excluded"), axis=0)


def _blocked(negatives: set[str], terms: pd.Series, spends: pd.DataFrame) -> pd.Series:
    """The percentage of each kind of spend."""
    return 100 * spends[terms.isin(negatives).groupby(level=0).any()].sum() / spends.sum()


def _with_interval(values: pd.Series, form: str) -> str:
    from scipy import stats

    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{values.mean():{form}} ({values.mean() - margin:{form}} to {values.mean() + margin:{form}})"


def chance() -> None:
    from accounts import made_up_account

    import lab

    found = []
    for seed in SEEDS:
        account = made_up_account(ROWS, seed, differences=False)
        review = lab.review_ctr_terms(account)
        evidence = review.candidates_to("exclude")["evidence"]
        found.append(
            {
                "recommended negatives": len(_recommended(review)),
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
    import accounts
    import regional_account

    import lab

    shapes = {
        "Twenty products": (accounts.made_up_account, accounts.INTENTS),
        "One product in five regions": (regional_account.regional_account, regional_account.INTENTS),
    }
    for shape, (make, intents) in shapes.items():
        scores = {}
        for seed in SEEDS:
            account, later = make(ROWS, seed), make(ROWS, seed + NEXT_PERIOD)
            lists = {RULE: _by_rule(account), "recommended": _recommended(lab.review_ctr_terms(account))}
            for period, report in (("this report", account), ("the next", later)):
                terms, spends = _terms_of(report), _spends(report, intents)
                for name, chosen in lists.items():
                    scores[period, name, seed] = {"rows": len(chosen), **_blocked(chosen, terms, spends)}

        table = pd.DataFrame(scores).T
        rows = []
        for (period, name), own in table.groupby(level=[0, 1], sort=False):
            lead = own.droplevel([0, 1]) - table.xs((period, RULE))
            cells = [period, name, f"{own['rows'].mean():.0f}", f"{own['unlisted'].mean():.0f}"]
            for kind, digits in (("waste", 0), ("ordinary", 2)):
                cells.append(f"{own[kind].mean():.{digits}f}")
                cells.append("" if name == RULE else _with_interval(lead[kind], f"+.{digits}f"))
            rows.append(cells)
        kinds = ["Unlisted waste, %", "All waste, %", "Over the rule", "Ordinary spend, %", "Over the rule"]
        print_markdown([shape, "Negatives", "Rows", *kinds], rows)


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
