"""How well each click model ranks and predicts, over all test impressions."""

import pandas as pd

from lab.ctr.evaluation.frequencies import ALL, frequencies
from lab.ctr.figures import score_charts
from lab.plotting.styles import title_of
from lab.thesis.chapter5.lineup import MODELS, RANKED, notes_over_seeds, ours_available, scored_over_seeds
from lab.thesis.declaration import CLICK_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import POSITION_ALONE, model_job, periods

BASELINES = ("felr", "search2vec", "deep-char", "deep-word", "deep-word-pos")
UNSEEN = "unseen queries"
OUR_MODELS = "SoftMatch and Encoder are our additions. The ceiling is the simulator's own click probability."
RELIABILITY = "On the diagonal, a predicted rate can be taken at its word. Above it, the model predicts too few clicks."


def find(preset: Preset) -> Findings:
    data = periods(preset)
    ours, our_notes = ours_available(preset)
    names = [*MODELS, *ours]
    scored = scored_over_seeds(preset, names)
    sizes = {name: model_job(preset, name).run().facts["parameters"] for name in names}
    summary = scored.summary()
    summary["parameters"] = summary["model"].map(sizes).fillna(0).astype(int)
    segments = {ALL: scored.everything, UNSEEN: frequencies(data.earlier, data.later)["query"] == 0}
    rivals = pd.concat(scored.by("segment", segments, baseline) for baseline in BASELINES)
    note = (
        "Calibration is predicted clicks over observed clicks. Production's parameters are its trees' nodes. "
        "The reliability diagram shows the first seed."
    )
    return Findings(
        {"scores": summary, "rivals": rivals, "reliability": scored.reliability()},
        [*notes_over_seeds(preset), note, *our_notes],
    )


def draw(tables: Tables) -> Figures:
    return {
        "auc": score_charts.ranking(tables["scores"], "AUC of every model"),
        "reliability": score_charts.reliability(tables["reliability"]),
    }


def _beats(model: str, against: str, segment: str = ALL, rival: str = POSITION_ALONE) -> Evidence:
    return Evidence(
        data="simulated clicks" if segment == ALL else "simulated clicks, never-seen queries",
        measure="AUC",
        table="rivals",
        rows=f"segment == '{segment}'",
        model=model,
        against=against,
        rival=rival,
    )


def _beats_everywhere(model: str, against: str) -> Claim:
    evidence = [_beats(model, against, segment) for segment in (ALL, UNSEEN)]
    return Claim(text=f"{title_of(model)} beats {title_of(against)}", evidence=evidence, figure="auc")


EXPERIMENT = Experiment(
    name="ctr-models",
    title="AUC, log loss, calibration and size",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Calibration", {"auc": f"{RANKED} {OUR_MODELS}", "reliability": RELIABILITY})],
    claims=[
        _beats_everywhere("deep-char", "felr"),
        _beats_everywhere("deep-word", "felr"),
        Claim(
            text="The matchers beat Search2Vec",
            evidence=[_beats("deep-char", "search2vec"), _beats("deep-word", "search2vec")],
            figure="auc",
        ),
        Claim(
            text="With enough clicks, characters beat words",
            evidence=[_beats("deep-char", "deep-word"), _beats("deep-char-pos", "deep-word-pos")],
            figure="auc",
        ),
        Claim(
            text="Seeing the position helps",
            evidence=[_beats("deep-char-pos", "deep-char"), _beats("deep-word-pos", "deep-word")],
            figure="auc",
        ),
        Claim(
            text="SoftMatch beats the thesis's best matcher",
            evidence=[_beats("soft-match", "deep-word-pos", segment, rival="felr") for segment in (ALL, UNSEEN)],
            figure="auc",
            ours=True,
        ),
        Claim(
            text="A pretrained encoder beats the thesis's best matcher",
            evidence=[_beats("encoder", "deep-word-pos", segment, rival="felr") for segment in (ALL, UNSEEN)],
            figure="auc",
            ours=True,
        ),
    ],
)
