"""AUC within each position on the page."""

from lab.ctr.figures import score_charts
from lab.thesis.chapter5.lineup import notes_over_seeds, scored_over_seeds
from lab.thesis.declaration import CLICK_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset

CAPTION = "Within one position, knowing it is no help, so this compares what the models make of the text."


def find(preset: Preset) -> Findings:
    note = "Within one position, knowing it cannot help a ranking. It helps only through what it lets a model learn."
    return Findings({"scores": scored_over_seeds(preset).by_position()}, [*notes_over_seeds(preset), note])


def draw(tables: Tables) -> Figures:
    return {"position": score_charts.positions(tables["scores"])}


EXPERIMENT = Experiment(
    name="ctr-position",
    title="AUC by position",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Segments", {"position": CAPTION})],
)
