"""A matcher in service: the simulated A/B test of the new query-ad pairs that it proposes."""

import pandas as pd

from lab.ctr.market.ab_test import compare_arms
from lab.plotting.comparisons import differences
from lab.thesis.declaration import CLICK_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import market_after, model_job
from lab.thesis.training.word_scores import leading

CAPTION = (
    "Each test's treatment arm against its control. A/B adds the matcher's new pairs, and `text match` as many that "
    "only look alike. The control's ads are matched loosely on purpose, so any new pair has an easy start. The A/A "
    "test changes nothing, and should show nothing."
)
NO_NEW_PAIRS = "no new pairs"
MATCHER = "the matcher's pairs"
TEXT = "the text match's pairs"
ARMS = {  # a test -> its treatment and its control
    "A/B": (MATCHER, NO_NEW_PAIRS),
    "text match": (TEXT, NO_NEW_PAIRS),
    "A/B against text match": (MATCHER, TEXT),
    "A/A": (NO_NEW_PAIRS, NO_NEW_PAIRS),
}


def find(preset: Preset) -> Findings:
    from lab.ctr.market.auction import GOOD_ENOUGH, MODEL, TEXT_MATCH, Trial
    from lab.ctr.models.registry import load

    model = load(model_job(preset, "deep-word-pos").run())
    trial = Trial(market_after(preset), model.predict, preset.chapter5.trial_searches)
    proposer = {MATCHER: MODEL, TEXT: TEXT_MATCH, NO_NEW_PAIRS: None}
    tests = [
        compare_arms(trial.run(proposer[treatment], proposer[control], seed=1)).assign(test=name)
        for name, (treatment, control) in ARMS.items()
    ]
    return Findings(
        {"changes": leading(pd.concat(tests), "test")},
        [
            f"Half the advertisers are treated. In the A/B test, a treated search also gets their ad that "
            f"DeepWordPosMatch rates best, if it rates it {GOOD_ENOUGH:g} or more. `text match` proposes as many ads "
            "by the letters that they share with the query, and DeepWordPosMatch ranks the auction in every arm. "
            "The A/A test has the same arms and no new pairs.",
            "The auction is our reconstruction. Bids never react and budgets never run out. The control's ads are "
            "matched loosely on purpose, which leaves more room for new pairs than a real marketplace does.",
            "Intervals resample whole queries. One in twenty excludes zero by chance.",
        ],
    )


def as_differences(changes: pd.DataFrame) -> pd.DataFrame:
    """The table compares a test's arms. Figures read it as they read one that compares models."""
    rows = changes.rename(columns=lambda name: name.replace("change", "difference"))
    return rows.assign(model=rows["test"], against="")


def as_arms(changes: pd.DataFrame) -> pd.DataFrame:
    """For the claims: a row for each test's treatment and one for its control, as if they were models."""
    tests = as_differences(changes)
    treatment = tests["test"].map(lambda test: ARMS[test][0])
    control = tests["test"].map(lambda test: ARMS[test][1])
    treatments = tests.assign(model=treatment, against=control, value=tests["treatment"])
    controls = tests.assign(model=control, against=control, value=tests["control"])
    return pd.concat([controls[["model", "against", "value"]], treatments], ignore_index=True)


def draw(tables: Tables) -> Figures:
    rows = as_differences(tables["changes"])
    return {"changes": differences(rows, "metric", "New query-ad pairs in the auction", "change (%)", "scope")}


def _more_clicks(tests: list[str], against: str, rival: str | None) -> list[Evidence]:
    scopes = {"treated advertisers": "treated advertisers", "marketplace": "all advertisers"}
    return [
        Evidence(
            data=f"simulated A/B test, {who}",
            measure="clicks a search",
            table="changes",
            rows=f"scope == '{scope}' and metric == 'clicks a search' and test in {tests}",
            reshape=as_arms,
            percent=True,
            model=MATCHER,
            against=against,
            rival=rival,
        )
        for scope, who in scopes.items()
    ]


EXPERIMENT = Experiment(
    name="ctr-marketplace",
    title="An A/B test of new pairs",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Market", {"changes": CAPTION})],
    claims=[
        Claim(
            text="New pairs bring clicks, against a loosely matched control",
            evidence=_more_clicks(["A/B", "text match"], NO_NEW_PAIRS, rival=TEXT),
            figure="changes",
        ),
        Claim(
            text="A matcher finds better new pairs than a text match",
            evidence=_more_clicks(["A/B against text match"], TEXT, rival=None),
            figure="changes",
            ours=True,
        ),
    ],
)
