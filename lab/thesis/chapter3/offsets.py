"""word2vec's fixed policy: how often it draws a context at each offset."""

from lab.embeddings.corpus.cache import encoded
from lab.embeddings.exploring.contexts import offset_shares
from lab.embeddings.figures import context_charts
from lab.embeddings.settings import Training
from lab.readers.text.corpora import find_corpus
from lab.thesis.declaration import Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset


def find(preset: Preset) -> Findings:
    training = Training(**preset.training)
    corpus = encoded(find_corpus(preset.corpus), training.min_count)
    return Findings(
        {"offsets": offset_shares(corpus, training.window, training.sample)},
        [f"One pass over {preset.corpus}. A line's end cuts off far offsets more often than near ones."],
    )


def draw(tables: Tables) -> Figures:
    return {"offsets": context_charts.offsets(tables["offsets"])}


EXPERIMENT = Experiment(
    name="offsets",
    title="word2vec's offsets: the closed form against sampling",
    version=1,
    find=find,
    draw=draw,
    panels=[
        Panel(
            "policy",
            "Offsets",
            {"offsets": "Bars are the formula, and marks what sampling gives: word2vec favors near words."},
        )
    ],
)
