"""word2vec_π's weights over one sentence."""

from lab.embeddings.exploring.contexts import policy_over
from lab.embeddings.figures import context_charts
from lab.thesis.declaration import Experiment
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import model_job

SENTENCE = "the old king played music for his people in a small church near the river"


def find(preset: Preset, text: str = SENTENCE) -> Findings:
    return Findings(
        {"weights": policy_over(model_job(preset, "word2vec-pi").run(), text)},
        ["The policy is our reconstruction. A weight of 1 is word2vec's. Training also skips frequent words."],
    )


def draw(tables: Tables) -> Figures:
    return {"weights": context_charts.sentence_weights(tables["weights"])}


EXPERIMENT = Experiment(
    name="sentence",
    title="The learned policy over a sentence",
    version=1,
    find=find,
    draw=draw,
    option="text",
)
